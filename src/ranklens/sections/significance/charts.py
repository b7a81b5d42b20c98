"""The critical-difference diagram, with bars from the Wilcoxon tests and Nemenyi's ruler.

In the usual layout a bar seems to join every method that it crosses. Where that would mislead,
each method gets a row, and each group a column of dots.
"""

import math
from dataclasses import dataclass

from ranklens.report import failures, views
from ranklens.report.charts.style import (
    FAINT,
    GREY,
    INK,
    LINE_HEIGHT,
    Chart,
    Spec,
    chart,
    layer,
    literal,
    method_colours,
    pixels,
    quantity,
    row_height,
    side_labels,
    strokes,
    whole_ticks,
)
from ranklens.report.lettering import Lines, in_place, widest, wrapped
from ranklens.results import AuditRecord, Significance
from ranklens.text import phrases

_WIDTH, _BAR_STEP, _COLUMN_STEP, _MOST_METHODS = 240, 8, 14, 20
# In pixels: how far a bar reaches past its ends, and how far from them other methods must be.
_OVERHANG, _CLEARANCE = 2, 7


@dataclass(frozen=True)
class _Diagram:
    """Methods are numbered in order of mean rank."""

    x: list[float]
    names: list[Lines]
    colours: list[str]
    groups: list[list[int]]

    @property
    def bars_are_clear(self) -> bool:
        return not any(
            self.x[group[0]] - _CLEARANCE < x < self.x[group[-1]] + _CLEARANCE
            for group in self.groups
            for method, x in enumerate(self.x)
            if method not in group
        )

    def label(self, method: int, x: float, y: float, side: int) -> Spec:
        lift = (len(self.names[method]) - 1) * LINE_HEIGHT / 2
        return {"x": x, "y": y - lift, "text": self.names[method], "side": side}


def critical_difference_chart(tests: Significance, audit: AuditRecord) -> Chart:
    listed, subject = enumerate(tests.mean_ranks.iter_rows()), views.subject_of(audit)
    ranks = {
        method: rank for at, (method, rank) in listed if at < _MOST_METHODS or method == subject
    }
    methods, colours = list(ranks), method_colours(audit)
    high = max(2, math.ceil(max(ranks.values())))
    if len(ranks) == audit.shape.methods:
        high = len(ranks)
    pixels_per_rank = _WIDTH / (high - 1)
    failed = failures.of_methods(audit, methods)
    labels = failures.marked((f"{in_place(x)} ({rank:.2f})" for x, rank in ranks.items()), failed)
    diagram = _Diagram(
        x=[(rank - 1) * pixels_per_rank for rank in ranks.values()],
        names=wrapped(labels, 26 if widest(methods) < 40 else 32),
        colours=[colours[method] for method in methods],
        groups=_groups_among(methods, tests.groups),
    )
    if diagram.bars_are_clear:
        (layers, height), marks = _with_bars(diagram), "A thick bar joins"
    else:
        (layers, height), marks = _with_columns(diagram), "Each column of dots on the right marks"
    mean, equally = "Mean", ""
    if views.is_weighted(audit):
        mean, equally = "Unweighted mean", ", which count equally here, unlike in the ranking"
    axis = {"orient": "top", "grid": False, "domainColor": INK, "tickColor": INK}
    title = f"{mean} rank (lower is better)"
    scale = quantity("rank", title, axis | whole_ticks(high), domain=[1, high], nice=False)
    layers.append(layer([{"rank": 1}], "point", {"x": scale}, opacity=0))
    difference = phrases.number(tests.critical_difference, 3)
    ruler = f"Nemenyi's critical difference, {difference}, is longer than the axis."
    if tests.critical_difference <= high - 1:
        ruler = "The ruler is Nemenyi's critical difference, for scale only."
        layers += _ruler(tests.critical_difference * pixels_per_rank, height + 14, difference)
    caption = phrases.paragraph(
        f"Mean ranks over {tests.scenarios:,} scenarios{equally}. {marks} methods among which no "
        "pair differs in the Wilcoxon tests with Holm's correction"
        f"{'' if diagram.groups else '; here there is none'}. {ruler}",
        failures.key(failed),
        views.showing(len(ranks), audit.shape.methods, "methods"),
    )
    return chart(caption, {"layer": layers, "width": _WIDTH, "height": height})


