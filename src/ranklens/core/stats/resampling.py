"""Bootstrap resamples, as vectors of integer weights, and the errors that they show."""

import numpy as np

from ranklens.core.arrays import Bools, Floats, divide, n_present, zero_filled
from ranklens.core.stages.draws import Counts, PooledCounts

_DRAWS_IN_CACHE = 50_000
_FEWEST_POOL_ROWS = 256
# Drawing and counting one run takes about as long as this many steps of a matrix product.
_COST_OF_A_DRAW = 16


def bootstrap_counts(rng: np.random.Generator, units: Bools, n_resamples: int) -> Floats:
    """(resample, *units.shape): how often each unit is drawn, separately along the last axis."""
    width = units.shape[-1]
    rows = units.reshape(-1, width)
    n, complete = rows.sum(-1, keepdims=True), rows.all()
    places = np.argsort(~rows, axis=-1, kind="stable")[None]
    counts = np.empty((n_resamples, rows.size))
    step = max(1, _DRAWS_IN_CACHE // rows.size)
    starts = np.arange(0, step * rows.size, width).reshape(step, -1, 1)
    for block in np.split(counts, range(step, n_resamples, step)):
        shape = (len(block), *rows.shape)
        if complete:
            drawn = rng.integers(width, size=shape, dtype=np.uint16 if width < 2**16 else np.uint32)
            drawn = starts[: len(block)] + drawn
        else:
            drawn = np.take_along_axis(places, (rng.random(shape) * n).astype(int), -1)
            drawn = (starts[: len(block)] + drawn)[:, np.arange(width) < n]
        block.ravel()[:] = np.bincount(drawn.ravel(), minlength=block.size)
    return counts.reshape(n_resamples, *units.shape)


class CellBootstrap:
    """Draws the units (scenario, method, replicate) of every cell separately."""

    def __init__(self, units: Bools) -> None:
        by_cell = units.reshape(-1, units.shape[-1])
        packed = np.packbits(by_cell, axis=-1)
        _, first, pool_of = np.unique(packed, axis=0, return_index=True, return_inverse=True)
        self._units, self._patterns = units, by_cell[first]
        self._pool_of = pool_of.reshape(units.shape[:-1])

    def counts(self, rng: np.random.Generator, n_resamples: int) -> Counts:
        """From fresh pools with a row for every resample, if that is less work than drawing."""
        n_rows, n_cells = max(n_resamples, _FEWEST_POOL_ROWS), self._pool_of.size
        pooled_work = n_rows * (len(self._patterns) + n_cells / _COST_OF_A_DRAW)
        if pooled_work >= n_resamples * n_cells / 2:
            return bootstrap_counts(rng, self._units, n_resamples)
        pools = bootstrap_counts(rng, self._patterns, n_rows).swapaxes(0, 1)
        picks = rng.integers(n_rows, size=(n_resamples, *self._pool_of.shape), dtype=np.int32)
        return PooledCounts(pools, self._pool_of, picks)


def complete_resamples(scores: Floats) -> Floats:
    """Those (resample, method) in which every method has a score."""
    return np.asarray(scores[~np.isnan(scores).any(1)])


def bootstrap_deviations(scores: Floats) -> Floats:
    """From two or more resamples of the scores. Their squares add up to each score's variance."""
    # Subtracting a resample first leaves exact zeros where nothing varies.
    scores = scores - scores[0]
    return np.asarray((scores - scores.mean(0)) / np.sqrt(len(scores) - 1))


def with_few_resamples(df: Floats | float, n_resamples: int) -> Floats:
    """The degrees of freedom of a standard error that is itself estimated from so few draws."""
    return np.asarray(df * (n_resamples - 1) / (df + n_resamples - 1))


def middle(values: Floats) -> Floats:
    """The median over the last axis, which is kept. NaN is passed over."""
    ordered, n = np.sort(values, axis=-1), n_present(values)
    middles = np.concatenate([np.maximum(n - 1, 0) // 2, n // 2], axis=-1)
    return np.asarray(np.take_along_axis(ordered, middles, -1).mean(-1, keepdims=True))


def drawn_together(values: Floats, reach: Floats) -> Floats:
    """Replace each value by the mean of those within its reach, along the last axis."""
    n = values.shape[-1]
    reach = np.nan_to_num(reach)
    # One stable sort of the interval ends among the values counts the values below each end.
    merged = np.argsort(np.concatenate([values - reach, values, values + reach], -1), kind="stable")
    below = np.empty_like(merged)
    np.put_along_axis(below, merged, np.cumsum((merged >= n) & (merged < 2 * n), axis=-1), -1)
    first, end = below[..., :n], below[..., 2 * n :]
    running = _running_from_zero(zero_filled(np.sort(values, axis=-1)))
    total = np.take_along_axis(running, end, -1) - np.take_along_axis(running, first, -1)
    return np.where((end - first > 1) & ~np.isnan(values), divide(total, end - first), values)


def _running_from_zero(ordered: Floats) -> Floats:
    """Running totals of sorted values, up to a constant, with one more place than values.

    They grow outwards from zero, so that a diverged value at either end rounds no other away.
    """
    edge = np.zeros_like(ordered[..., :1])
    positive = np.cumsum(np.maximum(ordered, 0), axis=-1)
    negative = np.cumsum(np.minimum(ordered, 0)[..., ::-1], axis=-1)[..., ::-1]
    return np.asarray(np.concatenate([edge, positive], -1) - np.concatenate([negative, edge], -1))
