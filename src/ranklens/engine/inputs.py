"""What a Benchmark and its plan say about metrics and weights, as the arrays that kernels take."""

from copy import copy
from dataclasses import replace
from functools import cached_property

import numpy as np

from ranklens.benchmark import Benchmark, Metric
from ranklens.core.arrays import Bools, Floats, Ints
from ranklens.core.stages.measured import Directions, Measured
from ranklens.core.stages.pooling import POOLS
from ranklens.engine import grouping
from ranklens.engine.stated_weights import StatedWeights, weight_sets
from ranklens.errors import InputError, valid_names
from ranklens.plan import Recipe
from ranklens.text.mentions import setting


class Inputs:
    """Arrays with one entry per metric have the shape (metric, 1), to broadcast over methods."""

    def __init__(self, bench: Benchmark) -> None:
        specs = bench.specs
        self.bench, self.specs = bench, specs
        self.scenario_groups = grouping.scenario_groups(bench)
        self.metric_groups = grouping.metric_groups(bench)
        self.clusters = grouping.clusters(bench)
        self.metric_sets = weight_sets(bench, "metric_weights", self.metric_groups)
        self.scenario_sets = weight_sets(bench, "scenario_weights", self.scenario_groups)
        self.directions = Directions(
            _column([-1 if metric.better == "higher" else 1 for metric in specs]),
            _column([metric.target for metric in specs]),
            _column([metric.side for metric in specs]),
        )
        self.all_higher = all(metric.better == "higher" for metric in specs)
        self.measured = Measured(
            values=np.ascontiguousarray(bench.runs.transpose(1, 2, 0, 3)),
            recorded=bench.recorded.transpose(1, 2, 0, 3),
            n_ranked=len(bench.methods),
            paired=bench.paired,
            directions=self.directions,
            comparable_runs=np.array([not (m.statistic or m.target is not None) for m in specs]),
            references=np.array(bench.reference_rows, dtype=int),
            anchors=_anchors_as_losses(bench),
            penalties=_by_scenario(bench.penalties),
            fallback=_by_scenario(_fallback_runs(bench)),
        )
        self.penalty = self.directions.loss(_column([metric.fixed_penalty for metric in specs]))
        self.clip = np.array([[metric.clip] for metric in specs])
        # Whether every run of each metric is 0 or 1.
        values = bench.values
        self.is_rate = np.asarray(
            ((values == 0) | (values == 1) | np.isnan(values)).all(axis=(0, 1, 3))
        )

    def of_scenarios(self, scenarios: Ints) -> "Inputs":
        other = copy(self)
        other.measured = self.measured.of_scenarios(scenarios)
        other.scenario_groups = tuple(each.of_members(scenarios) for each in self.scenario_groups)
        other.clusters = self.clusters and self.clusters.of_members(scenarios)
        other.scenario_sets = {
            name: StatedWeights(stated.vector[scenarios], stated.groups.of_labels(scenarios))
            for name, stated in self.scenario_sets.items()
        }
        return other

    def of_metric(self, metric: int) -> "Inputs":
        other, measured, whole = copy(self), self.measured, self.directions
        kept = slice(metric, metric + 1)
        other.specs, other.metric_sets = self.specs[kept], {}
        other.directions = Directions(whole.sign[kept], whole.target[kept], other.specs[0].side)
        other.penalty, other.clip = self.penalty[kept], self.clip[kept]
        other.is_rate, other.all_higher = self.is_rate[kept], other.specs[0].better == "higher"
        other.measured = replace(
            measured,
            values=measured.values[:, kept],
            recorded=measured.recorded[:, kept],
            directions=other.directions,
            comparable_runs=measured.comparable_runs[kept],
            anchors=measured.anchors[:, :, kept],
            penalties=None if measured.penalties is None else measured.penalties[:, kept],
            fallback=None if measured.fallback is None else measured.fallback[:, kept],
        )
        return other

    @property
    def declared_recipe(self) -> Recipe:
        """The plan's recipe, with the defaults that follow from the rest of the plan."""
        recipe = self.bench.plan.declared_recipe
        if "missing" in recipe.model_fields_set:
            return recipe
        default = "skip" if POOLS[recipe.pool].matches_pairs else recipe.missing
        return recipe.but(missing=self._implied_policy or default)

    @property
    def _implied_policy(self) -> str | None:
        """A fallback is the policy, and so are penalties that cover every failed run."""
        if self.bench.plan.recipe.fallback is not None:
            return "fallback"
        return "penalty" if self.penalties_suffice else None

    @property
    def penalties_suffice(self) -> bool:
        return bool(self.has_penalty.any() and not self.unpenalised.any())

    def states(self, choice: str) -> bool:
        """Whether the user made this choice, so that no default makes it."""
        if choice in self.bench.plan.recipe.model_fields_set:
            return True
        if choice == "missing":
            return self._implied_policy is not None
        return choice == "scale" and any(map(_stated_scale, self.bench.specs))

    @property
    def has_penalty(self) -> Bools:
        return np.array([metric.penalty is not None for metric in self.bench.specs])

    @cached_property
    def unpenalised(self) -> Bools:
        """The metrics that have failed runs and no stated penalty."""
        return np.asarray(self.measured.failed.any(axis=(0, 2, 3)) & ~self.has_penalty)

    def scale_names(self, option: str) -> list[str]:
        """Each metric's scaling under this option of `scale`."""
        specs = self.specs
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


def _by_scenario(runs: Floats | None) -> Floats | None:
    """From the Benchmark's order of axes to the kernels'."""
    return None if runs is None else runs.transpose(1, 2, 0, 3)


def _anchors_as_losses(bench: Benchmark) -> Floats:
    """(2, scenario, metric, 1): the best and the worst. A target's are distances from it."""
    low, high = bench.anchor_values
    higher = np.array([metric.better == "higher" for metric in bench.specs])
    return np.where(higher, [-high, -low], [low, high])[..., None]


def _fallback_runs(bench: Benchmark) -> Floats | None:
    name = bench.plan.recipe.fallback
    if name is None:
        return None
    runs = bench.runs_by_method
    if name not in runs:
        raise InputError(
            f"{setting('fallback')}: no method is called {name!r}. {valid_names(name, runs)}"
        )
    return np.asarray(runs[name][None])
