"""Reliability, as the sets of scenarios grow."""

from ranklens.report.charts.style import PALETTE, Chart, chart, layer, method_legend, quantity
from ranklens.sections.health.result import N_LEADERS, Health

_LINES = {"all": "All methods", "leaders": "The best five"}


def reliability_chart(health: Health, n_methods: int) -> Chart | None:
    if health.reliability.is_empty():
        return None
    unit = health.unit
    columns = list(_LINES) if n_methods > N_LEADERS else ["all"]
    points = [
        {"k": k, "tau": tau, "method": line}
        for line, column in enumerate(columns)
        for k, tau in health.reliability.select("k", column).iter_rows()
    ]
    names, sizes = [_LINES[column] for column in columns], health.reliability["k"].to_list()
    ticks = {"values": sizes, "format": ",d", "labelFlush": False}
    lowest = min(0, *(point["tau"] for point in points))
    encoding = {
        "x": quantity("k", f"{unit.capitalize()}s in each set", ticks, type="log", nice=False),
        "y": quantity("tau", "Kendall's tau", {"tickCount": 5}, domain=[lowest, 1], nice=True),
        "color": method_legend(names, dict(zip(names, PALETTE, strict=False))),
    }
    layers = [
        layer(points, "line", encoding, strokeWidth=2),
        layer(points, "circle", encoding, size=45, opacity=1),
    ]
    caption = (
        f"How alike the rankings from two separate sets of {unit}s are, on average: 1 is the same "
        f"order, and 0 no relation. A curve that still rises would gain from more {unit}s."
    )
    spec = {"layer": layers, "width": 390, "height": 220}
    return chart(caption, spec, method=[[name] for name in names])
