"""Bootstrap resamples, as vectors of integer weights."""

import numpy as np

from ranklens.core.arrays import Bools, Floats, divide, n_present

_DRAWS_IN_CACHE = 50_000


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
    running = np.cumsum(np.nan_to_num(np.sort(values, axis=-1)), axis=-1)
    running = np.concatenate([np.zeros_like(running[..., :1]), running], axis=-1)
    total = np.take_along_axis(running, end, -1) - np.take_along_axis(running, first, -1)
    return np.where((end - first > 1) & ~np.isnan(values), divide(total, end - first), values)
