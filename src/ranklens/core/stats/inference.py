"""What many pairwise tests say together about ranks."""

import numpy as np

from ranklens.core.arrays import Bools, Floats, Ints


def holm(p: Floats, n_tests: int | Ints) -> Floats:
    """Holm's step-down adjustment, along the last axis. Tests that were not run count as p = 1."""
    order = np.argsort(p, axis=-1)
    factors = np.maximum(n_tests - np.arange(p.shape[-1]), 1)
    stepped = np.maximum.accumulate(np.take_along_axis(p, order, -1) * factors, axis=-1)
    adjusted = np.empty_like(p)
    np.put_along_axis(adjusted, order, stepped, -1)
    return np.minimum(adjusted, 1)


def each_pair_once(rows: Ints, n_methods: int) -> Bools:
    """(row, method): every pair that has a row, in the first row that it has."""
    position = np.full(n_methods, len(rows))
    position[rows] = np.arange(len(rows))
    return np.asarray(position > np.arange(len(rows))[:, None])


def separated_pairs(p: Floats, rows: Ints, alpha: float) -> Bools:
    """The p-values (row, method) that pass Holm's correction over all pairs of methods."""
    n = p.shape[1]
    once = each_pair_once(rows, n)
    # Finding where the steps stop is much faster than adjusting a million p-values.
    rising = np.sort(p[once & (p <= alpha)])
    too_large = rising[rising * (n * (n - 1) // 2 - np.arange(len(rising))) > alpha]
    separated = once & (p < too_large[0] if len(too_large) else p <= alpha)
    separated[:, rows] |= separated[:, rows].T
    return np.asarray(separated)


def rank_sets(gaps: Floats, p: Floats, rows: Ints, confidence: float) -> tuple[Ints, Ints]:
    """For each row: 1 + the number significantly better, and n - the number significantly worse."""
    separated = separated_pairs(p, rows, 1 - confidence)
    return 1 + (separated & (gaps < 0)).sum(1), gaps.shape[1] - (separated & (gaps > 0)).sum(1)


def of_rivals(p: Floats, rows: Ints) -> Floats:
    """(row, rival): without each row's test against itself."""
    return np.asarray(p[np.arange(p.shape[1]) != rows[:, None]]).reshape(len(rows), -1)


def surely_true(p: Floats, alpha: float) -> Ints:
    """For each row of p-values, how many of their alternatives are true, with error rate `alpha`.

    This is the bound of Goeman and Solari (2011), from Simes's test.
    """
    m = p.shape[1]
    # The i-th smallest p-value is within the k-th threshold, kα/m, from this k on.
    first_threshold = np.maximum(np.ceil(np.sort(p, axis=1) * m / alpha - 1e-9), 1)
    bounds = np.arange(1, m + 1) - first_threshold + 1
    return np.asarray(np.maximum(bounds.max(1), 0), dtype=int)


def own_ranks(p_ahead: Floats, p_behind: Floats, confidence: float) -> tuple[Ints, Ints]:
    """Each row's best and worst rank, from one-sided p-values against its rivals (row, rival)."""
    each_side, n_methods = (1 - confidence) / 2, p_ahead.shape[1] + 1
    return 1 + surely_true(p_behind, each_side), n_methods - surely_true(p_ahead, each_side)


def could_be_first(p_behind: Floats, confidence: float) -> Bools:
    """Whether no rival is surely better, from one-sided p-values (row, rival).

    A row that no two-sided test puts behind anybody is never ruled out. Otherwise one of two equal
    methods would be named the only possible winner at twice the error rate.
    """
    alpha = 1 - confidence
    return np.asarray((surely_true(p_behind, alpha) == 0) | (p_behind.min(1) > alpha / 2))


def surely_within(p_ahead: Floats, within: int, confidence: float) -> bool:
    """Whether fewer than `within` rivals are tied or ahead, from one-sided p-values of leads."""
    largest = np.sort(p_ahead)[-within:]
    return bool((largest <= np.arange(1, within + 1) * (1 - confidence) / (2 * within)).any())
