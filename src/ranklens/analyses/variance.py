"""Is it the choices or the data that move the ranking?"""

from collections.abc import Iterator, Sequence
from functools import reduce
from math import prod
from operator import add
from typing import Annotated, Any

import numpy as np

from ranklens import phrases
from ranklens.analyses.multiverse import Multiverse, index_of
from ranklens.analyses.replicate_noise import replicate_units
from ranklens.analyses.results import Real, Result, Table, columns
from ranklens.analyses.traits import traits_of
from ranklens.core.arrays import Floats, Ints
from ranklens.core.chunks import chunked_map
from ranklens.core.factorial import DEFAULT_RULES, DEFAULT_WEIGHTINGS, FACTORS, rank_factorial
from ranklens.core.options import CannotRun, where_possible
from ranklens.core.ranks import ranks
from ranklens.core.resampling import bootstrap_counts
from ranklens.core.significance import kendall_w
from ranklens.core.variance import (
    Decomposition,
    PartialSums,
    complete_grid,
    decompose,
    share_between_groups,
    share_of_last_when_shuffled,
)
from ranklens.engine import Levels, Pipeline, recipe_scores
from ranklens.findings import Finding, info

_RESAMPLE_BUDGET, _FEWEST_RESAMPLES = 3e7, 30
FACTOR_WORDS = {
    "missing": "the handling of failed runs",
    "summary": "the summary of replicates",
    "scale": "the scaling",
    "metric_weights": "the metric weights",
    "combine": "the rule that combines metrics",
    "scenario_weights": "the scenario weights",
    "pool": "the rule that pools scenarios",
    "ties": "the tie rule",
    "data": "resampling the data",
    "weighting": "the metric weights",
    "aggregation": "the rule that combines metrics",
    "dataset": "the scenario",
}


class Shares(Result):
    """Shares of the variance of ranks over a balanced grid. They are null without variance."""

    shares: dict[str, Real]
    interaction: Real
    total_effects: dict[str, Real]
    rank_sd: float
    levels: dict[str, int]
    pairs: Annotated[Table, columns(first=str, second=str, share=float)]
    per_method: Annotated[Table, columns(method=str, factor=str, share=float, total_effect=float)]
    # The `dataset` share when methods are shuffled within each scenario.
    noise_reference: Real = None


class Variance(Result):
    by_scenario: Shares | None
    overall: Shares | None
    kendall_w: Real
    # The share of the movement in rank between scenarios that lies between a trait's levels.
    by_trait: Annotated[Table, columns(trait=str, share=float, by_chance=float)]


def variance(multiverse: Multiverse) -> Variance:
    pipeline = multiverse.pipeline
    findings: list[Finding] = []
    overall, by_scenario = _overall(multiverse, findings), _by_scenario(pipeline, findings)
    statements = [each for part in (overall, by_scenario) if part for each in part.statements]
    places = ranks(pipeline.declared.combined[pipeline.in_play])
    complete = ~np.isnan(places).any(1)
    agreement, by_trait = np.nan, []
    if complete.sum() > 1:
        agreement = kendall_w(places[complete])
        by_trait = _by_trait(pipeline, places, complete)
    if not np.isnan(agreement):
        statements.append(
            f"The scenarios agree on the order at Kendall's W = {agreement:.2f} (1 is full "
            f"agreement; chance gives {1 / complete.sum():.2g})."
        )
    if by_trait and by_trait[0]["share"] > by_trait[0]["by_chance"]:
        statements.append(
            f"Of the traits, {by_trait[0]['trait']} explains most movement in rank between "
            f"scenarios: {phrases.percent(by_trait[0]['share'])}, where chance gives "
            f"{phrases.percent(by_trait[0]['by_chance'])}."
        )
    return Variance.model_validate(
        {
            "by_scenario": by_scenario,
            "overall": overall,
            "kendall_w": agreement,
            "by_trait": by_trait,
            "statements": statements,
            "findings": findings,
        }
    )


def _by_trait(pipeline: Pipeline, places: Floats, complete: Any) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = [
        {
            "trait": trait.name,
            "share": share_between_groups(places[complete], trait.group[complete]),
            "by_chance": (len(set(trait.group[complete])) - 1) / (complete.sum() - 1),
        }
        for trait in traits_of(pipeline)
    ]
    return sorted(rows, key=lambda row: np.nan_to_num(row["by_chance"] - row["share"]))


