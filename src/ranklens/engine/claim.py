"""The sentence under audit. Analyses ask it whether it holds, and never look up the winner."""

from dataclasses import dataclass

import numpy as np

from ranklens.core.arrays import Bools, Ints
from ranklens.core.losses import Losses, difference, winners
from ranklens.core.stats.search import NOBODY
from ranklens.engine.baseline import Baseline


@dataclass(frozen=True)
class Claim:
    """The subject stays ahead of its rivals."""

    subject: int
    # Best first, under the declared recipe.
    rivals: Ints
    # The subject, and any rivals that share first place. Such a tie holds while it stays the same.
    first: Bools

    @classmethod
    def of(cls, baseline: Baseline) -> "Claim":
        return cls(int(baseline.order[0]), baseline.order[1:], baseline.places == 1)

    @property
    def closest_rival(self) -> int:
        """The rival that would overturn the claim if the subject slid down the ranking."""
        return int(self.rivals[0])

    @property
    def level(self) -> bool:
        """Whether that rival is level already, so that no change is needed."""
        return bool(self.first[self.closest_rival])

    def holds(self, scores: Losses) -> Bools:
        """For each of a batch of scores (..., method)."""
        return np.asarray((winners(scores) == self.first).all(-1))

    def overturned(self, scores: Losses) -> Bools:
        """Scores that some method lacks rank nobody, so they overturn nothing."""
        return np.asarray(~self.holds(scores) & ~np.isnan(scores.value).any(-1))

    def overturned_by(self, scores: Losses, challengers: Ints) -> Ints:
        """For scores (batch, method), the one of these rivals that overturns it, or NOBODY."""
        if not len(challengers):
            return np.full(len(scores.value), NOBODY)
        gaps = difference(scores[:, challengers], scores[:, [self.subject]])
        reached = (gaps <= 0).any(-1) & ~np.isnan(scores.value).any(-1)
        return np.where(reached, challengers[gaps.argmin(-1)], NOBODY)

    def among(self, methods: Ints) -> "Claim":
        """The same claim in a ranking of only these methods, which are in rising order."""
        rivals = self.rivals[np.isin(self.rivals, methods)]
        subject = int(np.searchsorted(methods, self.subject))
        return Claim(subject, np.searchsorted(methods, rivals), self.first[methods])
