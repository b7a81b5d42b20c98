"""Scenarios that are copies of each other, and so one piece of evidence."""

import numpy as np

from ranklens.core.arrays import Floats, Ints, highest, lowest
from ranklens.core.stats.exact_tests import are_coarse
from ranklens.engine import Experiment

_FEWEST_ORIGINALS = 3
_BY_CHANCE = 0.01


def copied_scenarios(experiment: Experiment) -> Ints | None:
    """A number for each scenario, which copies share. None if no two agree beyond chance."""
    counted = np.flatnonzero(experiment.counted)
    cells = _rounded(experiment.successes.observed.loss[counted])
    # Scenarios in which all methods tie are alike for a plain reason, such as being too easy.
    informative = np.asarray((lowest(cells) < highest(cells)).any(axis=(1, 2)))
    cells, counted = cells[informative], counted[informative]
    first = _first_alike(cells)
    kept, times = np.unique(first, return_counts=True)
    if not _FEWEST_ORIGINALS <= len(kept) < len(cells):
        return None
    if not _beyond_chance(cells[kept], times):
        return None
    numbers = np.arange(len(experiment.counted))
    numbers[counted] = counted[first]
    return numbers


def _rounded(values: Floats) -> Floats:
    """To about twelve digits, since the same runs in another order have another last digit."""
    fraction, exponent = np.frexp(values)
    return np.where(np.isnan(values), np.nan, np.ldexp(np.round(fraction, 12), exponent) + 0.0)


def _first_alike(rows: Floats) -> Ints:
    seen: dict[bytes, int] = {}
    return np.array([seen.setdefault(row.tobytes(), at) for at, row in enumerate(rows)], dtype=int)


def _beyond_chance(originals: Floats, times: Ints) -> bool:
    """Whether these scenarios (scenario, metric, method) would hardly recur so many times."""
    # Items of like difficulty coincide, but hardly each in a multiple of the same number.
    multiple = float(np.gcd.reduce(times))
    if multiple ** (1 - len(times)) < _BY_CHANCE:
        return True
    if multiple == 1 and are_coarse(originals):
        return False
    return not _may_coincide(originals, int(times.sum()))


def _may_coincide(originals: Floats, n_scenarios: int) -> bool:
    """Whether chance could repeat one of these scenarios (scenario, metric, method)."""
    n, expected_matches = len(originals), n_scenarios * (n_scenarios - 1) / 2
    for own in np.moveaxis(originals, -1, 0):
        times = np.bincount(_first_alike(own))
        expected_matches *= (times * (times - 1)).sum() / (n * (n - 1))
        if expected_matches < _BY_CHANCE:
            return False
    return True