def _shares(
    pipeline: Pipeline, split: Decomposition, levels: dict[str, int], **more: Any
) -> Shares:
    factors, order = list(levels), pipeline.order
    return Shares.model_validate(
        {
            "shares": dict(zip(factors, split.pooled(split.main), strict=True)),
            "interaction": split.pooled(split.interaction),
            "total_effects": dict(zip(factors, split.pooled(split.overall), strict=True)),
            "rank_sd": split.rank_sd,
            "levels": levels,
            "pairs": [
                {"first": factors[f], "second": factors[g], "share": float(split.pooled(squares))}
                for (f, g), squares in split.pairs.items()
            ],
            "per_method": {
                "method": [name for name in pipeline.names(order) for _ in factors],
                "factor": factors * len(order),
                "share": split.per_method(split.main).T[order].ravel(),
                "total_effect": split.per_method(split.overall).T[order].ravel(),
            },
        }
        | more
    )


def _by_scenario(pipeline: Pipeline, findings: list[Finding]) -> Shares | None:
    if len(pipeline.bench.metrics) < 2:
        return None
    playing = np.flatnonzero(pipeline.in_play)
    grid = rank_factorial(pipeline.declared.scaled[playing], DEFAULT_WEIGHTINGS, DEFAULT_RULES, {})
    scenarios = [pipeline.bench.scenarios[index] for index in playing]
    labels: list[Sequence[str]] = [DEFAULT_WEIGHTINGS, DEFAULT_RULES, scenarios]
    for names, dropped in zip(labels, grid.dropped, strict=True):
        for reason in dict.fromkeys(dropped.values()):
            lost = phrases.listing(names[index] for index in dropped if dropped[index] == reason)
            message = f"The variance by scenario leaves out {lost}: {reason}."
            findings.append(info("level_dropped", message))
    if not grid.ranks.size:
        return None
    several = grid.ranks.shape[2] > 1
    places = grid.ranks if several else grid.ranks[:, :, 0]
    split = decompose(places)
    shares, noise = split.pooled(split.main), np.nan
    if not split.total.any():
        statement = "Ranked one scenario at a time, no method's rank ever moves."
    else:
        parts = [
            f"{phrases.percent(s)} from {FACTOR_WORDS[f]}"
            for f, s in zip(FACTORS, shares, strict=False)
        ]
        if several:
            draws = int(np.clip(5e6 / places[0, 0].size, 5, 200))
            rng = np.random.default_rng(pipeline.plan.audit.seed)
            noise = share_of_last_when_shuffled(places, rng, draws)
            parts[2] += f" (pure noise gives {phrases.percent(noise)})"
        statement = (
            f"Ranked one scenario at a time, ranks move by {split.rank_sd:.2f} places (SD): "
            f"{phrases.listing(parts)}."
        )
    levels = dict(zip(FACTORS, places.shape[:-1], strict=False))
    return _shares(pipeline, split, levels, noise_reference=noise, statements=[statement])


def _overall(multiverse: Multiverse, findings: list[Finding]) -> Shares | None:
    pipeline = multiverse.pipeline
    kept = complete_grid(~multiverse.ran)
    levels = {}
    for (choice, options), indices in zip(multiverse.levels.items(), kept, strict=True):
        levels[choice] = tuple(options[index] for index in indices)
        if lost := [option for option in options if option not in levels[choice]]:
            message = f"The overall variance leaves out {choice} = {phrases.listing(lost)}"
            findings.append(info("level_dropped", f"{message}, which cannot run in every recipe."))
    if not all(levels.values()):
        return None
    sizes = {choice: len(options) for choice, options in levels.items()}
    sums = _resampled(pipeline, levels, findings)
    if sums is not None:
        split, sizes = sums.decomposition(), sizes | {"data": sums.n_levels}
    elif levels:
        split = decompose(multiverse.places[np.ix_(*kept)])
    else:
        return None
    return _shares(pipeline, split, sizes, statements=list(_overall_words(pipeline, split, sizes)))


def _resampled(pipeline: Pipeline, levels: Levels, findings: list[Finding]) -> PartialSums | None:
    audit, by_replicate = pipeline.plan.audit, pipeline.plan.data.resample == "replicates"
    options = levels.get("scenario_weights", (pipeline.recipe.scenario_weights,))
    recipes = [pipeline.recipe.model_copy(update={"scenario_weights": each}) for each in options]
    # A scenario to which no option gives weight is not part of the sample.
    counted = np.asarray(np.any([pipeline.scenario_weights(each) for each in recipes], axis=0))
    units = replicate_units(pipeline) if by_replicate else counted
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
    sums = reduce(lambda a, b: add(a, b) if a and b else a or b, parts)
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
        yield "Neither the choices nor resampling the data move any method's rank."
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
            f"{phrases.percent(float(split.pooled(split.interaction)))} from their interplay"
        )
    yield (
        f"A method's final rank moves by {split.rank_sd:.2f} places (SD): {phrases.listing(parts)}."
    )
