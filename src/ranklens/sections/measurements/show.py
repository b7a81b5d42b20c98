"""Each metric's values in their own units and signs, with their errors."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

import polars as pl

from ranklens.report import failures, views
from ranklens.report.blocks import Figure
from ranklens.report.charts.grids import metric_chart
from ranklens.report.charts.standings import ranking_chart
from ranklens.report.grids import grid
from ranklens.report.selection import aim, measured_cells, shown_methods
from ranklens.report.summaries import in_order
from ranklens.report.views import METHOD, Remarked, View
from ranklens.results import RankingRecord
from ranklens.sections.measurements.charts import estimates_chart, nested_loop_chart
from ranklens.text import phrases

_MOST_METHODS, _MOST_SCENARIOS, _MOST_METRICS = 20, 60, 40
_SUMMARY_METHODS = 10
# The tables by scenario are shown at once, and printed, if they have no more rows than these.
_ROWS_SHOWN, _ROWS_PRINTED = 16, 80

# For a method and a scenario or metric, the text of their cell.
Texts = dict[tuple[str, ...], str]


@dataclass(frozen=True)
class MeasuredTables:
    # Methods by metrics, over all scenarios.
    summary: list[View]
    # For each metric's heading, methods by scenarios.
    by_scenario: dict[str, list[View]]

    @property
    def shown(self) -> bool:
        return self._n_rows <= _ROWS_SHOWN

    @property
    def printed(self) -> bool:
        return self._n_rows <= _ROWS_PRINTED

    @property
    def _n_rows(self) -> int:
        return sum(len(view.rows) for blocks in self.by_scenario.values() for view in blocks)


def figures(result: RankingRecord) -> list[Figure]:
    charts = {
        "metrics": metric_chart,
        "nested_loop": nested_loop_chart,
        "estimates": estimates_chart,
        "ranking": ranking_chart,
    }
    return [Figure(name, partial(draw, result)) for name, draw in charts.items()]


def cell_parts(value: float | None, se: float | None, failed: int) -> tuple[str, str]:
    """A value and its error in brackets, both to the error's second digit."""
    if value is None:
        return "failed" if failed else "–", ""
    mark = failures.MARK if failed else ""
    # Equal runs can leave a rounding error as their spread.
    if not se or se < 1e-12 * abs(value):
        return phrases.number(value, 5) + mark, ""
    decimals = 1 - math.floor(math.log10(se))
    if not -6 <= decimals <= 6 or abs(value) >= 1e9:
        return phrases.number(value, 5) + mark, f"({phrases.number(se, 2)})"
    decimals = max(decimals, 0)
    return f"{value:z,.{decimals}f}{mark}", f"({se:,.{decimals}f})"


def _in_line(value: str, error: str) -> str:
    return f"{value} {error}".rstrip()


def cell_texts(cells: pl.DataFrame, layout: Callable[[str, str], str] = _in_line) -> list[str]:
    # A large table of scores such as 0 and 1 has few different cells.
    text_of = cache(lambda row: layout(*cell_parts(*row)))
    return list(map(text_of, cells.select("value", "se", "failed").iter_rows()))


def key(result: RankingRecord, cells: pl.DataFrame) -> str:
    """What the brackets and marks in these cells mean."""
    parts = []
    if (cells["se"] > 0).any():
        design = result.measurements
        kind = "Monte Carlo" if design and design.monte_carlo else "standard"
        overlap = ", which allows for the overlap of folds" if design and design.folds else ""
        parts.append(f"In brackets is the {kind} error{overlap}.")
    if ((cells["failed"] > 0) & (cells["n"] > 0)).any():
        parts.append(failures.KEY)
    return " ".join(parts)


def measurements(result: RankingRecord) -> MeasuredTables:
    methods = shown_methods(result, _MOST_METHODS)
    cells = measured_cells(result).filter(pl.col("method").is_in(methods))
    if result.shape.scenarios == 1:
        texts = _by_place(cells, "metric", cell_texts(cells))
        return MeasuredTables(_by_metric(result, methods, texts, key(result, cells)), {})
    scenarios = views.shown_scenarios(result, _MOST_SCENARIOS)
    shown = cells.filter(pl.col("scenario").is_in(scenarios))
    by_scenario = {
        f"{metric.name} ({aim(metric)})": _by_scenario(
            result, methods, scenarios, shown.filter(metric=metric.name)
        )
        for metric in result.metrics[:_MOST_METRICS]
    }
    return MeasuredTables(_over_scenarios(result, cells), by_scenario)


