"""The declared ranking, the scenario table and the cells, as a result."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from ranklens.core.arrays import Floats
from ranklens.core.groups import Groups, group_means, totals
from ranklens.core.losses import Losses, ranks, snapped, zeroed
from ranklens.core.stages.choices import CHOICES
from ranklens.core.stages.combining import mean_loss
from ranklens.core.stages.failures import empty_cells
from ranklens.core.stages.pooling import Conventions
from ranklens.engine import Baseline, Board
from ranklens.records.columns import labels_at
from ranklens.sections.ranking.compute.conditions import conditions
from ranklens.sections.ranking.result import (
    BY_GROUP,
    BY_METRIC,
    BY_SCENARIO,
    CELLS,
    COMPLETENESS,
    RANKING,
    WORST_SCENARIOS,
    GroupPartition,
    MetricUsed,
    RankingRecord,
    Shape,
)


def ranking(baseline: Baseline) -> RankingRecord:
    bench, declared = baseline.bench, baseline.pipeline
    groups = _groups(baseline)
    scenario, method = np.indices(declared.combined.value.shape).reshape(2, -1)
    return RankingRecord(
        title=baseline.plan.title,
        rationale=baseline.plan.rationale,
        shape=Shape(
            methods=len(bench.methods),
            scenarios=len(bench.scenarios),
            metrics=len(bench.metrics),
            replicates=bench.n_replicates,
            failed_runs=int(bench.failed_runs.sum()),
        ),
        reading=bench.source.description,
        recipe=declared.recipe.model_dump(include=set(CHOICES)),
        metrics=_metrics_used(baseline),
        scenario_weights=dict(zip(bench.scenarios, baseline.weights.tolist(), strict=True)),
        better="lower" if declared.score_sign > 0 else "higher",
        scenario_better="lower" if declared.conventions.sign > 0 else "higher",
        ranking=best_first(baseline, baseline.scores, baseline.shown_scores),
        winners=baseline.names(baseline.places == 1),
        scenarios=BY_SCENARIO.of(
            scenario=labels_at(bench.scenarios, scenario),
            method=labels_at(bench.methods, method),
            score=declared.conventions.reported(declared.combined).ravel(),
            rank=ranks(declared.combined, declared.recipe.ties).ravel(),
        ),
        completeness=_completeness(baseline),
        by_metric=_by_metric(baseline),
        cells=_cells(baseline),
        worst_scenarios=_worst_scenarios(baseline),
        groups=groups,
        by_group=by_group(
            declared.combined, declared.conventions, baseline.weights, groups, bench.methods
        ),
        findings=bench.source.findings,
        caveats=tuple(conditions(baseline)),
    )


def best_first(board: Board, scores: Losses, shown: Floats) -> pl.DataFrame:
    """Each method with its score, as it is `shown`, and its rank."""
    places = ranks(scores, board.plan.recipe.ties)
    order = np.argsort(places, kind="stable")
    return RANKING.of(method=board.names(order), score=shown[order], rank=places[order])


def _groups(baseline: Baseline) -> tuple[GroupPartition, ...]:
    return tuple(
        GroupPartition(
            name=partition.name,
            labels=partition.labels,
            group=partition.part.tolist(),
            weights=totals(baseline.weights, partition.part).tolist(),
            averaged=bool(baseline.pipeline.scenario_groups.partitions),
        )
        for partition in baseline.pipeline.inputs.scenario_groups
    )


def by_group(
    losses: Losses,
    conventions: Conventions,
    weights: Floats,
    groups: Sequence[GroupPartition],
    methods: Sequence[str],
) -> pl.DataFrame:
    """From losses (scenario, method). As in the ranking, a gap leaves its weight in its group."""
    if not groups:
        return BY_GROUP.of_rows(())
    nesting = Groups(tuple(np.array(each.group) for each in groups[1:] if each.averaged))
    means = group_means(nesting.fill_gaps(losses, weights), weights, np.array(groups[0].group))
    group, method = np.indices(means.value.shape).reshape(2, -1)
    return BY_GROUP.of(
        group=labels_at(groups[0].labels, group),
        method=labels_at(methods, method),
        score=conventions.reported(means).ravel(),
        rank=ranks(means, "min").ravel(),
    ).filter(np.array(groups[0].weights)[group] > 0)


def _metrics_used(baseline: Baseline) -> tuple[MetricUsed, ...]:
    scales, stated = baseline.pipeline.scale_names, baseline.pipeline.stated_metric_weights
    return tuple(
        MetricUsed(
            name=metric.name,
            better=metric.better,
            scale=scales[index],
            at_most=metric.at_most,
            at_least=metric.at_least,
            group=metric.group,
            shows_fills=bool(baseline.pipeline.measured.comparable_runs[index]),
            anchors=metric.anchors,
            weight=None if stated is None else stated[index],
        )
        for index, metric in enumerate(baseline.bench.specs)
    )


def _completeness(baseline: Baseline) -> pl.DataFrame:
    has = ~np.isnan(baseline.successes.observed.loss)
    counts = baseline.counted[:, None] & (baseline.pipeline.metric_shares > 0) & has.any(-1)
    has &= counts[..., None]
    missing_runs = (baseline.lacking & has[..., None]).any(1).sum(axis=(0, 2))
    return COMPLETENESS.of(
        method=baseline.names(baseline.order),
        results=has.sum(axis=(0, 1))[baseline.order],
        of=[int(counts.sum())] * baseline.n_methods,
        missing_runs=missing_runs[baseline.order],
    )


def _values(baseline: Baseline) -> Floats:
    """The cells in their own units, with failed runs filled as the recipe says."""
    losses, directions = snapped(baseline.pipeline.cells), baseline.pipeline.inputs.directions
    cells = zeroed(losses.value, losses.size)
    observed = baseline.successes.raw[..., : baseline.n_methods]
    # A distance has lost its sign, so a metric with a target shows its successful runs' summary.
    # So does a simulation measure, which is reported beside its Monte Carlo error.
    as_observed = ~baseline.pipeline.measured.comparable_runs[:, None] | np.isnan(cells)
    return np.where(as_observed, observed, directions.sign * cells)


def _scaled_sign(baseline: Baseline) -> float:
    """A scaled value is a loss, but a metric that is not scaled stays as it was measured."""
    return baseline.pipeline.conventions.sign if baseline.pipeline.unscaled else 1.0


def _worst_scenarios(baseline: Baseline) -> pl.DataFrame:
    """A mean distance from a target can hide one scenario that is far off."""
    bench, runs = baseline.bench, baseline.successes
    # Within a bound every loss is zero, and the worst is then the value nearest to it.
    side = baseline.pipeline.inputs.directions.side
    loss = np.where(side, side * runs.raw[..., : baseline.n_methods], runs.observed.loss)
    loss = np.where(baseline.counted[:, None, None], loss, np.nan)
    worst = np.nan_to_num(loss, nan=-np.inf).argmax(0)
    return WORST_SCENARIOS.of_rows(
        {
            "method": baseline.name(method),
            "metric": metric.name,
            "scenario": bench.scenarios[worst[k, method]],
            "value": runs.raw[worst[k, method], k, method],
        }
        for k, metric in enumerate(bench.specs)
        for method in baseline.order
        if metric.target is not None and not np.isnan(loss[worst[k, method], k, method])
    )


def _by_metric(baseline: Baseline) -> pl.DataFrame:
    declared, order = baseline.pipeline, baseline.order
    means = mean_loss(declared.scaled.by_metric(), baseline.weights)
    measured = mean_loss(Losses.of(_values(baseline)).by_metric(), baseline.weights)
    values = zeroed(measured.value, measured.size)
    metric, place = np.indices(means.value.shape).reshape(2, -1)
    return BY_METRIC.of(
        method=labels_at(baseline.bench.methods, order[place]),
        metric=labels_at(baseline.bench.metrics, metric),
        value=values[:, order].ravel(),
        scaled=_scaled_sign(baseline) * means.value[:, order].ravel(),
        rank=ranks(means, declared.recipe.ties)[:, order].ravel(),
    )


def _cells(baseline: Baseline) -> pl.DataFrame:
    bench, declared = baseline.bench, baseline.pipeline
    runs, ranked = baseline.successes, np.s_[..., : baseline.n_methods]
    measured = ~np.isnan(runs.observed.loss).all(-1, keepdims=True)
    parts = {
        "value": _values(baseline),
        "scaled": _scaled_sign(baseline) * declared.scaled.value,
        "n": runs.n[ranked],
        "failed": np.maximum(runs.n_failed[ranked] * measured, empty_cells(runs.observed)),
        "se": runs.standard_errors()[ranked],
    }
    shape = (len(bench.scenarios), len(bench.methods), len(bench.metrics))
    scenario, method, metric = np.indices(shape).reshape(3, -1)
    return CELLS.of(
        scenario=labels_at(bench.scenarios, scenario),
        method=labels_at(bench.methods, method),
        metric=labels_at(bench.metrics, metric),
        **{name: values.swapaxes(1, 2).ravel() for name, values in parts.items()},
    )
