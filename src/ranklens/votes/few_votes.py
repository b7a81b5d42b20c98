"""The score test, for a method with few votes. The Wald test cannot see 10 wins in 10."""

from dataclasses import replace

import numpy as np

from ranklens.core.arrays import Floats, divide
from ranklens.votes.fit import fit
from ranklens.votes.noise import VoteNoise

FEW_VOTES = 50


def error_by_score_test(noise: VoteNoise, one: int, other: int, wald_error: float) -> float:
    """The error of a gap at which its t statistic is the score statistic.

    So the interval and the p-value agree. Added ties can move a small gap but not the statistic,
    which is why the error may at most halve.
    """
    gap = noise.fit.strength[one] - noise.fit.strength[other]
    statistic = _score_statistic(noise, one, other)
    if gap * statistic <= 1e-12:
        return wald_error
    # Where a control grows without end, so does the Wald error, which then says nothing.
    least = 0.0 if noise.fit.unknown_controls.any() else wald_error / 2
    return float(max(gap / statistic, least))


def _score_statistic(noise: VoteNoise, one: int, other: int) -> float:
    """Positive if `one` did better than it would with the strength of `other`."""
    tally, matchups = noise.tally, noise.fit.matchups
    # Both play under one name. The last method takes the name that falls free.
    renamed = np.arange(matchups.n_methods)
    renamed[other] = one
    renamed[renamed == len(renamed) - 1] = other
    as_one = replace(
        matchups,
        n_methods=len(renamed) - 1,
        first=renamed[matchups.first],
        second=renamed[matchups.second],
    )
    equal = fit(as_one, tally.totals)
    assert equal is not None, "Merging two methods cannot disconnect any."
    chance, weight = equal.chance, tally.totals.weight
    column: Floats = (matchups.first == one) * 1.0 - (matchups.second == one)
    explained = as_one.log_odds(equal.inverse @ as_one.score(weight * equal.spread * column))
    effect = column - explained
    wins = tally.totals.wins
    squared_residuals = noise.squared_shares - 2 * chance * wins + weight * chance**2
    expected = noise.dispersion * weight * chance * (1 - chance)
    variance = max(effect**2 @ squared_residuals, effect**2 @ expected)
    return float(divide(effect @ (wins - weight * chance), np.sqrt(variance), 0.0))
