"""Each factor's share of the movement in rank, overall and in single scenarios."""

from collections.abc import Iterator
from functools import partial

from ranklens.report import views
from ranklens.report.blocks import Beside, Block, Figure, Sentences, Topic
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
from ranklens.results import AuditRecord, Shares
from ranklens.sections.variance.result import Variance

_NARROWER = (
    "A narrower question: what moves the ranking within single scenarios, when only the metric "
    "weights and their rule vary."
)


def show(variance: Variance, _: AuditRecord) -> Iterator[Block]:
    overall = partial(_shares_chart, variance.overall, "What moves the final ranking.")
    nothing = ["There is neither a choice to vary nor data to resample."]
    answer = Sentences(variance.said("variance_overall") or nothing, "answer")
    yield Beside("What moves the ranking", [Figure("variance_overall", overall)], [answer])
    by_scenario = Figure(
        "variance_by_scenario", partial(_shares_chart, variance.by_scenario, _NARROWER)
    )
    others = Sentences(variance.said_besides("variance_overall"))
    yield Topic("One scenario at a time", [others, by_scenario])


def _shares_chart(shares: Shares | None, caption: str) -> Chart | None:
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
