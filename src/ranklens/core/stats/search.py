"""Find flips along paths where no formula does. What it finds is real; it may miss a nearer one."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ranklens.core.arrays import Floats, Ints
from ranklens.core.chunks import chunked_map

NOBODY = -1
# For some paths and a t on each: the method to which it has flipped there, or NOBODY.
FlippedTo = Callable[[Ints, Floats], Ints]

_STOPS = np.concatenate([np.geomspace(1e-3, 0.04, 5), np.linspace(0.05, 1, 20)])
EVALUATIONS_PER_PATH = len(_STOPS) + 32


def first_flips(
    task: str, flipped_to: FlippedTo, n_paths: int, cost: int, halvings: int = 32
) -> tuple[Floats, Ints]:
    """For each path, the least t in (0, 1] found to flip and to whom; else NaN and NOBODY.

    One evaluation of one path touches about `cost` array elements.
    """
    found, rivals = [np.empty(0)], [np.empty(0, dtype=int)]
    for t, to in chunked_map(task, partial(_walk, flipped_to, halvings), n_paths, cost):
        found.append(t)
        rivals.append(to)
    return np.concatenate(found), np.concatenate(rivals)


def _walk(
    flipped_to: FlippedTo, halvings: int, chunk: slice, _: np.random.Generator
) -> tuple[Any, Any]:
    """Step along each path until it flips, then bisect that step."""
    paths = np.arange(chunk.start, chunk.stop)
    low, high = np.zeros(len(paths)), np.full(len(paths), np.nan)
    rivals = np.full(len(paths), NOBODY)

    def probe(which: Ints, t: Floats) -> None:
        to = flipped_to(paths[which], t)
        hit = to != NOBODY
        high[which[hit]], rivals[which[hit]] = t[hit], to[hit]
        low[which[~hit]] = t[~hit]

    for stop in _STOPS:
        if len(unflipped := np.flatnonzero(rivals == NOBODY)):
            probe(unflipped, np.full(len(unflipped), stop))
    bracketed = np.flatnonzero(rivals != NOBODY)
    for _halving in range(halvings if len(bracketed) else 0):
        probe(bracketed, (low[bracketed] + high[bracketed]) / 2)
    return high, rivals
