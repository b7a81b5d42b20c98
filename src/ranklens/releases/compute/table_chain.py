"""The chain of tables between two releases. Each is a release's own pipeline on fewer runs."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from ranklens.benchmark import Benchmark
from ranklens.benchmark.selection import comparing_scenarios, states_missing
from ranklens.core.arrays import Floats, divide, zero_filled
from ranklens.core.options import CannotRun
from ranklens.core.stages.measured import Measured
from ranklens.engine import Baseline, Pipeline
from ranklens.releases.compute.cells import positions, whole
from ranklens.releases.compute.chain import Addends, Ranked, StepBoard, differ


def table_chain(
    old: Baseline, new: Baseline, shared: Sequence[str], revised: bool
) -> list[StepBoard]:
    was, now = old.bench, new.bench
    metrics = [name for name in now.metrics if name in was.metrics]
    before, after = _Side(old, shared, metrics), _Side(new, shared, metrics)
    # A scenario that a board leaves out for want of results has not left the release.
    stay, stayed = {*whole(now).scenarios}, {*whole(was).scenarios}
    in_both = {*was.scenarios} & {*now.scenarios}
    under_old_recipe = before.with_runs_of(now)
    under_new_recipe = after.of(stayed, metrics)
    to_compare = under_new_recipe if stayed <= in_both else after.of(in_both, metrics)
    recipe_changed = differ(under_old_recipe, to_compare)
    return [
        StepBoard("old", before.board()),
        StepBoard(
            "methods_left", before.of(was.scenarios, was.metrics), len(was.methods) > len(shared)
        ),
        StepBoard("scenarios_left", before.of(stay, metrics), _has_more(was, stay, metrics)),
        StepBoard("revised", under_old_recipe if recipe_changed else under_new_recipe, revised),
        StepBoard("recipe", under_new_recipe, recipe_changed),
        StepBoard(
            "scenarios_came", after.of(now.scenarios, now.metrics), _has_more(now, stayed, metrics)
        ),
        StepBoard("methods_came", after.board(), len(now.methods) > len(shared)),
    ]


def _has_more(bench: Benchmark, scenarios: set[str], metrics: Collection[str]) -> bool:
    return len(bench.metrics) > len(metrics) or not scenarios.issuperset(bench.scenarios)


class _Side:
    """One release, ranking only the shared methods."""

    def __init__(self, baseline: Baseline, shared: Sequence[str], metrics: Sequence[str]) -> None:
        self._bench, self._declared = baseline.bench, baseline.pipeline
        self._shared, self._rows = shared, positions(shared, baseline.methods)
        recipe, scales = self._declared.recipe, self._declared.scale_names
        self._units = (recipe.pool, *(scales[at] for at in positions(metrics, self._bench.metrics)))
        self._measured = self._declared.measured.ranking_only(self._rows)
        self._ranked: dict[bytes, Ranked | None] = {}

    def board(self) -> Ranked | None:
        """With every method taking part."""
        return self._rank(self._declared, self._rows)

    def of(self, scenarios: Collection[str], metrics: Collection[str]) -> Ranked | None:
        bench, wanted = self._bench, {*scenarios}
        kept = np.outer([x in wanted for x in bench.scenarios], np.isin(bench.metrics, [*metrics]))
        if kept.all() and len(self._shared) == len(bench.methods):
            return self.board()
        if (key := kept.tobytes()) not in self._ranked:
            self._ranked[key] = self._on(self._measured.without(~kept[:, :, None, None]))
        return self._ranked[key]

    def with_runs_of(self, other: Benchmark) -> Ranked | None:
        """None if the other release lacks a method or a column that this recipe needs."""
        own, measured = self._bench, self._measured
        runs = dict(zip(other.methods, other.values, strict=True)) | dict(other.unranked)
        references, fallback = [*dict.fromkeys(own.plan.data.references)], own.plan.recipe.fallback
        lacks_penalties = own.penalties is not None and other.penalties is None
        if lacks_penalties or not runs.keys() >= {*references, *filter(None, [fallback])}:
            return None
        rows = positions(self._shared, other.methods)
        values = self._placed(np.array([runs[x] for x in (*self._shared, *references)]), other)
        recorded = ~np.isnan(values)
        recorded[:, :, : len(rows)] = self._placed(other.recorded[rows] + 0.0, other) == 1
        penalties = None if other.penalties is None else self._placed(other.penalties[rows], other)
        return self._on(
            replace(
                measured,
                values=values,
                recorded=recorded,
                paired=other.paired,
                anchors=self._anchors_from(other),
                penalties=None if own.penalties is None else penalties,
                fallback=self._placed(runs[fallback][None], other) if fallback else None,
            )
        )

    def _placed(self, by_method: Floats, other: Benchmark) -> Floats:
        """From the other release's axes to this one's kernels, with NaN for what it lacks."""
        own = self._bench
        padded = np.pad(by_method, [(0, 0), (0, 1), (0, 1), (0, 0)], constant_values=np.nan)
        padded = padded[:, positions(own.scenarios, other.scenarios)]
        return padded[:, :, positions(own.metrics, other.metrics)].transpose(1, 2, 0, 3)

    def _anchors_from(self, other: Benchmark) -> Floats:
        """Anchors that both plans name alike, such as a method, are data and may be revised."""
        own, named = self._bench, {metric.name: metric.anchors for metric in other.specs}
        low, high = np.moveaxis(self._placed(other.anchor_values[..., None], other), 2, 0)
        is_higher = np.array([[metric.better == "higher"] for metric in own.specs])
        theirs = np.where(is_higher, [-high, -low], [low, high])
        alike = np.array([[named.get(metric.name) == metric.anchors] for metric in own.specs])
        return np.where(alike & ~np.isnan(theirs), theirs, self._measured.anchors)

    def _on(self, measured: Measured) -> Ranked | None:
        if not states_missing(self._bench.plan, self._bench.specs):
            recorded = measured.recorded[:, :, : measured.n_ranked].transpose(2, 0, 1, 3)
            measured = measured.without(~comparing_scenarios(recorded)[:, None, None, None])
        pipeline = self._declared.given(measured=measured)
        shares = pipeline.scenario_shares * measured.succeeded.any(axis=(1, 2, 3))
        if not shares.any():
            return None
        # Weights that are stated by label are final, so a group keeps none of an absent one's.
        stated = self._bench.plan.scenario_weights.get(pipeline.recipe.scenario_weights)
        if stated and stated.values:
            pipeline = pipeline.given(scenario_shares=shares / shares.sum())
        return self._rank(pipeline, np.arange(measured.n_ranked))

    def _rank(self, pipeline: Pipeline, rows: np.ndarray) -> Ranked | None:
        try:
            scores = pipeline.complete_scores()
        except CannotRun:
            return None
        addends = None
        if pipeline.pool.linear and not pipeline.pool.in_logs:
            shares = pipeline.effective_shares
            losses = pipeline.scenario_groups.fill_gaps(pipeline.terms, shares).value[:, rows]
            weights = shares[:, None] * ~np.isnan(losses)
            weights = divide(weights, weights.sum(0), 0.0)
            addends = Addends(self._bench.scenarios, zero_filled(losses), weights)
        return Ranked(scores[rows], self._units, addends)
