"""The scores as one weight moves, and the ranks under sampled weights."""

import polars as pl

from ranklens.report import failures, views
from ranklens.report.charts.grids import heatmap
from ranklens.report.charts.style import (
    INK,
    PERCENT,
    Chart,
    chart,
    layer,
    method_colours,
    method_legend,
    quantity,
)
from ranklens.report.lettering import in_place, wrapped
from ranklens.results import AuditRecord, WeightFlips
from ranklens.text import phrases


def tipping_chart(audit: AuditRecord, flips: WeightFlips, noun: str) -> Chart | None:
    if flips.curve.is_empty():
        return None
    label = flips.curve["label"][0]
    methods = flips.curve["method"].unique(maintain_order=True).to_list()
    weight, rival, now = flips.tipping.filter(label=label).select("weight", "rival", "now").row(0)
    curve, title = flips.curve, [f"Score ({audit.better} is better)"]
    gap = pl.col("score") - pl.col("score").first().over("weight")
    # When all scores rise or fall together, their crossing shows only in the differences.
    if curve.select(pl.col("score").std() > 4 * gap.std()).item():
        curve = curve.with_columns(score=gap)
        whose = "the winner" if methods[0] in audit.winners else "the claim's subject"
        title = [f"Score minus that of {whose}", f"({audit.better} is better)"]
    points = [
        {"weight": at, "method": methods.index(method), "score": score}
        for at, method, score in curve.select("weight", "method", "score").iter_rows()
    ]
    x = quantity(
        "weight", wrapped([f"Weight of {noun} {phrases.short(label)}"], 56)[0], PERCENT, nice=False
    )
    y = quantity("score", title, {"tickCount": 5}, zero=False)
    colour = method_legend(methods, method_colours(audit))
    crossing = [point for point in points if point["weight"] == weight and point["method"] == 0]
    then, at_present = phrases.percents_apart(weight, now)
    layers = [
        layer(points, "line", {"x": x, "y": y, "color": colour}, strokeWidth=2),
        layer([{"weight": now}], "rule", {"x": x}, strokeDash=[4, 3], color=INK),
        layer([{"weight": now}], "text", {"x": x}, text="declared", y=-8),
        layer(crossing, "point", {"x": x, "y": y}, size=130, color=INK, strokeWidth=1.5, opacity=1),
    ]
    catches_up = f"{in_place(rival)} draws level"
    if audit.claim and not audit.claim.true:
        catches_up = f"{in_place(audit.claim.method)} draws level with {in_place(rival)}"
    caption = (
        f"The scores as {noun} {in_place(label)} takes more or less of the weight. The "
        f"dashed line is its declared {at_present}; at the ring, {then}, {catches_up}."
    )
    spec = {"layer": layers, "width": 390, "height": 220}
    legend, key = failures.marked_names(audit, methods, 64)
    return chart(phrases.paragraph(caption, key), spec, method=legend)


def acceptability_chart(flips: WeightFlips, noun: str) -> Chart:
    sampled = flips.sampled[len(flips.sampled) // 2]
    shares = dict(list(sampled.acceptability.items())[:10])
    cells = [
        {"row": row, "column": place, "shade": 1 - share**0.5, "text": _in_hundredths(share)}
        for row, places in enumerate(shares.values())
        for place, share in enumerate(places[:10])
    ]
    caption = phrases.paragraph(
        f"The percentage of {sampled.draws:,} random {noun} weightings in which each method takes "
        f"each rank. They are drawn around the declared weights (Dirichlet, concentration "
        f"{sampled.concentration:g}).",
        views.showing(len(shares), len(sampled.win_share), "methods"),
    )
    return heatmap(cells, list(shares), [f"#{place + 1}" for place in range(len(shares))], caption)


def _in_hundredths(share: float) -> str:
    if share <= 0.005:
        return "<1" if share else ""
    return ">99" if 0.995 <= share < 1 - 1e-9 else f"{100 * share:.0f}"
