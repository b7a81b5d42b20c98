"""The results that two releases share, as they were measured: never filled, scaled or ranked."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from ranklens.benchmark import Benchmark
from ranklens.benchmark.scores import PRECISION_FIELDS
from ranklens.core.arrays import Bools, Floats, Ints, divide
from ranklens.core.stages.cells import Runs
from ranklens.engine import Pipeline
from ranklens.engine.inputs import Inputs
from ranklens.plan import Plan, Recipe
from ranklens.records.columns import labels_at
from ranklens.releases.result import RENAMED, REVISED, ROUNDING


def whole(bench: Benchmark) -> Benchmark:
    """With the methods that were set aside and the scenarios that were left out."""
    return bench.unselected or bench


def positions(labels: Sequence[str], among: Sequence[str]) -> Ints:
    """-1 for a label that is not among them."""
    position = {label: at for at, label in enumerate(among)}
    return np.array([position.get(label, -1) for label in labels], dtype=int)


def in_both(old: Sequence[str], new: Sequence[str]) -> tuple[str, ...]:
    known = {*old}
    return tuple(label for label in new if label in known)


def with_arrays(bench: Benchmark, index: tuple[Ints, Ints, Ints]) -> Benchmark:
    """With the runs of these methods, scenarios and metrics."""
    methods, scenarios, metrics = index
    arrays = {name: getattr(bench, name) for name in ("runs", "recorded", *PRECISION_FIELDS)}
    taken: dict[str, Any] = {
        name: None if array is None else array[np.ix_(*index)] for name, array in arrays.items()
    }
    return replace(
        bench,
        **taken,
        methods=tuple(bench.methods[at] for at in methods),
        scenarios=tuple(bench.scenarios[at] for at in scenarios),
        specs=tuple(bench.specs[at] for at in metrics),
        anchor_values=np.full((2, len(scenarios), len(metrics)), np.nan),
    )


class SharedCells:
    """Arrays have the axes (scenario, metric, method), over the labels that both releases have."""

    def __init__(self, old: Benchmark, new: Benchmark) -> None:
        plan, old, new = new.plan, whole(old), whole(new)
        self.methods = in_both(old.methods, new.methods)
        self.scenarios = in_both(old.scenarios, new.scenarios)
        self.metrics = in_both(old.metrics, new.metrics)
        # Both are read by the new release's directions and summary.
        self._specs = tuple(
            replace(metric, anchors=None, scale=None, penalty=None, group=None, clip=False)
            for metric in new.specs
            if metric.name in self.metrics
        )
        self._plan = _as_measured(plan)
        self._with_all_methods = self._part(old, old.methods), self._part(new, new.methods)
        self.old, self.new = self._part(old, self.methods), self._part(new, self.methods)
        self.was, self.now = runs_of(self.old, self.new)

    def _part(self, bench: Benchmark, methods: Sequence[str]) -> Benchmark:
        index = (
            positions(methods, bench.methods),
            positions(self.scenarios, bench.scenarios),
            positions(self.metrics, bench.metrics),
        )
        return replace(
            with_arrays(bench, index),
            specs=self._specs,
            plan=self._plan,
            reference_rows=(),
            traits={},
            penalties=None,
            unranked={},
        )

    @cached_property
    def is_revised(self) -> Bools:
        size = np.fmax(self.was.size, self.now.size)
        return _differ(self.was.raw, self.now.raw, size)

    def revisions(self) -> pl.DataFrame:
        """Those that vanished or appeared come first, and then the largest for their size."""
        at = scenario, metric, method = np.nonzero(self.is_revised)
        old, new = self.was.raw[at], self.now.raw[at]
        gain = self.was.observed.loss[at] - self.now.observed.loss[at]
        table = REVISED.of(
            method=labels_at(self.methods, method),
            scenario=labels_at(self.scenarios, scenario),
            metric=labels_at(self.metrics, metric),
            old=old,
            new=new,
            improved=pl.Series(np.where(gain == 0, np.nan, gain), nan_to_null=True) > 0,
        )
        relative = np.round(divide(np.abs(new - old), np.fmax(np.abs(old), np.abs(new))), 12)
        first = np.select([np.isnan(new), np.isnan(old)], [-4, -3], -relative)
        return table.sort(pl.lit(pl.Series(first)), "method", "scenario", "metric")

    def renamed(self) -> pl.DataFrame:
        """A method that left, with the one entrant that has the same results."""
        old, new = self._with_all_methods
        left, came = (np.flatnonzero(positions(x.methods, self.methods) < 0) for x in (old, new))
        rows = []
        if len(left) and len(came):
            was, now = runs_of(old, new)
            entrants = now.raw[..., came]
            for method in left[~np.isnan(was.raw[..., left]).all(axis=(0, 1))]:
                differs = _differ(was.raw[..., [method]], entrants, was.size[..., [method]])
                if len(same := came[~differs.any(axis=(0, 1))]) == 1:
                    rows.append({"old": old.methods[method], "new": new.methods[same[0]]})
        return RENAMED.of_rows(rows)


def runs_of(old: Benchmark, new: Benchmark, **options: str) -> tuple[Runs, Runs]:
    """The successful runs of two tables on the same axes, under the same statistics."""
    inputs = Inputs(old), Inputs(new)
    is_rate = inputs[0].is_rate & inputs[1].is_rate
    for each in inputs:
        each.is_rate = is_rate
    was, now = (Pipeline(each, each.declared_recipe).under(**options).runs for each in inputs)
    return was, now


def _differ(old: Floats, new: Floats, size: Floats) -> Bools:
    return np.asarray((np.isnan(old) != np.isnan(new)) | (np.abs(new - old) > ROUNDING * size))


def _as_measured(plan: Plan) -> Plan:
    """What the plan says of the runs and their tests, without its scaling, fills and weights."""
    recipe = plan.recipe
    kept = {"summary": recipe.summary, "pool": recipe.pool, "shift": recipe.shift}
    return Plan().model_copy(
        update={
            "data": plan.data.model_copy(update={"groups": (), "clusters": None, "references": ()}),
            "recipe": Recipe(missing="skip", scale="none").model_copy(update=kept),
            "checks": plan.checks,
            "audit": plan.audit,
            "simulation": plan.simulation,
        }
    )
