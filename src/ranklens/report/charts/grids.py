"""Charts that are tables with shaded cells."""

from collections.abc import Sequence

import polars as pl

from ranklens.report import failures, groups, views
from ranklens.report.charts.standings import MOST_METHODS
from ranklens.report.charts.style import INK, SHADES, Chart, Spec, category, chart, row_height
from ranklens.report.lettering import in_place, widest, wrapped
from ranklens.report.selection import methods_note, shown_methods
from ranklens.results import MetricUsed, RankingRecord
from ranklens.text.phrases import paragraph

_MOST_METRICS, _MOST_ROWS, _MOST_COLUMNS = 14, 40, 13


def heatmap(
    cells: Sequence[Spec], rows: Sequence[str], columns: Sequence[str], caption: str
) -> Chart:
    """Cells have a `row`, a `column`, a `text`, and a `shade` from 0 (dark) to 1, or None."""
    # One wrapped name makes every row taller, so a long list gets more room first.
    row_names = wrapped(rows, 40 if len(rows) > 20 else 28)
    longest = widest(columns)
    width = max(30, min(56, 340 // len(columns)), 7 * max(len(cell["text"]) for cell in cells) + 6)
    # Other characters may have to be spelt out, which takes more room.
    upright = 7 * longest <= width and all(map(str.isascii, columns))
    column_names = wrapped(columns, max(24, min(longest // 2 + 6, 40)))
    slant = {} if upright else {"labelAlign": "left", "labelBaseline": "middle"}
    angle = 0 if upright else -90 if max(map(len, column_names)) > 1 else -50
    place = {"y": category("row"), "x": category("column", orient="top", labelAngle=angle, **slant)}
    scale = {"domain": [0, 0.5, 1], "range": list(SHADES), "interpolate": "rgb"}
    fill = {"field": "shade", "type": "quantitative", "scale": scale, "legend": None}
    is_dark = "isValid(datum.shade) && datum.shade < 0.4"
    ink = {"condition": {"test": is_dark, "value": "white"}, "value": INK}
    spec = {
        "data": {"values": list(cells)},
        "width": width * len(columns),
        "height": (row_height(row_names) - 2) * len(rows),
        "encoding": place,
        "layer": [
            {"mark": {"type": "rect", "stroke": "white"}, "encoding": {"fill": fill}},
            {
                "mark": {"type": "text", "fontSize": 11},
                "encoding": {"text": {"field": "text"}, "color": ink},
            },
        ],
    }
    return chart(caption, spec, row=row_names, column=column_names)


def _either_way(cells: list[Spec], rows: list[str], columns: list[str], caption: str) -> Chart:
    """The longer names read better as rows."""
    if len(rows) <= 12 and widest(columns) > max(24, widest(rows)):
        cells = [cell | {"row": cell["column"], "column": cell["row"]} for cell in cells]
        rows, columns = columns, rows
    return heatmap(cells, rows, columns, caption)


def _shade(rank: float | None, worst: float) -> float:
    # The square root spreads the first few ranks, which matter most.
    return 1.0 if rank is None else float(((rank - 1) / max(worst - 1, 1)) ** 0.5)


def _texts(table: pl.DataFrame, column: str) -> list[str]:
    return failures.marked(views.aligned(table[column].to_list()), table["failed"])


def scenario_chart(result: RankingRecord) -> Chart | None:
    if result.shape.scenarios < 2:
        return None
    scenarios, methods, grid = views.scenario_grid(result, _MOST_ROWS, _MOST_COLUMNS)
    worst = max(grid["rank"].fill_null(1))
    cells = [
        {
            "row": scenarios.index(scenario),
            "column": methods.index(method),
            "shade": _shade(rank, worst),
            "text": views.rank_text(rank) + failures.MARK * failed,
        }
        for scenario, method, rank, failed in grid.sort("scenario", "method")
        .select("scenario", "method", "rank", "failed")
        .iter_rows()
    ]
    key = f"{failures.MARK} marks failed runs." if grid["failed"].any() else ""
    note = views.grid_note(result, len(scenarios), len(methods))
    caption = paragraph("Each method's rank in each scenario; darker is better.", key, note)
    return _either_way(cells, scenarios, methods, caption)


def group_chart(result: RankingRecord) -> Chart | None:
    if not groups.are_several(result):
        return None
    methods, scores = shown_methods(result, _MOST_COLUMNS), groups.group_scores(result)
    shown = scores.filter(pl.col("method").is_in(methods))
    by_group = shown.partition_by("group", maintain_order=True)
    worst = max(shown["rank"].fill_null(1))
    cells = [
        {"row": row, "column": methods.index(method), "shade": _shade(rank, worst), "text": text}
        for row, own in enumerate(by_group[:_MOST_ROWS])
        for method, rank, text in zip(own["method"], own["rank"], _texts(own, "score"), strict=True)
    ]
    names = [own["group"][0] for own in by_group[:_MOST_ROWS]]
    caption = [
        f"Each method's mean {in_place(views.score_name(result))} in each group; darker is better.",
        failures.key(shown["failed"]),
        views.showing(len(names), len(by_group), "groups", "the first"),
        methods_note(result, methods),
    ]
    return _either_way(cells, names, methods, paragraph(*caption))


def metric_chart(result: RankingRecord) -> Chart | None:
    """The methods-by-metrics summary, in each metric's own units."""
    if result.shape.metrics < 2:
        return None
    methods, metrics = shown_methods(result, MOST_METHODS), result.metrics[:_MOST_METRICS]
    is_shown = pl.col("method").is_in(methods)
    failed, means = failures.of_methods(result, methods), failures.metric_means(result)
    scores = result.ranking.filter(is_shown).select("method", "rank", value="score")
    columns = [scores.with_columns(failed=pl.Series(failed))]
    columns += [means.filter(is_shown, metric=metric.name) for metric in metrics]
    worst = max(max(column["rank"].fill_null(1)) for column in columns)
    cells = []
    for index, column in enumerate(columns):
        texts = _texts(column, "value")
        for method, rank, text in zip(column["method"], column["rank"], texts, strict=True):
            place = {"row": methods.index(method), "column": index}
            cells.append(place | {"shade": _shade(rank, worst), "text": text})
    for index, better in enumerate([result.better, *map(_better, metrics)]):
        cells.append({"row": len(methods), "column": index, "shade": None, "text": better})
    caption = [
        f"The score beside each metric's {'weighted ' * views.is_weighted(result)}mean over the "
        "scenarios, in its own units. Darker is a better rank in that column, after scaling in "
        "each scenario.",
        "A metric with a target is ranked by how far it misses it in each scenario."
        * any(not isinstance(metric.better, str) for metric in metrics),
        failures.key(failed),
        methods_note(result, methods),
        views.showing(len(metrics), result.shape.metrics, "metrics", "the first"),
    ]
    titles = ["Score", *(metric.name for metric in metrics)]
    return heatmap(cells, [*methods, "Better:"], titles, paragraph(*caption))


def _better(metric: MetricUsed) -> str:
    if isinstance(metric.better, str):
        return metric.better
    side = "≤" if metric.at_most is not None else "≥" if metric.at_least is not None else ""
    return f"{side}{metric.better:g}"
