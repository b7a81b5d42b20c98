"""Simultaneous rank sets from pairwise tests of score differences."""

import numpy as np

from ranklens.core.arrays import Floats, Ints, divide
from ranklens.core.ranks import TOLERANCE, Losses, difference


def pair_variances(deviations: Floats, rows: Ints) -> Floats:
    """Σ (deviation of a row's method - deviation of each method)² over the units: (row, method)."""
    from scipy.spatial.distance import cdist

    by_method = np.ascontiguousarray(deviations.T)
    return np.asarray(cdist(by_method[rows], by_method, "sqeuclidean"))


def paired_p_values(
    scores: Losses, rows: Ints, se: Floats, df: Floats | float, n_units: int
) -> tuple[Floats, Floats]:
    """Each method's loss minus each row's, and its two-sided p-value: (row, method).

    A difference that never varies has the sign test's p, 2^(1 - units), not zero.
    """
    from scipy.special import stdtr

    gaps = difference(scores[None, :], scores[rows, None])
    constant = se <= TOLERANCE * np.maximum(scores.size, scores.size[rows, None])
    p = 2 * stdtr(df, -np.abs(divide(gaps, se, 0.0)))
    p = np.where(constant, 2.0 ** (1 - min(n_units, 1000)), np.nan_to_num(p, nan=1.0))
    return gaps, np.where(gaps == 0, 1.0, p)


def holm(p: Floats, n_tests: int) -> Floats:
    """Holm's step-down adjustment. Tests of the family that were not run count as p = 1."""
    order = np.argsort(p, kind="stable")
    adjusted = np.empty_like(p)
    adjusted[order] = np.maximum.accumulate(p[order] * (n_tests - np.arange(len(p))))
    return np.minimum(adjusted, 1)


def rank_sets(gaps: Floats, p: Floats, rows: Ints, level: float) -> tuple[Ints, Ints]:
    """For each row: 1 + the number significantly better, and n - the number significantly worse."""
    n = gaps.shape[1]
    position = np.full(n, len(rows))
    position[rows] = np.arange(len(rows))
    once = position > np.arange(len(rows))[:, None]
    significant = np.zeros(gaps.shape, dtype=bool)
    significant[once] = holm(p[once], n * (n - 1) // 2) <= 1 - level
    significant[:, rows] |= significant[:, rows].T
    return 1 + (significant & (gaps < 0)).sum(1), n - (significant & (gaps > 0)).sum(1)
