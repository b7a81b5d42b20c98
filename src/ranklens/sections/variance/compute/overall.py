"""The variance of the published ranking, over every recipe and resamples of the data."""

from collections.abc import Mapping
from functools import reduce
from math import prod

import numpy as np

from ranklens.core.arrays import Floats, Ints
from ranklens.core.chunks import Stream, chunked_map
from ranklens.core.losses import Losses
from ranklens.core.options import where_possible
from ranklens.core.stats.resampling import bootstrap_counts
from ranklens.core.stats.variance import PartialSums, complete_grid, decompose
from ranklens.engine import Baseline
from ranklens.engine.sample import ScenarioSample
from ranklens.inference.assumptions import Over
from ranklens.records.base import Caveat, Names
from ranklens.records.caveats import (
    NothingToResample,
    OptionsLeftOut,
    ResamplesLeftOut,
    if_cut_down,
)
from ranklens.sections.variance.compute.shares import named_shares
from ranklens.sections.variance.result import Shares
from ranklens.tables.multiverse import Multiverse, index_of, ranks_by_recipe

_ALLOWANCE, _FEWEST_RESAMPLES = 3e7, 30
_FOR_A_STEEP_POOL = 3e9


def what_to_resample(baseline: Baseline) -> Over | None:
    """The plan's sample. A single scenario or cluster leaves only the replicates to vary."""
    if baseline.plan.data.resample == "scenarios" and ScenarioSample.of(baseline).n_units > 1:
        return "scenarios"
    return "replicates" if baseline.replicate_units.sum(-1).max() > 1 else None


def overall_variance(
    multiverse: Multiverse, over: Over | None, caveats: list[Caveat]
) -> Shares | None:
    """Adds to `caveats` whatever it leaves out."""
    baseline = multiverse.baseline
    kept = complete_grid(~multiverse.ran, keep_first=True)
    levels = {}
    for (choice, options), indices in zip(multiverse.options.items(), kept, strict=True):
        usable = tuple(options[index] for index in indices)
        if len(usable) > 1:
            levels[choice] = usable
        if lost := tuple(option for option in options if option not in usable):
            caveats.append(OptionsLeftOut(choice, lost))
    sizes = {choice: len(options) for choice, options in levels.items()}
    if over is None:
        caveats.append(NothingToResample())
    sums = _resampled(baseline, levels, over, caveats) if over else None
    if sums is not None:
        split, sizes = sums.decomposition(), sizes | {"data": sums.n_levels}
    elif levels:
        split = decompose(multiverse.places[np.ix_(*kept)].reshape(*sizes.values(), -1))
    else:
        return None
    return named_shares(baseline, split, sizes)


def _resampled(
    baseline: Baseline, levels: Mapping[str, Names], over: Over, caveats: list[Caveat]
) -> PartialSums | None:
    budget, by_replicate = baseline.budget, over == "replicates"
    declared = baseline.pipeline
    weightings = {
        "scenario_weights": levels.get("scenario_weights", [declared.recipe.scenario_weights])
    }
    # A scenario to which no option gives weight is not part of the sample.
    counted = np.any([each.scenario_shares for each in declared.variants(weightings)], axis=0)
    sample = ScenarioSample.over(baseline, np.flatnonzero(counted), baseline.weights)
    units = baseline.replicate_units
    shape, cells = tuple(map(len, levels.values())), baseline.pipeline.cells.value
    n_recipes, n_methods = prod(shape), baseline.n_methods
    largest = max(
        n_recipes * n_methods, baseline.bench.runs.size if by_replicate else cells[:, 0].size
    )
    cost = n_recipes * (cells.size if by_replicate else cells[:, 0].size / 4) + largest
    # A costly pool can outweigh all that. About a quarter of the recipes have the declared one.
    pooling = declared.for_order.pooling_cost
    cost, largest = max(cost, n_recipes * pooling.work / 32), max(largest, pooling.room)
    n = baseline.budget.affords(budget.resamples, cost, _ALLOWANCE, _FEWEST_RESAMPLES)
    if pooling.steep:
        n = budget.affords(n, n_recipes * pooling.work / 4, _FOR_A_STEEP_POOL, least=0)
        if n < pooling.least(_FEWEST_RESAMPLES) and n < budget.resamples:
            caveats += if_cut_down("variance_resamples", 0, budget.resamples)
            return None
    counts_are = "replicate_counts" if by_replicate else "scenario_counts"

    def drawn(rng: np.random.Generator, n_resamples: int) -> Floats:
        if by_replicate:
            return bootstrap_counts(rng, units, n_resamples)
        counts = np.zeros((n_resamples, len(counted)))
        counts[:, counted] = sample.counts(rng, n_resamples)
        return counts

    def partial_sums(chunk: slice, rng: np.random.Generator) -> PartialSums | None:
        counts = drawn(rng, chunk.stop - chunk.start)

        def grid(kept: Ints) -> PartialSums:
            value, size = np.empty((2, *shape, len(kept), n_methods))
            for pipeline in declared.given(**{counts_are: counts[kept]}).variants(levels):
                index, scores = (
                    index_of(pipeline.recipe, levels),
                    pipeline.for_order.complete_scores(),
                )
                value[index], size[index] = scores.value, scores.size
            places = ranks_by_recipe(Losses(value, size), levels, declared.recipe)
            # Centring keeps the sums of squares small, and so exact.
            places -= baseline.places
            return PartialSums.of(places)

        return where_possible(grid, "batch", len(counts))[0]

    parts = chunked_map(
        "Resampling every recipe",
        partial_sums,
        n,
        largest // 4,
        budget.seed,
        Stream.RECIPE_RESAMPLES,
    )
    sums = reduce(lambda a, b: a + b if a and b else a or b, parts)
    caveats += if_cut_down("variance_resamples", n, budget.resamples)
    if lost := n - (sums.n_levels if sums else 0):
        caveats.append(ResamplesLeftOut(lost, n))
    return sums if sums and sums.n_levels > 1 else None
