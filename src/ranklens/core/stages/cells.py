"""From replicates to cells. A cell is a statistic of its runs under integer weights."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from ranklens.core.arrays import Bools, Floats, average, divide, lowest
from ranklens.core.stages.draws import Counts
from ranklens.core.stages.measured import Measured
from ranklens.core.stages.summaries import Sample, Statistic


@dataclass(frozen=True)
class Counted:
    """The runs that a policy counts."""

    measured: Measured
    # Their values, with the failed ones that the policy fills.
    values: Floats
    # (scenario, method): without these methods, the others' runs would be counted differently.
    decisive: Bools | None = None


@dataclass(frozen=True)
class Summaries:
    """The counted runs of each cell: (..., scenario, metric, method). NaN if there are none."""

    loss: Floats
    size: Floats
    # The share of a cell's runs that failed and were not filled.
    failed_share: Floats
    # Set where no run succeeded, even if all were filled.
    wholly_failed: Bools
    # The reference methods' losses, from their successful runs.
    references: Floats

    def __getitem__(self, index: Any) -> "Summaries":
        """Select along the axes before the metrics."""
        return Summaries(*(getattr(self, part.name)[index] for part in fields(self)))


class Runs:
    """The counted runs, as (scenario, metric, method, replicate), to be summarised many times.

    Methods from `n_ranked` on serve only as references.
    """

    def __init__(self, counted: Counted, statistics: Sequence[Statistic]) -> None:
        measured = counted.measured
        self.values, self.directions = counted.values, measured.directions
        self.statistics = tuple(statistics)
        self.n_ranked, self.references = measured.n_ranked, measured.references
        self.succeeded = ~np.isnan(self.values)
        self.failed = measured.recorded & ~self.succeeded
        self.n, self.n_failed = self.succeeded.sum(-1), self.failed.sum(-1)
        self._wholly_failed = measured.empty
        self._reference_values = measured.values[:, :, self.references]
        self._observed = self._summarise(Sample(self.values))
        self.raw = self._observed[0]
        own_size = np.array([[statistic.sized_by_itself] for statistic in statistics])
        size = np.where(own_size, np.abs(self.raw), average(np.abs(self.values))[..., 0])
        self.size = np.fmax(size, np.abs(self.directions.target))
        self.observed = self._summaries(*self._observed, self.size)

    @property
    def resampling_cost(self) -> int:
        """About how many array elements it takes to rank one resample."""
        return int(8 * self.n.size + self.values.size // 8)

    def resampled(self, counts: Counts) -> Summaries:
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

    def _statistics_of(self, sample: Sample) -> Floats:
        raw = np.empty(sample.shape)
        for statistic in dict.fromkeys(self.statistics) if raw.size else ():
            metrics = np.array([each is statistic for each in self.statistics])
            raw[..., metrics, :] = statistic.kernel(sample.of_metrics(metrics))
        return raw

    def _summarise(self, sample: Sample) -> tuple[Floats, Floats, Floats]:
        """Each cell's statistic and its share of failed runs, and the references' statistics."""
        raw = self._statistics_of(sample)
        failed_share: Floats = np.zeros(raw.shape)
        if self.n_failed.any():
            n_failed = sample.total(self.failed)
            failed_share = divide(n_failed, sample.n + n_failed)
        references = replace(sample.of_methods(self.references), values=self._reference_values)
        return raw, failed_share, self._statistics_of(references)

    def _or_observed(self, raw: Floats, failed_share: Floats, references: Floats) -> Summaries:
        # A resample with too few of a cell's runs says nothing about that cell, so it stays.
        observed_raw, observed_share, observed_references = self._observed
        silent = np.isnan(raw) & (failed_share != 1)
        if silent.any():
            raw = np.where(silent, observed_raw, raw)
            failed_share = np.where(silent, observed_share, failed_share)
        references = np.where(np.isnan(references), observed_references, references)
        return self._summaries(raw, failed_share, references, self._least_size)

    @cached_property
    def _least_size(self) -> Floats:
        """A resample may lack a diverged run, and would tie with everything if it kept its size."""
        smallest = lowest(np.where(self.values == 0, np.nan, np.abs(self.values)))[..., 0]
        return np.fmax(smallest, np.abs(self.directions.target))

    def _summaries(
        self, raw: Floats, failed_share: Floats, references: Floats, size: Floats
    ) -> Summaries:
        ranked = np.s_[..., : self.n_ranked]
        loss = self.directions.loss(raw[ranked])
        return Summaries(
            loss,
            np.fmax(size[ranked], np.abs(loss)),
            failed_share[ranked],
            np.broadcast_to(self._wholly_failed, loss.shape),
            self.directions.loss(references),
        )
