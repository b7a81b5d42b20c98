"""From replicates to cells. A cell is a statistic of its runs under integer weights."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ranklens.core.arrays import Bools, Floats, Ints, average, divide, zero_filled
from ranklens.core.options import Option

SUMMARIES = {
    "mean": Option("mean", "the mean of the replicates", alternative=True),
    "median": Option("median", "the median of the replicates", alternative=True),
}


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
        statistics: Sequence[str],
        n_ranked: int,
        references: Sequence[int],
    ) -> None:
        self.values, self.directions = values, directions
        self.statistics = np.array(statistics)[:, None]
        self.n_ranked, self.references = n_ranked, list(references)
        self.succeeded = ~np.isnan(values)
        self.failed = recorded & ~self.succeeded
        self.n, self.n_failed = self.succeeded.sum(-1), self.failed.sum(-1)
        self.raw, failed_share, ends = self._statistic(lambda each: each.sum(-1), None)
        size = average(np.abs(values))[..., 0]
        size = np.where(np.isin(self.statistics, ("median", "root_mean")), np.abs(self.raw), size)
        self.size = np.fmax(size, np.abs(directions.target))
        self._observed = (self.raw, failed_share, ends)
        self.observed = self._summaries(*self._observed)

    def resampled(self, counts: Floats) -> Summaries:
        """`counts` is (resample, scenario, method, replicate), with one method if paired."""

        def total(each: Any) -> Floats:
            if counts.shape[2] == 1:
                summed = np.einsum("bsr,skmr->bskm", counts[:, :, 0], each, optimize=True)
            else:
                summed = np.einsum("bsmr,skmr->bskm", counts, each, optimize=True)
            return np.ascontiguousarray(summed)

        return self._or_observed(*self._statistic(total, counts))

    def leaving_out(self, replicates: slice) -> Summaries:
        """One batch item for each of these replicates, without it. Not for medians."""

        def total(each: Any) -> Floats:
            return np.asarray(each.sum(-1) - np.moveaxis(each[..., replicates], -1, 0))

        return self._or_observed(*self._statistic(total, None))

    def standard_errors(self) -> Floats:
        """Monte Carlo errors of the observed cells. NaN for a median or a single run."""
        scaled = divide(self.values, np.abs(self.size)[..., None], 0.0)
        variance = average((scaled - average(scaled)) ** 2)[..., 0]
        variance[self.n < 2] = np.nan
        of_mean = np.sqrt(divide(variance, self.n - 1)) * self.size
        by_statistic = {
            "mean": of_mean,
            "proportion": np.sqrt(divide(variance, self.n)) * self.size,
            "root_mean": divide(of_mean, 2 * self.raw, 0.0),
            "sd": divide(self.raw, np.sqrt(2.0 * np.maximum(self.n - 1, 0))),
        }
        chosen = [self.statistics == name for name in by_statistic]
        return np.select(chosen, list(by_statistic.values()), np.nan)

    def _statistic(
        self, total: Callable[[Any], Floats], counts: Floats | None
    ) -> tuple[Floats, Floats, Floats | None]:
        n = total(self.succeeded) if counts is None or not self.succeeded.all() else self.n
        raw = divide(total(zero_filled(self.values)), n)
        n_failed = total(self.failed) if self.n_failed.any() else np.zeros(raw.shape)
        if (root := self.statistics == "root_mean").any():
            raw = np.where(root, np.sqrt(np.abs(raw)), raw)
        if (spread := self.statistics == "sd").any():
            centred = np.where(
                spread[..., None], zero_filled(self.values - average(self.values)), 0
            )
            squares = total(centred**2) - divide(total(centred) ** 2, n)
            raw = np.where(spread, np.sqrt(np.abs(divide(squares, n - 1))), raw)
        ends = None
        if (middle := self.statistics[:, 0] == "median").any():
            ends = np.full((4, *raw.shape), np.nan)
            sign = self.directions.sign[middle]
            median, ends[..., middle, :] = _medians(
                sign[..., None] * self.values[:, middle], n_failed[..., middle, :], counts
            )
            raw[..., middle, :] = sign * median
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


def _medians(values: Floats, n_failed: Floats, counts: Floats | None) -> tuple[Floats, Floats]:
    order = np.argsort(values, axis=-1)
    ordered = np.take_along_axis(values, order, axis=-1)
    weights: Any = ~np.isnan(ordered)
    if counts is not None:
        drawn = counts.astype(np.int32)[:, :, None]
        weights = np.take_along_axis(drawn, order[None], axis=-1) * weights
        ordered = ordered[None]
    reached = np.cumsum(weights, axis=-1, dtype=np.int32)
    n = reached[..., -1]

    def smallest(k: Ints) -> Floats:
        place = np.minimum(np.count_nonzero(reached < k[..., None], axis=-1), values.shape[-1] - 1)
        value = np.take_along_axis(ordered, place[..., None], axis=-1)[..., 0]
        return np.where(k < 1, -np.inf, np.where(k > n, np.inf, value))

    low, high = smallest((n + 1) // 2), smallest(n // 2 + 1)
    median = (np.where(n > 0, low, np.nan) + high) / 2
    if not n_failed.any():
        return median, np.stack([low, low, high, high])
    fills = n_failed.astype(np.int32)
    middles = ((n + fills + 1) // 2, (n + fills) // 2 + 1)
    return median, np.stack([smallest(k - less) for k in middles for less in (fills, 0)])