def _by_scenario(
    result: RankingRecord, methods: list[str], scenarios: list[str], cells: pl.DataFrame
) -> list[View]:
    """Each error stands beside its value, or below it if the table then needs fewer blocks."""
    note = f"{key(result, cells)} {views.grid_note(result, len(scenarios), len(methods))}"
    layouts = (_by_place(cells, "scenario", cell_texts(cells, how)) for how in (_in_line, Remarked))
    axes = (METHOD, methods), ("Scenario", scenarios)
    return min(
        (grid(*axes, _arranged(texts, methods, scenarios), note) for texts in layouts), key=len
    )


def _by_place(cells: pl.DataFrame, axis: str, texts: list[str]) -> Texts:
    return dict(zip(cells.select("method", axis).iter_rows(), texts, strict=True))


def _arranged(texts: Texts, methods: list[str], labels: list[str]) -> list[list[str]]:
    return [[texts.get((method, label), "–") for label in labels] for method in methods]


def _by_metric(result: RankingRecord, methods: list[str], texts: Texts, note: str) -> list[View]:
    metrics = result.metrics[:_MOST_METRICS]
    headings = [Remarked(metric.name, aim(metric)) for metric in metrics]
    notes = [
        note,
        views.showing(len(methods), result.shape.methods, "methods"),
        views.showing(len(metrics), result.shape.metrics, "metrics", "the first"),
    ]
    cells = _arranged(texts, methods, [metric.name for metric in metrics])
    return grid((METHOD, methods), ("Metric", headings), cells, " ".join(notes))


def _summary(result: RankingRecord, texts: Texts, note: str) -> list[View]:
    """As many of the leaders as fit in one table."""
    counts = range(min(result.shape.methods, _SUMMARY_METHODS), 1, -1)
    return min((_by_metric(result, shown_methods(result, n), texts, note) for n in counts), key=len)


def _over_scenarios(result: RankingRecord, cells: pl.DataFrame) -> list[View]:
    """A mean can hide errors of opposite signs, so the range stands beside it."""
    counted = [name for name, weight in result.scenario_weights.items() if weight > 0]
    measured = pl.col("value")
    ranges = (
        cells.filter(pl.col("scenario").is_in(counted))
        .group_by("method", "metric")
        .agg(
            low=measured.min(),
            high=measured.max(),
            lowest_in=pl.col("scenario").get(measured.arg_min()),
            highest_in=pl.col("scenario").get(measured.arg_max()),
        )
        .join(failures.metric_means(result), ["method", "metric"])
    )
    note = "Means follow the scenario weights."
    if result.shape.metrics > 1:
        note += " Below each is its range over the scenarios."
    if ranges["failed"].any():
        note += f" {failures.KEY}"
    if result.shape.metrics == 1:
        return [_one_metric(result, shown_methods(result, _SUMMARY_METHODS), ranges, note)]
    texts: Texts = {}
    for own in ranges.partition_by("metric"):
        ends = (_from_to(*each) for each in own.select("low", "high").iter_rows())
        texts |= _by_place(own, "metric", list(map(Remarked, _means(own), ends)))
    return _summary(result, texts, note)


def _one_metric(result: RankingRecord, methods: list[str], ranges: pl.DataFrame, note: str) -> View:
    (metric,) = result.metrics
    ranges = in_order(ranges, methods)
    briefly = partial(views.or_dash, phrases.number)
    lowest, highest = (
        map(Remarked, map(briefly, ranges[end]), ranges[place].fill_null(""))
        for end, place in (("low", "lowest_in"), ("high", "highest_in"))
    )
    header = (METHOD, Remarked(f"Mean {metric.name}", aim(metric)), "Lowest", "Highest")
    rows = list(zip(methods, _means(ranges), lowest, highest, strict=True))
    cut = views.showing(len(methods), result.shape.methods, "methods")
    return View(header, rows, note=f"{note} {cut}")


def _means(ranges: pl.DataFrame) -> list[str]:
    return failures.marked(views.numbers(ranges["value"].to_list()), ranges["failed"])


def _from_to(low: float | None, high: float | None) -> str:
    if low is None or high is None:
        return "no result"
    # Beside the other end, a rounding error such as 4e-15 is zero.
    largest = max(abs(low), abs(high))
    return " to ".join(phrases.number(x if abs(x) > 1e-9 * largest else 0, 3) for x in (low, high))
