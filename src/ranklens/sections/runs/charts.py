"""The figures of Agarwal et al. (2021): aggregates with intervals, and performance profiles."""

import polars as pl

from ranklens.report import failures, views
from ranklens.report.charts.style import (
    PERCENT,
    Chart,
    Spec,
    category,
    chart,
    coloured_methods,
    layer,
    literal,
    method_colours,
    method_legend,
    quantity,
    row_height,
)
from ranklens.report.lettering import wrapped
from ranklens.report.selection import aim, methods_note
from ranklens.results import AuditRecord, RunLevel
from ranklens.sections.runs import tables
from ranklens.text import phrases

_MOST_ROWS, _MOST_LINES = 12, 8


def aggregates_chart(audit: AuditRecord, runs: RunLevel) -> Chart:
    methods, colours = tables.run_methods(audit, runs, _MOST_ROWS), method_colours(audit)
    numbered = runs.aggregates.filter(pl.col("method").is_in(methods)).with_columns(
        colour=pl.col("method").replace_strict(colours),
        method=pl.col("method").replace_strict(methods, range(len(methods))),
    )
    names, key = failures.marked_names(audit, methods, 24)
    by_measure = numbered.partition_by("measure", maintain_order=True)
    panels: list[Spec] = []
    for own in by_measure:
        title, rows = tables.MEASURE_TITLES[own["measure"][0]], own.drop("measure").to_dicts()
        x = quantity("value", title, {"tickCount": 3, "labelFlush": False}, zero=False, padding=6)
        at = {"y": category("method", labels=not panels), "color": literal("colour")}
        ends = {"x": x | {"field": "low"}, "x2": {"field": "high"}}
        layers = [
            layer(rows, "rule", at | ends, strokeWidth=9, opacity=0.35),
            layer(rows, "circle", at | {"x": x}, size=40, opacity=1),
        ]
        size = {"width": 440 // len(by_measure), "height": row_height(names) * len(methods)}
        panels.append({"layer": layers, **size})
    caption = phrases.paragraph(tables.aggregates_key(runs), key, methods_note(audit, methods))
    return chart(caption, {"hconcat": panels, "spacing": 24}, method=names)


def profile_chart(audit: AuditRecord, runs: RunLevel) -> Chart:
    measured = set(runs.profile["method"])
    methods = [each for each in coloured_methods(audit, _MOST_LINES) if each in measured]
    numbered = runs.profile.filter(pl.col("method").is_in(methods)).with_columns(
        pl.col("method").replace_strict(methods, range(len(methods)))
    )
    # The leader is drawn last, on top.
    points = numbered.sort("method", "threshold", descending=[True, False]).to_dicts()
    name = views.score_name(audit)
    title = wrapped([f"Threshold of {name} ({aim(runs.better)})"], 56)[0]
    encoding = {
        "x": quantity("threshold", title, {"tickCount": 6}, zero=False, nice=False),
        "y": quantity("share", "Runs that are better", PERCENT, domain=[0, 1]),
        "color": method_legend(methods, method_colours(audit)),
    }
    names, key = failures.marked_names(audit, methods, 64)
    caption = phrases.paragraph(
        "Performance profiles: the share of each method's runs that are better than a threshold, "
        "under the scenario weights. A higher curve is better. The axis may leave out the most "
        "extreme runs.",
        key,
        methods_note(audit, methods),
    )
    # Between two thresholds the stricter one's share holds, so no run is drawn that is not there.
    steps = "step-before" if runs.better == "higher" else "step-after"
    lines = layer(points, "line", encoding, strokeWidth=2, interpolate=steps)
    return chart(caption, {"layer": [lines], "width": 390, "height": 220}, method=names)
