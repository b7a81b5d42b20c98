"""The declared recipe, run once. Analyses compare other runs with it."""

import numpy as np

from ranklens.benchmark import Benchmark
from ranklens.benchmark.precision import Precision
from ranklens.benchmark.scores import PRECISION_FIELDS
from ranklens.core.options import CannotRun
from ranklens.engine.experiment import Experiment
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


class Baseline(Experiment):
    def __init__(self, bench: Benchmark) -> None:
        self.bench, inputs = bench, Inputs(bench)
        pipeline = Pipeline(inputs, inputs.declared_recipe)
        precision = Precision(*(getattr(bench, name) for name in PRECISION_FIELDS))
        precision = precision.changed(lambda by_method: by_method.transpose(1, 2, 0, 3))
        try:
            super().__init__(pipeline, bench.methods, precision, bench.unranked)
        except CannotRun as refusal:
            remedy = f"Choose another {setting(refusal.choice)}."
            if refusal.lacks:
                remedy = f"Add {setting(refusal.lacks, _EXAMPLES[refusal.lacks])}."
            raise InputError(f"The recipe cannot run: {self.explain(refusal)}. {remedy}") from None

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
