"""Tests of the differences between methods. Arrays have the axes (row, method).

A row is one of the methods. A gap is a method's loss minus the row's, so it is the row's lead.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from ranklens.core.arrays import Bools, Floats, Ints, divide, squares_safely, zero_filled
from ranklens.core.chunks import chunked_map
from ranklens.core.losses import TOLERANCE, Losses, difference
from ranklens.core.stats.inference import each_pair_once

# Degrees of freedom at which a t distribution is a normal one.
KNOWN_VARIANCE = 1e12
_FEWEST_UNITS_FOR_SKEW = 6


@dataclass(frozen=True)
class Outcome:
    """On which side of some value each gap lies, and the two-sided p-value of that."""

    above: Bools
    p: Floats

    @cached_property
    def p_above(self) -> Floats:
        return np.where(self.above, self.p / 2, 1 - self.p / 2)

    @cached_property
    def p_below(self) -> Floats:
        return np.where(self.above, 1 - self.p / 2, self.p / 2)


class PairTest(Protocol):
    def against(self, value: Floats | float) -> Outcome:
        """Test that each true gap equals this value."""


@dataclass(frozen=True)
class TTest:
    """Student's t test. Given a skew, Hall's corrected test must agree with it."""

    gaps: Floats
    se: Floats
    df: Floats | float
    # The skewness of each gap as an estimate. For a mean of n units, it is theirs over √n.
    skew: Floats | None = None
    least_p: Floats | float = 0.0
    # The rows' methods. They halve the work, since a pair of rows has one p-value against zero.
    rows: Ints | None = None

    def against(self, value: Floats | float) -> Outcome:
        excess = self.gaps - value
        t = _t_statistic(excess, self.se)
        if self.skew is not None:
            corrected = hall_statistic(t, self.skew)
            t = np.where(t * corrected > 0, np.minimum(np.abs(t), np.abs(corrected)), 0.0)
        if self.rows is None or np.any(value):
            p = _two_sided(t, self.df)
        else:
            once, p = each_pair_once(self.rows, t.shape[1]), np.ones(t.shape)
            p[once] = _two_sided(t[once], np.broadcast_to(self.df, t.shape)[once])
            among_rows = p.take(self.rows, axis=1)
            p[:, self.rows] = np.minimum(among_rows, among_rows.T)
        return Outcome(excess > 0, np.maximum(p, self.least_p))


@dataclass(frozen=True)
class ReversalTest:
    """How often each gap changes sides in resamples of the scores (resample, method).

    Unlike a t statistic, that share is not upset by a noisy scale. Reading it as a normal score
    with t tails allows for having few runs. Where no resample changes sides, the `t_test` may give
    a smaller p-value than their number could.
    """

    resampled: Floats
    # Each score's size. A resample in which a pair ties, but for rounding, is a reversal.
    size: Floats
    rows: Ints
    t_test: TTest

    def against(self, value: Floats | float) -> Outcome:
        from scipy.special import ndtri

        gaps, scores = self.t_test.gaps, self.resampled
        values, sides = np.broadcast_to(value, gaps.shape), np.sign(gaps - value)
        rounding = TOLERANCE * np.maximum(self.size, self.size[self.rows, None])
        reversals = np.array(
            [
                ((scores - (scores[:, [row]] + values[at])) * sides[at] <= rounding[at]).sum(0)
                for at, row in enumerate(self.rows)
            ]
        )
        share = np.minimum((reversals + 1) / (len(scores) + 2), 0.5)
        p = _two_sided(ndtri(share), self.t_test.df)
        p = np.where(reversals == 0, np.minimum(p, self.t_test.against(value).p), p)
        return Outcome(sides > 0, np.maximum(p, self.t_test.least_p))


@dataclass(frozen=True)
class Floor:
    """The least p-value that each gap can have against zero, from `exact_tests`."""

    gaps: Floats
    p: Floats

    def against(self, value: Floats | float) -> Outcome:
        """To show a gap beyond a margin is to show one beyond zero. To show it within is not."""
        excess = self.gaps - value
        return Outcome(excess > 0, np.where(np.sign(excess) * np.sign(value) >= 0, self.p, 0.0))


def pair_gaps(scores: Losses, rows: Ints) -> Floats:
    """Each method's loss minus each row's, and exactly zero where they tie."""
    return difference(scores[None, :], scores[rows, None])


def _t_statistic(excess: Floats, se: Floats) -> Floats:
    # Capped, so that a constant difference is finite and its cube is too.
    t = np.sign(excess) * np.minimum(np.abs(divide(excess, se, np.inf)), 1e30)
    return zero_filled(t)


def _two_sided(t: Floats, df: Floats | float) -> Floats:
    from scipy.special import stdtr

    t, df = np.broadcast_arrays(t, df)

    def tails(rows: slice, _: np.random.Generator) -> Floats:
        # A method whose noise is unknown has no degrees of freedom, and is told from nobody.
        return np.asarray(np.fmin(2 * stdtr(df[rows], -np.abs(t[rows])), 1))

    return np.concatenate(list(chunked_map("Testing pairs", tails, len(t), 4 * t[0].size)))


def hall_statistic(t: Floats, skew: Floats) -> Floats:
    """A t statistic, transformed to remove the effect of skewness (Hall 1992).

    Hall's cubic goes flat where a large lead has a few exceptions, and would find 11 wins in 12
    unconvincing. So it may at most halve the statistic.
    """
    bend = skew * t
    return t * np.maximum(1 + bend / 3 + bend * bend / 27, 0.5) + skew / 6


def pair_errors(deviations: Floats, rows: Ints) -> Floats:
    """The standard error of each gap, from deviations (unit, method) whose squares add up."""
    from scipy.spatial.distance import cdist

    by_method = np.ascontiguousarray(deviations.T)
    if squares_safely(by_method):
        return np.asarray(cdist(by_method[rows], by_method))
    errors = [np.hypot.reduce(by_method - by_method[row], axis=1) for row in rows]
    return np.reshape(errors, (len(rows), len(by_method)))


def pair_skews(
    deviations: Floats, rows: Ints, se: Floats, n_units: int, constant: Bools, paired: bool = True
) -> Floats | None:
    """The skewness of each gap, or None with too few units to tell. A constant gap has none.

    `deviations` (unit, method) say how far a score moves when a unit is left out.
    """
    if n_units < _FEWEST_UNITS_FOR_SKEW:
        return None
    by_method, se = np.ascontiguousarray(deviations.T), np.where(constant, 0.0, se)
    if not paired:
        own = np.hypot.reduce(by_method, axis=1)
        # The cube root of each score's third moment, which unlike the moment cannot overflow.
        root = -own * np.cbrt(_sum_of_cubes(divide(by_method, own[:, None], 0.0)))
        return divide(root, se, 0.0) ** 3 - divide(root[rows, None], se, 0.0) ** 3
    skews = [
        _sum_of_cubes(divide(by_method[row] - by_method, errors[:, None], 0.0))
        for row, errors in zip(rows, se, strict=True)
    ]
    return zero_filled(np.array(skews))


def _sum_of_cubes(values: Floats) -> Floats:
    return np.asarray(np.einsum("mu,mu,mu->m", values, values, values))


def never_varies(se: Floats, scores: Losses, rows: Ints) -> Bools:
    """The gaps whose standard error is a rounding error."""
    constant = se <= TOLERANCE * np.maximum(scores.size, scores.size[rows, None])
    constant[np.arange(len(rows)), rows] = False
    return np.asarray(constant)


def sign_test(constant: Bools, terms: Losses, units: Ints, rows: Ints) -> Floats:
    """The p-value of a gap that never varies between replicates, and 0 for the other gaps.

    It is the chance that n units all fall on one side, 2^(1 - n). If the scenarios fall on
    different sides, each may choose its own. Of the `units` (scenario, method), those count that
    both methods have where their terms differ, or everywhere if they never do.
    """
    p = np.zeros(constant.shape)
    for at in np.flatnonzero(constant.any(1)):
        row, others = rows[[at]], np.flatnonzero(constant[at])
        gaps = zero_filled(difference(terms[:, others], terms[:, row]))
        differ = gaps != 0
        shared = np.minimum(units[:, others], units[:, row]) * (differ | ~differ.any(0))
        mixed = (gaps > 0).any(0) & (gaps < 0).any(0)
        free = np.where(mixed, np.count_nonzero(shared, axis=0), 1)
        p[at, others] = 2.0 ** np.clip(free - shared.sum(0), -1000, 0)
    return p


def weighted_sign_test(
    constant: Bools, gaps: Floats, terms: Losses, weights: Floats, rows: Ints
) -> Floats:
    """The same between scenarios, whose `terms` (unit, method) can be losses in some groups.

    For the true lead to be nothing, a share f of the wins must be luck, and the chance that none of
    them went the other way is (1 - f)^wins. Without a loss, f is a half, as in the sign test.
    """
    p = np.zeros(constant.shape)
    for at in np.flatnonzero(constant.any(1)):
        others = np.flatnonzero(constant[at])
        by_unit = zero_filled(difference(terms[:, others], terms[:, rows[[at]]]))
        # A pair that ties throughout does so in every unit, which counts in a test of a margin.
        sides = np.where(by_unit.any(0), by_unit * np.sign(gaps[at, others]), 1.0)
        won, lost = weights @ (sides > 0), weights @ (sides < 0)
        luck = np.maximum(divide(won - lost, 2 * won, 0.0), 0)
        n_wins = np.minimum((sides > 0).sum(0), 1000)
        p[at, others] = np.minimum(2 * (1 - luck) ** n_wins, 1)
    return p
