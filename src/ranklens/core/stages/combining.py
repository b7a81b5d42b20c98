"""Rules that combine the metrics inside each scenario.

A rule takes losses (..., scenario, metric, method) and weights (..., scenario, metric) that sum to
one, and gives losses (..., scenario, method). Rules work on L, never on 1 - L, whose rounding would
join methods that stand far from a diverged one.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ranklens.core.arrays import (
    Floats,
    divide,
    highest,
    lowest,
    squares_safely,
    weigh,
    weighted_mean,
    zero_filled,
)
from ranklens.core.losses import TOLERANCE, Losses, ranks
from ranklens.core.options import Option, refuse
from ranklens.core.stages.scaling import rank_fraction

MOST_COMET_METRICS = 16


def mean_loss(losses: Losses, weights: Floats) -> Losses:
    """The weighted mean over the axis before the methods, each over the values that it has."""
    missing = np.isnan(losses.value)
    if missing.any():
        size = np.where(missing, np.nan, losses.size)
        return Losses(weighted_mean(weights, losses.value), weighted_mean(weights, size))
    shares = divide(weights, weights.sum(-1, keepdims=True))
    return Losses(weigh(shares, losses.value), weigh(shares, losses.size))


def _distances(gaps: Floats, weights: Floats) -> Floats:
    gaps = zero_filled(gaps)
    if squares_safely(gaps):
        return np.sqrt(weigh(weights**2, gaps**2))
    return np.asarray(np.hypot.reduce(weights[..., None] * gaps, axis=-2))


def _topsis(losses: Losses, weights: Floats) -> Losses:
    to_best = _distances(losses.value - lowest(losses.value), weights)
    to_worst = _distances(highest(losses.value) - losses.value, weights)
    total = to_best + to_worst
    value = divide(to_best, total, 0.5)
    size = zero_filled(losses.size)
    return Losses(
        value, divide(weigh(weights, size) + value * weigh(weights, highest(size)), total, 0.5)
    )


def _from_zero_to_one(losses: Losses) -> Losses:
    """Min-max, and 0 where all tie."""
    best = lowest(losses.value)
    span = highest(losses.value) - best
    span[span <= TOLERANCE * highest(losses.size)] = np.inf
    return Losses((losses.value - best) / span, losses.size / span)


def _vikor(losses: Losses, weights: Floats) -> Losses:
    unit = _from_zero_to_one(losses)
    regret = zero_filled(unit.value)
    size = weigh(weights, zero_filled(unit.size))
    largest = np.zeros(size.shape)
    for metric in range(regret.shape[-2]):
        np.maximum(largest, weights[..., metric, None] * regret[..., metric, :], out=largest)
    absent = np.where(np.isnan(losses.value).all(-2), np.nan, 0.0)
    overall = _from_zero_to_one(Losses(weigh(weights, regret) + absent, size))
    worst = _from_zero_to_one(Losses(largest + absent, size))
    return Losses((overall.value + worst.value) / 2, (overall.size + worst.size) / 2)


def _promethee_ii(losses: Losses, weights: Floats) -> Losses:
    return Losses.of(weigh(weights, zero_filled(rank_fraction(losses).value)))


def _corner_shares(losses: Floats) -> Floats:
    """Each method's multilinear weight on the corners of a cube: (..., corner, method)."""
    shares = np.ones((*losses.shape[:-2], 1, losses.shape[-1]))
    for metric in range(losses.shape[-2]):
        loss = losses[..., metric, None, :]
        shares = np.concatenate([shares * (1 - loss), shares * loss], axis=-2)
    return shares


def _comet(losses: Losses, weights: Floats) -> Losses:
    n_metrics = weights.shape[-1]
    too_many = n_metrics > MOST_COMET_METRICS
    refuse(too_many, "", "combine", f"comet needs at most {MOST_COMET_METRICS} metrics")
    outside = np.abs(losses.value - 0.5) > 0.5 + TOLERANCE * losses.size
    refuse(outside, "skm", "combine", "comet needs scaled losses from 0 to 1")
    corners = (np.arange(2**n_metrics) >> np.arange(n_metrics)[:, None]) & 1
    preferences = ranks(Losses.of(weights @ corners), "dense") - 1
    preferences = divide(preferences, highest(preferences), 0.0)
    # Two half-cubes and a matrix product spare a table of 2^K corners for every method.
    half = n_metrics // 2
    inside = np.clip(zero_filled(losses.value), 0, 1)
    table = preferences.reshape(*preferences.shape[:-1], -1, 2**half)
    partial = table @ _corner_shares(inside[..., :half, :])
    value = (partial * _corner_shares(inside[..., half:, :])).sum(-2)
    return Losses(value, weigh((weights > 0).astype(float), zero_filled(losses.size)))


def _comet_cost(n_metrics: int, n_methods: int) -> int:
    corners: int = 2**n_metrics if n_metrics <= MOST_COMET_METRICS else 0
    return corners + n_methods * int(corners**0.5)


@dataclass(frozen=True)
class Rule(Option[Callable[[Losses, Floats], Losses]]):
    # The array elements it needs beyond one scenario's losses, given the metrics and methods.
    extra_cost: Callable[[int, int], int] = lambda n_metrics, n_methods: 0
    # Set if it takes nothing from a metric but the order of the methods.
    uses_only_ranks: bool = False

    @property
    def linear(self) -> bool:
        """Only a linear rule can combine a method that lacks some of the metrics."""
        return self.kernel is mean_loss


RULES = {
    "weighted_sum": Rule(mean_loss, "a weighted sum", alternative=True),
    "topsis": Rule(_topsis, "distance from the best and the worst (TOPSIS)", alternative=True),
    "vikor": Rule(_vikor, "their total and largest shortfall (VIKOR)", alternative=True),
    "promethee_ii": Rule(
        _promethee_ii, "their weighted ranks (PROMETHEE II)", alternative=True, uses_only_ranks=True
    ),
    "comet": Rule(_comet, "interpolating ranked extremes (COMET)", extra_cost=_comet_cost),
}


def over_present(weights: Floats, losses: Losses) -> Floats:
    """Weights rescaled over the metrics that each scenario has; zeros if none of those has any."""
    present = weights * ~np.isnan(losses.value).all(-1)
    return divide(present, present.sum(-1, keepdims=True), 0.0)


def combine(rule: str, losses: Losses, weights: Floats) -> Losses:
    """Apply a rule. `weights` is (..., scenario or 1, metric), at any scale."""
    if losses.value.shape[-2] == 1:
        only = losses[..., 0, :]
        shape = np.broadcast_shapes(only.value.shape, weights.shape)
        return only.broadcast_to(shape)
    weights = over_present(weights, losses)
    missing = np.isnan(losses.value)
    if not RULES[rule].linear and missing.any():
        lacking = missing & ~missing.all(-1, keepdims=True) & ~missing.all(-2, keepdims=True)
        refuse(lacking, "skm", "combine", f"{rule} needs every metric for every method")
    combined = RULES[rule].kernel(losses, weights)
    value: Floats = combined.value
    failed = None
    if missing.any():
        value = np.where(weigh(weights, (~missing).astype(float)) > 0, value, np.nan)
    if losses.failed is not None:
        failed = (weigh(weights, (~losses.failed).astype(float)) == 0) & ~np.isnan(value)
    return Losses(value, combined.size, failed)
