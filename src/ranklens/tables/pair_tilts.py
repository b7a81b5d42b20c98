"""Which pairs of methods a small tilt of the weights can bring level."""

import numpy as np

from ranklens.core.arrays import Bools, Ints
from ranklens.core.chunks import Stream, chunked_map
from ranklens.core.losses import difference
from ranklens.core.stats import flips
from ranklens.engine.levers import Lever
from ranklens.tables.flip_points import SEARCH_BUDGET
from ranklens.tables.tilt import tilted

_RANDOM_TILTS = 500


def easily_tilted(lever: Lever, better: Ints, worse: Ints) -> Bools:
    """For each pair, whether a tilt below `min_tilt` brings the worse method level."""
    least = lever.baseline.plan.checks.min_tilt * (1 - 1e-9)
    found = np.zeros(len(better), dtype=bool)
    if lever.inert or lever.tilts == "never":
        return found
    undominated = np.ones(len(better), dtype=bool)
    for method in np.unique(better):
        own = better == method
        undominated[own] = ~lever.dominated_by(method)[worse[own]]
        if lever.linear:
            found[own] = flips.tilts(lever.gaps(method), lever.weights)[worse[own]] < least
    if lever.linear or not undominated.any():
        return found & undominated
    better, worse, terms = better[undominated], worse[undominated], lever.terms
    if lever.tilts == "middle":
        pairs = zip(better, worse, strict=True)
        found[undominated] = [
            flips.median_tilt(terms[:, a], terms[:, b], lever.weights) < least for a, b in pairs
        ]
    else:
        found[undominated] = _searched(lever, better, worse, least)
    return found


def _searched(lever: Lever, better: Ints, worse: Ints, factor: float) -> Bools:
    """Raise the labels that favour each pair's worse method, and then random ones."""
    favours = difference(lever.terms[:, worse], lever.terms[:, better]).T < 0
    n = lever.affords(len(favours) + _RANDOM_TILTS, SEARCH_BUDGET / 3, least=50)

    def reached(chunk: slice, rng: np.random.Generator) -> Bools:
        raised = rng.random((chunk.stop - chunk.start, len(lever.labels))) < 0.5
        raised[: len(favours[chunk])] = favours[chunk]
        scores = lever.score(tilted(lever, raised.astype(float), factor))
        return np.asarray((difference(scores[:, worse], scores[:, better]) <= 0).any(0))

    parts = chunked_map(
        "Tilting pairs", reached, n, lever.cost.room + len(better), stream=Stream.PAIR_TILTS
    )
    return np.asarray(np.any(list(parts), axis=0))
