"""The declared recipe, run once. Analyses compare other runs with it."""

from functools import cached_property

import numpy as np

from ranklens.benchmark import Benchmark
from ranklens.benchmark.pairing import unmatched_runs
from ranklens.core.arrays import Bools, Floats
from ranklens.core.options import CannotRun, refuse
from ranklens.core.stages.cells import Runs
from ranklens.engine.board import Board
from ranklens.engine.inputs import Inputs
from ranklens.engine.pipeline import Pipeline
from ranklens.errors import InputError
from ranklens.text.mentions import setting

_EXAMPLES = {
    "anchors": {"METRIC": ["LOW", "HIGH"]},
    "references": ["METHOD"],
    "penalty": {"METRIC": "VALUE"},
    "fallback": "METHOD",
    "shift": "NUMBER",
}


class Baseline(Board):
    def __init__(self, bench: Benchmark) -> None:
        self.bench = bench
        inputs = Inputs(bench)
        self.pipeline = Pipeline(inputs, inputs.declared_recipe)
        try:
            unmeasured = np.isnan(self.successes.observed.loss).all(axis=(0, 2))
            unmeasured &= self.pipeline.measured.succeeded.any(axis=(0, 2, 3))
            refuse(unmeasured, "k", "replicate", "a standard deviation needs two runs in a cell")
            scores = self.pipeline.complete_scores()
        except CannotRun as refusal:
            remedy = f"Choose another {setting(refusal.choice)}."
            if refusal.lacks:
                remedy = f"Add {setting(refusal.lacks, _EXAMPLES[refusal.lacks])}."
            raise InputError(f"The recipe cannot run: {self.explain(refusal)}. {remedy}") from None
        super().__init__(
            bench.plan, bench.methods, scores, self.pipeline.reported(scores), bench.unranked
        )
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

    def explain(self, refusal: CannotRun) -> str:
        """A kernel's reason for refusing, and the first place that breaks it."""
        named = {
            "m": ("method", self.bench.methods),
            "s": ("scenario", self.bench.scenarios),
            "k": ("metric", self.bench.metrics),
        }
        first = np.argwhere(refusal.where)[0][refusal.where.ndim - len(refusal.axes) :]
        at = dict(zip(refusal.axes, first, strict=True))
        place = ", ".join(
            f"{noun} {labels[at[axis]]!r}" for axis, (noun, labels) in named.items() if axis in at
        )
        return f"{refusal.reason}, which fails for {place}" if place else refusal.reason
