"""Charts of the ranking itself: with its uncertainty, by scenario, by metric, and by mean rank."""

from collections.abc import Sequence

import polars as pl

from ranklens import phrases
from ranklens.report import views
from ranklens.report.charts.style import (
    INK,
    LINE_HEIGHT,
    SHADES,
    Chart,
    Spec,
    category,
    chart,
    layer,
    literal,
    method_colours,
    quantity,
    row_height,
    whole_ticks,
    wrapped,
)
from ranklens.results import AuditRecord, RankingRecord

MOST_METHODS = 15


def ranking_chart(result: RankingRecord) -> Chart:
    top, colours = result.ranking.head(MOST_METHODS), method_colours(result)
    over, sets = next(iter(views.rank_sets(result).items()), ("", None))
    rows = [
        {"method": index, "colour": colours[method], "score": score, "rank": rank}
        for index, (method, score, rank) in enumerate(top.iter_rows())
    ]
    if sets:
        for row, interval, span in zip(
            rows, sets.intervals.iter_rows(), sets.rank_sets.iter_rows(), strict=False
        ):
            row |= {"from": interval[2], "to": interval[3], "best": span[1], "worst": span[2]}
    names = [wrapped(method, 34 if len(method) > 34 else 24) for method in top["method"]]
    colour = {"color": literal("colour")}

    def panel(y: Spec, x: Spec, low: str, high: str, **bar: object) -> Spec:
        ends = {"y": y, "x": x | {"field": low}, "x2": {"field": high}} | colour
        dots = layer(rows, "circle", {"y": y, "x": x} | colour, size=70, opacity=1)
        size = {"width": 170 if sets else 320, "height": row_height(names) * len(rows)}
        return {"layer": [layer(rows, "rule", ends, **bar), dots] if sets else [dots], **size}

    score = quantity(
        "score", f"Score ({result.better} is better)", {"tickCount": 4}, zero=False, padding=8
    )
    panels = [panel(category("method"), score, "from", "to", strokeWidth=2)]
    caption = "Each method's score."
    if sets:
        worst = max(max(row.get("worst", 1), row["rank"]) for row in rows)
        rank = quantity(
            "rank",
            "Rank and rank set",
            whole_ticks(worst),
            domain=[1, max(worst, 2)],
            padding=8,
            nice=False,
        )
        bare = category("method") | {"axis": None}
        panels.append(
            panel(bare, rank, "best", "worst", strokeWidth=9, opacity=0.35, strokeCap="round")
        )
        level = phrases.percent(sets.level)
        caption = (
            f"Left: scores with {level} intervals over {over}. Right: the ranks that each method "
            f"could truly hold, all together with {level} confidence. Intervals can overlap where "
            "rank sets do not, because noise that all methods share cancels in a comparison."
        )
    note = views.showing(len(top), len(result.ranking), "methods")
    return chart(f"{caption} {note}".strip(), {"hconcat": panels, "spacing": 22}, method=names)


