"""What is known about the noise of each cell, from its runs, a reported error, or its neighbours.

Resampling finds the noise that a cell's runs show. `CellNoise.beyond_runs` is the rest.
"""

from functools import cached_property

import numpy as np

from ranklens.core.arrays import (
    LARGEST_VALUE,
    Bools,
    Floats,
    Ints,
    average,
    divide,
    highest,
    zero_filled,
)
from ranklens.core.stages.cells import Summaries
from ranklens.core.stats.exact_tests import by_signs
from ranklens.core.stats.pair_tests import KNOWN_VARIANCE, Floor, pair_gaps
from ranklens.engine import Experiment
from ranklens.inference.dependence import Dependence


class CellNoise:
    """Errors have the axes (scenario, metric, method), and include the unranked references."""

    def __init__(self, experiment: Experiment) -> None:
        self._errors = experiment.precision.errors
        self.experiment, self._runs = experiment, experiment.pipeline.runs
        self._ranked = np.arange(self._runs.n.shape[-1]) < experiment.n_methods
        self._counted = experiment.counted[:, None, None] & self._ranked

    @property
    def measurable(self) -> bool:
        return self.has_replicates or self.has_errors

    @property
    def has_errors(self) -> bool:
        return bool(self.reported[self.experiment.counted].any())

    @cached_property
    def has_replicates(self) -> bool:
        return bool(((self._runs.n > 1) & self._counted).any())

    @cached_property
    def units(self) -> Bools:
        """What is resampled: (scenario, method, replicate). One method stands for all if paired."""
        has_run = self._has_run
        return np.asarray(has_run.any(1, keepdims=True) if self.experiment.paired else has_run)

    @property
    def n_units(self) -> int:
        return int(self.units[self.experiment.counted].sum(-1).max(1).sum())

    @cached_property
    def n_labels(self) -> Floats:
        """For each method, the number of equally weighted labels that its runs amount to (Kish)."""
        per_run = divide(self.experiment.weights[:, None] * (self.n_runs > 1), self.n_runs, 0.0)
        weights = np.einsum("sm,smr->mr", per_run, self._has_run[:, self._ranked])
        labels = np.round(divide(weights.sum(1) ** 2, (weights**2).sum(1)), 9)
        return np.fmax(np.where(np.isnan(labels), highest(labels), labels), 2)

    @cached_property
    def n_runs(self) -> Ints:
        """(scenario, ranked method): the runs that count, filled ones included."""
        fills = bool(self.experiment.pipeline.policy.fills_from)
        return np.asarray((self._runs.n + self._runs.n_failed * fills)[..., self._ranked].max(1))

    @cached_property
    def df(self) -> Floats:
        """(scenario, ranked method): the degrees of freedom of each cell's variance."""
        own = np.where(self.n_runs > 1, self.n_runs - 1.0, np.nan)
        if self._single.any():
            lent = np.fmin.reduce(np.where(self.borrowed > 0, self._lent[1], np.nan), axis=1)
            own = np.where(np.isnan(own), lent[:, self._ranked], own)
        reported = np.fmin.reduce(np.where(self.reported > 0, self._reported_df, np.nan), axis=1)
        own = np.where(np.isnan(own), reported[:, self._ranked], own)
        # Any other cell varies only through the other methods' runs.
        return np.nan_to_num(np.where(np.isnan(own), highest(own), own), nan=1.0)

    @cached_property
    def reported(self) -> Floats:
        """Reported errors, less whatever the spread of the cell's own runs covers already."""
        if self._errors is None:
            return np.zeros(self._runs.n.shape)
        errors = np.minimum(self._errors, LARGEST_VALUE)
        errors[~self._runs.succeeded] = np.nan
        n_given = (~np.isnan(errors)).sum(-1)
        n_samples = self._runs.n
        if (items := self.experiment.precision.items) is not None:
            # All runs are scored on the same items, so more of them do not lessen that noise.
            n_samples = np.where(np.isnan(items).all(-1), n_samples, 1)
        of_mean = divide(np.hypot.reduce(zero_filled(errors), -1), np.sqrt(n_given * n_samples), 0)
        covered = np.minimum(divide(self._of_runs, of_mean, 1.0), 1)
        return np.asarray(of_mean * np.sqrt(1 - covered**2))

    @cached_property
    def borrowed(self) -> Floats:
        """For a cell with one run and no reported error, the spread of the noisiest neighbour."""
        if not self._single.any():
            return np.zeros(self._runs.n.shape)
        return np.where(self._single, zero_filled(self._lent[0]), 0.0)

    @property
    def run_once(self) -> Bools:
        """The ranked methods that borrow their noise in most scenarios."""
        borrows = self.borrowed[..., self._ranked].any(1)
        return np.asarray(self.experiment.weights @ borrows > 0.5)

    @property
    def n_unseen(self) -> int:
        """The cells with one run whose metric shows no noise anywhere."""
        return int((self._single & np.isnan(self._lent[0])).sum()) if self._single.any() else 0

    def sign_test(self, rows: Ints) -> Floor | None:
        """For paired runs of one metric, which may be right or wrong and nothing between."""
        declared, experiment = self.experiment.pipeline, self.experiment
        one_metric = declared.measured.comparable_runs.tolist() == [True]
        if not (experiment.paired and one_metric) or self.has_errors:
            return None
        runs = self._runs.values[experiment.counted, 0, : experiment.n_methods]
        by_unit = runs.swapaxes(1, 2).reshape(-1, experiment.n_methods)
        per_run = divide(experiment.weights, self.units.sum(axis=(1, 2)), 0.0)[experiment.counted]
        is_mean = declared.pool.averages_losses and declared.statistics[0].smooth
        p = by_signs(by_unit, np.repeat(per_run, runs.shape[-1]), rows, with_losses=is_mean)
        return Floor(pair_gaps(declared.pooled, rows), p)

    def beyond_runs(self, dependence: Dependence) -> Floats:
        """The standard errors that resampling cannot find."""
        borrowed = self.borrowed * np.sqrt(1 + dependence.overlap)[..., None]
        if dependence.shared_labels and borrowed.any():
            borrowed = borrowed * self._widening_by_shared_labels
        return np.asarray(np.hypot(self.reported, borrowed))

    def in_all(self, dependence: Dependence) -> Floats:
        """Each cell's whole standard error."""
        widening = np.sqrt(1 + self._runs.n * dependence.overlap[..., None])
        noisiness = [[statistic.noisiness] for statistic in self.experiment.pipeline.statistics]
        beyond_runs = self.beyond_runs(Dependence(dependence.overlap))
        return np.asarray(np.hypot(self._of_runs * widening * noisiness, beyond_runs))

    def moved(self, summaries: Summaries, by: Floats) -> Summaries:
        """The summaries with these amounts (..., scenario, metric, method) added to the losses."""
        loss = summaries.loss + by[..., self._ranked]
        return Summaries(
            loss,
            np.broadcast_to(summaries.size, loss.shape),
            np.broadcast_to(summaries.failed_share, loss.shape),
            np.broadcast_to(summaries.wholly_failed, loss.shape),
            summaries.references + by[..., self._runs.references],
        )

    @cached_property
    def _reported_df(self) -> Floats | float:
        """Of each cell's reported error. Without a count behind it, it is taken as exact."""
        df = self.experiment.precision.df
        if df is None:
            return KNOWN_VARIANCE
        fewest = np.fmin.reduce(df, axis=-1)
        return np.asarray(np.nan_to_num(fewest, nan=KNOWN_VARIANCE))

    @cached_property
    def _has_run(self) -> Bools:
        return np.asarray((self._runs.succeeded | self._runs.failed).any(1))

    @cached_property
    def _of_runs(self) -> Floats:
        return zero_filled(self.experiment.pipeline.under(summary="mean").runs.standard_errors())

    @cached_property
    def _measured(self) -> Bools:
        """The cells that may lend or borrow. Fills and unranked references are fixed values."""
        return np.asarray(self._counted & (self.experiment.successes.n > 0))

    @cached_property
    def _single(self) -> Bools:
        single = (self._runs.n == 1) & self._measured
        if self._errors is not None:
            single &= np.isnan(self._errors).all(-1)
        return np.asarray(single)

    @cached_property
    def _lent(self) -> tuple[Floats, Floats]:
        """(scenario, metric, 1): the largest spread of one run, and its degrees of freedom."""
        n = self._runs.n
        lends = self._measured & (n > 0) & ~self._single
        spread = np.where(lends, np.hypot(self._of_runs, self.reported) * np.sqrt(n), np.nan)
        largest = highest(spread)
        df = highest(np.where(spread == largest, np.where(n > 1, n - 1, self._reported_df), np.nan))
        # A scenario with nothing to lend takes the most that any other has, in absolute terms or,
        # for a metric that is never negative, in proportion to its values.
        signed = np.asarray((self._runs.values < 0).any(axis=(0, 2, 3)))[:, None]
        magnitude = average(np.where(self._ranked & ~signed, self._runs.raw, np.nan))
        elsewhere = np.fmax(
            np.fmax.reduce(largest, axis=0),
            np.fmax.reduce(divide(largest, magnitude), axis=0) * magnitude,
        )
        alone = np.isnan(largest)
        return np.where(alone, elsewhere, largest), np.where(alone, np.fmin.reduce(df, axis=0), df)

    @cached_property
    def _widening_by_shared_labels(self) -> Floats:
        """(metric, 1): the most that any method's error grows when labels are units."""
        runs = self._runs.values[self.experiment.counted][:, :, self._ranked]
        centred = zero_filled(runs - average(runs))
        standard = divide(centred, np.hypot.reduce(centred, axis=-1, keepdims=True), 0.0)
        ratio = divide((standard.sum(0) ** 2).sum(-1), (standard**2).sum(axis=(0, -1)), 1.0)
        return np.sqrt(np.maximum(highest(ratio), 1))
