"""What the table compares: every method's entry, for each scenario and metric."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
import polars as pl

from ranklens.core.losses import Losses, ranks
from ranklens.core.stages.measured import Directions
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
        own = _ranked(cells.filter(metric=metric.name), metric, result.shape.methods)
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
                entries, tested = _entries(rows), rows["p_holm"].count() > 0
                yield Comparison(str(scenario), metric.name, metric, entries, spread, tested)


def by_score(result: RankingRecord, scenarios: list[str]) -> Iterator[Comparison]:
    """Each scenario's score, which combines the metrics."""
    is_shown = pl.col("scenario").is_in(scenarios)
    scores = failures.scenario_scores(result).filter(is_shown).rename({"score": "value"})
    for (scenario,), rows in scores.group_by("scenario", maintain_order=True):
        yield Comparison(str(scenario), "score", result.scenario_better, _entries(rows))


def by_group(result: RankingRecord) -> Iterator[Comparison]:
    """The mean score in each outermost group. There are none unless two groups have weight."""
    if not groups.are_several(result):
        return
    measure = views.score_name(result)
    for (group,), rows in groups.group_scores(result).group_by("group", maintain_order=True):
        entries = _entries(rows.rename({"score": "value"}))
        yield Comparison(str(group), measure, result.scenario_better, entries)


def overall(result: RankingRecord) -> Comparison:
    sets = next(iter(views.rank_sets(result).values()), None)
    could_win = set(sets.possible_winners if sets else ())
    entries = {
        method: Entry(score, best=method in result.winners, inseparable=method in could_win)
        for method, score in result.ranking.select("method", "score").iter_rows()
    }
    return Comparison("Overall", "score", result.better, entries, tested=sets is not None)


def _ranked(cells: pl.DataFrame, metric: MetricUsed, n_methods: int) -> pl.DataFrame:
    """One metric's cells, ranked in each scenario under the ranking's rule for ties."""
    target = np.nan if isinstance(metric.better, str) else metric.better
    side = (metric.at_most is not None) - (metric.at_least is not None)
    sign = -1 if metric.better == "higher" else 1
    directions = Directions(np.array(sign), np.array(target), side)
    values = cells["value"].to_numpy().reshape(-1, n_methods)
    losses = Losses(directions.loss(values), np.fmax(np.abs(values), abs(target)))
    return cells.with_columns(rank=pl.Series(ranks(losses).ravel(), nan_to_null=True))


def _entries(rows: pl.DataFrame) -> dict[str, Entry]:
    first = rows["rank"].min()
    return {
        row["method"]: Entry(
            row["value"],
            row.get("error"),
            row["value"] is not None and row["rank"] == first,
            bool(row.get("inseparable")),
            bool(row["failed"]),
        )
        for row in rows.iter_rows(named=True)
    }
