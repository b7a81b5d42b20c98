"""The scores as weighted means over scenarios, so that any subset of them is quick to score."""

from dataclasses import dataclass

import numpy as np

from ranklens.core.arrays import Floats, Ints
from ranklens.core.groups import renumbered
from ranklens.core.losses import Losses
from ranklens.engine import Baseline
from ranklens.engine.pipeline import Pipeline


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
        counted, clusters = np.flatnonzero(baseline.counted), pipeline.inputs.clusters
        terms = Losses(pipeline.terms.value, pipeline.terms.size)
        terms = terms.broadcast_to(terms.value.shape)[counted]
        unit = renumbered(clusters.part[counted]) if clusters else np.arange(len(counted))
        return cls(pipeline, counted, terms, baseline.weights[counted], unit)

    @property
    def n_units(self) -> int:
        return int(self.unit.max()) + 1
