"""The critical-difference diagram, with bars from the Wilcoxon tests and Nemenyi's ruler."""

import math

from ranklens import phrases
from ranklens.report import views
from ranklens.report.charts.standings import pixels, side_labels
from ranklens.report.charts.style import (
    INK,
    LINE_HEIGHT,
    Chart,
    Spec,
    chart,
    layer,
    literal,
    method_colours,
    quantity,
    row_height,
    whole_ticks,
    wrapped,
)
from ranklens.results import AuditRecord

_WIDTH, _BAR_STEP, _MOST_METHODS = 240, 8, 20


def critical_difference_chart(audit: AuditRecord) -> Chart | None:
    tests = audit.significance
    if tests is None:
        return None
    ranks = dict(tests.mean_ranks.head(_MOST_METHODS).iter_rows())
    colours = method_colours(audit)
    low, high = 1, max(2, math.ceil(max(ranks.values())))
    if len(ranks) == audit.shape.methods:
        high = len(ranks)

    def at(rank: float) -> float:
        return (rank - low) / (high - low) * _WIDTH

    spans: dict[float, float] = {}
    for group in tests.groups:
        if len(shown := [ranks[method] for method in group if method in ranks]) > 1:
            spans.setdefault(max(shown), min(shown))
    bars = [
        {"x": at(start) - 3, "x2": at(end) + 3, "y": 12 + _BAR_STEP * index}
        for index, (end, start) in enumerate(spans.items())
    ]
    names = {
        m: wrapped(f"{m} ({rank:.2f})", 22 if len(m) < 40 else 28) for m, rank in ranks.items()
    }
    step, half = row_height(list(names.values())), (len(ranks) + 1) // 2
    top = 12 + _BAR_STEP * len(bars)
    elbows: list[Spec] = []
    labels = []
    for index, (method, rank) in enumerate(ranks.items()):
        side = int(index >= half)
        y = top + step * (0.5 + (len(ranks) - 1 - index if side else index))
        edge = _WIDTH + 4 if side else -4
        line = {"x": at(rank), "y": y, "colour": colours[method]}
        elbows += [line | {"x2": at(rank), "y2": 0}, line | {"x2": edge, "y2": y}]
        lift = (len(names[method]) - 1) * LINE_HEIGHT / 2
        labels.append({"x": edge, "y": y - lift, "text": names[method], "side": side})
    ends = {"x": pixels("x"), "x2": {"field": "x2"}, "y": pixels("y")}
    axis = {"orient": "top", "grid": False, "domainColor": INK, "tickColor": INK} | whole_ticks(
        high
    )
    scale = quantity("rank", "Mean rank (lower is better)", axis, domain=[low, high], nice=False)
    layers = [
        layer([{"rank": low}], "point", {"x": scale}, opacity=0),
        layer(
            elbows,
            "rule",
            ends | {"y2": {"field": "y2"}, "color": literal("colour")},
            strokeWidth=1.5,
        ),
        layer(bars, "rule", ends, strokeWidth=4, color=INK, strokeCap="round"),
        side_labels(labels),
    ]
    height, difference = top + step * half, phrases.number(tests.critical_difference, 3)
    ruler = f"Nemenyi's critical difference, {difference}, is longer than the axis."
    if tests.critical_difference <= high - low:
        ruler = "The ruler is Nemenyi's critical difference, for scale only."
        end, y = at(low + tests.critical_difference), height + 14
        strokes = [(0, end, y, y), (0, 0, y - 4, y + 4), (end, end, y - 4, y + 4)]
        lines = [dict(zip(("x", "x2", "y", "y2"), stroke, strict=True)) for stroke in strokes]
        layers.append(layer(lines, "rule", ends | {"y2": {"field": "y2"}}, color=INK))
        layers.append(side_labels([{"x": 0, "y": y, "text": f"CD = {difference}", "side": 0}]))
    caption = (
        "Mean ranks over the scenarios. A thick bar joins methods among which no pair differs in "
        f"the Wilcoxon tests with Holm's correction{'' if bars else '; here there is none'}. "
        f"{ruler} {views.showing(len(ranks), audit.shape.methods, 'methods')}"
    )
    return chart(caption.strip(), {"layer": layers, "width": _WIDTH, "height": height})
