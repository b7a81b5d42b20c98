"""What all charts share.

Users' labels are only ever data values. Fields have fixed names and categories are numbered, so no
label is read as a field, an expression or a date.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ranklens.report.lettering import widest
from ranklens.report.selection import claimed_methods
from ranklens.results import RankingRecord

Spec = dict[str, Any]

# Okabe and Ito's palette without its yellow, then three of Paul Tol's muted colours.
PALETTE = (
    "#0072b2",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#d55e00",
    "#56b4e9",
    "#332288",
    "#999933",
    "#882255",
)
GREY, INK, FAINT = "#8d949c", "#1d242b", "#e4e7ea"
SHADES = ("#1f3b57", "#7f9db9", "#f3f6f9")
LINE_HEIGHT = 13
PERCENT = {"format": "%", "tickCount": 5}
FONT = "Liberation Sans, Arial, Helvetica, sans-serif"

_CONFIG = {
    "font": FONT,
    "aria": False,
    # Room for a label that another font draws a little wider.
    "padding": {"left": 14, "right": 14, "top": 10, "bottom": 5},
    "view": {"stroke": None},
    "axis": {
        "labelFontSize": 12,
        "titleFontSize": 12,
        "titleFontWeight": "normal",
        "labelColor": INK,
        "titleColor": INK,
        "gridColor": FAINT,
        "domainColor": GREY,
        "tickColor": GREY,
        "labelLimit": 0,
        "labelLineHeight": LINE_HEIGHT,
    },
    "axisXQuantitative": {"labelSeparation": 5},
    "legend": {
        "labelFontSize": 12,
        "titleFontSize": 12,
        "titleFontWeight": "normal",
        "labelLimit": 0,
        "columnPadding": 16,
    },
    "text": {"fontSize": 12, "lineHeight": LINE_HEIGHT, "color": INK},
}


@dataclass(frozen=True)
class Chart:
    caption: str
    spec: Spec


def chart(caption: str, spec: Spec, **labels: Sequence[Sequence[str]]) -> Chart:
    """`labels` holds the wrapped names of each numbered category, for `category` to look up."""
    params = [{"name": f"{field}_names", "value": names} for field, names in labels.items()]
    return Chart(caption, {"config": _CONFIG, "background": "white", "params": params, **spec})


def row_height(labels: Sequence[Sequence[str]]) -> int:
    return LINE_HEIGHT * max(map(len, labels)) + 8


def category(field: str, **axis: Any) -> Spec:
    """An axis of numbered categories that shows their names, centred on their rows."""
    names = f"{field}_names[datum.value]"
    centred = {"expr": f"(1 - length({names})) * {LINE_HEIGHT / 2}"}
    axis = {
        "labelExpr": names,
        "labelOffset": centred,
        "title": None,
        "ticks": False,
        "domain": False,
        "labelPadding": 6,
        **axis,
    }
    return {"field": field, "type": "ordinal", "axis": axis}


def quantity(
    field: str, title: str | list[str] | None, axis: Spec | None = None, **scale: Any
) -> Spec:
    return {
        "field": field,
        "type": "quantitative",
        "axis": {"title": title, **(axis or {})},
        "scale": scale,
    }


def literal(field: str) -> Spec:
    """A channel whose values, such as colours or pixels, are used as they are."""
    return {"field": field, "type": "nominal", "scale": None, "legend": None}


def layer(rows: Sequence[Spec], mark: str, encoding: Spec, **style: Any) -> Spec:
    return {"data": {"values": list(rows)}, "mark": {"type": mark, **style}, "encoding": encoding}


def whole_ticks(largest: float) -> Spec:
    """Ticks for an axis of ranks, which always shows rank 1."""
    steps = (digit * 10**power for power in range(5) for digit in (1, 2, 5))
    step = next(step for step in steps if largest <= 7 * step)
    values = sorted({1, *range(step, int(largest) + 1, step)})
    return {"format": "d", "values": values, "labelFlush": False}


def method_colours(result: RankingRecord) -> dict[str, str]:
    """The leaders and the rivals that matter get a colour each. The rest are grey."""
    order = result.ranking["method"].to_list()
    weights, choices = getattr(result, "weights", None), getattr(result, "choices", None)
    parts = weights.by_axis().values() if weights else ()
    on_curves = [method for part in parts for method in part.curve["method"].head(5)]
    wins = sorted(choices.wins, key=lambda method: -choices.wins[method]) if choices else []
    wanted = dict.fromkeys([*claimed_methods(result)[:3], *order[:4], *on_curves, *wins, *order])
    chosen = set(list(wanted)[: len(PALETTE)])
    coloured = dict(zip((method for method in order if method in chosen), PALETTE, strict=False))
    return {method: coloured.get(method, GREY) for method in order}


def coloured_methods(result: RankingRecord, most: int) -> list[str]:
    """Those that a legend can tell apart, best first."""
    coloured = [method for method, colour in method_colours(result).items() if colour != GREY]
    kept = sorted(coloured, key=lambda method: method not in claimed_methods(result))[:most]
    return [method for method in coloured if method in kept]


def method_legend(
    methods: Sequence[str], colours: dict[str, str], title: str | None = None
) -> Spec:
    """Colour by the numbered field `method`."""
    longest = widest(methods)
    return {
        "field": "method",
        "type": "nominal",
        "scale": {
            "domain": list(range(len(methods))),
            "range": [colours.get(m, GREY) for m in methods],
        },
        "legend": {
            "title": title,
            "labelExpr": "method_names[datum.value]",
            "orient": "top",
            "offset": 24,
            "columns": 1 if longest > 26 else 2 if longest > 12 else 4 if longest > 6 else 5,
        },
    }


def pixels(field: str) -> Spec:
    return {"field": field, "type": "quantitative", "scale": None, "axis": None}


def side_labels(rows: Sequence[Spec], **style: object) -> Spec:
    """Text at pixel positions, to the left of them (`side` 0) or to the right."""
    align, offset = {"expr": "datum.side ? 'left' : 'right'"}, {"expr": "datum.side ? 8 : -8"}
    encoding = {"x": pixels("x"), "y": pixels("y"), "text": {"field": "text"}}
    return layer(rows, "text", encoding, align=align, dx=offset, **style)


def strokes(rows: Sequence[Spec], coloured: bool = False, **style: object) -> Spec:
    """Lines from (`x`, `y`) to (`x2`, `y2`), in pixels."""
    ends = {"x": pixels("x"), "y": pixels("y"), "x2": {"field": "x2"}, "y2": {"field": "y2"}}
    return layer(rows, "rule", ends | ({"color": literal("colour")} if coloured else {}), **style)