def _groups_among(methods: list[str], groups: tuple[tuple[str, ...], ...]) -> list[list[int]]:
    """What is left of the groups, but for those that then lie within another."""
    left = {frozenset(methods.index(m) for m in group if m in methods) for group in groups}
    return sorted(
        sorted(each) for each in left if len(each) > 1 and not any(map(each.__lt__, left))
    )


def _with_bars(diagram: _Diagram) -> tuple[list[Spec], float]:
    bars = []
    for index, group in enumerate(diagram.groups):
        y, start, end = 12.0 + _BAR_STEP * index, diagram.x[group[0]], diagram.x[group[-1]]
        bars.append({"x": start - _OVERHANG, "x2": end + _OVERHANG, "y": y, "y2": y})
    n, step, top = len(diagram.x), row_height(diagram.names), 12 + _BAR_STEP * len(bars)
    half = (n + 1) // 2
    elbows: list[Spec] = []
    labels = []
    for method, x in enumerate(diagram.x):
        side = int(method >= half)
        y = top + step * (0.5 + (n - 1 - method if side else method))
        edge = _WIDTH + 4 if side else -4
        corner = {"x": x, "y": y, "colour": diagram.colours[method]}
        elbows += [corner | {"x2": x, "y2": 0}, corner | {"x2": edge, "y2": y}]
        labels.append(diagram.label(method, edge, y, side))
    layers = [
        strokes(elbows, coloured=True, strokeWidth=1.5),
        strokes(bars, strokeWidth=4, color=INK),
        side_labels(labels),
    ]
    return layers, top + step * half


def _with_columns(diagram: _Diagram) -> tuple[list[Spec], float]:
    step = row_height(diagram.names)
    ys = [4 + step * (method + 0.5) for method in range(len(diagram.x))]
    xs = [_WIDTH + 20 + _COLUMN_STEP * index for index in range(len(diagram.groups))]
    places = [
        {"x": x, "y": y, "colour": colour}
        for x, y, colour in zip(diagram.x, ys, diagram.colours, strict=True)
    ]
    members, links = [], []
    for x, group in zip(xs, diagram.groups, strict=True):
        members += [{"x": x, "y": ys[method]} for method in group]
        # A link past a method would seem to include it.
        links += [{"x": x, "x2": x, "y": ys[m], "y2": ys[m + 1]} for m in group if m + 1 in group]
    at = {"x": pixels("x"), "y": pixels("y")}
    layers = [
        strokes([{"x": 0, "x2": xs[-1] + 6, "y": y, "y2": y} for y in ys], color=FAINT),
        strokes([{"x": x, "x2": x, "y": 4, "y2": ys[-1] + step / 2} for x in xs], color=FAINT),
        strokes(links, color=GREY, strokeWidth=2),
        layer(members, "circle", at, size=50, color=INK, opacity=1),
        layer(places, "circle", at | {"color": literal("colour")}, size=70, opacity=1),
        side_labels([diagram.label(method, -2, y, 0) for method, y in enumerate(ys)]),
    ]
    return layers, 4 + step * len(ys)


def _ruler(length: float, y: float, difference: str) -> list[Spec]:
    ends = [{"x": x, "x2": x, "y": y - 4, "y2": y + 4} for x in (0, length)]
    return [
        strokes([{"x": 0, "x2": length, "y": y, "y2": y}, *ends], color=INK),
        side_labels([{"x": 0, "y": y, "text": f"CD = {difference}", "side": 0}]),
    ]
