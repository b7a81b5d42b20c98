"""The votes summed by matchup, and rated again with some of them changed."""

from functools import cached_property

import numpy as np

from ranklens.benchmark.votes import Votes
from ranklens.core.arrays import Bools, Floats, Ints, divide
from ranklens.votes.fit import Fit, fit
from ranklens.votes.matchups import Matchups, Totals

_ALL = slice(None)


class Tally:
    """`matchup` and `weights` have one entry for each row of the votes."""

    def __init__(self, votes: Votes) -> None:
        self.votes, side_advantage = votes, bool(votes.plan.recipe.side_advantage)
        # With a mean of 1, whatever unit they were given in.
        self.weights: Floats = votes.weights * (votes.n_votes / (votes.weights @ votes.counts))
        n, first, second = len(votes.methods), votes.first, votes.second
        controls = np.array(list(votes.controls.values())).reshape(-1, len(first)).T
        sizes = np.sqrt(votes.counts @ controls**2 / votes.n_votes)
        if votes.controls:
            self.matchup: Ints = np.arange(len(first))
            matchups = Matchups(n, first, second, divide(controls, sizes, 0.0))
        else:
            pair = first * n + second
            met = np.bincount(pair, minlength=n * n) > 0
            self.matchup, pairs = (np.cumsum(met) - 1)[pair], np.flatnonzero(met)
            matchups = Matchups(n, pairs // n, pairs % n, np.empty((len(pairs), 0)))
        self.matchups = matchups.with_side() if side_advantage else matchups
        # The first side's advantage comes last, and has no column.
        self.control_names = [*votes.controls, *[""] * side_advantage]
        # What each control was divided by.
        self.control_sizes: Floats = np.append(sizes, [1.0] * side_advantage)

    def summed(self, values: Floats, rows: Ints | slice = _ALL) -> Floats:
        """For each matchup, the sum of a value for each of these rows."""
        return np.bincount(self.matchup[rows], values, len(self.matchups)) + 0.0

    def totals_of(
        self,
        rows: Ints | slice = _ALL,
        *,
        counts: Floats | None = None,
        weights: Floats | None = None,
    ) -> Totals:
        """Of these rows, with other counts or weights for them if given."""
        counts = self.votes.counts[rows] if counts is None else counts
        weight = counts * (self.weights[rows] if weights is None else weights)
        wins = weight * self.votes.share[rows]
        return Totals(*(self.summed(values, rows) for values in (counts, wins, weight - wins)))

    @cached_property
    def totals(self) -> Totals:
        return self.totals_of()

    @cached_property
    def fit(self) -> Fit:
        declared = fit(self.matchups, self.totals)
        assert declared is not None, "The reader keeps only the largest island."
        return declared

    @cached_property
    def fit_with_side(self) -> Fit | None:
        """With the first side's advantage, if the plan leaves it open and the votes can show it."""
        if self.votes.plan.recipe.side_advantage is not None:
            return None
        totals, matchups = self.totals, self.matchups.with_side()
        # Where one side wins every vote, the rows were written with the winner on that side.
        if not totals.wins.any() or not totals.losses.any():
            return None
        spread = totals.weight * self.fit.spread
        explained = self.matchups.score(spread)
        if spread.sum() - explained @ self.fit.inverse @ explained < 1e-7 * spread.sum():
            return None
        return fit(matchups, totals, np.append(self.fit.parameters, 0.0))

    def refit(self, totals: Totals, near: Fit | None = None) -> Fit | None:
        return fit(self.matchups, totals, (near or self.fit).parameters)

    def refit_among(self, kept: Bools) -> Fit | None:
        """From the votes between two of these methods."""
        return self.refit(self.totals * (kept[self.matchups.first] & kept[self.matchups.second]))

    def effect_on_gap(self, fit: Fit, one: int, other: int) -> Floats:
        """How far a unit of each matchup's residual moves the lead of one method over another."""
        return self.matchups.log_odds(fit.inverse[one] - fit.inverse[other])

    @cached_property
    def n_votes(self) -> Floats:
        """Each method's."""
        return self.matchups.by_method(self.totals.votes, self.totals.votes)

    @cached_property
    def records(self) -> tuple[Floats, Floats]:
        """(a, b): the votes in which a beat b, and those in which they tied."""
        votes = self.votes
        won, lost, tied = (
            self.matchups.by_pair(self.summed(votes.counts * outcome))
            for outcome in (votes.share > 0.5, votes.share < 0.5, votes.share == 0.5)
        )
        return won + lost.T, tied + tied.T

    @property
    def work_of_a_fit(self) -> float:
        """In array elements, for a budget."""
        n = self.matchups.n_parameters
        per_matchup = 10 * (1 + self.matchups.controls.shape[1])
        return 4.0 * float(len(self.matchups) * per_matchup + 10 * n**2 + n**3 / 50) + 1e5
