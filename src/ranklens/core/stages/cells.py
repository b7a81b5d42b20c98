"""From replicates to cells. A cell is a statistic of its runs under integer weights."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ranklens.core.arrays import Bools, Floats, average, divide
from ranklens.core.stages.summaries import Sample, Statistic, median_ends


@dataclass(frozen=True)
class Directions:
    """Per metric, with shape (metric, 1). `target` is NaN where there is none."""

    sign: Floats
    target: Floats

    def loss(self, raw: Floats) -> Floats:
        if np.isnan(self.target).all():
            return self.sign * raw
        return np.where(np.isnan(self.target), self.sign * raw, np.abs(raw - self.target))


@dataclass(frozen=True)
class Summaries:
    """The successful runs of each cell: (..., scenario, metric, method). NaN if there are none."""

    loss: Floats
    size: Floats
    failed_share: Floats
    references: Floats
    # Once failed runs are filled with x, a median is the mean of x clipped to two intervals.
    # Their four ends come first here, and are NaN for a metric that is no median.
    median_ends: Floats | None = None

    def __getitem__(self, index: Any) -> "Summaries":
        """Select along the axes before the metrics."""
        return Summaries(
            self.loss[index],
            self.size[index],
            self.failed_share[index],
            self.references[index],
            None if self.median_ends is None else self.median_ends[:, index],
        )

    def of_methods(self, methods: Any) -> "Summaries":
        return Summaries(
            self.loss[..., methods],
            self.size[..., methods],
            self.failed_share[..., methods],
            self.references,
            None if self.median_ends is None else self.median_ends[..., methods],
        )

    def without(self, where: Bools) -> "Summaries":
        """As if nobody had been measured there."""
        return replace(self, loss=np.where(where, np.nan, self.loss))


class Runs:
    """All runs, as (scenario, metric, method, replicate), ready to be summarised many times.

    Methods from `n_ranked` on serve only as references.
    """

    def __init__(
        self,
        values: Floats,
        recorded: Bools,
        directions: Directions,
        statistics: Sequence[Statistic],
        n_ranked: int,
        references: Sequence[int],
    ) -> None:
        self.values, self.directions = values, directions
        self.statistics = tuple(statistics)
        self.n_ranked, self.references = n_ranked, list(references)
        self.succeeded = ~np.isnan(values)
        self.failed = recorded & ~self.succeeded
        self.n, self.n_failed = self.succeeded.sum(-1), self.failed.sum(-1)
        self.raw, failed_share, ends = self._summarise(Sample(values))
        own_size = np.array([[statistic.sized_by_itself] for statistic in statistics])
        size = np.where(own_size, np.abs(self.raw), average(np.abs(values))[..., 0])
        self.size = np.fmax(size, np.abs(directions.target))
        self._observed = (self.raw, failed_share, ends)
        self.observed = self._summaries(*self._observed)

    def resampled(self, counts: Floats) -> Summaries:
        """`counts` is (resample, scenario, method, replicate), with one method if paired."""
        return self._or_observed(*self._summarise(Sample(self.values, counts=counts)))

    def leaving_out(self, replicates: slice) -> Summaries:
        """One batch item for each of these replicates, without it."""
        return self._or_observed(*self._summarise(Sample(self.values, left_out=replicates)))

    def standard_errors(self) -> Floats:
        """Monte Carlo errors of the observed cells. NaN without a formula, or for a single run."""
        scaled = divide(self.values, np.abs(self.size)[..., None], 0.0)
        variance = average((scaled - average(scaled)) ** 2)[..., 0]
        variance[self.n < 2] = np.nan
        errors = np.full(self.raw.shape, np.nan)
        for metric, statistic in enumerate(self.statistics):
            if statistic.error:
                parts = (self.raw, variance, self.size, self.n)
                errors[:, metric] = statistic.error(*(part[:, metric] for part in parts))
        return errors

    def _summarise(self, sample: Sample) -> tuple[Floats, Floats, Floats | None]:
        n = sample.n
        raw = np.empty(sample.shape)
        n_failed = sample.total(self.failed) if self.n_failed.any() else np.zeros(raw.shape)
        ends = None
        for statistic in dict.fromkeys(self.statistics):
            metrics = np.array([each is statistic for each in self.statistics])
            part = sample.of_metrics(metrics)
            raw[..., metrics, :] = statistic.kernel(part)
            if statistic.is_middle:
                losses = replace(part, values=self.directions.sign[metrics, None] * part.values)
                ends = np.full((4, *raw.shape), np.nan)
                ends[..., metrics, :] = median_ends(losses, n_failed[..., metrics, :])
                ends[..., ~np.isnan(self.directions.target[:, 0]), :] = np.nan
        return raw, divide(n_failed, n + n_failed), ends

    def _or_observed(self, raw: Floats, failed_share: Floats, ends: Floats | None) -> Summaries:
        # A resample with too few of a cell's runs says nothing about that cell, so it stays.
        silent = np.isnan(raw) & (failed_share != 1)
        if silent.any():
            observed_raw, observed_share, observed_ends = self._observed
            raw = np.where(silent, observed_raw, raw)
            failed_share = np.where(silent, observed_share, failed_share)
            if ends is not None and observed_ends is not None:
                ends = np.where(silent, observed_ends[:, None], ends)
        return self._summaries(raw, failed_share, ends)

    def _summaries(self, raw: Floats, failed_share: Floats, ends: Floats | None) -> Summaries:
        loss = self.directions.loss(raw)
        size = np.fmax(self.size, np.abs(loss))
        everyone = Summaries(loss, size, failed_share, loss[..., self.references], ends)
        return everyone.of_methods(slice(self.n_ranked))
