"""Who wins under the declared recipe, and the cells behind it."""

from collections.abc import Sequence
from typing import Annotated, Literal

import polars as pl
from pydantic import Field, SerializerFunctionWrapHandler, model_serializer

from ranklens.records.base import ByName, Names, Real, Record, Result
from ranklens.records.columns import Columns
from ranklens.sections.measurements.result import Measurements
from ranklens.sections.ratings.result import CONTROLS, PAIR_RECORDS, RATINGS, Effect, n_with_records
from ranklens.settings.annotations import StudyKind

Better = Literal["lower", "higher"]

RANKING = Columns(method=str, score=float, rank=float)
COMPLETENESS = Columns(method=str, results=int, of=int, missing_runs=int)
WORST_SCENARIOS = Columns(method=str, metric=str, scenario=str, value=float)
BY_METRIC = Columns(method=str, metric=str, value=float, scaled=float, rank=float)
BY_SCENARIO = Columns(scenario=str, method=str, score=float, rank=float)
BY_GROUP = Columns(group=str, method=str, score=float, rank=float)
CELLS = Columns(
    scenario=str, method=str, metric=str, value=float, scaled=float, n=int, failed=int, se=float
)


class Shape(Record):
    """The size of the table, or the number of `votes`. `replicates` is the most in any cell."""

    methods: int
    scenarios: int = 0
    metrics: int = 0
    replicates: int = 0
    failed_runs: int = 0
    votes: int = 0

    @model_serializer(mode="wrap")
    def _of_its_own_kind(self, as_usual: SerializerFunctionWrapHandler) -> dict[str, int]:
        sizes: dict[str, int] = as_usual(self)
        votes = sizes.pop("votes")
        return {"methods": self.methods, "votes": votes} if votes else sizes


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
    """One way of dividing the scenarios into groups.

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
    kind : {"table", "votes"}
        Votes have no scenarios, metrics or cells, and a table has None from `ratings` on.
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
    by_group : polars.DataFrame
        Each method's mean `score` and its `rank` in each outermost `group` that has weight.
    recipe : mapping
        The option in force for every choice.
    ratings : polars.DataFrame
        Each `method`'s `rating`, its interval from `low` to `high` at `level`, its `votes`,
        whether it is `provisional`, and its `wins`, `losses` and `ties`.
    controls : polars.DataFrame
        The `points` that one unit of each control is worth, with their interval.
    side_advantage : Effect or None
        What the first side is worth, if that can be seen and the plan does not settle it.
    pair_records : polars.DataFrame
        The `wins`, `losses` and `ties` of each `method` against each lower `rival` that it met.
        On a board of over 141 methods, only the leaders have rows.
    """

    version: Literal[1] = Field(default=1, alias="schema")
    kind: StudyKind = "table"
    title: str | None
    rationale: str | None
    shape: Shape
    reading: Names
    recipe: ByName[str] = Field(default_factory=dict)
    recipe_words: Names = ()
    metrics: tuple[MetricUsed, ...] = ()
    scenario_weights: ByName[float] = Field(default_factory=dict)
    better: Better
    scenario_better: Better = "higher"
    ranking: Annotated[pl.DataFrame, RANKING]
    winners: Names
    where_it_loses: str = ""
    completeness: Annotated[pl.DataFrame, COMPLETENESS] = COMPLETENESS.empty_by_default()
    by_metric: Annotated[pl.DataFrame, BY_METRIC] = BY_METRIC.empty_by_default()
    scenarios: Annotated[pl.DataFrame, BY_SCENARIO] = BY_SCENARIO.empty_by_default()
    cells: Annotated[pl.DataFrame, CELLS] = CELLS.empty_by_default()
    worst_scenarios: Annotated[pl.DataFrame, WORST_SCENARIOS] = WORST_SCENARIOS.empty_by_default()
    groups: tuple[GroupPartition, ...] = ()
    by_group: Annotated[pl.DataFrame, BY_GROUP] = BY_GROUP.empty_by_default()
    measurements: Measurements | None = None
    ratings: Annotated[pl.DataFrame, RATINGS] | None = None
    level: float | None = None
    controls: Annotated[pl.DataFrame, CONTROLS] | None = None
    side_advantage: Effect | None = None
    pair_records: Annotated[pl.DataFrame, PAIR_RECORDS] | None = None

    def of_votes(self, name: Literal["ratings", "controls", "pair_records"]) -> pl.DataFrame:
        """One of the tables that only votes have."""
        table: pl.DataFrame | None = getattr(self, name)
        if table is None:
            raise ValueError(f"This result has no `{name}`.")
        return table

    def ratings_of(self, methods: Sequence[str]) -> pl.DataFrame:
        """Their rows of `ratings`, best first."""
        return self.of_votes("ratings").filter(pl.col("method").is_in(methods))

    def records_of(self, method: str) -> pl.DataFrame | None:
        """Its `wins`, `losses` and `ties` against each `rival`. None if they are not all stored."""
        if method not in self.ranking["method"].head(n_with_records(self.shape.methods)):
            return None
        records = self.of_votes("pair_records")
        turned = records.select(
            method="rival", rival="method", wins="losses", losses="wins", ties="ties"
        )
        return pl.concat([turned, records]).filter(method=method)
