"""The scores without one scenario, one metric or one rival."""

from dataclasses import replace

import numpy as np

from ranklens.checks.challenges import Challenges, cannot_run, with_others_left_out
from ranklens.core.arrays import Bools, Ints, highest, lowest
from ranklens.core.chunks import chunked_map
from ranklens.core.losses import Losses, leaving_out_unscored
from ranklens.core.options import CannotRun
from ranklens.core.stages.failures import cells_with_failures, empty_cells
from ranklens.core.stages.pooling import means_without_each
from ranklens.engine import Baseline, Claim
from ranklens.engine.levers import Lever, removal_lever

_ALLOWANCE = 4e8


def removals(baseline: Baseline, claim: Claim, affected: Bools) -> dict[str, Challenges]:
    """For each axis that has something to remove. `affected` is from `scenarios_affected`."""
    inputs, found = baseline.pipeline.inputs, {}
    if lever := scenario_units(baseline):
        found["scenario"] = _without_each(
            lever, claim, "cluster" if inputs.clusters else "scenario"
        )
    by_partition = (removal_lever(baseline, partition) for partition in inputs.scenario_groups)
    if groups := [_without_each(each, claim, "group") for each in by_partition if each]:
        labels = tuple(label for partition in groups for label in partition.labels)
        scores = Losses.stacked([partition.scores for partition in groups])
        found["group"] = Challenges(
            "group", labels, scores, wanted=sum(x.wanted or 0 for x in groups)
        )
    if len(baseline.bench.metrics) > 1:
        found["metric"] = Challenges(
            "metric", baseline.bench.metrics, _without_each_metric(baseline)
        )
    if baseline.n_methods > 2:
        found["method"] = _without_each_rival(baseline, claim, affected)
    return found


def scenario_units(baseline: Baseline) -> Lever | None:
    """What is removed one at a time: scenarios, or clusters of them. None unless two count."""
    lever = removal_lever(baseline, baseline.pipeline.inputs.clusters)
    return lever if lever and np.count_nonzero(lever.weights) > 1 else None


def _without_each(lever: Lever, claim: Claim, kind: str) -> Challenges:
    """The scores are on the scale of the lever's terms, if there is a formula."""
    baseline, n = lever.baseline, len(lever.labels)
    declared = baseline.pipeline.for_order
    plain_mean = (
        declared.pool.linear
        and lever.axis == "scenario"
        and not declared.scenario_groups.partitions
    )
    if lever.linear or plain_mean:
        scores = leaving_out_unscored(means_without_each(lever.terms, lever.weights))
        return Challenges(kind, lever.labels, scores, wanted=n)
    support = lever.weights * lever.margins(claim, np.array([claim.closest_rival]))[:, 0]
    most = lever.affords(n, _ALLOWANCE, baseline.budget.top)
    tried = np.sort(np.argsort(-support, kind="stable")[:most])

    def rerun(chunk: slice, _: np.random.Generator) -> Losses:
        return lever.score(np.where(np.arange(n) == tried[chunk, None], 0.0, lever.weights))

    scores = Losses.stacked(list(chunked_map("Removing scenarios", rerun, most, lever.cost.room)))
    return Challenges(kind, tuple(lever.labels[index] for index in tried), scores, wanted=n)


def _without_each_metric(baseline: Baseline) -> Losses:
    """Scores (metric, method). The remaining metrics keep their scaling."""
    measured = baseline.pipeline.measured
    n = len(baseline.bench.metrics)

    def scores_without(metric: int) -> Losses:
        try:
            rest = measured.without((np.arange(n) == metric)[:, None, None])
            return leaving_out_unscored(baseline.pipeline.given(measured=rest).for_order.scores)
        except CannotRun:
            return cannot_run(baseline.n_methods)

    def rerun(chunk: slice, _: np.random.Generator) -> Losses:
        return Losses.stacked([scores_without(metric) for metric in range(n)[chunk]])

    return Losses.stacked(list(chunked_map("Removing metrics", rerun, n, measured.values.size)))


