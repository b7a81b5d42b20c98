"""Simultaneous rank sets from pairwise tests of score differences."""

import numpy as np

from ranklens.core.arrays import Floats, Ints, divide, squares_safely
from ranklens.core.losses import TOLERANCE, Losses, difference


def pair_errors(deviations: Floats, rows: Ints) -> Floats:
    """(row, method): the standard error of each difference, from deviations (unit, method)."""
    from scipy.spatial.distance import cdist

    by_method = np.ascontiguousarray(deviations.T)
    if squares_safely(by_method):
        return np.asarray(cdist(by_method[rows], by_method))
    return np.array([np.hypot.reduce(by_method - by_method[row], axis=1) for row in rows])


def t_test(gaps: Floats, se: Floats, df: Floats | float) -> Floats:
    """Two-sided p-values. They are 1 where the standard error is unknown."""
    from scipy.special import stdtr

    return np.asarray(np.nan_to_num(2 * stdtr(df, -np.abs(divide(gaps, se, np.inf))), nan=1.0))


def reversal_test(resampled: Floats, gaps: Floats, rows: Ints, df: Floats) -> tuple[Floats, Ints]:
    """p-values from how often each difference loses its sign in resamples (resample, method).

    Unlike a t statistic, that share is not upset by a noisy scale. Reading it as a normal score
    with t tails allows for having few runs. Also gives the number of reversals.
    """
    from scipy.special import ndtri

    reversals = np.array(
        [
            ((resampled - resampled[:, [row]]) * np.sign(signs) <= 0).sum(0)
            for row, signs in zip(rows, gaps, strict=True)
        ]
    )
    share = np.minimum((reversals + 1) / (len(resampled) + 2), 0.5)
    return t_test(ndtri(share), np.ones(1), df), reversals


def with_sign_test(
    p: Floats, se: Floats, scores: Losses, terms: Losses, units: Ints, rows: Ints
) -> Floats:
    """A difference that never varies has the sign test's p, 2^(1 - units), and not zero.

    Of the `units` (scenario, method), those count that both methods have where they differ.
    """
    constant = se <= TOLERANCE * np.maximum(scores.size, scores.size[rows, None])
    constant &= difference(scores[None, :], scores[rows, None]) != 0
    p = p.copy()
    for at in np.flatnonzero(constant.any(1)):
        row, others = rows[[at]], np.flatnonzero(constant[at])
        differ = np.abs(difference(terms[:, others], terms[:, row])) > 0
        n = (np.minimum(units[:, others], units[:, row]) * differ).sum(0)
        p[at, others] = np.maximum(p[at, others], 2.0 ** (1 - np.clip(n, 1, 1000)))
    return p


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
