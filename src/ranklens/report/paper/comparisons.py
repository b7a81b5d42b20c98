"""What the table compares: every method's entry, for each scenario and metric."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal

import polars as pl

from ranklens.report import failures, groups, views
from ranklens.report.selection import aim, measured_cells
from ranklens.results import MetricUsed, RankingRecord
from ranklens.sections.ranking.result import Better

Spread = Literal["SD", "SE", "MCSE"]


@dataclass(frozen=True)
class Entry:
    value: float | None = None
    error: float | None = None
    best: bool = False
    # Whether a test could not tell it from the best.
    inseparable: bool = False
    failed: bool = False


@dataclass(frozen=True)
class Comparison:
    """One row or column of the table."""

    label: str
    measure: str
    better: MetricUsed | Better
    entries: dict[str, Entry]
    # What the entries' errors are.
    spread: Spread | None = None
    tested: bool = False

    @property
    def heading(self) -> str:
        return f"{self.measure} ({aim(self.better)})"


def by_metric(result: RankingRecord, scenarios: list[str]) -> Iterator[Comparison]:
    """In each metric's own units. A scenario in which nobody has the metric is left out."""
    about = result.measurements
    cells = measured_cells(result).filter(pl.col("scenario").is_in(scenarios))
    for metric in result.metrics:
        own = cells.filter(metric=metric.name)
        spread: Spread | None = None
        if own["sd"].count():
            spread = "SD"
        elif own["se"].count():
            spread = "MCSE" if about and about.monte_carlo else "SE"
        own = own.with_columns(
            error=pl.col("sd" if spread == "SD" else "se"),
            inseparable=pl.col("p_holm") > 1 - (about.level if about else 1),
        )
        for (scenario,), rows in own.group_by("scenario", maintain_order=True):
            if rows["value"].count():
                entries, tested = _entries(rows, metric), rows["p_holm"].count() > 0
                yield Comparison(str(scenario), metric.name, metric, entries, spread, tested)


def by_score(result: RankingRecord, scenarios: list[str]) -> Iterator[Comparison]:
    """Each scenario's score, which combines the metrics."""
    is_shown = pl.col("scenario").is_in(scenarios)
    scores = failures.scenario_scores(result).filter(is_shown).rename({"score": "value"})
    for (scenario,), rows in scores.group_by("scenario", maintain_order=True):
        entries = _entries(rows, result.scenario_better)
        yield Comparison(str(scenario), "score", result.scenario_better, entries)


def by_group(result: RankingRecord) -> Iterator[Comparison]:
    """The mean score in each outermost group. There are none unless two groups have weight."""
    if not groups.are_several(result):
        return
    measure = views.score_name(result)
    for (group,), rows in groups.group_scores(result).group_by("group", maintain_order=True):
        entries = _entries(rows.rename({"score": "value"}), result.scenario_better)
        yield Comparison(str(group), measure, result.scenario_better, entries)


def overall(result: RankingRecord) -> Comparison:
    sets = next(iter(views.rank_sets(result).values()), None)
    could_win = set(sets.possible_winners if sets else ())
    entries = {
        method: Entry(score, best=method in result.winners, inseparable=method in could_win)
        for method, score in result.ranking.select("method", "score").iter_rows()
    }
    return Comparison("Overall", "score", result.better, entries, tested=sets is not None)


def _loss(value: float, measure: MetricUsed | Better) -> float:
    if isinstance(measure, str):
        return value if measure == "lower" else -value
    if isinstance(measure.better, str):
        return _loss(value, measure.better)
    if measure.at_most is not None:
        return max(value - measure.at_most, 0)
    if measure.at_least is not None:
        return max(measure.at_least - value, 0)
    return abs(value - measure.better)


def _entries(rows: pl.DataFrame, better: MetricUsed | Better) -> dict[str, Entry]:
    loss = partial(_loss, measure=better)
    least = min(map(loss, rows["value"].drop_nulls()), default=math.nan)
    return {
        row["method"]: Entry(
            row["value"],
            row.get("error"),
            row["value"] is not None and math.isclose(loss(row["value"]), least, rel_tol=1e-12),
            bool(row.get("inseparable")),
            bool(row["failed"]),
        )
        for row in rows.iter_rows(named=True)
    }
