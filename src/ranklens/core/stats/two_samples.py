"""Whether a cell's value rose between two independent samples of it."""

from dataclasses import dataclass

import numpy as np

from ranklens.core.arrays import Bools, Floats, Ints, divide


@dataclass(frozen=True)
class CellErrors:
    """One entry for each cell. An error that is unknown is 0."""

    n_runs: Ints
    # The standard error of the cell by the spread of its runs, and as it was reported.
    of_runs: Floats
    reported: Floats
    reported_df: Floats

    @property
    def shows_noise(self) -> Bools:
        return np.asarray((self.of_runs > 0) | (self.reported > 0))


def p_of_increase(before: CellErrors, after: CellErrors, increase: Floats) -> Floats:
    """One-sided p-values. A cell with a spread and a reported error gets the larger of the two.

    Runs take the t test with pooled variance, and reported errors take Welch's. Runs without any
    spread fall on the two sides as they did in one of C(m + n, n) orders.
    """
    from scipy.special import comb, stdtr

    m, n = before.n_runs, after.n_runs
    squares = before.of_runs**2 * m * (m - 1) + after.of_runs**2 * n * (n - 1)
    df = np.maximum(m + n - 2, 1)
    pooled = np.sqrt(squares / df * divide(m + n + 0.0, m * n, 0.0))
    # The two are equal for equal counts. Otherwise many steady runs would hide one wild one.
    of_runs = np.maximum(pooled, np.hypot(before.of_runs, after.of_runs))
    by_runs = np.where(of_runs > 0, stdtr(df, -divide(increase, of_runs, 0.0)), 0.0)

    reported = np.hypot(before.reported, after.reported)
    shares = (divide(x.reported, reported, 0.0) ** 4 / x.reported_df for x in (before, after))
    df = divide(1.0, np.asarray(sum(shares)), np.inf)
    by_errors = np.where(reported > 0, stdtr(df, -divide(increase, reported, 0.0)), 0.0)

    has_noise = before.shows_noise | after.shows_noise
    p = np.where(has_noise, np.maximum(by_runs, by_errors), 1 / comb(m + n, n))
    return np.where(increase > 0, p, 1.0)
