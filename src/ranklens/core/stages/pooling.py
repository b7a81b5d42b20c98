"""Rules that pool the scenarios: losses (..., scenario, method) and weights (..., scenario).

Every score is a loss; those that count wins are negated, and shown with `Pool.sign`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from ranklens.core.arrays import (
    Floats,
    divide,
    highest,
    n_present,
    sum_of_others,
    taken,
    weights_at,
    zero_filled,
)
from ranklens.core.chunks import Cost
from ranklens.core.losses import WEIGHT_TOLERANCE, Losses, ranks, zeroed
from ranklens.core.options import Option, refuse
from ranklens.core.stages import copeland, elo, iqm
from ranklens.core.stages.combining import mean_loss
from ranklens.core.stages.scaling import logarithm

_HALVES = np.array([0.5, 0.5])


@dataclass(frozen=True)
class Conventions:
    """How to read the losses. They are shown as `offset` + `sign` × loss."""

    ties: str = "average"
    sign: float = 1.0
    offset: float = 0.0
    # What is added to each value before its log is taken.
    shift: float | None = None
    # The method that a rating is counted from.
    reference: int | None = None

    def shown(self, loss: Floats) -> Floats:
        return self.offset + self.sign * loss

    def reported(self, losses: Losses) -> Floats:
        """As shown, and exactly zero where they tie with it."""
        return zeroed(self.shown(losses.value), losses.size)


def _unchanged(losses: Losses, _: Conventions) -> Losses:
    return losses


def _passes(n_scenarios: int, n_methods: int, times: int = 1) -> Cost:
    """The cost of a kernel that goes over its terms so many times."""
    return Cost(times * n_scenarios * n_methods, n_scenarios * n_methods)


def _sorting(n_scenarios: int, n_methods: int) -> int:
    return 10 * n_scenarios * n_methods


@dataclass(frozen=True)
class Pool(Option[Callable[[Losses, Floats], Losses]]):
    """The kernel pools `terms`. A pool whose kernel is `mean_loss` is linear in the weights."""

    terms: Callable[[Losses, Conventions], Losses] = _unchanged
    # What its score is called, with the name of the metric in place of the braces.
    called: str = "score"
    in_logs: bool = False
    # Set where the score counts ranks (1) or wins (-1), and so depends on the rivals.
    sign: float | None = None
    # Set where a lucky lead looks steady under resampling, so that a test of it needs support.
    unreliable_bootstrap: bool = False
    # Set if the score is the value of one or two scenarios, and so has no more runs than they do.
    picks_scenarios: bool = False
    # How the least tilt of the weights that flips it is found, if it is not linear: by the formula
    # for a weighted median, or not at all because only weights of zero matter.
    tilts: Literal["search", "middle", "never"] = "search"
    # Set if it pools single runs. It gives stand-ins for them whose mean varies as the score does.
    of_runs: Callable[[iqm.RunTerms, Floats], Floats] | None = None
    # Set if the plan's `shift` applies to it.
    shifted: bool = False
    # A linear pool that gives the same order when every method has every scenario.
    ordered_like: Mapping[str, str] | None = None
    # Set if it compares each pair where both have results, so that an empty cell needs no fill.
    matches_pairs: bool = False
    # Given the numbers of scenarios and methods: of one set of weights, and of making the terms.
    cost: Callable[[int, int], Cost] = _passes
    cost_of_terms: Callable[[int, int], int] = lambda n_scenarios, n_methods: 0

    @property
    def linear(self) -> bool:
        return self.kernel is mean_loss

    @property
    def averages_losses(self) -> bool:
        """Whether the score is the weighted mean of the losses themselves, not of ranks or logs."""
        return self.linear and self.terms is _unchanged

    @property
    def depends_on_rivals(self) -> bool:
        return self.sign is not None

    @property
    def ignores_units(self) -> bool:
        """Whether it is meant for scenarios whose values are on different scales."""
        return self.depends_on_rivals or self.in_logs


def _logs(losses: Losses, conventions: Conventions) -> Losses:
    shifted = conventions.shown(losses.value) + (conventions.shift or 0.0)
    refuse(shifted <= 0, "sm", "pool", "geometric_mean needs positive values")
    size = losses.size + abs(conventions.offset) + abs(conventions.shift or 0.0)
    return logarithm(Losses(conventions.sign * shifted, size), conventions.sign)


def _shifted_logs(losses: Losses, conventions: Conventions) -> Losses:
    refuse(
        conventions.shift is None, "", "pool", "shifted_geometric_mean needs a shift", lacks="shift"
    )
    reason = "shifted_geometric_mean needs positive values after the shift"
    refuse(conventions.shown(losses.value) + (conventions.shift or 0.0) <= 0, "sm", "pool", reason)
    return _logs(losses, conventions)


def _scenario_ranks(losses: Losses, conventions: Conventions) -> Losses:
    places = ranks(losses)
    return elo.ScenarioRanks(places, places, reference=conventions.reference)


def _ranks(losses: Losses, conventions: Conventions) -> Losses:
    return Losses.of(ranks(losses, conventions.ties))


def _duels(losses: Losses, _: Conventions) -> Losses:
    return copeland.Duels.of(ranks(losses))


def _rivals_beaten(losses: Losses, _: Conventions) -> Losses:
    n = n_present(losses.value)
    return Losses.of(divide(ranks(losses) - n, n - 1))


def _by_loss(losses: Losses, weights: Floats) -> tuple[Floats, Floats, Floats]:
    """Each method's losses in rising order, their sizes and weights: (..., method, scenario)."""
    value, size = losses.value.swapaxes(-1, -2), losses.size.swapaxes(-1, -2)
    order = np.argsort(value, axis=-1)
    value, size = taken(value, order), taken(np.broadcast_to(size, value.shape), order)
    ordered = weights_at(weights, order)
    missing = np.isnan(value)
    return value, size, np.where(missing, 0.0, ordered) if missing.any() else ordered


