"""P-values for coarse results, on which a t test is too ready. Arrays are (row, method)."""

import numpy as np

from ranklens.core.arrays import Bools, Floats, Ints, divide, weighted_mean, zero_filled
from ranklens.core.losses import TOLERANCE
from ranklens.core.stats.pair_tests import pair_errors

_FIRST_LOOK = 4
_MANY_VALUES = 50


def are_coarse(values: Floats) -> bool:
    """Whether they take only a few values, each of them often."""
    known = values[~np.isnan(values)]
    return len(np.unique(known)) <= min(_MANY_VALUES, len(known) / 2)


def by_signs(units: Floats, weights: Floats, rows: Ints, with_losses: bool) -> Floats:
    """The sign test, for pairs whose losses (unit, method) tie or differ by one amount. Else 0.

    A t test finds 4 wins and 96 ties convincing, whose chance is 1 in 8. Uneven weights make the
    units count as fewer (Kish). Set `with_losses` if the score sets wins against losses by weight.
    A unit that one of the two lacks is neither, but they must share most of their units.
    """
    has = ~np.isnan(units)
    if (has == has[:, :1]).all():
        return _by_signs(zero_filled(units), weights, rows, with_losses)
    p, n_own = np.zeros((len(rows), units.shape[1])), has.sum(0)
    for at, row in enumerate(rows):
        held = has[:, row]
        tied_if_lacking = np.where(has[held], units[held], units[held, row, None])
        share_most = 2 * has[held].sum(0) > np.maximum(n_own, n_own[row])
        if held.any():
            p[at] = _by_signs(tied_if_lacking, weights[held], rows[[at]], with_losses) * share_most
    return p


def _by_signs(units: Floats, weights: Floats, rows: Ints, with_losses: bool) -> Floats:
    from scipy.special import betainc

    p = np.zeros((len(rows), units.shape[1]))
    # On a continuous scale, the first few units are enough to rule out every pair.
    possible, _ = _differ_by_one_amount(units[:_FIRST_LOOK], rows)
    possible[np.arange(len(rows)), rows] = False
    if not possible.any():
        return p
    at = np.flatnonzero(possible.any(1))
    rows, weighted = rows[at], units * weights[:, None]
    decided, totals = _distances(weighted, rows, "cityblock"), weighted.sum(0)
    n = np.round(divide(decided, pair_errors(weighted, rows), 0.0) ** 2, 9)
    lead = np.minimum(divide(np.abs(totals - totals[rows, None]), decided, 0.0), 1)
    n_lost = np.round(n * (1 - lead) / 2, 9)
    by_one_amount, amount = _differ_by_one_amount(units, rows)
    # Rounding can part two methods that tie everywhere.
    differ = amount > TOLERANCE * np.abs(units[:, rows]).max(0)[:, None]
    applies = by_one_amount & differ & (with_losses | (n_lost == 0))
    row, method = np.nonzero(applies & (n > 0))
    n, n_lost = n[row, method], n_lost[row, method]
    p[at[row], method] = np.minimum(2 * betainc(n - n_lost, n_lost + 1, 0.5), 1)
    return p


def _distances(units: Floats, rows: Ints, metric: str) -> Floats:
    from scipy.spatial.distance import cdist

    by_method = np.ascontiguousarray(units.T)
    return np.asarray(cdist(by_method[rows], by_method, metric))


def _differ_by_one_amount(units: Floats, rows: Ints) -> tuple[Bools, Floats]:
    """Whether each pair does, and its largest difference."""
    # As shares of the largest, sizes and their squares have one sum only if each is 0 or 1.
    largest = _distances(units, rows, "chebyshev")
    sizes = divide(_distances(units, rows, "cityblock"), largest, 0.0)
    squares = divide(pair_errors(units, rows), largest, 0.0) ** 2
    return np.asarray(squares >= sizes * (1 - 1e-9)), largest


def by_ranks(ranks: Floats, weights: Floats, rows: Ints) -> Floats:
    """The least p-value that a gap in mean ranks (unit, method) can have.

    A method that wins all of n units by luck has a steady lead, and so a large t. That happens once
    in 2^(n - 1) times. A smaller p-value is due only if the lead is also too wide for two methods
    that shuffle among the b places that they span, whose gap has the variance b(b + 1)/6.
    """
    from scipy.special import ndtr

    mean, best, worst = weighted_mean(weights, ranks), np.fmin.reduce(ranks), np.fmax.reduce(ranks)
    places = np.maximum(worst, worst[rows, None]) - np.minimum(best, best[rows, None]) + 1
    se = np.sqrt(places * (places + 1) / 6 * (weights**2).sum()) / weights.sum()
    too_wide = 2 * ndtr(-np.abs(mean - mean[rows, None]) / se)
    return np.asarray(np.fmin(too_wide, 2.0 ** (1 - min(len(ranks), 1000))))
