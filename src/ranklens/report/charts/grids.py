"""Charts that are tables with shaded cells."""

from collections.abc import Sequence

import polars as pl

from ranklens.report import views
from ranklens.report.charts.standings import MOST_METHODS
from ranklens.report.charts.style import INK, SHADES, Chart, Spec, category, chart, row_height
from ranklens.report.lettering import widest, wrapped
from ranklens.report.selection import methods_note, shown_methods
from ranklens.results import MetricUsed, RankingRecord

_MOST_METRICS = 14


def heatmap(
    cells: Sequence[Spec],
    rows: Sequence[str],
    columns: Sequence[str],
    caption: str,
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


def _shade(rank: float | None, worst: float) -> float:
    # The square root spreads the first few ranks, which matter most.
    return 1.0 if rank is None else float(((rank - 1) / max(worst - 1, 1)) ** 0.5)


def scenario_chart(result: RankingRecord) -> Chart | None:
    if result.shape.scenarios < 2:
        return None
    scenarios, methods, grid = views.scenario_grid(result, 40, 13)
    worst = max(grid["rank"].fill_null(1))
    # The longer names read better as rows.
    turned = len(scenarios) <= 12 and widest(methods) > max(24, widest(scenarios))
    cells = [
        {
            "column" if turned else "row": scenarios.index(scenario),
            "row" if turned else "column": methods.index(method),
            "shade": _shade(rank, worst),
            "text": views.rank_text(rank) + ("†" if failed else ""),
        }
        for scenario, method, rank, failed in grid.sort("scenario", "method")
        .select("scenario", "method", "rank", "failed")
        .iter_rows()
    ]
    failures = " † marks failed runs." if grid["failed"].any() else ""
    caption = f"Each method's rank in each scenario; darker is better.{failures} "
    caption += views.grid_note(result, len(scenarios), len(methods))
    rows, columns = (methods, scenarios) if turned else (scenarios, methods)
    return heatmap(cells, rows, columns, caption)


def metric_chart(result: RankingRecord) -> Chart | None:
    """The methods-by-metrics summary, in each metric's own units."""
    if result.shape.metrics < 2:
        return None
    methods, metrics = shown_methods(result, MOST_METHODS), result.metrics[:_MOST_METRICS]
    is_shown = pl.col("method").is_in(methods)
    columns = [result.ranking.filter(is_shown).select("method", "rank", value="score")]
    columns += [result.by_metric.filter(is_shown, metric=metric.name) for metric in metrics]
    worst = max(max(column["rank"].fill_null(1)) for column in columns)
    cells = []
    for index, column in enumerate(columns):
        texts = views.aligned(column["value"].to_list())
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
        methods_note(result, methods),
        views.showing(len(metrics), result.shape.metrics, "metrics", "the first"),
    ]
    titles = ["Score", *(metric.name for metric in metrics)]
    return heatmap(cells, [*methods, "Better:"], titles, " ".join(filter(None, caption)))


def _better(metric: MetricUsed) -> str:
    if isinstance(metric.better, str):
        return metric.better
    side = "≤" if metric.at_most is not None else "≥" if metric.at_least is not None else ""
    return f"{side}{metric.better:g}"
