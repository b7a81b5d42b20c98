"""The interquartile mean of all of a method's runs (Agarwal et al. 2021)."""

from dataclasses import dataclass

import numpy as np

from ranklens.core.arrays import (
    Floats,
    divide,
    highest,
    lowest,
    taken,
    weigh,
    weights_at,
    zero_filled,
)
from ranklens.core.losses import WEIGHT_TOLERANCE, Losses

# How far a cut may lie from the runs that are kept, in multiples of their range.
_FURTHEST_CUT = 10


@dataclass(frozen=True, kw_only=True)
class RunTerms(Losses):
    """Each scenario's loss, with the scaled runs behind it: (..., scenario, method, replicate)."""

    runs: Losses
    # How often each run counts. It is 0 where there is none.
    counts: Floats


def _flat(by_run: Floats) -> Floats:
    """To (..., method, run)."""
    by_method = by_run.swapaxes(-2, -3)
    return by_method.reshape(*by_method.shape[:-2], -1)


def _in_order(terms: RunTerms, weights: Floats, spared: int = 0) -> tuple[Losses, Floats, Floats]:
    """Each method's runs in rising order, the part of each that is kept, and the share cut off.

    `spared` runs fewer than a quarter are cut from each end.
    """
    value, size = _flat(terms.runs.value), _flat(terms.runs.size)
    order = np.argsort(value, axis=-1)
    in_cell = terms.counts.sum(-1, keepdims=True)
    scenario = order // terms.counts.shape[-1]
    part_of_cell = taken(_flat(divide(terms.counts, in_cell, 0.0)), order)
    reached = np.cumsum(weights_at(weights, scenario) * part_of_cell, axis=-1)
    n = weigh((weights > 0).astype(float), in_cell[..., 0])[..., None]
    cut, total = divide(np.maximum(n // 4 - spared, 0), n, 0.0), reached[..., -1:]
    kept = np.diff(np.clip(reached, cut * total, (1 - cut) * total), axis=-1, prepend=cut * total)
    # A sliver of weight that is left by rounding would let a diverged value back in.
    kept[kept < WEIGHT_TOLERANCE * total] = 0
    return Losses(zero_filled(taken(value, order)), zero_filled(taken(size, order))), kept, cut


def interquartile_mean(terms: Losses, weights: Floats) -> Losses:
    """With N runs in all, the weight ⌊N/4⌋/N is dropped from each end."""
    assert isinstance(terms, RunTerms)
    runs, kept, _ = _in_order(terms, weights)
    total = kept.sum(-1)
    value, size = np.vecdot(kept, runs.value), np.vecdot(kept, runs.size)
    return Losses(divide(value, total), divide(size, total))


def influence(terms: RunTerms, weights: Floats) -> Floats:
    """Stand-ins for the runs, whose weighted mean is the IQM and varies as it does.

    They are the runs pulled in to the cuts, then spread by the share cut off (Yuen 1974).
    A cut lies halfway to the next run. At the last run that is kept, it would leave a handful of
    runs too little spread, and none to a cell that lies across it.
    """
    runs, kept, cut = _in_order(terms, weights)
    low, high = _ends(runs, kept)
    next_low, next_high = _ends(runs, _in_order(terms, weights, spared=1)[1])
    # Without a limit, a diverged run would round the others away.
    furthest = _FURTHEST_CUT * (high - low)
    low = low - np.minimum((low - next_low) / 2, furthest)
    high = high + np.minimum((next_high - high) / 2, furthest)
    pulled_in = np.where(terms.counts > 0, np.clip(terms.runs.value, low, high), np.nan)
    spread = pulled_in / (1 - 2 * cut)
    shares = weights[:, None, None] * divide(terms.counts, terms.counts.sum(-1, keepdims=True), 0.0)
    mean = divide((shares * zero_filled(spread)).sum(axis=(0, 2)), shares.sum(axis=(0, 2)))
    return np.asarray(spread + (interquartile_mean(terms, weights).value - mean)[:, None])


def _ends(runs: Losses, kept: Floats) -> tuple[Floats, Floats]:
    inside = np.where(kept > 0, runs.value, np.nan)
    return lowest(inside), highest(inside)
