"""Metric weights derived from the scaled losses L, with z = 1 - L, separately in each scenario."""

from collections.abc import Callable

import numpy as np

from ranklens.core.arrays import Floats, average, divide, highest, lowest, n_present, zero_filled
from ranklens.core.losses import TOLERANCE, Losses
from ranklens.core.options import Option, refuse


def _entropy(losses: Floats) -> Floats:
    # 1 + Σ p ln p / ln n, rewritten in q = n p so that a nearly constant column keeps its digits.
    mean = average(losses)
    excess = np.maximum(divide(mean - losses, 1 - mean, 0.0), -1)
    terms = (1 + excess) * np.log1p(np.where(excess > -1, excess, 0.0)) - excess
    return divide(average(terms), np.log(np.maximum(n_present(losses), 1)), 0.0)[..., 0]


def _std(losses: Floats) -> Floats:
    return np.sqrt(average((losses - average(losses)) ** 2))[..., 0]


def _critic(losses: Floats) -> Floats:
    best = lowest(losses)
    unit = divide(losses - best, highest(losses) - best)
    centred = zero_filled(unit - average(unit))
    products = centred @ centred.swapaxes(-1, -2)
    squares = np.diagonal(products, axis1=-2, axis2=-1)
    conflict = 1 - divide(products, np.sqrt(squares[..., None] * squares[..., None, :]), 1.0)
    # Columns that agree perfectly must not get weights made of rounding errors.
    conflict[conflict < 100 * TOLERANCE] = 0
    return np.asarray(np.sqrt(divide(squares, n_present(losses)[..., 0])) * conflict.sum(-1))


def _merec(losses: Floats) -> Floats:
    refuse(losses >= 1 - TOLERANCE, "skm", "metric_weights", "merec needs scaled scores above zero")
    gain = np.log1p(-losses) - np.log1p(-highest(losses))
    gain = zero_filled(divide(gain, (~np.isnan(highest(losses))).sum(-2, keepdims=True)))
    return np.asarray(-np.log1p(-gain / (1 + gain.sum(-2, keepdims=True))).sum(-1))


# A weighting without a kernel does not look at the scores.
WEIGHTINGS: dict[str, Option[Callable[[Floats], Floats] | None]] = {
    "equal": Option(None, "equal weights", alternative=True),
    "entropy": Option(
        _entropy, "weights by how uneven their scores are (entropy)", alternative=True
    ),
    "std": Option(_std, "weights by their standard deviation", alternative=True),
    "critic": Option(
        _critic, "weights by their spread and disagreement (CRITIC)", alternative=True
    ),
    "merec": Option(_merec, "weights by the effect of removing each (MEREC)"),
}


def derive_weights(name: str, losses: Losses) -> Floats:
    """(..., scenario, metric), summing to one over the metrics present in each scenario."""
    best, worst = lowest(losses.value)[..., 0], highest(losses.value)[..., 0]
    weights = present = (~np.isnan(best)).astype(float)
    kernel = WEIGHTINGS[name].kernel
    if kernel is not None and losses.value.shape[-2] > 1:
        negative = losses.value > 1 + TOLERANCE * losses.size
        refuse(negative, "skm", "metric_weights", f"{name} needs scaled losses of at most 1")
        derived = np.where(worst > best, kernel(losses.value), 0.0)
        weights = np.where(derived.sum(-1, keepdims=True) > 0, derived, present)
    return divide(weights, weights.sum(-1, keepdims=True), 0.0)
