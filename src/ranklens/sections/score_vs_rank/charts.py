"""Each method's place by the mean score and by the mean rank."""

import polars as pl

from ranklens.report import failures, views
from ranklens.report.charts.style import (
    LINE_HEIGHT,
    Chart,
    chart,
    layer,
    literal,
    method_colours,
    pixels,
    row_height,
    side_labels,
)
from ranklens.report.lettering import widest
from ranklens.results import AuditRecord


def slope_chart(audit: AuditRecord) -> Chart | None:
    if audit.score_vs_rank is None:
        return None
    table, colours = audit.score_vs_rank.methods, method_colours(audit)
    first = pl.min_horizontal("by_score", "by_rank")
    top = table.sort(first, maintain_order=True).head(12)
    methods = top["method"].to_list()
    marked, key = failures.marked_names(audit, methods, 22 if widest(methods) < 40 else 28)
    names = dict(zip(methods, marked, strict=True))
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
    mean = "weighted mean" if views.is_weighted(audit) else "mean"
    titles = [
        {"x": 0, "y": -10, "text": f"By {mean} score", "side": 0},
        {"x": width, "y": -10, "text": f"By {mean} rank", "side": 1},
    ]
    layers = [
        layer(lines, "line", place_at | colour | {"detail": {"field": "line"}}, strokeWidth=2),
        layer(lines, "circle", place_at | colour, size=60, opacity=1),
        side_labels(labels),
        side_labels(titles, fontWeight="bold"),
    ]
    caption = f"The order by {mean} score and by {mean} rank. Where lines cross, the two disagree. "
    caption += f"{key} {views.showing(len(top), len(table), 'methods')}"
    return chart(caption, {"layer": layers, "width": width, "height": step * len(top)})
