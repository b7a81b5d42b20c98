"""The two sets of weights that an analyst can move, behind one interface."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ranklens.core.arrays import Bools, Floats, Ints, weigh, zero_filled
from ranklens.core.losses import Losses, difference
from ranklens.core.options import where_possible
from ranklens.core.stages.combining import combine, mean_loss
from ranklens.core.stages.failures import empty_cells
from ranklens.core.stages.pooling import POOLS
from ranklens.core.stats.flips import dominates
from ranklens.engine import Pipeline


@dataclass(frozen=True)
class Lever:
    """Scenario or metric weights, with everything else held fixed."""

    pipeline: Pipeline
    noun: str
    labels: tuple[str, ...]
    weights: Floats
    # Scores (batch, method) for weights (batch, label), and the array elements that one costs.
    score: Callable[[Floats], Losses]
    cost: int
    # Losses (label, method). If `linear`, their weighted mean orders the methods exactly.
    terms: Losses
    linear: bool
    # The losses (unit, method) on which dominance is judged, and who wholly failed somewhere.
    evidence: Losses
    failed: Bools
    # Set if no weights can change any score.
    inert: bool = False

    def gaps(self, method: int) -> Floats:
        """(label, rival): each rival's loss minus this method's."""
        return zero_filled(difference(self.terms, self.terms[:, [method]]))

    def gap_sizes(self, method: int, rivals: Ints) -> Floats:
        """(label, rival): the size against which each gap is judged to be a tie."""
        return np.maximum(self.terms.size[:, rivals], self.terms.size[:, [method]])

    def evidence_gaps(self, method: int) -> Floats:
        """Like `gaps`, by unit. NaN where only one of the two has a value, so neither dominates."""
        gaps = difference(self.evidence, self.evidence[:, [method]])
        missing = np.isnan(self.evidence.value)
        return np.where(missing & missing[:, [method]], 0.0, gaps)

    def dominated_by(self, method: int) -> Bools:
        return np.asarray(dominates(self.evidence_gaps(method)) & ~self.failed[method])

    @cached_property
    def challengers(self) -> Ints:
        """The rivals that the winner does not dominate, best first."""
        order = self.pipeline.order
        return np.asarray(order[1:][~self.dominated_by(order[0])[order[1:]]])

    def level_with_winner(self, weights: Floats, challengers: Ints) -> Floats:
        """(batch, challenger): the gap where it has drawn level or passed, else NaN."""
        scores = self.score(weights)
        gaps = difference(scores[:, challengers], scores[:, self.pipeline.order[:1]])
        ranked = ~np.isnan(scores.value).any(-1, keepdims=True) & weights.any(-1, keepdims=True)
        return np.where(ranked & (gaps <= 0), gaps, np.nan)


def _wholly_failed(pipeline: Pipeline) -> Bools:
    empty = empty_cells(pipeline.declared.summaries)[pipeline.in_play]
    return np.asarray(empty.any(axis=(0, 1)) & (pipeline.recipe.missing == "worst"))


def scenario_lever(pipeline: Pipeline) -> Lever | None:
    """Over the scenarios in play. None if there is only one."""
    playing = np.flatnonzero(pipeline.in_play)
    if len(playing) < 2:
        return None
    recipe, combined = pipeline.recipe, pipeline.declared.combined[playing]
    rule = POOLS[recipe.pool]
    terms = rule.terms(combined, pipeline.reading(recipe))
    terms = Losses(terms.value, terms.size)
    linear = rule.linear and not np.isnan(terms.value).any()
    if rule.in_logs:

        def score(weights: Floats) -> Losses:
            return pipeline.pool(recipe, combined, weights)
    else:

        def score(weights: Floats) -> Losses:
            return rule.kernel(terms, weights)

    return Lever(
        pipeline,
        "scenario",
        tuple(pipeline.bench.scenarios[index] for index in playing),
        pipeline.weights[playing],
        score,
        terms.value.size * (len(pipeline.order) if recipe.pool == "copeland" else 1),
        terms,
        linear,
        terms,
        _wholly_failed(pipeline),
    )


def metric_lever(pipeline: Pipeline) -> Lever | None:
    """None with one metric, or with weights derived from the scores."""
    recipe, scaled = pipeline.recipe, pipeline.declared.scaled
    stated = pipeline.stated_metric_weights(recipe)
    if stated is None or len(stated) < 2:
        return None
    n_methods = len(pipeline.order)
    counted = (pipeline.scenario_weights(recipe) > 0) & ~np.isnan(scaled.value).all(axis=(1, 2))
    scaled, weights = scaled[counted], pipeline.scenario_weights(recipe)[counted]
    terms = mean_loss(scaled.by_metric(), weights)
    present = ~np.isnan(scaled.value)
    linear = recipe.combine == "weighted_sum" and recipe.pool == "mean" and bool(present.all())

    def score(batch: Floats) -> Losses:
        if linear:
            return mean_loss(terms, batch)

        def rerun(kept: Ints) -> Losses:
            combined = combine(recipe.combine, scaled, batch[kept, None, :])
            return pipeline.pool(recipe, combined, weights)

        scores, kept, _ = where_possible(rerun, "batch", len(batch))
        value, size = np.full((2, len(batch), n_methods), np.nan)
        if scores is not None:
            value[kept], size[kept] = scores.value, scores.size
        return Losses(value, size)

    cells = Losses(scaled.value.reshape(-1, n_methods), scaled.size.reshape(-1, n_methods))
    return Lever(
        pipeline,
        "metric",
        pipeline.bench.metrics,
        stated,
        score,
        terms.value.size if linear else scaled.value.size,
        terms,
        linear,
        terms if linear else cells,
        _wholly_failed(pipeline),
        inert=bool((present.any(-1).sum(-1) < 2).all()),
    )


def grouped(lever: Lever, group: Ints) -> tuple[Floats, Floats]:
    """Each group's weight, and the labels' shares within it (group, label).

    The labels of a group that has no weight share equally.
    """
    member = (group == np.arange(group.max() + 1)[:, None]).astype(float)
    totals = weigh(member, lever.weights[:, None])
    within = np.where(totals > 0, member * lever.weights, member)
    return totals[:, 0], within / within.sum(1, keepdims=True)
