"""Find flips along paths where no formula does. What it finds is real; it may miss a nearer one."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from ranklens.core.arrays import Floats, Ints
from ranklens.core.chunks import chunked_map

NOBODY = -1
# For some paths and a t on each: the method to which it has flipped there, or NOBODY.
FlippedTo = Callable[[Ints, Floats], Ints]


@dataclass(frozen=True)
class Resolution:
    """The values of t at which a path is probed, and how often the step that flips is halved."""

    stops: tuple[float, ...]
    halvings: int

    @property
    def evaluations(self) -> int:
        return len(self.stops) + self.halvings


COARSE = Resolution((0.05, 0.2, 0.5, 1.0), 8)
FINE = Resolution((*np.geomspace(1e-3, 0.04, 5), *np.linspace(0.05, 1, 20)), 32)
# For a value that is reported to ten digits.
FINEST = Resolution(FINE.stops, 42)


def first_flips(
    task: str, flipped_to: FlippedTo, n_paths: int, cost: int, resolution: Resolution
) -> tuple[Floats, Ints]:
    """For each path, the least t in (0, 1] found to flip and to whom; else NaN and NOBODY.

    One evaluation of one path touches about `cost` array elements.
    """
    if not n_paths:
        return np.empty(0), np.empty(0, dtype=int)
    parts = chunked_map(task, partial(_walk, flipped_to, resolution), n_paths, cost)
    found, rivals = zip(*parts, strict=True)
    return np.concatenate(found), np.concatenate(rivals)


def _walk(
    flipped_to: FlippedTo, resolution: Resolution, chunk: slice, _: np.random.Generator
) -> tuple[Floats, Ints]:
    """Step along each path until it flips, then bisect that step."""
    paths = np.arange(chunk.start, chunk.stop)
    low, high = np.zeros(len(paths)), np.full(len(paths), np.nan)
    rivals = np.full(len(paths), NOBODY)

    def probe(which: Ints, t: Floats) -> None:
        to = flipped_to(paths[which], t)
        hit = to != NOBODY
        high[which[hit]], rivals[which[hit]] = t[hit], to[hit]
        low[which[~hit]] = t[~hit]

    for stop in resolution.stops:
        if len(unflipped := np.flatnonzero(rivals == NOBODY)):
            probe(unflipped, np.full(len(unflipped), stop))
    bracketed = np.flatnonzero(rivals != NOBODY)
    for _halving in range(resolution.halvings if len(bracketed) else 0):
        probe(bracketed, (low[bracketed] + high[bracketed]) / 2)
    return high, rivals