def _median(losses: Losses, weights: Floats) -> Losses:
    value, size, ordered = _by_loss(losses, weights)
    reached = np.cumsum(ordered, axis=-1)
    half = reached[..., -1:] / 2
    low = np.argmax(reached >= half * (1 - WEIGHT_TOLERANCE), axis=-1)
    high = np.argmax(reached > half * (1 + WEIGHT_TOLERANCE), axis=-1)
    middle = np.stack([low, high], axis=-1)
    median = np.where(half[..., 0] > 0, taken(value, middle) @ _HALVES, np.nan)
    return Losses(median, taken(size, middle) @ _HALVES)


def _trimmed_mean(losses: Losses, weights: Floats) -> Losses:
    value, size, ordered = _by_loss(losses, weights)
    reached = divide(np.cumsum(ordered, axis=-1), ordered.sum(-1, keepdims=True))
    inside = np.diff(np.clip(reached, 0.25, 0.75), axis=-1, prepend=0.25)
    # A sliver of weight left by rounding would let a diverged value back in.
    inside[inside < WEIGHT_TOLERANCE] = 0
    return Losses(*(np.vecdot(inside, zero_filled(x)) / inside.sum(-1) for x in (value, size)))


def _worst_case(losses: Losses, weights: Floats) -> Losses:
    counted = np.where(weights[..., None] > 0, losses.value, np.nan).swapaxes(-1, -2)
    worst = highest(counted)
    size = highest(np.where(counted == worst, losses.size.swapaxes(-1, -2), 0.0))
    return Losses(worst[..., 0], size[..., 0])


POOLS = {
    "mean": Pool(mean_loss, "the mean", called="mean {}", alternative=True),
    "median": Pool(
        _median,
        "the median",
        called="median {}",
        alternative=True,
        unless="two_valued",
        picks_scenarios=True,
        tilts="middle",
        cost=partial(_passes, times=4),
    ),
    "geometric_mean": Pool(
        mean_loss,
        "the geometric mean",
        called="geometric mean {}",
        terms=_logs,
        in_logs=True,
        alternative_if="positive_on_different_scales",
    ),
    "shifted_geometric_mean": Pool(
        mean_loss,
        "the shifted geometric mean",
        called="shifted geometric mean {}",
        terms=_shifted_logs,
        in_logs=True,
        shifted=True,
    ),
    "iqm": Pool(
        iqm.interquartile_mean,
        "the interquartile mean of single runs",
        called="interquartile mean {}",
        of_runs=iqm.influence,
        cost=partial(_passes, times=8),
    ),
    "trimmed_mean": Pool(
        _trimmed_mean,
        "the mean of the middle half",
        called="trimmed mean {}",
        cost=partial(_passes, times=8),
    ),
    "worst_case": Pool(
        _worst_case,
        "the worst case",
        called="worst-case {}",
        unreliable_bootstrap=True,
        picks_scenarios=True,
        tilts="never",
        alternative_if="target",
    ),
    "mean_rank": Pool(
        mean_loss,
        "the mean rank",
        called="mean rank",
        alternative=True,
        terms=_ranks,
        sign=1,
        cost_of_terms=_sorting,
    ),
    "win_rate": Pool(
        mean_loss,
        "the share of rivals beaten",
        called="win rate",
        terms=_rivals_beaten,
        sign=-1,
        cost_of_terms=_sorting,
    ),
    "copeland": Pool(
        copeland.rivals_beaten,
        "the number of rivals beaten by majority",
        called="Copeland score",
        terms=_duels,
        sign=-1,
        unreliable_bootstrap=True,
        cost=copeland.cost,
        cost_of_terms=lambda n_scenarios, n_methods: n_scenarios * n_methods**2 // 4,
    ),
    "elo": Pool(
        elo.ratings,
        "the Elo rating",
        called="Elo rating",
        terms=_scenario_ranks,
        sign=-1,
        unreliable_bootstrap=True,
        ordered_like={"pool": "mean_rank", "ties": "average"},
        matches_pairs=True,
        cost=elo.cost,
        cost_of_terms=_sorting,
    ),
}


def from_logs(pooled: Losses, conventions: Conventions) -> Losses:
    """A score that was pooled in logs, back in its own units."""
    shifted = np.exp(np.minimum(conventions.sign * pooled.value, 700))
    origin = conventions.offset + (conventions.shift or 0.0)
    return Losses(conventions.sign * (shifted - origin), shifted * pooled.size + abs(origin))


def means_without_each(terms: Losses, weights: Floats) -> Losses:
    """Row s is the weighted mean of the terms (scenario, method) without scenario s."""
    counted = weights[:, None] * ~np.isnan(terms.value)
    rest = sum_of_others(counted)
    value, size = (sum_of_others(counted * zero_filled(x)) for x in (terms.value, terms.size))
    return Losses(divide(value, rest), divide(size, rest))
