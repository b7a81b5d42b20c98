"""Find flips along paths where no formula does. What it finds is real; it may miss a nearer one."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ranklens.core.arrays import Bools, Floats, Ints
from ranklens.core.chunks import chunked_map

Flipped = Callable[[Ints, Floats], Bools]

_STOPS = np.concatenate([np.geomspace(1e-3, 0.04, 5), np.linspace(0.05, 1, 20)])
EVALUATIONS_PER_PATH = len(_STOPS) + 32


def first_flips(task: str, flipped: Flipped, n_paths: int, cost: int, halvings: int = 32) -> Floats:
    """The least t in (0, 1] found for each path, or NaN.

    `flipped(paths, t)` says whether each of these paths has flipped at its t, and touches about
    `cost` array elements for each.
    """
    parts = chunked_map(task, partial(_walk, flipped, halvings), n_paths, cost)
    return np.concatenate([np.empty(0), *parts])


def _walk(flipped: Flipped, halvings: int, chunk: slice, _: np.random.Generator) -> Floats:
    paths = np.arange(chunk.start, chunk.stop)
    low, high = np.zeros(len(paths)), np.full(len(paths), np.nan)
    for stop in _STOPS:
        open_ = np.flatnonzero(np.isnan(high))
        if not len(open_):
            break
        found = flipped(paths[open_], np.full(len(open_), stop))
        high[open_[found]], low[open_[~found]] = stop, stop
    bracketed = np.flatnonzero(~np.isnan(high))
    for _halving in range(halvings if len(bracketed) else 0):
        middle = (low[bracketed] + high[bracketed]) / 2
        found = flipped(paths[bracketed], middle)
        high[bracketed[found]], low[bracketed[~found]] = middle[found], middle[~found]
    return high
