"""Rank correlations between the rows of two arrays (row, method), which may have gaps."""

from functools import cache
from itertools import permutations

import numpy as np

from ranklens.core.arrays import Bools, Floats, Ints, divide, n_present, taken, zero_filled
from ranklens.core.stats.significance import kendall_taus

_MOST_FOR_EXACT = 8


def centred(places: Floats) -> Floats:
    """Average ranks less their mean, and zero in a gap."""
    return zero_filled(places - (n_present(places) + 1) / 2)


def spearman(first: Floats, second: Floats) -> Floats:
    """Of average ranks with the same gaps. NaN where all methods tie."""
    x, y = centred(first), centred(second)
    return divide(np.vecdot(x, y), np.sqrt(np.vecdot(x, x) * np.vecdot(y, y)))


def p_of_opposition(first: Floats, second: Floats) -> float:
    """The chance that two unrelated rankings, with these ties, correlate as negatively."""
    from scipy.special import gammaln, stdtr

    present = ~np.isnan(first)
    x, y, n = first[present], second[present], int(present.sum())
    if n <= _MOST_FOR_EXACT:
        # Ranks are halves, so every sum of products is exact.
        return float(np.mean(x[_orders(n)] @ y <= x @ y))
    rho = spearman(x, y)
    t = divide(rho * np.sqrt(n - 2), np.sqrt(np.maximum(1 - rho**2, 0)), -np.inf)
    # Swapping tied methods changes nothing, so no outcome is rarer than that. The t curve is.
    alike = max(gammaln(np.unique(each, return_counts=True)[1] + 1).sum() for each in (x, y))
    return float(max(stdtr(n - 2, t), np.exp(alike - gammaln(n + 1))))


@cache
def _orders(n: int) -> Ints:
    return np.array(list(permutations(range(n))))


def taus_among(first: Floats, second: Floats, among: Bools) -> Floats:
    """Kendall's tau-b of ranks, over each row's chosen methods. NaN where they all tie."""
    sizes = among.sum(-1)
    width = max(2, sizes.max())
    chosen_first = np.argsort(~among, axis=-1, kind="stable")[:, :width]
    last = first.shape[-1] + 1
    first, second = (taken(np.where(among, x, last), chosen_first) for x in (first, second))
    return kendall_taus(first, second, n_padded=width - sizes)


def pooled_correlations(values: Floats) -> Floats:
    """Pearson's r for each two rows, over the columns that both have."""
    has, filled = (~np.isnan(values)).astype(float), zero_filled(values)
    n, sums = has @ has.T, filled @ has.T
    spread = np.maximum(n * (filled**2 @ has.T) - sums**2, 0)
    r = divide(n * (filled @ filled.T) - sums * sums.T, np.sqrt(spread * spread.T))
    return np.clip(r, -1, 1)
