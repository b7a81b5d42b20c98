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

    truth: Floats | float
    # A study that stores only intervals or tests has none, and no measure then reads this.
    estimate: Floats | float = 0.0
    se: Floats | None = None
    # Where the study stored its own intervals or tests, they are used as they are.
    lower: Floats | None = None
    upper: Floats | None = None
    p_value: Floats | None = None
    df: Floats | float | None = None
    level: float = 0.95

    @property
    def error(self) -> Floats:
        return self._beside_an_estimate(np.subtract(self.estimate, self.truth))

    @property
    def usable_se(self) -> Floats:
        se = np.nan if self.se is None else self.se
        return self._beside_an_estimate(np.where(np.isfinite(se), se, np.nan))

    def covers(self, value: Floats | float) -> Floats:
        """1 where the interval holds `value`, 0 where it does not, NaN where there is none."""
        from scipy.special import ndtri, stdtrit

        if self.lower is not None and self.upper is not None:
            margin = np.minimum(value - self.lower, self.upper - value)
        else:
            tail = (1 + self.level) / 2
            reach = self.usable_se * (ndtri(tail) if self.df is None else stdtrit(self.df, tail))
            margin = reach - np.abs(np.subtract(self.estimate, value))
        return self._beside_an_estimate(np.where(np.isnan(margin), np.nan, margin >= 0))

    @property
    def rejects(self) -> Floats:
        if self.p_value is None:
            return 1 - self.covers(0.0)
        rejected = self.p_value <= round(1 - self.level, 12)
        return self._beside_an_estimate(np.where(np.isnan(self.p_value), np.nan, rejected))

    def _beside_an_estimate(self, values: Floats) -> Floats:
        """A run whose estimate is missing has failed, whatever else it stored."""
        return np.where(np.isfinite(self.estimate), values, np.nan)


@dataclass(frozen=True)
class Measure:
    per_replicate: Callable[[Estimates], Floats]
    statistic: Statistic
    better: Literal["lower", "higher", "zero", "level"]
    # The keys of [simulation], of which it needs one.
    needs: tuple[str, ...] = ("estimate",)


_ERRORS = ("se", "variance")
MEASURES = {
    "bias": Measure(lambda runs: runs.error, "mean", "zero"),
    "empirical_se": Measure(lambda runs: runs.error, "sd", "lower"),
    "mse": Measure(lambda runs: runs.error**2, "mean", "lower"),
    "rmse": Measure(lambda runs: runs.error**2, "root_mean", "lower"),
    "model_se": Measure(lambda runs: runs.usable_se**2, "root_mean", "lower", _ERRORS),
    "coverage": Measure(
        lambda runs: runs.covers(runs.truth), "proportion", "level", (*_ERRORS, "lower")
    ),
    "power": Measure(
        lambda runs: runs.rejects, "proportion", "higher", (*_ERRORS, "lower", "p_value")
    ),
}
