"""Who wins under the declared recipe."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

import numpy as np
import polars as pl
from pydantic import Field

from ranklens.analyses.conditions import conditions
from ranklens.analyses.headline import headline, where_it_loses
from ranklens.analyses.recipe_words import recipe_in_words
from ranklens.analyses.results import Names, Real, Record, Result, Table, columns
from ranklens.core.arrays import Floats, Ints, weighted_mean
from ranklens.core.losses import ranks
from ranklens.core.stages.combining import mean_loss
from ranklens.core.stages.failures import empty_cells
from ranklens.engine import Pipeline

Better = Literal["lower", "higher"]


class Shape(Record):
    methods: int
    scenarios: int
    metrics: int
    replicates: int
    failed_runs: int


class MetricUsed(Record):
    name: str
    better: Better | float
    scale: str
    anchors: tuple[float, float] | None
    # Null when the weights are derived from the scores.
    weight: Real


class RankingRecord(Result):
    """The ranking, the scenario table and the cells behind it."""

    version: Literal[1] = Field(default=1, alias="schema")
    title: str | None
    rationale: str | None
    shape: Shape
    reading: Names
    recipe: dict[str, str]
    recipe_words: Names
    metrics: tuple[MetricUsed, ...]
    scenario_weights: dict[str, float]
    better: Better
    scenario_better: Better
    ranking: Annotated[Table, columns(method=str, score=float, rank=float)]
    winners: Names
    where_it_loses: str
    # Each metric's mean over the scenarios, as measured and as a scaled loss.
    by_metric: Annotated[
        Table, columns(method=str, metric=str, value=float, scaled=float, rank=float)
    ]
    scenarios: Annotated[Table, columns(scenario=str, method=str, score=float, rank=float)]
    cells: Annotated[
        Table,
        columns(
            scenario=str,
            method=str,
            metric=str,
            value=float,
            scaled=float,
            n=int,
            failed=int,
            se=float,
        ),
    ]


def ranking_fields(pipeline: Pipeline) -> dict[str, Any]:
    """The fields of a `RankingRecord`."""
    bench, recipe, stages = pipeline.bench, pipeline.recipe, pipeline.declared
    sign, scenario_sign = pipeline.score_sign(recipe), pipeline.reading(recipe).sign
    stated = pipeline.stated_metric_weights(recipe)
    scenario, method = np.indices(stages.combined.value.shape).reshape(2, -1)
    return {
        "title": pipeline.plan.title,
        "rationale": pipeline.plan.rationale,
        "shape": Shape(
            methods=len(bench.methods),
            scenarios=len(bench.scenarios),
            metrics=len(bench.metrics),
            replicates=bench.n_replicates,
            failed_runs=int(bench.failed_runs.sum()),
        ),
        "reading": bench.source.description,
        "recipe": recipe.model_dump(),
        "recipe_words": recipe_in_words(pipeline),
        "metrics": [
            MetricUsed(
                name=metric.name,
                better=metric.better,
                scale=scale,
                anchors=metric.anchors,
                weight=None if stated is None else stated[index],
            )
            for index, (metric, scale) in enumerate(
                zip(bench.specs, pipeline.scales(recipe.scale), strict=True)
            )
        ],
        "scenario_weights": dict(zip(bench.scenarios, pipeline.weights.tolist(), strict=True)),
        "better": "lower" if sign > 0 else "higher",
        "scenario_better": "lower" if scenario_sign > 0 else "higher",
        "ranking": {
            "method": pipeline.names(pipeline.order),
            "score": sign * stages.scores.value[pipeline.order],
            "rank": ranks(stages.scores, recipe.ties)[pipeline.order],
        },
        "winners": pipeline.names(pipeline.winning),
        "where_it_loses": where_it_loses(pipeline),
        "scenarios": {
            "scenario": labels_at(bench.scenarios, scenario),
            "method": labels_at(bench.methods, method),
            "score": scenario_sign * stages.combined.value.ravel(),
            "rank": ranks(stages.combined, recipe.ties).ravel(),
        },
        "by_metric": _by_metric(pipeline),
        "cells": _cells(pipeline),
        "statements": (headline(pipeline) + ".",),
        "findings": (*bench.source.findings, *conditions(pipeline)),
    }


def labels_at(labels: Sequence[str], indices: Ints) -> pl.Series:
    return pl.Series(labels, dtype=pl.String).gather(indices)


def _values(pipeline: Pipeline) -> Floats:
    """The cells in their own units, with failed runs filled as the recipe says."""
    cells = pipeline.declared.cells.value
    observed = pipeline.runs(pipeline.recipe.summary).raw[..., : cells.shape[-1]]
    # A distance has lost its sign, so a metric with a target shows its successful runs' summary.
    # So does a simulation measure, which is reported beside its Monte Carlo error.
    derived = [[metric.statistic is not None] for metric in pipeline.bench.specs]
    as_observed = ~np.isnan(pipeline.directions.target) | derived | np.isnan(cells)
    return np.where(as_observed, observed, pipeline.directions.sign * cells)


def _by_metric(pipeline: Pipeline) -> dict[str, Any]:
    scaled, order = pipeline.declared.scaled, pipeline.order
    means = mean_loss(scaled.by_metric(), pipeline.weights)
    metric, place = np.indices(means.value.shape).reshape(2, -1)
    parts = {
        "value": weighted_mean(pipeline.weights, _values(pipeline).swapaxes(0, 1)),
        "scaled": pipeline.reading(pipeline.recipe).sign * means.value,
        "rank": ranks(means, pipeline.recipe.ties),
    }
    return {
        "method": labels_at(pipeline.bench.methods, order[place]),
        "metric": labels_at(pipeline.bench.metrics, metric),
    } | {name: values[:, order].ravel() for name, values in parts.items()}


def _cells(pipeline: Pipeline) -> dict[str, Any]:
    bench, stages = pipeline.bench, pipeline.declared
    runs = pipeline.runs(pipeline.recipe.summary)
    ranked = np.s_[..., : len(bench.methods)]
    measured = ~np.isnan(stages.summaries.loss).all(-1, keepdims=True)
    parts = {
        "value": _values(pipeline),
        "scaled": pipeline.reading(pipeline.recipe).sign * stages.scaled.value,
        "n": runs.n[ranked],
        "failed": np.maximum(runs.n_failed[ranked] * measured, empty_cells(stages.summaries)),
        "se": runs.standard_errors()[ranked],
    }
    shape = (len(bench.scenarios), len(bench.methods), len(bench.metrics))
    scenario, method, metric = np.indices(shape).reshape(3, -1)
    return {
        "scenario": labels_at(bench.scenarios, scenario),
        "method": labels_at(bench.methods, method),
        "metric": labels_at(bench.metrics, metric),
    } | {name: values.swapaxes(1, 2).ravel() for name, values in parts.items()}