def _without_each_rival(baseline: Baseline, claim: Claim, affected: Bools) -> Challenges:
    declared, budget = baseline.pipeline.for_order, baseline.budget
    removable = rivals = baseline.order[~claim.named[baseline.order]]
    repooling = declared.repooling_cost
    cost = affected.sum(0) * declared.measured.values[0].size * 4 + repooling.work
    cost[~affected.any(0) & (not declared.pool.depends_on_rivals)] = 0
    cost[_missed_even_so(baseline, claim)] += 1
    if not budget.full:
        affordable = (cost[rivals].cumsum() <= _ALLOWANCE) | (cost[rivals] == 0)
        affordable[: repooling.least(budget.top)] = True
        rivals = rivals[affordable]
    to_rerun = rivals[cost[rivals] > 0]

    def without(rival: int) -> Losses:
        others = np.delete(np.arange(baseline.n_methods), rival)
        try:
            scores = _without_rival(baseline, others, affected[:, rival])
        except CannotRun:
            return cannot_run(baseline.n_methods)
        return with_others_left_out(scores, others, baseline.n_methods)

    def rerun(chunk: slice, _: np.random.Generator) -> Losses:
        return Losses.stacked([without(rival) for rival in to_rerun[chunk]])

    parts = chunked_map("Removing rivals", rerun, len(to_rerun), int(cost.mean()))
    # The rivals whose removal changes no score all share the first row.
    rows = np.cumsum(cost[rivals] > 0) * (cost[rivals] > 0)
    scores = Losses.stacked([baseline.scores, *parts])
    return Challenges("method", baseline.names(rivals), scores, rows, len(removable))


def _missed_even_so(baseline: Baseline, claim: Claim) -> Bools:
    """The methods whose absence may change the winners or the claim, even if no score changes."""
    missed = np.asarray(baseline.places == 1)
    one_too_many_ahead = not claim.true and (claim.leads < 0).sum() <= claim.within
    missed[claim.rivals[claim.leads <= 0]] |= one_too_many_ahead
    missed[claim.rivals] |= len(claim.rivals) == claim.within
    return missed


def scenarios_affected(baseline: Baseline) -> Bools:
    """(scenario, method): where the others' losses can depend on this method."""
    declared = baseline.pipeline
    loss, cells = declared.summaries.loss, declared.cells.value
    depends = np.array([scale.depends_on for scale in declared.scales])
    if "everyone" in depends or not declared.linear_in_metrics:
        return np.ones(declared.combined.value.shape, dtype=bool)
    at_an_extreme = (cells == lowest(cells)) | (cells == highest(cells))
    affected = (depends == "extremes")[:, None] & at_an_extreme
    # The worst summary fills the runs that are left, and the only one keeps its metric present.
    someone_failed = cells_with_failures(declared.summaries).any(-1, keepdims=True)
    affected |= (loss == highest(loss)) & someone_failed
    has = ~np.isnan(baseline.successes.observed.loss)
    affected |= has & (has.sum(-1, keepdims=True) == 1)
    if declared.policy.drops_scenarios:
        affected |= empty_cells(declared.summaries)
    decisive = declared.counted.decisive
    return np.asarray(affected.any(1) | (False if decisive is None else decisive))


def _without_rival(baseline: Baseline, others: Ints, affected: Bools) -> Losses:
    declared = baseline.pipeline
    if not declared.pool.of_runs:
        return declared.given(combined=_redone(baseline, others, affected)).for_order.scores
    return declared.given(measured=declared.measured.ranking_only(others)).scores


def _redone(baseline: Baseline, others: Ints, affected: Bools) -> Losses:
    """The others' combined losses, with the affected scenarios run again."""
    declared = baseline.pipeline
    combined = declared.combined[:, others]
    if not affected.any():
        return combined
    measured = declared.measured.of_scenarios(affected).ranking_only(others)
    again = declared.given(measured=measured).combined
    combined.value[affected], combined.size[affected] = again.value, again.size
    failed = np.zeros(combined.value.shape, bool) if combined.failed is None else combined.failed
    failed[affected] = False if again.failed is None else again.failed
    return replace(combined, failed=failed if failed.any() else None)
