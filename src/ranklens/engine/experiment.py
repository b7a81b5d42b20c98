"""A recipe on some runs: the whole table, a part of it, or values that were derived from it."""

from collections.abc import Collection
from dataclasses import replace
from functools import cached_property

import numpy as np

from ranklens.benchmark.pairing import unmatched_runs
from ranklens.benchmark.precision import Precision
from ranklens.core.arrays import Bools, Floats, Ints
from ranklens.core.options import refuse
from ranklens.core.stages.cells import Runs
from ranklens.core.stages.failures import cells_with_failures
from ranklens.engine.board import Board
from ranklens.engine.pipeline import Pipeline


class Experiment(Board):
    """All that a test of noise takes. Making one raises `CannotRun` if the recipe cannot."""

    def __init__(
        self,
        pipeline: Pipeline,
        methods: tuple[str, ...],
        precision: Precision,
        set_aside: Collection[str] = (),
    ) -> None:
        """The arrays of `precision` are laid out like the pipeline's measured values."""
        self.pipeline, self.precision, self.paired = pipeline, precision, pipeline.measured.paired
        unmeasured = np.isnan(self.successes.observed.loss).all(axis=(0, 2))
        unmeasured &= pipeline.measured.succeeded.any(axis=(0, 2, 3))
        refuse(unmeasured, "k", "replicate", "a standard deviation needs two runs in a cell")
        scores, bench = pipeline.complete_scores(), pipeline.inputs.bench
        super().__init__(bench.plan, methods, scores, pipeline.reported(scores), set_aside)
        # The names of the columns that tell replicates apart, and each position's labels in them.
        self.replicate_key, self.replicates = bench.source.keys["replicate"], bench.replicates
        # Scenarios that `drop` removed, or that have only metrics of weight zero, are not in play.
        self.in_play: Bools = np.asarray(~np.isnan(self.pipeline.combined.value).all(-1))
        weights = self.pipeline.effective_shares * self.in_play
        self.weights: Floats = weights / weights.sum()
        self.counted: Bools = self.weights > 0

    @cached_property
    def successes(self) -> Runs:
        """The successful runs alone, whatever the policy."""
        if not self.lacking.any():
            return self.pipeline.runs
        return self.pipeline.under(missing="skip").runs

    @cached_property
    def lacking(self) -> Bools:
        """(scenario, metric, method, replicate): runs that failed, or that only partners have."""
        measured = self.pipeline.measured
        if not measured.paired:
            return measured.failed
        recorded = measured.recorded[:, :, : measured.n_ranked]
        return measured.failed | unmatched_runs(measured.succeeded, recorded)

    @property
    def has_failures(self) -> Bools:
        """For each method."""
        return np.asarray(cells_with_failures(self.successes.observed).any(axis=(0, 1)))

    @cached_property
    def n_replicates(self) -> int:
        """The most runs in any cell."""
        return int(self.pipeline.measured.recorded[:, :, : self.n_methods].sum(-1).max())

    @cached_property
    def replicate_units(self) -> Bools:
        """What is resampled: (scenario, method, replicate). One method stands for all if paired."""
        units = np.asarray(self.pipeline.measured.recorded.any(1))
        return np.asarray(units.any(1, keepdims=True) if self.paired else units)

    def of_losses(self, losses: Floats, methods: Ints, pool: str = "mean") -> "Experiment":
        """With these losses (scenario, method, replicate) for the runs of its one metric."""
        measured = self.pipeline.measured
        losses = np.where(self.in_play[:, None, None], losses, np.nan)[:, None]
        values = measured.directions.sign * losses
        runs = replace(measured.of_methods(methods), values=values, recorded=~np.isnan(values))
        pipeline = self.pipeline.given(measured=runs).in_own_units
        pipeline = pipeline.under(missing="skip", summary="mean", pool=pool)
        return Experiment(pipeline, self.names(methods), Precision())

    def of_scenarios(self, scenarios: Ints, pool: str) -> "Experiment":
        """These scenarios alone, with the weights that they have here, and under this pool."""
        inputs, weights = self.pipeline.inputs.of_scenarios(scenarios), self.weights[scenarios]
        pipeline = Pipeline(inputs, self.pipeline.recipe).under(pool=pool)
        pipeline = pipeline.given(scenario_shares=weights / weights.sum())
        return Experiment(pipeline, self.methods, self.precision.changed(lambda x: x[scenarios]))

    def of_cells(self, scenario: int, metric: int, methods: Ints) -> "Experiment":
        """These methods' runs of one metric in one scenario, in the metric's own units."""
        inputs = self.pipeline.inputs.of_metric(metric)
        runs = inputs.measured.of_scenarios([scenario]).of_methods(methods)
        pipeline = Pipeline(inputs, self.pipeline.recipe).in_own_units
        # Runs that cannot be filled one by one, as for a bias, are shown without their failures.
        missing = pipeline.recipe.missing if runs.comparable_runs[0] else "skip"
        pipeline = pipeline.under(missing=missing, scenario_weights="equal", pool="mean")
        pipeline = pipeline.given(measured=runs, scenario_shares=np.ones(1))
        precision = self.precision.changed(lambda x: x[scenario, metric, methods][None, None])
        return Experiment(pipeline, self.names(methods), precision)
