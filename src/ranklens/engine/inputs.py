"""What a Benchmark and its plan say about metrics and weights, as the arrays that kernels take."""

from functools import cached_property

import numpy as np

from ranklens.benchmark import Benchmark, Metric
from ranklens.core.arrays import Bools, Floats
from ranklens.core.stages.measured import Directions, Measured
from ranklens.engine.stated_weights import weight_sets
from ranklens.plan import Recipe


class Inputs:
    """Arrays with one entry per metric have the shape (metric, 1), to broadcast over methods."""

    def __init__(self, bench: Benchmark) -> None:
        specs = bench.specs
        self.bench = bench
        self.metric_sets = weight_sets(bench, bench.plan, "metric_weights")
        self.scenario_sets = weight_sets(bench, bench.plan, "scenario_weights")
        self.directions = Directions(
            _column([-1 if metric.better == "higher" else 1 for metric in specs]),
            _column([metric.target for metric in specs]),
        )
        self.measured = Measured(
            values=np.ascontiguousarray(bench.runs.transpose(1, 2, 0, 3)),
            recorded=bench.recorded.transpose(1, 2, 0, 3),
            n_ranked=len(bench.methods),
            paired=bench.paired,
            directions=self.directions,
            comparable_runs=np.array([not (m.statistic or m.target is not None) for m in specs]),
            references=np.array(bench.reference_rows, dtype=int),
        )
        self.penalty = self.directions.loss(_column([metric.penalty for metric in specs]))
        # (2, metric, 1): the best and the worst.
        self.anchors = np.array([_anchors_as_losses(metric) for metric in specs]).T[..., None]
        self.clip = np.array([[metric.clip] for metric in specs])
        # Whether every run of each metric is 0 or 1.
        values = bench.values
        self.is_rate = np.asarray(
            ((values == 0) | (values == 1) | np.isnan(values)).all(axis=(0, 1, 3))
        )

    @property
    def declared_recipe(self) -> Recipe:
        """The plan's recipe. Penalties that cover every failed run make the default policy."""
        recipe = self.bench.plan.declared_recipe
        if self.states("missing") and "missing" not in recipe.model_fields_set:
            return recipe.but(missing="penalty")
        return recipe

    def states(self, choice: str) -> bool:
        """Whether the user made this choice, so that no default makes it."""
        if choice in self.bench.plan.recipe.model_fields_set:
            return True
        if choice == "missing":
            return not np.isnan(self.penalty).all() and not self.unpenalised.any()
        return choice == "scale" and any(map(_stated_scale, self.bench.specs))

    @cached_property
    def unpenalised(self) -> Bools:
        """The metrics that have failed runs and no stated penalty."""
        return np.asarray(self.measured.failed.any(axis=(0, 2, 3)) & np.isnan(self.penalty[:, 0]))

    def scale_names(self, option: str) -> list[str]:
        """Each metric's scaling under this option of `scale`."""
        specs = self.bench.specs
        if option != "declared":
            return [option] * len(specs)
        default = "none" if len(specs) == 1 else "min_max"
        return [_stated_scale(metric) or default for metric in specs]

    def scaled_by_default(self, option: str) -> tuple[str, ...]:
        """The metrics that this option scales although nobody said how."""
        specs = self.bench.specs
        if option != "declared" or len(specs) == 1:
            return ()
        return tuple(metric.name for metric in specs if _stated_scale(metric) is None)


def _stated_scale(metric: Metric) -> str | None:
    if metric.scale not in (None, "declared"):
        return metric.scale
    return "anchors" if metric.anchors else None


def _column(values: list[float | None]) -> Floats:
    return np.array(values, dtype=float)[:, None]


def _anchors_as_losses(metric: Metric) -> tuple[float, float]:
    """The best and the worst. A target's anchors are distances from it."""
    low, high = metric.anchors or (np.nan, np.nan)
    return (-high, -low) if metric.better == "higher" else (low, high)
