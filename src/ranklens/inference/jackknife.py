"""Tests over replicates for a recipe that is smooth in the cell means."""

from functools import cached_property

import numpy as np

from ranklens.core.arrays import Bools, Floats, Ints, zero_filled
from ranklens.core.chunks import chunked_map
from ranklens.core.stats.pair_tests import (
    TTest,
    never_varies,
    pair_errors,
    pair_gaps,
    pair_skews,
    sign_test,
)
from ranklens.core.stats.standard_errors import StandardErrors
from ranklens.inference.cells import CellNoise
from ranklens.inference.dependence import Dependence
from ranklens.inference.estimate import Estimate

# The share of a cell's error by which it is moved, to see how far the score follows.
_STEP = 2.0**-10


def suits_a_jackknife(cells: CellNoise) -> bool:
    """The score must be smooth in the cell means, and methods may share only paired runs."""
    experiment, declared = cells.experiment, cells.experiment.pipeline
    fills_from_rivals = declared.policy.fills_from == "rivals" and experiment.has_failures.any()
    references = declared.measured.references.tolist()
    # A distance from a target can lie next to zero, where its log or inverse is far from straight.
    has_target = any(metric.target is not None for metric in declared.inputs.specs)
    needs_positive = declared.pool.in_logs or any(each.needs_positive for each in declared.scales)
    return (
        declared.pool.linear
        and not declared.pool.depends_on_rivals
        and all(statistic.smooth for statistic in declared.statistics)
        and all(scale.depends_on == "nobody" for scale in declared.scales)
        and not declared.clips
        and not (has_target and needs_positive)
        and declared.linear_in_metrics
        and (experiment.paired or not (references or fills_from_rivals))
        and not (cells.reported + cells.borrowed)[..., references].any()
    )


class Jackknife:
    """With one scenario this is the paired t test, or Welch's if the runs are unpaired."""

    def __init__(self, cells: CellNoise) -> None:
        self.cells, self.experiment = cells, cells.experiment
        weights = self.experiment.weights[:, None] * ~np.isnan(self.experiment.pipeline.terms.value)
        self._weights = weights / weights.sum(0)

    def estimate(self, dependence: Dependence, rows: Ints) -> Estimate:
        cells, declared, paired = self.cells, self.experiment.pipeline, self.experiment.paired
        deviations, df = self._deviations * dependence.widening(cells.n_runs), cells.df
        terms = declared.terms
        units = cells.n_runs * self.experiment.counted[:, None]
        if dependence.shared_labels:
            # All scenarios become one stratum, whose units are the labels.
            labels = cells.n_labels[None]
            deviations, df = deviations.sum(1, keepdims=True), labels - 1
            terms, units = declared.pooled[None], np.round(labels).astype(int)
        own = StandardErrors.summed(np.hypot.reduce(deviations, axis=0), df)
        pairs = _paired_errors(deviations, df, rows) if paired else own.between(rows)
        if (beyond_runs := self._beyond_runs(dependence)).any():
            extra = StandardErrors.summed(beyond_runs, cells.df)
            borrows = np.asarray(cells.borrowed.any(axis=(0, 1)))[: self.experiment.n_methods]
            if dependence.shared_labels:
                extra = StandardErrors(extra.se, np.where(borrows, df[0], extra.df))
            own = own + extra
            pairs = _with_extra(pairs, extra.between(rows), borrows | borrows[rows, None])
        constant = never_varies(pairs.se, declared.pooled, rows)
        by_unit = deviations.reshape(-1, self.experiment.n_methods)
        n_independent = 0 if dependence.overlap.any() else int(units.sum(0).max())
        test = TTest(
            pair_gaps(declared.pooled, rows),
            pairs.se,
            pairs.df,
            pair_skews(by_unit, rows, pairs.se, n_independent, constant, paired),
            sign_test(constant, terms, units, rows),
        )
        return Estimate(
            tests=(test,),
            gaps=test.gaps,
            of_gaps=pairs,
            of_scores=own,
            n_units=cells.n_units,
        )

    def errors_by_scenario(self, dependence: Dependence, first: int, second: int) -> Floats:
        """What each scenario adds to the standard error of one pair's gap."""
        pair = [first, second]
        deviations = self._deviations[..., pair] * dependence.widening(self.cells.n_runs)[:, pair]
        if self.experiment.paired:
            deviations = np.diff(deviations)
        of_runs = np.hypot.reduce(np.hypot.reduce(deviations, axis=0), axis=1)
        return np.asarray(np.hypot(of_runs, np.hypot(*self._beyond_runs(dependence)[:, pair].T)))

    @cached_property
    def _deviations(self) -> Floats:
        """(replicate, scenario, method): how far a score moves without each run.

        They are scaled so that their squares add up to its variance.
        """
        declared, n = self.experiment.pipeline, self.cells.n_runs
        runs, observed = declared.runs, declared.terms.value

        def changes(chunk: slice, _: np.random.Generator) -> Floats:
            without = declared.given(summaries=runs.leaving_out(chunk))
            return zero_filled(without.terms.value - observed)

        parts = chunked_map("Leaving out replicates", changes, runs.values.shape[-1], runs.n.size)
        # A cell without two runs of its own varies only through others' runs.
        n = np.where(n > 1, n, np.maximum(n.max(1, keepdims=True), 2))
        return np.asarray(np.concatenate(list(parts)) * (self._weights * np.sqrt((n - 1) / n)))

    def _beyond_runs(self, dependence: Dependence) -> Floats:
        """(scenario, method): what reported and borrowed errors add to each score's error."""
        cells, declared = self.cells, self.experiment.pipeline
        errors = cells.beyond_runs(dependence)
        if not errors.any():
            return np.zeros(self._weights.shape)

        def effect(by: Floats) -> Floats:
            moved = declared.given(summaries=cells.moved(declared.summaries, _STEP * by))
            return np.abs(zero_filled(moved.terms.value - declared.terms.value)) / _STEP

        if dependence.errors_move_together:
            return np.asarray(self._weights * effect(errors))
        # A borrowed error moves all metrics at once, and a reported one only its own.
        effects, metrics = [effect(errors - cells.reported)], np.arange(errors.shape[1])[:, None]
        for metric in np.flatnonzero(cells.reported.any(axis=(0, 2))):
            effects.append(effect(cells.reported * (metrics == metric)))
        return np.asarray(self._weights * np.hypot.reduce(effects))


def _with_extra(of_runs: StandardErrors, extra: StandardErrors, borrows: Bools) -> StandardErrors:
    """A borrowed variance repeats the lender's, so it brings no degrees of freedom of its own."""
    both, fewer = of_runs + extra, np.minimum(of_runs.df, extra.df)
    return StandardErrors(both.se, np.where(borrows & (of_runs.se > 0), fewer, both.df))


def _paired_errors(deviations: Floats, df: Floats, rows: Ints) -> StandardErrors:
    """A running sum over the strata, so that only one stratum's pairs are held at a time."""
    shape = (len(rows), deviations.shape[-1])
    total = StandardErrors(np.zeros(shape), np.ones(shape))
    for stratum in np.flatnonzero(deviations.any(axis=(0, 2))):
        fewer = np.minimum(df[stratum, rows, None], df[stratum])
        total = StandardErrors(pair_errors(deviations[:, stratum], rows), fewer) + total
    return total