def heatmap(
    cells: Sequence[Spec], rows: Sequence[str], columns: Sequence[str], caption: str
) -> Chart:
    """Cells have a `row`, a `column`, a `shade` from 0 (dark) to 1, and a `text`."""
    # One wrapped name makes every row taller, so a long list gets more room first.
    row_names = [wrapped(label, 40 if len(rows) > 20 else 28) for label in rows]
    longest = max(map(len, columns))
    width = max(30, min(56, 340 // len(columns)), 7 * max(len(cell["text"]) for cell in cells) + 6)
    upright = 7 * longest <= width
    column_names = [wrapped(label, max(24, longest // 2 + 6)) for label in columns]
    slant = {} if upright else {"labelAlign": "left", "labelBaseline": "middle"}
    angle = 0 if upright else -90 if max(map(len, column_names)) > 1 else -50
    place = {"y": category("row"), "x": category("column", orient="top", labelAngle=angle, **slant)}
    scale = {"domain": [0, 0.5, 1], "range": list(SHADES), "interpolate": "rgb"}
    fill = {"field": "shade", "type": "quantitative", "scale": scale, "legend": None}
    ink = {"condition": {"test": "datum.shade < 0.4", "value": "white"}, "value": INK}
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
    turned = len(scenarios) <= 12 and max(map(len, methods)) > max(24, *map(len, scenarios))
    cells = [
        {
            "column" if turned else "row": scenarios.index(scenario),
            "row" if turned else "column": methods.index(method),
            "shade": _shade(rank, worst),
            "text": views.rank_text(rank) + ("†" if failed else ""),
        }
        for scenario, method, _, rank, failed in grid.sort("scenario", "method").iter_rows()
    ]
    failures = " † marks failed runs." if grid["failed"].any() else ""
    caption = f"Each method's rank in each scenario; darker is better.{failures} "
    caption += views.grid_note(result, len(scenarios), len(methods))
    rows, columns = (methods, scenarios) if turned else (scenarios, methods)
    return heatmap(cells, rows, columns, caption.strip())


def metric_chart(result: RankingRecord) -> Chart | None:
    if result.shape.metrics < 2:
        return None
    top = result.ranking.head(MOST_METHODS)
    metrics = [metric.name for metric in result.metrics][:14]
    methods = top["method"].to_list()
    shown = result.by_metric.filter(pl.col("method").is_in(methods))
    columns = [top.select("score", "rank")]
    columns += [shown.filter(pl.col("metric") == name).select("scaled", "rank") for name in metrics]
    worst = max(max(column["rank"].fill_null(1)) for column in columns)
    cells = [
        {
            "row": row,
            "column": index,
            "shade": _shade(rank, worst),
            "text": "–"
            if value is None
            else f"{value:.2f}"
            if abs(value) < 100
            else phrases.number(value, 3),
        }
        for index, column in enumerate(columns)
        for row, (value, rank) in enumerate(column.iter_rows())
    ]
    caption = [
        "The combined score beside each metric's mean scaled loss, where 0 is best. Darker is a "
        "better rank in that column.",
        views.showing(len(methods), result.shape.methods, "methods"),
        views.showing(len(metrics), result.shape.metrics, "metrics", "the first"),
    ]
    return heatmap(cells, methods, ["Combined", *metrics], " ".join(filter(None, caption)))


def slope_chart(audit: AuditRecord) -> Chart | None:
    if audit.score_vs_rank is None:
        return None
    table, colours = audit.score_vs_rank.methods, method_colours(audit)
    first = pl.min_horizontal("by_score", "by_rank")
    top = table.sort(first, maintain_order=True).head(12)
    names = {method: wrapped(method, 20 if len(method) < 40 else 28) for method in top["method"]}
    step, width = row_height(list(names.values())), 130
    lines, labels = [], []
    for side, column in enumerate(("by_score", "by_rank")):
        for place, (method, rank) in enumerate(
            top.sort(column, maintain_order=True).select("method", column).iter_rows()
        ):
            y, name = (place + 0.5) * step, names[method]
            lines.append(
                {
                    "x": side * width,
                    "y": y,
                    "colour": colours[method],
                    "line": list(names).index(method),
                }
            )
            text = [f"{rank:g}. {name[0]}", *name[1:]]
            labels.append(
                {
                    "x": side * width,
                    "y": y - (len(name) - 1) * LINE_HEIGHT / 2,
                    "text": text,
                    "side": side,
                }
            )
    place_at, colour = {"x": pixels("x"), "y": pixels("y")}, {"color": literal("colour")}
    titles = [
        {"x": 0, "y": -10, "text": "By mean score", "side": 0},
        {"x": width, "y": -10, "text": "By mean rank", "side": 1},
    ]
    layers = [
        layer(lines, "line", place_at | colour | {"detail": {"field": "line"}}, strokeWidth=2),
        layer(lines, "circle", place_at | colour, size=60, opacity=1),
        side_labels(labels),
        side_labels(titles, fontWeight="bold"),
    ]
    caption = "The order by mean score and by mean rank. Where lines cross, the two disagree. "
    caption += views.showing(len(top), len(table), "methods")
    return chart(caption.strip(), {"layer": layers, "width": width, "height": step * len(top)})


def pixels(field: str) -> Spec:
    return {"field": field, "type": "quantitative", "scale": None, "axis": None}


def side_labels(rows: Sequence[Spec], **style: object) -> Spec:
    """Text at pixel positions, to the left of them (`side` 0) or to the right."""
    align, offset = {"expr": "datum.side ? 'left' : 'right'"}, {"expr": "datum.side ? 8 : -8"}
    encoding = {"x": pixels("x"), "y": pixels("y"), "text": {"field": "text"}}
    return layer(rows, "text", encoding, align=align, dx=offset, **style)
