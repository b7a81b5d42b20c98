"""The runs as they were measured, before any failed run is counted."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ranklens.core.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class Directions:
    """Per metric, with shape (metric, 1). `target` is NaN where there is none."""

    sign: Floats
    target: Floats
    # 1 if only values above the target are a loss, -1 if only those below are, and else 0.
    side: Floats | float = 0.0

    def loss(self, raw: Floats) -> Floats:
        if np.isnan(self.target).all():
            return self.sign * raw
        off = raw - self.target
        distance = np.where(np.equal(self.side, 0), np.abs(off), np.maximum(self.side * off, 0))
        return np.where(np.isnan(self.target), self.sign * raw, distance)


@dataclass(frozen=True)
class Measured:
    """Arrays are (scenario, metric, method, replicate). The first `n_ranked` are ranked."""

    # NaN is a failed run where `recorded`, and no run elsewhere.
    values: Floats
    recorded: Bools
    n_ranked: int
    # Whether a replicate's position means the same run for every method of a scenario.
    paired: bool
    directions: Directions
    # Per metric: whether one run is better or worse on its own. A run of a metric with a target, or
    # of a simulation measure, is not: errors of opposite sign cancel.
    comparable_runs: Bools
    references: Ints
    # (2, scenario, metric, 1): the losses that `anchors` maps to 0 and to 1, or NaN.
    anchors: Floats
    # What each run counts as if it failed, by a column of penalties or by the fallback method.
    penalties: Floats | None = None
    fallback: Floats | None = None

    @cached_property
    def succeeded(self) -> Bools:
        """The ranked methods' successful runs."""
        return ~np.isnan(self.values[:, :, : self.n_ranked])

    @cached_property
    def empty(self) -> Bools:
        """(scenario, metric, method): wholly failed. A metric that nobody has there is not."""
        has_any = np.asarray(self.succeeded.any(-1))
        return ~has_any & has_any.any(-1, keepdims=True)

    @cached_property
    def failed(self) -> Bools:
        """The ranked methods' failed runs. A cell with no rows has failed on every replicate."""
        succeeded, recorded = self.succeeded, self.recorded[:, :, : self.n_ranked]
        if self.paired:
            expected = recorded.any(2, keepdims=True)
        else:
            expected = np.arange(recorded.shape[-1]) == 0
        recorded = np.where(recorded.any(-1, keepdims=True), recorded, expected)
        return np.asarray(recorded & ~succeeded & succeeded.any(axis=(2, 3), keepdims=True))

    @property
    def ranked_reference(self) -> int | None:
        """The reference method, if there is just one and it is ranked."""
        is_one = len(self.references) == 1 and self.references[0] < self.n_ranked
        return int(self.references[0]) if is_one else None

    def of_scenarios(self, scenarios: Any) -> "Measured":
        return replace(
            self,
            values=self.values[scenarios],
            recorded=self.recorded[scenarios],
            anchors=self.anchors[:, scenarios],
            penalties=None if self.penalties is None else self.penalties[scenarios],
            fallback=None if self.fallback is None else self.fallback[scenarios],
        )

    def of_methods(self, ranked: Ints, references: Ints | None = None) -> "Measured":
        """Only these methods, followed by these references, which are not ranked."""
        rows = ranked if references is None else np.concatenate([ranked, references])
        return replace(
            self,
            values=self.values[:, :, rows],
            recorded=self.recorded[:, :, rows],
            n_ranked=len(ranked),
            penalties=None if self.penalties is None else self.penalties[:, :, ranked],
            references=np.arange(len(ranked), len(rows)),
        )

    def ranking_only(self, methods: Ints) -> "Measured":
        """With the other methods still at hand as references."""
        return self.of_methods(methods, self.references)

    def without(self, where: Bools) -> "Measured":
        """As if these runs had never been made."""
        values = np.where(where, np.nan, self.values)
        return replace(self, values=values, recorded=self.recorded & ~where)
