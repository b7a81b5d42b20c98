"""The variance of the published ranking, over every recipe and resamples of the data."""

from collections.abc import Iterator
from functools import reduce
from math import prod

import numpy as np

from ranklens import phrases
from ranklens.analyses.multiverse import Multiverse, index_of
from ranklens.analyses.shares import FACTOR_WORDS, Shares, named_shares
from ranklens.core.arrays import Ints
from ranklens.core.chunks import chunked_map
from ranklens.core.losses import ranks
from ranklens.core.options import CannotRun, where_possible
from ranklens.core.stats.resampling import bootstrap_counts
from ranklens.core.stats.variance import (
    Decomposition,
    PartialSums,
    complete_grid,
    decompose,
)
from ranklens.engine import Levels, Pipeline, recipe_scores
from ranklens.findings import Finding, info

_RESAMPLE_BUDGET, _FEWEST_RESAMPLES = 3e7, 30


def overall_variance(multiverse: Multiverse, findings: list[Finding]) -> Shares | None:
    pipeline = multiverse.pipeline
    kept = complete_grid(~multiverse.ran, keep_first=True)
    levels = {}
    for (choice, options), indices in zip(multiverse.levels.items(), kept, strict=True):
        usable = tuple(options[index] for index in indices)
        if len(usable) > 1:
            levels[choice] = usable
        if lost := [option for option in options if option not in usable]:
            message = f"The overall variance leaves out {choice} = {phrases.listing(lost)}"
            findings.append(info("level_dropped", f"{message}, which cannot run in every recipe."))
    sizes = {choice: len(options) for choice, options in levels.items()}
    sums = _resampled(pipeline, levels, findings)
    if sums is not None:
        split, sizes = sums.decomposition(), sizes | {"data": sums.n_levels}
    elif levels:
        split = decompose(multiverse.places[np.ix_(*kept)].reshape(*sizes.values(), -1))
    else:
        return None
    return named_shares(
        pipeline, split, sizes, statements=list(_overall_words(pipeline, split, sizes))
    )


def _resampled(pipeline: Pipeline, levels: Levels, findings: list[Finding]) -> PartialSums | None:
    audit, by_replicate = pipeline.plan.audit, pipeline.plan.data.resample == "replicates"
    options = levels.get("scenario_weights", (pipeline.recipe.scenario_weights,))
    recipes = [pipeline.recipe.but(scenario_weights=each) for each in options]
    # A scenario to which no option gives weight is not part of the sample.
    counted = np.asarray(np.any([pipeline.scenario_weights(each) for each in recipes], axis=0))
    units = pipeline.bench.replicate_units if by_replicate else counted
    if units.sum(-1).max() < 2:
        what = pipeline.plan.data.resample
        findings.append(
            info(
                "no_resampling",
                f"There are no {what} to resample, so the overall variance has no data factor.",
            )
        )
        return None
    shape, cells = tuple(map(len, levels.values())), pipeline.declared.cells.value
    n_recipes, n_methods = prod(shape), len(pipeline.order)
    largest = max(
        n_recipes * n_methods, pipeline.bench.runs.size if by_replicate else cells[:, 0].size
    )
    cost = n_recipes * (cells.size if by_replicate else cells[:, 0].size / 4) + largest
    n = pipeline.affordable(audit.resamples, cost, _RESAMPLE_BUDGET, _FEWEST_RESAMPLES)
    counts_are = "replicate_counts" if by_replicate else "scenario_counts"

    def partial_sums(chunk: slice, rng: np.random.Generator) -> PartialSums | None:
        counts = bootstrap_counts(rng, units, chunk.stop - chunk.start)

        def grid(kept: Ints) -> PartialSums:
            places = np.empty((*shape, len(kept), n_methods))
            for recipe, scores in recipe_scores(pipeline, levels, **{counts_are: counts[kept]}):
                if isinstance(scores, CannotRun):
                    raise scores
                places[index_of(recipe, levels)] = ranks(scores, recipe.ties)
            # Centring keeps the sums of squares small, and so exact.
            places -= pipeline.places
            return PartialSums.of(places)

        return where_possible(grid, "batch", len(counts))[0]

    parts = chunked_map("Resampling every recipe", partial_sums, n, largest // 4, audit.seed)
    sums = reduce(lambda a, b: a + b if a and b else a or b, parts)
    if n < audit.resamples:
        message = f"The overall variance uses {n} resamples of the data for every recipe."
        findings.append(info("cut_down", f"{message} --full uses all {audit.resamples:,}."))
    if lost := n - (sums.n_levels if sums else 0):
        message = f"The overall variance leaves out {lost} of {n} resamples"
        findings.append(info("level_dropped", f"{message}, on which some recipe cannot run."))
    return sums if sums and sums.n_levels > 1 else None


def _overall_words(
    pipeline: Pipeline, split: Decomposition, sizes: dict[str, int]
) -> Iterator[str]:
    if not split.total.any():
        varied = phrases.joined([FACTOR_WORDS[factor] for factor in sizes], "or")
        yield f"No method's rank moves with {varied}."
        return
    shares = dict(zip(sizes, split.pooled(split.main).tolist(), strict=True))
    parts = []
    if "data" in shares:
        what = pipeline.plan.data.resample
        parts.append(f"{phrases.percent(shares.pop('data'))} from resampling the {what}")
    if shares:
        top = max(shares, key=shares.__getitem__)
        mostly = (
            f" (most of all {FACTOR_WORDS[top]})" if shares[top] > 0 and len(shares) > 1 else ""
        )
        parts.append(f"{phrases.percent(sum(shares.values()))} from the analyst's choices{mostly}")
    if len(sizes) > 1:
        parts.append(
            f"{phrases.percent(float(split.pooled(split.interaction)))} from combinations of these"
        )
    yield (
        f"A method's final rank moves by {split.rank_sd:.2f} places (SD): {phrases.joined(parts)}."
    )
