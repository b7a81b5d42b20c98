"""Who wins under the declared recipe, and the cells behind it."""

from typing import Annotated, Literal

import polars as pl
from pydantic import Field

from ranklens.records.base import ByName, Names, Real, Record, Result
from ranklens.records.columns import Columns
from ranklens.sections.measurements.result import Measurements

Better = Literal["lower", "higher"]

RANKING = Columns(method=str, score=float, rank=float)
COMPLETENESS = Columns(method=str, results=int, of=int, missing_runs=int)
WORST_SCENARIOS = Columns(method=str, metric=str, scenario=str, value=float)
BY_METRIC = Columns(method=str, metric=str, value=float, scaled=float, rank=float)
BY_SCENARIO = Columns(scenario=str, method=str, score=float, rank=float)
CELLS = Columns(
    scenario=str, method=str, metric=str, value=float, scaled=float, n=int, failed=int, se=float
)


class Shape(Record):
    """The size of the table. `replicates` is the most runs in any cell."""

    methods: int
    scenarios: int
    metrics: int
    replicates: int
    failed_runs: int


class MetricUsed(Record):
    """How a metric entered the ranking. `weight` is None if it is derived from the scores.

    If `shows_fills`, its cells' values include what was filled in for failed runs.
    """

    name: str
    better: Better | float
    scale: str
    anchors: tuple[float | str, float | str] | None
    weight: Real
    at_most: float | None = None
    at_least: float | None = None
    group: str | None = None
    shows_fills: bool = True


class GroupPartition(Record):
    """One level of the groups of scenarios.

    Attributes
    ----------
    labels, weights
        Each group's name and its share of the weight.
    group : tuple of int
        For each scenario, in the order of `scenario_weights`, its index into `labels`.
    averaged : bool
        Whether the recipe averages within the groups, so that each keeps its weight.
    """

    name: str
    labels: Names
    weights: tuple[float, ...]
    group: tuple[int, ...]
    averaged: bool


class RankingRecord(Result):
    """The ranking, the scenario table and the cells behind it.

    Attributes
    ----------
    ranking : polars.DataFrame
        `method`, `score` and `rank`, best first.
    winners : tuple of str
        The methods that nobody beats.
    completeness : polars.DataFrame
        How many cells each method has `results` in, `of` those that count, and how many runs it
        lacks within those cells (`missing_runs`).
    better, scenario_better : {"lower", "higher"}
        The direction of the scores in `ranking` and in `scenarios`.
    scenarios : polars.DataFrame
        Each method's `score` and `rank` in each scenario.
    by_metric : polars.DataFrame
        Each metric's mean over the scenarios, as measured (`value`) and as `scaled`.
    cells : polars.DataFrame
        One row for each scenario, method and metric.
    measurements : Measurements
        The factors of the design, and each cell's spread and test against the best.
    worst_scenarios : polars.DataFrame
        For each metric with a target, the scenario in which each method is furthest from it.
    groups : tuple of GroupPartition
        The groups of scenarios, outermost first.
    recipe : mapping
        The option in force for every choice.
    """

    version: Literal[1] = Field(default=1, alias="schema")
    title: str | None
    rationale: str | None
    shape: Shape
    reading: Names
    recipe: ByName[str]
    recipe_words: Names = ()
    metrics: tuple[MetricUsed, ...]
    scenario_weights: ByName[float]
    better: Better
    scenario_better: Better
    ranking: Annotated[pl.DataFrame, RANKING]
    winners: Names
    where_it_loses: str = ""
    completeness: Annotated[pl.DataFrame, COMPLETENESS] = COMPLETENESS.of_rows(())
    by_metric: Annotated[pl.DataFrame, BY_METRIC]
    scenarios: Annotated[pl.DataFrame, BY_SCENARIO]
    cells: Annotated[pl.DataFrame, CELLS]
    worst_scenarios: Annotated[pl.DataFrame, WORST_SCENARIOS] = WORST_SCENARIOS.of_rows(())
    groups: tuple[GroupPartition, ...] = ()
    measurements: Measurements | None = None
