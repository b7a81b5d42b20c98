"""Performance measures of a simulation study (Morris, White and Crowther 2019).

Each is a statistic of one value per replicate, so that a resample recomputes it like any metric.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ranklens.core.arrays import Floats

Statistic = Literal["mean", "proportion", "root_mean", "sd"]


@dataclass(frozen=True)
class Estimates:
    """One entry per replicate. Without `df`, intervals and tests use the normal distribution."""

    estimate: Floats
    truth: Floats | float
    se: Floats | None = None
    df: Floats | float | None = None
    level: float = 0.95

    @property
    def error(self) -> Floats:
        return np.where(np.isfinite(self.estimate), self.estimate - self.truth, np.nan)

    @property
    def usable_se(self) -> Floats:
        """A standard error counts only beside an estimate, and if finite and not negative."""
        se = np.nan if self.se is None else self.se
        return np.where(np.isfinite(self.error) & np.isfinite(se) & (se >= 0), se, np.nan)

    def covers(self, value: Floats | float) -> Floats:
        """1 where the interval holds `value`, 0 where it does not, NaN where there is none."""
        from scipy.special import ndtri, stdtrit

        tail = (1 + self.level) / 2
        half_width = self.usable_se * (ndtri(tail) if self.df is None else stdtrit(self.df, tail))
        return np.where(np.isnan(half_width), np.nan, np.abs(self.estimate - value) <= half_width)


@dataclass(frozen=True)
class Measure:
    per_replicate: Callable[[Estimates], Floats]
    statistic: Statistic
    better: Literal["lower", "higher", "zero", "level"]
    needs_se: bool = False


MEASURES = {
    "bias": Measure(lambda runs: runs.error, "mean", "zero"),
    "empirical_se": Measure(lambda runs: runs.error, "sd", "lower"),
    "mse": Measure(lambda runs: runs.error**2, "mean", "lower"),
    "rmse": Measure(lambda runs: runs.error**2, "root_mean", "lower"),
    "model_se": Measure(lambda runs: runs.usable_se**2, "root_mean", "lower", needs_se=True),
    "coverage": Measure(lambda runs: runs.covers(runs.truth), "proportion", "level", needs_se=True),
    "power": Measure(lambda runs: 1 - runs.covers(0.0), "proportion", "higher", needs_se=True),
}
