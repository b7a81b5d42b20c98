"""The sets of weights that an analyst can move, behind one interface."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ranklens.core.arrays import Bools, Floats, Ints, divide, weigh, weighted_mean, zero_filled
from ranklens.core.chunks import Cost
from ranklens.core.groups import renumbered
from ranklens.core.losses import Losses, difference, leaving_out_unscored
from ranklens.core.options import CannotRun, where_possible
from ranklens.core.stages.combining import mean_loss
from ranklens.core.stages.iqm import RunTerms
from ranklens.core.stats.flips import dominates
from ranklens.core.stats.search import NOBODY
from ranklens.engine.baseline import Baseline
from ranklens.engine.claim import Claim
from ranklens.engine.grouping import Partition
from ranklens.engine.pipeline import Pipeline

_FIRST_LOOK = 200


@dataclass(frozen=True)
class Lever:
    """Scenario or metric weights, with everything else held fixed."""

    baseline: Baseline
    axis: Literal["scenario", "group", "metric", "metric_group"]
    labels: tuple[str, ...]
    weights: Floats
    # Scores (batch, method) for weights (batch, label), and what one of them costs.
    score: Callable[[Floats], Losses]
    cost: Cost
    # The scores as they are shown, for weights (label,).
    shown: Callable[[Floats], Floats]
    # Losses (label, method). If `linear`, their weighted mean orders the methods exactly.
    terms: Losses
    linear: bool
    # The losses (unit, method) on which dominance is judged, and who wholly failed somewhere.
    evidence: Losses
    failed: Bools
    # Set if no weights can change any score.
    inert: bool = False

    @property
    def tilts(self) -> str:
        """How the least tilt is found if the score is not linear. See `Pool.tilts`."""
        return self.baseline.pipeline.pool.tilts if self.axis == "scenario" else "search"

    @property
    def can_tilt(self) -> bool:
        """A tilt multiplies weights, so it takes two that are above zero."""
        return not self.inert and int(np.count_nonzero(self.weights)) > 1

    def affords(self, wanted: int, allowance: float, least: int) -> int:
        """How many sets of weights to score. See `Cost.least`."""
        return self.baseline.budget.affords(
            wanted, self.cost.work, allowance, self.cost.least(least)
        )

    def gaps(self, method: int) -> Floats:
        """(label, rival): each rival's loss minus this method's."""
        return zero_filled(difference(self.terms, self.terms[:, [method]]))

    def margins(self, claim: Claim, rivals: Ints) -> Floats:
        """(label, rival): how far each label stands against that rival counting towards a flip."""
        return zero_filled(claim.margins(self.terms, rivals))

    def gap_sizes(self, method: int, rivals: Ints) -> Floats:
        """(label, rival): the size against which each gap is judged to be a tie."""
        return np.maximum(self.terms.size[:, rivals], self.terms.size[:, [method]])

    def evidence_gaps(self, method: int) -> Floats:
        """Like `gaps`, by unit. NaN where only one of the two has a value, so neither dominates."""
        return _unit_gaps(self.evidence, method)

    def dominated_by(self, method: int) -> Bools:
        # Most rivals are ahead in one of the first few units, which spares a look at the others.
        rivals = (
            ~(_unit_gaps(self.evidence[:_FIRST_LOOK], method) < 0).any(0) & ~self.failed[method]
        )
        evidence = self.evidence[:, np.append(method, np.flatnonzero(rivals))]
        rivals[rivals] = dominates(_unit_gaps(evidence, 0))[1:]
        return np.asarray(rivals)

    def dominating(self, method: int) -> Bools:
        return np.asarray(dominates(-self.evidence_gaps(method)) & ~self.failed)

    def challengers(self, claim: Claim) -> Ints:
        """The rivals that matter, nearest first. No weights undo dominance, in either direction."""
        settled = self.dominating if claim.trails else self.dominated_by
        rivals = claim.nearest_first
        return np.asarray(rivals[~settled(claim.subject)[rivals]])

    def margins_to_overcome(self, claim: Claim) -> Floats:
        """(label, way): for each way of flipping the claim, how far each label stands against it.

        A way is one rival drawing level, along with those that must do so first. Each of those is
        also a way by itself, since it may bring the others along.
        """
        challengers, n_before = self.challengers(claim), claim.needed - 1
        before, last = np.split(self.margins(claim, challengers), [n_before], axis=1)
        lacking = before[:, claim.margins(self.baseline.scores, challengers[:n_before]) > 0]
        return np.column_stack([last + lacking.sum(1, keepdims=True), lacking[:, ::-1]])

    def can_flip(self, claim: Claim) -> bool:
        return not self.inert and len(self.challengers(claim)) >= claim.needed

    def flips(self, claim: Claim) -> Callable[[Floats], Ints]:
        """From weights (batch, label) to the rival that flips the claim, or NOBODY."""
        challengers = self.challengers(claim)

        def rival_under(weights: Floats) -> Ints:
            rivals = claim.flipped_by(self.score(weights), challengers)
            return np.where(weights.any(-1), rivals, NOBODY)

        return rival_under


def _unit_gaps(evidence: Losses, method: int) -> Floats:
    gaps, missing = difference(evidence, evidence[:, [method]]), np.isnan(evidence.value)
    return np.where(missing & missing[:, [method]], 0.0, gaps)


def _wholly_failed(baseline: Baseline) -> Bools:
    """The methods with a cell that ranks last whatever value it was given."""
    failed = baseline.pipeline.cells.failed
    if failed is None:
        return np.zeros(baseline.n_methods, dtype=bool)
    return np.asarray(failed[baseline.in_play].any(axis=(0, 1)))


def _shown(pipeline: Pipeline) -> Floats:
    try:
        return pipeline.reported(pipeline.scores)
    except CannotRun:
        return np.full(pipeline.measured.n_ranked, np.nan)


def scenario_lever(baseline: Baseline) -> Lever | None:
    """Over the scenarios in play. None if there is only one."""
    playing = np.flatnonzero(baseline.in_play)
    if len(playing) < 2:
        return None
    declared = baseline.pipeline.given(scenarios=playing)
    pipeline = declared.for_order
    terms = evidence = Losses(pipeline.terms.value, pipeline.terms.size)
    if isinstance(pipeline.terms, RunTerms):
        runs = pipeline.terms.runs
        value, size = (
            x.swapaxes(1, 2).reshape(-1, baseline.n_methods) for x in (runs.value, runs.size)
        )
        evidence = Losses(value, size)
    return Lever(
        baseline=baseline,
        axis="scenario",
        labels=tuple(baseline.bench.scenarios[index] for index in playing),
        weights=baseline.weights[playing],
        score=lambda weights: pipeline.given(scenario_shares=weights).scores,
        cost=pipeline.pooling_cost,
        shown=lambda weights: _shown(declared.given(scenario_shares=weights)),
        terms=terms,
        linear=pipeline.pool.linear and not np.isnan(terms.value).any(),
        evidence=evidence,
        failed=_wholly_failed(baseline),
    )


def metric_lever(baseline: Baseline) -> Lever | None:
    """None with one metric, or with weights derived from the scores."""
    declared = baseline.pipeline
    stated, groups = declared.stated_metric_weights, declared.metric_groups
    if stated is None or len(stated) < 2:
        return None

    def by_scenario(weights: Floats) -> Floats:
        """A metric that a scenario lacks leaves its weight in its group."""
        if not groups.partitions:
            return weights[..., None, :]
        return groups.share_out(weights[..., None, :], ~np.isnan(declared.scaled.value).all(-1))

    return _over_metrics(baseline, stated, by_scenario, same_everywhere=True)


def derived_lever(baseline: Baseline) -> Lever | None:
    """For metric weights that are derived from the scores, and so differ between scenarios.

    Its weights are their means. Changing one by some factor does so in every scenario.
    """
    if baseline.pipeline.stated_metric_weights is not None:
        return None
    derived = zero_filled(baseline.pipeline.metric_shares)
    means = baseline.weights @ derived
    relative = divide(derived, means, 0.0)
    same_everywhere = bool((derived[baseline.counted] == derived[baseline.counted][0]).all())
    return _over_metrics(
        baseline, means, lambda weights: weights[..., None, :] * relative, same_everywhere
    )


def _over_metrics(
    baseline: Baseline,
    declared_weights: Floats,
    by_scenario: Callable[[Floats], Floats],
    same_everywhere: bool,
) -> Lever:
    """`by_scenario` takes weights (..., metric) to (..., scenario, metric)."""
    declared, n_methods = baseline.pipeline, baseline.n_methods
    counted = (declared.scenario_shares > 0) & ~np.isnan(declared.scaled.value).all(axis=(1, 2))
    scaled = declared.scaled[counted]
    shares = declared.scenario_groups.share_out(declared.scenario_shares, counted)[counted]
    pipeline = declared.for_order.given(scenarios=np.flatnonzero(counted), scenario_shares=shares)
    terms = mean_loss(scaled.by_metric(), shares)
    present = ~np.isnan(scaled.value)
    linear = same_everywhere and pipeline.adds_cells and bool(present.all())

    def score(batch: Floats) -> Losses:
        if linear:
            return mean_loss(terms, batch)

        def rerun(kept: Ints) -> Losses:
            return pipeline.given(metric_shares=by_scenario(batch[kept])).scores

        return scores_where_possible(rerun, len(batch), n_methods)

    repooling = pipeline.repooling_cost
    work = max(declared.scaled.value.size, repooling.work)
    rerunning = Cost(work, work, repooling.steep)
    cells = Losses(scaled.value.reshape(-1, n_methods), scaled.size.reshape(-1, n_methods))
    return Lever(
        baseline=baseline,
        axis="metric",
        labels=baseline.bench.metrics,
        weights=declared_weights,
        score=score,
        cost=Cost.of_a_product(*terms.value.shape) if linear else rerunning,
        shown=lambda weights: _shown(declared.given(metric_shares=by_scenario(weights))),
        terms=terms,
        linear=linear,
        evidence=terms if linear else cells,
        failed=_wholly_failed(baseline),
        inert=bool((present.any(-1).sum(-1) < 2).all()),
    )


def group_lever(lever: Lever, groups: Partition) -> Lever | None:
    """The weights of whole groups, whose labels keep their proportions. None for one group."""
    labels, group = parts_in_play(lever, groups)
    if len(labels) < 2:
        return None
    weights, within = grouped(lever, group)
    terms = Losses(weighted_mean(within, lever.terms.value), within @ zero_filled(lever.terms.size))
    return replace(
        lever,
        axis="group" if lever.axis == "scenario" else "metric_group",
        labels=labels,
        weights=weights,
        score=lambda batch: lever.score(batch @ within),
        shown=lambda each: lever.shown(each @ within),
        terms=terms,
        evidence=terms if lever.linear else lever.evidence,
    )


def parts_in_play(lever: Lever, parts: Partition) -> tuple[tuple[str, ...], Ints]:
    """The parts that have some of the lever's labels, and each label's index among them."""
    part = parts.part[lever.baseline.in_play] if lever.axis == "scenario" else parts.part
    return tuple(parts.labels[index] for index in np.unique(part)), renumbered(part)


def levers(baseline: Baseline) -> dict[str, Lever]:
    """Every set of weights that can be moved, by its axis. Of nested groups, the outermost."""
    inputs = baseline.pipeline.inputs
    found = []
    for lever, nesting in (
        (scenario_lever(baseline), inputs.scenario_groups),
        (metric_lever(baseline), inputs.metric_groups),
    ):
        if lever:
            found += [lever, group_lever(lever, nesting[0]) if nesting else None]
    return {lever.axis: lever for lever in found if lever}


def removal_lever(baseline: Baseline, parts: Partition | None) -> Lever | None:
    """For removing scenarios, or whole parts of them: its weights are the declared ones or zero.

    What is removed leaves its weight in its group, so with groups the score is not linear in them.
    A method that loses all its results leaves the ranking, as it would in a table without them.
    """
    by_scenario = scenario_lever(baseline)
    if by_scenario is None:
        return None
    groups = baseline.pipeline.scenario_groups.of_labels(np.flatnonzero(baseline.in_play))
    lever = by_scenario if parts is None else group_lever(by_scenario, parts)
    if lever is None or (lever.linear and not groups.partitions):
        return lever
    part = np.arange(len(lever.labels)) if parts is None else parts_in_play(by_scenario, parts)[1]

    def score(batch: Floats) -> Losses:
        weights = groups.share_out(by_scenario.weights, batch[..., part] > 0)
        return leaving_out_unscored(by_scenario.score(weights))

    return replace(lever, score=score, linear=False, evidence=by_scenario.evidence)


def scores_where_possible(rerun: Callable[[Ints], Losses], n_items: int, n_methods: int) -> Losses:
    """Scores (item, method) from `rerun(items)`, with NaN for the items that are refused."""
    scores, kept, _ = where_possible(rerun, "batch", n_items)
    value, size = np.full((2, n_items, n_methods), np.nan)
    if scores is not None:
        value[kept], size[kept] = scores.value, scores.size
    return Losses(value, size)


def grouped(lever: Lever, group: Ints) -> tuple[Floats, Floats]:
    """Each group's weight, and the labels' shares within it (group, label).

    The labels of a group that has no weight share equally.
    """
    member = (group == np.arange(group.max() + 1)[:, None]).astype(float)
    totals = weigh(member, lever.weights[:, None])
    within = np.where(totals > 0, member * lever.weights, member)
    return totals[:, 0], within / within.sum(1, keepdims=True)
