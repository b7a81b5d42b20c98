"""Each factor's share of the movement in rank."""

from ranklens.report import views
from ranklens.report.charts.style import (
    PERCENT,
    SHADES,
    Chart,
    Spec,
    category,
    chart,
    layer,
    quantity,
)
from ranklens.results import Shares


def shares_chart(shares: Shares | None, caption: str) -> Chart | None:
    if shares is None or shares.interaction is None:
        return None
    factors = sorted(shares.shares, key=lambda factor: -(shares.shares[factor] or 0))
    rows: list[Spec] = [
        {"factor": index, "share": shares.shares[factor], "total": shares.total_effects[factor]}
        for index, factor in enumerate(factors)
    ]
    rows.append({"factor": len(factors), "share": shares.interaction, "total": shares.interaction})
    for row in rows:
        row["text"] = f"{row['share']:.0%}" if not 0 < row["share"] < 0.005 else "<1%"
    x = quantity("share", "Share of the variance of ranks", PERCENT, domain=[0, 1])
    y = category("factor")
    layers = [
        layer(rows, "bar", {"x": x | {"field": "total"}, "y": y}, color="#c9d6e2", height=14),
        layer(rows, "bar", {"x": x, "y": y}, color=SHADES[0], height=14),
        layer(rows, "text", {"y": y, "text": {"field": "text"}}, x=305, align="right"),
    ]
    if shares.noise_reference is not None:
        noise = [{"factor": factors.index("dataset"), "share": shares.noise_reference}]
        layers.append(
            layer(noise, "tick", {"x": x, "y": y}, color="#d55e00", thickness=3, size=22, opacity=1)
        )
        caption += " The orange tick is the scenario's share on pure noise."
    names = [[views.FACTOR_TITLES.get(name, name)] for name in (*factors, "interaction")]
    caption += (
        " Dark bars and numbers are each factor alone; light bars add its interplay with others."
    )
    return chart(caption, {"layer": layers, "width": 270, "height": 24 * len(rows)}, factor=names)
