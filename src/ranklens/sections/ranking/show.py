"""Where the subject loses: scores by group and scenario, and who failed where."""

from collections.abc import Iterator
from functools import partial

import polars as pl

from ranklens.report import groups, summaries, views
from ranklens.report.blocks import Beside, Block, Figure, Sentences, TableBlock, Topic
from ranklens.report.charts.grids import group_chart, scenario_chart
from ranklens.report.grids import grid, in_blocks
from ranklens.report.views import METHOD, View
from ranklens.results import RankingRecord
from ranklens.text import phrases

# Readers look a failure up here, so only the size of the page limits the list.
_MOST_FAILURES = 5_000
_MOST_SCENARIOS = 200


def where_it_loses(result: RankingRecord) -> Iterator[Block]:
    by_scenario = Figure("scenarios", partial(scenario_chart, result))
    title = "Each method's rank in each scenario"
    said = [Sentences([result.where_it_loses], "answer"), Sentences(result.said("worst_scenario"))]
    if groups.are_several(result):
        by_group = Figure("groups", partial(group_chart, result))
        yield Beside("Each method's score in each group", [by_group], said)
        yield Topic(title, [by_scenario])
        yield TableBlock("groups", "Scores by group", partial(_groups, result), ["page"])
    else:
        yield Beside(title, [by_scenario], said)
    worst = partial(summaries.worst_view, result)
    yield TableBlock("worst", "Each method's worst scenario", worst, fold="topic")
    yield TableBlock("scenarios", "Scores by scenario", partial(_scenarios, result), ["page"])
    failed = partial(TableBlock, "failure_counts", "Who failed where")
    yield failed(partial(_failed_cells, result), ["markdown"])
    yield failed(lambda _: _failed_cells(result, _MOST_FAILURES), ["page"], tagged=False)


def _groups(result: RankingRecord, _: int) -> list[View]:
    return in_blocks(summaries.group_view(result, _MOST_SCENARIOS, 8))


def _scenarios(result: RankingRecord, _: int) -> list[View]:
    view = views.scenario_view(result, _MOST_SCENARIOS, 10)
    scenarios, cells = [row[0] for row in view.rows], [row[1:] for row in view.rows]
    return grid((view.header[0], scenarios), (METHOD, view.header[1:]), cells, view.note)


def _failed_cells(result: RankingRecord, most: int) -> View:
    """A method's metrics that lost the same runs in a scenario share a row."""
    failed, runs = pl.col("failed"), pl.col("failed") + pl.col("n")
    groups = (
        result.cells.filter(failed > 0)
        .group_by("method", "scenario", "failed", runs=runs, maintain_order=True)
        .agg("metric")
        .join(result.ranking.select("method", "rank"), "method", maintain_order="left")
    )
    lost = failed / pl.col("runs") * pl.col("metric").list.len()
    worst_first = groups.sort(-lost, "rank", maintain_order=True)
    rows = [
        (
            row["method"],
            row["scenario"],
            "all"
            if len(row["metric"]) == result.shape.metrics > 1
            else phrases.listing(row["metric"]),
            f"{row['failed']:,} of {row['runs']:,}",
        )
        for row in worst_first.head(most).iter_rows(named=True)
    ]
    note = "Those that lost most come first. " + views.showing(
        len(rows), len(groups), "rows", "the worst"
    )
    header = (METHOD, "Scenario", "Metrics", "Failed runs")
    return View(header, rows, (0, 1, 2), note)
