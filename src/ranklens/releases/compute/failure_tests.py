"""Whether runs fail more often than before, by Fisher's exact test with cells as strata."""

from dataclasses import dataclass
from functools import lru_cache, reduce

import numpy as np

from ranklens.core.arrays import Floats
from ranklens.releases.compute.failed_runs import RunCounts


@dataclass(frozen=True)
class FailureTests:
    """One-sided p-values, before any correction.

    They are NaN where no split of the failures between the releases could be significant. Such a
    test raises no false alarm, and so does not count in a correction (Tarone).
    """

    # (scenario, metric, method)
    of_cells: Floats
    # (metric, method), for those with failures in several scenarios.
    of_methods: Floats


def failure_tests(old: RunCounts, new: RunCounts, alpha: float) -> FailureTests:
    failed = old.failed + new.failed
    could_differ = (failed > 0) & (failed < old.runs + new.runs) & (old.runs > 0) & (new.runs > 0)
    # The failures that the old release has too few runs to hold are the new one's in any split.
    beyond_fewest = new.failed - np.maximum(failed - old.runs, 0)
    of_cells, of_methods = np.full(failed.shape, np.nan), np.full(failed.shape[1:], np.nan)
    for metric, method in np.argwhere(could_differ.any(0)):
        at = np.flatnonzero(could_differ[:, metric, method]), metric, method
        chances = list(map(_chances, failed[at], old.runs[at], new.runs[at]))
        observed = beyond_fewest[at]
        of_cells[at] = [_p_value(*each, alpha) for each in zip(chances, observed, strict=True)]
        if len(chances) > 1:
            of_total = reduce(np.convolve, chances)
            of_methods[metric, method] = _p_value(of_total, observed.sum(), alpha)
    return FailureTests(of_cells, of_methods)


def _p_value(chances: Floats, observed: int, alpha: float) -> float:
    return float(chances[observed:].sum()) if chances[-1] <= alpha else np.nan


@lru_cache(maxsize=1024)
def _chances(n_failed: int, n_old: int, n_new: int) -> Floats:
    """Of each number of the failures that can fall on the new runs, from the fewest up."""
    from scipy.special import gammaln, softmax

    in_new = np.arange(max(n_failed - n_old, 0), min(n_failed, n_new) + 1)
    in_old = n_failed - in_new
    table = np.array([in_new, n_new - in_new, in_old, n_old - in_old])
    return np.asarray(softmax(-gammaln(table + 1).sum(0)))
