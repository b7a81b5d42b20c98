"""The statistics that turn a cell's runs into one value.

A kernel takes a `Sample`, in which each run counts a whole number of times, and gives one value for
each cell. The same kernel therefore serves the observed runs and every resample of them.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ranklens.core.arrays import (
    Bools,
    Floats,
    Ints,
    average,
    divide,
    highest,
    sum_of_others,
    zero_filled,
)
from ranklens.core.options import Option
from ranklens.core.stages.draws import Counts, PooledCounts, spelt_out


@dataclass(frozen=True)
class Sample:
    """Runs (scenario, metric, method, replicate), with NaN where there is none.

    Without `counts` or `left_out`, each run counts once. With either, results gain a batch axis.
    """

    values: Floats
    # (resample, scenario, method, replicate), with one method standing for all if they are paired.
    counts: Counts | None = None
    # One batch item for each of these replicates, without it. Only `total` supports this.
    left_out: slice | None = None

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of a kernel's result."""
        *cells, n_replicates = self.values.shape
        if self.left_out is not None:
            return (len(range(n_replicates)[self.left_out]), *cells)
        return tuple(cells) if self.counts is None else (len(self.counts), *cells)

    @property
    def n(self) -> Floats:
        """How many runs count in each cell."""
        present = ~np.isnan(self.values)
        if self.counts is not None and present.all():
            return np.asarray(present.sum(-1))
        return self.total(present)

    def of_metrics(self, metrics: Bools) -> "Sample":
        return self if metrics.all() else replace(self, values=self.values[:, metrics])

    def of_methods(self, methods: Ints) -> "Sample":
        counts = self.counts
        if isinstance(counts, PooledCounts):
            counts = counts.of_methods(methods)
        elif counts is not None and counts.shape[2] > 1:
            counts = counts[:, :, methods]
        return replace(self, values=self.values[:, :, methods], counts=counts)

    def total(self, per_run: Any) -> Floats:
        """Each cell's sum of an array that is shaped like `values` and holds no NaN."""
        if self.left_out is not None:
            start, stop, _ = self.left_out.indices(per_run.shape[-1])
            rest = per_run[..., :start].sum(-1) + per_run[..., stop:].sum(-1)
            within = np.ascontiguousarray(np.moveaxis(per_run[..., start:stop], -1, 0), dtype=float)
            return np.asarray(rest + sum_of_others(within))
        if self.counts is None:
            return np.asarray(per_run.sum(-1))
        if isinstance(self.counts, PooledCounts):
            return self.counts.total(per_run)
        if self.counts.shape[2] == 1:
            summed = np.einsum("bsr,skmr->bskm", self.counts[:, :, 0], per_run, optimize=True)
        else:
            summed = np.einsum("bsmr,skmr->bskm", self.counts, per_run, optimize=True)
        return np.ascontiguousarray(summed)

    def in_order(self) -> tuple[Callable[[Ints], Floats], Ints]:
        """A function that gives each cell's k-th smallest run, from 1, and the number of runs."""
        order = np.argsort(self.values, axis=-1)
        ordered = np.take_along_axis(self.values, order, axis=-1)
        times: Any = ~np.isnan(ordered)
        if self.counts is not None:
            drawn = spelt_out(self.counts).astype(np.int32)[:, :, None]
            times = np.take_along_axis(drawn, order[None], axis=-1) * times
            ordered = ordered[None]
        reached = np.cumsum(times, axis=-1, dtype=np.int32)
        n = reached[..., -1]

        def smallest(k: Ints) -> Floats:
            place = np.count_nonzero(reached < k[..., None], axis=-1)
            place = np.minimum(place, order.shape[-1] - 1)
            value = np.take_along_axis(ordered, place[..., None], axis=-1)[..., 0]
            return np.where(k < 1, -np.inf, np.where(k > n, np.inf, value))

        return smallest, n


@dataclass(frozen=True)
class Statistic(Option[Callable[[Sample], Floats]]):
    # Its Monte Carlo error, from its value, the variance of the runs over their size, that size
    # and their number.
    error: Callable[[Floats, Floats, Floats, Any], Floats] | None = None
    # Set if it is a smooth function of totals, so that a jackknife can measure its noise.
    smooth: bool = False
    # Its standard error on normal runs, as a multiple of the mean's.
    noisiness: float = 1.0
    # The fewest runs with which it can differ from the mean.
    fewest_runs: int = 2
    # Set if it would turn runs of 0 and 1 into 0 or 1. Such a metric keeps its mean.
    hides_rates: bool = False
    # Set if its rounding error follows its own size, not the size of the runs.
    sized_by_itself: bool = False


def _mean(sample: Sample) -> Floats:
    return divide(sample.total(zero_filled(sample.values)), sample.n)


def _root_mean(sample: Sample) -> Floats:
    return np.sqrt(np.abs(_mean(sample)))


def _sd(sample: Sample) -> Floats:
    centred, n = zero_filled(sample.values - average(sample.values)), sample.n
    # A power of two keeps the squares in range, and changes no digit.
    unit = np.ldexp(1.0, np.frexp(highest(np.abs(centred)))[1])
    centred = centred / unit
    squares = sample.total(centred**2) - divide(sample.total(centred) ** 2, n)
    return np.asarray(np.sqrt(np.abs(divide(squares, n - 1))) * unit[..., 0])


def _median(sample: Sample) -> Floats:
    smallest, n = sample.in_order()
    low, high = smallest((n + 1) // 2), smallest(n // 2 + 1)
    return (np.where(n > 0, low, np.nan) + high) / 2


def _error_of_mean(_: Floats, variance: Floats, size: Floats, n: Ints) -> Floats:
    return np.sqrt(divide(variance, n - 1)) * size


def _error_of_proportion(_: Floats, variance: Floats, size: Floats, n: Ints) -> Floats:
    return np.sqrt(divide(variance, n)) * size


def _error_of_root_mean(value: Floats, variance: Floats, size: Floats, n: Ints) -> Floats:
    return divide(_error_of_mean(value, variance, size, n), 2 * value, 0.0)


def _error_of_sd(value: Floats, _variance: Floats, _size: Floats, n: Ints) -> Floats:
    return divide(value, np.sqrt(2.0 * np.maximum(n - 1, 0)))


MEAN = Statistic(
    _mean, "the mean of the replicates", alternative=True, error=_error_of_mean, smooth=True
)
SUMMARIES = {
    "mean": MEAN,
    "median": Statistic(
        _median,
        "the median of the replicates",
        alternative=True,
        noisiness=1.25,
        fewest_runs=3,
        hides_rates=True,
        sized_by_itself=True,
    ),
}
# A simulation measure has its own statistic, whatever the recipe's summary.
OF_MEASURES = {
    "mean": MEAN,
    "proportion": Statistic(_mean, "a proportion", error=_error_of_proportion, smooth=True),
    "root_mean": Statistic(
        _root_mean, "a root mean", error=_error_of_root_mean, smooth=True, sized_by_itself=True
    ),
    "sd": Statistic(_sd, "a standard deviation", error=_error_of_sd, smooth=True),
}
