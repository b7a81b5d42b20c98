"""Which pairs of methods a small tilt of the weights can bring level."""

import numpy as np

from ranklens.analyses.weights.flip_points import SEARCH_BUDGET
from ranklens.analyses.weights.tilt import tilted
from ranklens.core.arrays import Bools, Ints
from ranklens.core.chunks import chunked_map
from ranklens.core.losses import difference
from ranklens.core.stats import flips
from ranklens.engine.levers import Lever

_RANDOM_TILTS = 500


def easily_tilted(lever: Lever, better: Ints, worse: Ints) -> Bools:
    """For each pair, whether a tilt below `min_tilt` brings the worse method level."""
    least = lever.baseline.plan.checks.min_tilt * (1 - 1e-9)
    rule = lever.tilts
    open_pairs = np.ones(len(better), dtype=bool)
    for method in np.unique(better):
        open_pairs[better == method] = ~lever.dominated_by(method)[worse[better == method]]
    found = np.zeros(len(better), dtype=bool)
    if lever.inert or rule == "never" or not open_pairs.any():
        return found
    better, worse, terms = better[open_pairs], worse[open_pairs], lever.terms
    if lever.linear:
        gaps = difference(terms[:, worse], terms[:, better])
        found[open_pairs] = flips.tilts(gaps, lever.weights) < least
    elif rule == "middle":
        pairs = zip(better, worse, strict=True)
        found[open_pairs] = [
            flips.median_tilt(terms[:, a], terms[:, b], lever.weights) < least for a, b in pairs
        ]
    else:
        found[open_pairs] = _searched(lever, better, worse, least)
    return found


def _searched(lever: Lever, better: Ints, worse: Ints, factor: float) -> Bools:
    """Raise the labels that favour each pair's worse method, and then random ones."""
    favours = difference(lever.terms[:, worse], lever.terms[:, better]).T < 0
    n = lever.baseline.budget.affords(
        len(favours) + _RANDOM_TILTS, lever.cost.work, SEARCH_BUDGET / 3, 50
    )

    def reached(chunk: slice, rng: np.random.Generator) -> Bools:
        raised = rng.random((chunk.stop - chunk.start, len(lever.labels))) < 0.5
        raised[: len(favours[chunk])] = favours[chunk]
        scores = lever.score(tilted(lever, raised.astype(float), factor))
        return np.asarray((difference(scores[:, worse], scores[:, better]) <= 0).any(0))

    parts = chunked_map("Tilting pairs", reached, n, lever.cost.room + len(better))
    return np.asarray(np.any(list(parts), axis=0))
