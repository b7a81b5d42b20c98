"""The scores as weighted means over scenarios, so that any subset of them is quick to score."""

from dataclasses import dataclass

from ranklens.core.arrays import Floats, Ints
from ranklens.core.losses import Losses
from ranklens.engine import Baseline
from ranklens.engine.pipeline import Pipeline
from ranklens.engine.sample import ScenarioSample


@dataclass(frozen=True)
class Terms:
    """Of the scenarios that count. A pool that is no such mean gives way to the mean rank."""

    pipeline: Pipeline
    scenarios: Ints
    # (scenario, method)
    losses: Losses
    weights: Floats
    # Each scenario's cluster, or its own number if there are none.
    unit: Ints

    @classmethod
    def of(cls, baseline: Baseline) -> "Terms":
        pipeline = baseline.pipeline
        if not pipeline.pool.linear:
            pipeline = pipeline.under(pool="mean_rank", ties="average")
        sample = ScenarioSample.of(baseline)
        terms = Losses(pipeline.terms.value, pipeline.terms.size)
        terms = terms.broadcast_to(terms.value.shape)[sample.scenarios]
        return cls(pipeline, sample.scenarios, terms, sample.weights, sample.unit)

    @property
    def n_units(self) -> int:
        return int(self.unit.max()) + 1
