"""The winners without one scenario, one metric or one rival."""

from dataclasses import replace

import numpy as np

from ranklens.analyses.levers import Lever
from ranklens.core.arrays import Bools, Floats, Ints, highest, lowest
from ranklens.core.chunks import chunked_map
from ranklens.core.losses import Losses, winners
from ranklens.core.options import CannotRun
from ranklens.core.stages.failures import cells_with_failures, empty_cells, incomplete_scenarios
from ranklens.core.stages.pooling import POOLS, means_without_each
from ranklens.core.stages.scaling import SCALES
from ranklens.engine import Pipeline

_BUDGET = 4e8


def _stacked(parts: list[Losses]) -> Losses:
    return Losses(np.vstack([p.value for p in parts]), np.vstack([p.size for p in parts]))


def without_each_scenario(lever: Lever) -> tuple[Ints, Losses]:
    """The scenarios examined, and the scores without each, in logs for a geometric mean."""
    pipeline, n = lever.pipeline, len(lever.labels)
    if POOLS[pipeline.recipe.pool].linear:
        return np.arange(n), means_without_each(lever.terms, lever.weights)
    support = lever.weights * lever.gaps(pipeline.order[0])[:, pipeline.order[1]]
    most = pipeline.affordable(n, lever.cost, _BUDGET, pipeline.plan.audit.top)
    tried = np.sort(np.argsort(-support, kind="stable")[:most])

    def rerun(chunk: slice, _: np.random.Generator) -> Losses:
        return lever.score(np.where(np.arange(n) == tried[chunk, None], 0.0, lever.weights))

    return tried, _stacked(list(chunked_map("Removing scenarios", rerun, most, lever.cost)))


def without_each_metric(pipeline: Pipeline) -> Losses:
    """Scores (metric, method). The remaining metrics keep their scaling."""
    recipe, summaries = pipeline.recipe, pipeline.declared.summaries
    n = len(pipeline.bench.metrics)

    def scores_without(metric: int) -> Losses:
        try:
            rest = summaries.without((np.arange(n) == metric)[:, None])
            return pipeline.pool(recipe, pipeline.per_scenario(recipe, rest))
        except CannotRun:
            return Losses.of(np.full(len(pipeline.order), np.nan))

    def rerun(chunk: slice, _: np.random.Generator) -> Losses:
        return _stacked([scores_without(metric) for metric in range(n)[chunk]])

    return _stacked(list(chunked_map("Removing metrics", rerun, n, summaries.loss.size)))


def leading(scores: Losses) -> Bools:
    """The winners, and nobody where the ranking is undefined."""
    return winners(scores) & ~np.isnan(scores.value).any(-1, keepdims=True)


def without_each_rival(pipeline: Pipeline) -> tuple[Ints, list[Ints]]:
    """The rivals examined, best first, and the winners without each."""
    rivals = pipeline.order[~pipeline.winning[pipeline.order]]
    rows = np.asarray(pipeline.bench.recorded[: len(pipeline.order)].any(axis=(2, 3))).T
    alone = rows & (rows.sum(1, keepdims=True) == 2)
    affected = _scenarios_affected(pipeline) | alone
    counts_rivals = POOLS[pipeline.recipe.pool].sign is not None
    pooling_cost = rows.size * (len(pipeline.order) if pipeline.recipe.pool == "copeland" else 1)
    cost = affected.sum(0) * pipeline.declared.cells.value[0].size * 4 + pooling_cost
    cost[~affected.any(0) & (not counts_rivals)] = 0
    if not pipeline.plan.audit.full:
        within = (cost[rivals].cumsum() <= _BUDGET) | (cost[rivals] == 0)
        within[: pipeline.plan.audit.top] = True
        rivals = rivals[within]

    def winners_without(rival: int) -> Ints:
        if not cost[rival]:
            return np.flatnonzero(pipeline.winning)
        others = np.delete(np.arange(len(pipeline.order)), rival)
        try:
            combined = _redone(pipeline, others, affected[:, rival], alone[:, rival])
            return others[leading(pipeline.pool(pipeline.recipe, combined))]
        except CannotRun:
            return others[:0]

    def rerun(chunk: slice, _: np.random.Generator) -> list[Ints]:
        return [winners_without(rival) for rival in rivals[chunk]]

    parts = chunked_map("Removing rivals", rerun, len(rivals), int(cost.mean()))
    return rivals, [each for part in parts for each in part]


def _scenarios_affected(pipeline: Pipeline) -> Bools:
    """(scenario, method): where the others' losses can depend on this method."""
    recipe, stages = pipeline.recipe, pipeline.declared
    loss, cells = stages.summaries.loss, stages.cells.value
    depends = np.array([SCALES[name].depends_on for name in pipeline.scales(recipe.scale)])
    if "everyone" in depends or not pipeline.sums_metrics:
        return np.ones(stages.combined.value.shape, dtype=bool)
    affected = (depends == "extremes")[:, None] & (
        (cells == lowest(cells)) | (cells == highest(cells))
    )
    # The worst summary fills failed runs, and the only summary keeps its metric present.
    affected |= (loss == highest(loss)) & cells_with_failures(stages.summaries).any(
        -1, keepdims=True
    )
    if recipe.missing == "drop":
        affected |= empty_cells(stages.summaries)
    return np.asarray(affected.any(1))


def _redone(pipeline: Pipeline, others: Ints, affected: Bools, emptied: Bools) -> Losses:
    """The others' combined losses, with the affected scenarios run again."""
    combined = pipeline.declared.combined[:, others]
    if not affected.any():
        return combined
    summaries = pipeline.declared.summaries[affected].of_methods(others)
    summaries = summaries.without(emptied[affected, None, None])
    recipe = pipeline.recipe
    if recipe.missing == "drop":
        # Dropping all of these few scenarios is no reason to refuse.
        summaries = summaries.without(incomplete_scenarios(summaries))
        recipe = recipe.but(missing="skip")
    again = pipeline.per_scenario(recipe, summaries)
    combined.value[affected], combined.size[affected] = again.value, again.size
    failed = np.zeros(combined.value.shape, bool) if combined.failed is None else combined.failed
    failed[affected] = False if again.failed is None else again.failed
    return replace(combined, failed=failed if failed.any() else None)


def margins(scores: Losses, pipeline: Pipeline) -> Floats:
    """The runner-up's loss minus the winner's."""
    return scores.value[..., pipeline.order[1]] - scores.value[..., pipeline.order[0]]
