"""Two orders of the methods side by side, with a line between each method's places."""

from collections.abc import Mapping, Sequence

from ranklens.report.charts.style import (
    LINE_HEIGHT,
    Chart,
    chart,
    layer,
    literal,
    pixels,
    row_height,
    side_labels,
)
from ranklens.report.lettering import widest

_WIDTH = 130


def name_width(methods: Sequence[str]) -> int:
    return 22 if widest(methods) < 40 else 28


def slopes(
    caption: str,
    orders: Mapping[str, Mapping[str, float]],
    names: Mapping[str, Sequence[str]],
    colours: Mapping[str, str],
) -> Chart:
    """`orders` has two titles, each with its methods' ranks. `names` are wrapped in lines."""
    methods, step = list(names), row_height(list(names.values()))
    lines, labels, titles = [], [], []
    for side, (title, order) in enumerate(orders.items()):
        x = side * _WIDTH
        titles.append({"x": x, "y": -10, "text": title, "side": side})
        for place, method in enumerate(sorted(order, key=order.__getitem__)):
            y, name = (place + 0.5) * step, names[method]
            lines.append({"x": x, "y": y, "colour": colours[method], "line": methods.index(method)})
            text = [f"{order[method]:g}. {name[0]}", *name[1:]]
            top = y - (len(name) - 1) * LINE_HEIGHT / 2
            labels.append({"x": x, "y": top, "text": text, "side": side})
    placed = {"x": pixels("x"), "y": pixels("y"), "color": literal("colour")}
    layers = [
        layer(lines, "line", placed | {"detail": {"field": "line"}}, strokeWidth=2),
        layer(lines, "circle", placed, size=60, opacity=1),
        side_labels(labels),
        side_labels(titles, fontWeight="bold"),
    ]
    height = step * max(map(len, orders.values()))
    return chart(caption, {"layer": layers, "width": _WIDTH, "height": height})
