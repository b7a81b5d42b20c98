"""The interquartile mean of all of a method's runs (Agarwal et al. 2021)."""

from dataclasses import dataclass

import numpy as np

from ranklens.core.arrays import Floats, divide, zero_filled
from ranklens.core.losses import WEIGHT_TOLERANCE, Losses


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


def _in_order(terms: RunTerms, weights: Floats) -> tuple[Losses, Floats, Floats]:
    """Each method's runs in rising order, the part of each that is kept, and the share cut off."""
    counts = terms.counts * (weights[..., None, None] > 0)
    shares = _flat(weights[..., None, None] * divide(counts, counts.sum(-1, keepdims=True), 0.0))
    value, size = _flat(terms.runs.value), _flat(terms.runs.size)
    order = np.argsort(value, axis=-1)
    value, size = (zero_filled(np.take_along_axis(x, order, -1)) for x in (value, size))
    shares = np.take_along_axis(shares, np.broadcast_to(order, shares.shape), -1)
    n = counts.sum(axis=(-3, -1))[..., None]
    cut = divide(n // 4, n, 0.0)
    reached = divide(shares.cumsum(-1), shares.sum(-1, keepdims=True))
    kept = np.diff(np.clip(reached, cut, 1 - cut), axis=-1, prepend=cut)
    # A sliver of weight that is left by rounding would let a diverged value back in.
    return Losses(value, size), np.where(kept < WEIGHT_TOLERANCE, 0.0, kept), cut


def interquartile_mean(terms: Losses, weights: Floats) -> Losses:
    """With N runs in all, the weight ⌊N/4⌋/N is dropped from each end."""
    assert isinstance(terms, RunTerms)
    runs, kept, _ = _in_order(terms, weights)
    total = kept.sum(-1)
    return Losses(
        divide((kept * runs.value).sum(-1), total), divide((kept * runs.size).sum(-1), total)
    )


def influence(terms: RunTerms, weights: Floats) -> Floats:
    """Stand-ins for the runs, whose weighted mean is the IQM and varies as it does.

    They are the runs pulled in to the cuts, then spread by the share cut off (Yuen 1974).
    """
    runs, kept, cut = _in_order(terms, weights)
    inside = np.where(kept > 0, runs.value, np.nan)
    low, high = (reduce.reduce(inside, axis=-1, keepdims=True) for reduce in (np.fmin, np.fmax))
    spread = np.where(terms.counts > 0, np.clip(terms.runs.value, low, high), np.nan) / (
        1 - 2 * cut
    )
    shares = weights[:, None, None] * divide(terms.counts, terms.counts.sum(-1, keepdims=True), 0.0)
    mean = divide((shares * zero_filled(spread)).sum(axis=(0, 2)), shares.sum(axis=(0, 2)))
    return np.asarray(spread + (interquartile_mean(terms, weights).value - mean)[:, None])
