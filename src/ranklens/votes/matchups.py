"""The design of the logistic regression behind the ratings.

Its parameters are each method's log-strength, and then each control's coefficient.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ranklens.core.arrays import Bools, Floats, Ints
from ranklens.core.losses import zeroed
from ranklens.core.stages import bradley_terry

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(frozen=True)
class Matchups:
    """A matchup is a first side, a second side and the controls. Its votes share one chance."""

    n_methods: int
    first: Ints
    second: Ints
    # (matchup, control)
    controls: Floats

    def __len__(self) -> int:
        return len(self.first)

    def __getitem__(self, some: Ints | Bools) -> "Matchups":
        return Matchups(self.n_methods, self.first[some], self.second[some], self.controls[some])

    @property
    def n_parameters(self) -> int:
        return int(self.n_methods + self.controls.shape[1])

    def with_side(self) -> "Matchups":
        """With one more control, for the first side's own advantage."""
        return replace(self, controls=np.column_stack([self.controls, np.ones(len(self))]))

    def log_odds(self, parameters: Floats) -> Floats:
        """That the first side wins, for parameters (parameter, ...)."""
        by_controls = self.controls @ parameters[self.n_methods :]
        return np.asarray(parameters[self.first] - parameters[self.second] + by_controls)

    def by_method(self, of_first: Floats, of_second: Floats) -> Floats:
        """Each method's sum, of a value for each side."""
        n = self.n_methods
        return np.bincount(self.first, of_first, n) + np.bincount(self.second, of_second, n) + 0.0

    def by_pair(self, values: Floats) -> Floats:
        """(first side, second side): the sums."""
        n = self.n_methods
        return np.bincount(self._pair_codes, values, n * n).reshape(n, n) + 0.0

    def score(self, residuals: Floats) -> Floats:
        """The slope of the log-likelihood in each parameter."""
        return np.concatenate([self.by_method(residuals, -residuals), residuals @ self.controls])

    def information(self, spread: Floats) -> Floats:
        """Σ spread × x xᵀ, over each matchup's row x of the design."""
        n, by_pair = self.n_methods, self.by_pair(spread)
        matrix = np.empty((self.n_parameters, self.n_parameters))
        matrix[:n, :n] = bradley_terry.information(by_pair + by_pair.T)
        for at, control in enumerate(self.controls.T, n):
            matrix[at] = matrix[:, at] = self.score(spread * control)
        return matrix

    @cached_property
    def design(self) -> "csr_array":
        """(matchup, parameter)"""
        from scipy.sparse import csr_array, hstack

        sides = np.column_stack([self.first, self.second]).ravel()
        signs, starts = np.tile([1.0, -1.0], len(self)), np.arange(0, len(sides) + 1, 2)
        of_methods = csr_array((signs, sides, starts), shape=(len(self), self.n_methods))
        return hstack([of_methods, csr_array(self.controls)], format="csr")

    @cached_property
    def _pair_codes(self) -> Ints:
        return self.first * self.n_methods + self.second


@dataclass(frozen=True)
class Totals:
    """For each matchup: its votes, and the weight that went to the first side and to the second."""

    votes: Floats
    wins: Floats
    losses: Floats

    def __sub__(self, part: "Totals") -> "Totals":
        return Totals(
            self.votes - part.votes,
            zeroed(self.wins - part.wins, self.wins),
            zeroed(self.losses - part.losses, self.losses),
        )

    def __mul__(self, kept: Bools) -> "Totals":
        return Totals(self.votes * kept, self.wins * kept, self.losses * kept)

    @cached_property
    def weight(self) -> Floats:
        return self.wins + self.losses
