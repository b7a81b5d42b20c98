"""The results that two releases share: never scaled or ranked, and filled only as stated."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from ranklens.benchmark import Benchmark
from ranklens.benchmark.named_values import Named, penalty_values
from ranklens.benchmark.scores import PRECISION_FIELDS
from ranklens.core.arrays import Bools, Floats, Ints, divide
from ranklens.core.options import CannotRun
from ranklens.core.stages.cells import Runs
from ranklens.core.stages.failures import POLICIES
from ranklens.engine import Pipeline
from ranklens.engine.inputs import Inputs
from ranklens.plan import Plan, Recipe
from ranklens.records.columns import labels_at
from ranklens.releases.compute.failed_runs import RunCounts, with_blanks_as_failures
from ranklens.releases.result import FAILED_RUNS, RENAMED, REVISED, ROUNDING

# Of the old release and the new.
Both = tuple[Benchmark, Benchmark]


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
        # Both are read by the new release's directions, summary and penalties.
        self._specs = tuple(
            replace(metric, anchors=None, scale=None, group=None, clip=False)
            for metric in new.specs
            if metric.name in self.metrics
        )
        self._plan = _as_measured(plan)
        self._with_all_methods = self._part(old, old.methods), self._part(new, new.methods)
        before, after = self._part(old, self.methods), self._part(new, self.methods)
        measured = with_blanks_as_failures(before, after), with_blanks_as_failures(after, before)
        self.old_counts, self.new_counts = RunCounts.of(*measured), RunCounts.of(*measured[::-1])
        self._measured_runs = runs_of(*measured)
        filled = self._filled(measured, (old, new), plan.recipe)
        self.are_filled = filled is not None
        self.old, self.new = filled or measured
        self.was, self.now = runs_of(*filled) if filled else self._measured_runs

    def _index(self, bench: Benchmark, methods: Sequence[str]) -> tuple[Ints, Ints, Ints]:
        return (
            positions(methods, bench.methods),
            positions(self.scenarios, bench.scenarios),
            positions(self.metrics, bench.metrics),
        )

    def _part(self, bench: Benchmark, methods: Sequence[str]) -> Benchmark:
        return replace(
            with_arrays(bench, self._index(bench, methods)),
            specs=self._specs,
            plan=self._plan,
            reference_rows=(),
            traits={},
            penalties=None,
            unranked={},
        )

    def _filled(self, parts: Both, wholes: Both, recipe: Recipe) -> Both | None:
        """With the stated penalty or fallback in failed runs, in both releases or in neither."""
        implied = "fallback" if recipe.fallback else "penalty"
        policy = POLICIES[recipe.missing if "missing" in recipe.model_fields_set else implied]
        is_stated = recipe.fallback or any(metric.penalty is not None for metric in self._specs)
        if policy.fills_from != "plan" or not is_stated:
            return None
        columns = [self._penalty_columns(bench) for bench in wholes]
        if any(each is None for each in columns):
            columns = [None, None]
        filled = []
        for part, bench, penalties in zip(parts, wholes, columns, strict=True):
            inputs, fallback = Inputs(part), self._runs_of_method(bench, recipe.fallback)
            measured = replace(inputs.measured, penalties=penalties, fallback=fallback)
            try:
                runs = policy.kernel(measured, inputs.penalty).values.transpose(2, 0, 1, 3)
            except CannotRun:
                return None
            filled.append(replace(part, runs=runs, recorded=part.recorded | ~np.isnan(runs)))
        return filled[0], filled[1]

    def _penalty_columns(self, bench: Benchmark) -> Floats | None:
        named = Named(bench.scenarios, bench.runs_by_method, bench.traits)
        values = penalty_values(named, bench.specs, bench.values, bench.penalties)
        if values is None:
            return None
        shared: Floats = values[np.ix_(*self._index(bench, self.methods))]
        return shared.transpose(1, 2, 0, 3)

    def _runs_of_method(self, bench: Benchmark, name: str | None) -> Floats | None:
        """It need not be ranked."""
        if name is None or (runs := bench.runs_by_method.get(name)) is None:
            return None
        _, scenarios, metrics = self._index(bench, ())
        return np.expand_dims(runs[np.ix_(scenarios, metrics)], 2)

    @cached_property
    def is_revised(self) -> Bools:
        """By a method's own runs. A fill that moves revises nothing."""
        was, now = self._measured_runs
        old, new = self.old_counts, self.new_counts
        counts_differ = (old.failed != new.failed) | (old.runs != new.runs)
        runs_differ = counts_differ | (old.failed_only_here + new.failed_only_here > 0)
        values_differ = _differ(was.raw, now.raw, np.fmax(was.size, now.size))
        return np.asarray(values_differ | (runs_differ & (old.has_result | new.has_result)))

    @property
    def is_lost(self) -> Bools:
        was, now = self._measured_runs
        return ~np.isnan(was.raw) & np.isnan(now.raw)

    def failed_runs(self) -> pl.DataFrame:
        """The cells with gaps in either release, those with most new failures first."""
        old, new = self.old_counts, self.new_counts
        is_measured = (old.has_result | new.has_result).any(-1, keepdims=True)
        at = scenario, metric, method = np.nonzero((old.has_gaps | new.has_gaps) & is_measured)
        newly_failed = np.maximum(new.failed - old.failed, new.failed_only_here) * self.is_revised
        table = FAILED_RUNS.of(
            method=labels_at(self.methods, method),
            scenario=labels_at(self.scenarios, scenario),
            metric=labels_at(self.metrics, metric),
            old_failed=old.failed[at],
            old_runs=old.runs[at],
            new_failed=new.failed[at],
            new_runs=new.runs[at],
            newly_failed=newly_failed[at],
        )
        return table.sort(-pl.col("newly_failed"), "method", "scenario", "metric")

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
        relative = np.round(divide(np.abs(new - old), np.fmax(np.abs(old), np.abs(new)), 0.0), 12)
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
    """The runs of two tables on the same axes, under the same statistics."""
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
