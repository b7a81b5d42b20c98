"""Standard errors that add up, with Satterthwaite's degrees of freedom."""

from dataclasses import dataclass

import numpy as np

from ranklens.core.arrays import Floats, Ints, divide, satterthwaite


@dataclass(frozen=True)
class StandardErrors:
    se: Floats
    df: Floats

    @classmethod
    def summed(cls, se: Floats, df: Floats) -> "StandardErrors":
        """Of the sum of independent parts, which lie along the first axis."""
        return cls(np.hypot.reduce(se, axis=0), satterthwaite(se, df))

    def __add__(self, other: "StandardErrors") -> "StandardErrors":
        se = np.hypot(self.se, other.se)
        share = divide(self.se, se, 0.0) ** 2
        return StandardErrors(se, 1 / (share**2 / self.df + (1 - share) ** 2 / other.df))

    def __getitem__(self, index: int) -> "StandardErrors":
        return StandardErrors(self.se[index], self.df[index])

    def reach(self, confidence: float) -> Floats:
        """Half the width of each t interval."""
        from scipy.special import stdtrit

        return np.asarray(stdtrit(self.df, (1 + confidence) / 2) * self.se)

    def between(self, rows: Ints) -> "StandardErrors":
        """From each method's to each pair's, if the methods are independent (Welch)."""
        return StandardErrors(self.se[rows, None], self.df[rows, None]) + self

    def beyond(self, smaller: Floats) -> "StandardErrors":
        """The part of these that the others lack."""
        share = np.minimum(divide(smaller, self.se, 1.0), 1) ** 2
        return StandardErrors(self.se * np.sqrt(1 - share), self.df)
