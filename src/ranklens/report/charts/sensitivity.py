"""Charts of what moves the ranking: weights, recipes, and the shares of variance."""

from itertools import groupby
from random import Random

import polars as pl

from ranklens import phrases
from ranklens.report import views
from ranklens.report.charts.grids import heatmap
from ranklens.report.charts.style import (
    GREY,
    INK,
    PALETTE,
    PERCENT,
    SHADES,
    Chart,
    Spec,
    category,
    chart,
    layer,
    method_colours,
    method_legend,
    quantity,
    whole_ticks,
)
from ranklens.report.lettering import in_place, wrapped
from ranklens.results import AuditRecord, Shares, WeightFlips

_MOST_RECIPES = 180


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
    x = quantity("weight", wrapped([f"Weight of {noun} {label}"], 56)[0], PERCENT, nice=False)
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
    return chart(caption, spec, method=wrapped(methods, 64))


def acceptability_chart(flips: WeightFlips, noun: str) -> Chart:
    sampled = flips.sampled[len(flips.sampled) // 2]
    shares = dict(list(sampled.acceptability.items())[:10])
    cells = [
        {
            "row": row,
            "column": place,
            "shade": 1 - share**0.5,
            "text": ""
            if not share
            else "<1"
            if share <= 0.005
            else ">99"
            if 0.995 <= share < 1 - 1e-9
            else f"{100 * share:.0f}",
        }
        for row, places in enumerate(shares.values())
        for place, share in enumerate(places[:10])
    ]
    caption = (
        f"The percentage of {sampled.draws:,} random {noun} weightings in which each method takes "
        f"each rank. They are drawn around the declared weights (Dirichlet, concentration "
        f"{sampled.concentration:g}). "
    ) + views.showing(len(shares), len(sampled.win_share), "methods")
    return heatmap(cells, list(shares), [f"#{place + 1}" for place in range(len(shares))], caption)


def specification_chart(audit: AuditRecord) -> Chart | None:
    choices, subject = audit.choices, views.subject_of(audit)
    if choices is None or choices.n_recipes < 2:
        return None
    order = audit.ranking["method"].to_list()
    place = {method: index for index, method in enumerate(order)}
    recipes = choices.recipes.with_columns(
        rank=pl.col("ranks").list.get(choices.methods["method"].to_list().index(subject)),
        first=pl.col("winners").list.eval(pl.element().replace_strict(place)).list.min(),
    ).sort(
        "rank",
        pl.col("winners").list.len(),
        "first",
        *reversed(list(choices.options)),
        maintain_order=True,
    )
    # A regular stride would fall into step with the options, and skip some altogether.
    sample = Random(0).sample(range(len(recipes)), min(len(recipes), _MOST_RECIPES))
    kept = pl.int_range(pl.len()).is_in(sample) | pl.col("declared")
    rows = recipes.drop("scores", "ranks").filter(kept).to_dicts()
    colours = method_colours(audit)
    for row in rows:
        first = order[row["first"]]
        alone = len(row["winners"]) == 1
        row["first"] = first if alone and colours[first] != GREY else None
    named = sorted({row["first"] for row in rows} - {None}, key=place.__getitem__)
    for index, row in enumerate(rows):
        method = len(named) if row["first"] is None else named.index(row["first"])
        row |= {"x": index + 0.5, "method": method}
    if any(row["first"] is None for row in rows):
        named.append("a tie" if len(order) <= len(PALETTE) else "a tie, or another method")
    options = [
        (choice, option)
        for choice, listed in choices.options.items()
        for option in listed
        if option in recipes[choice]
    ]
    marks = []
    for index, (choice, option) in enumerate(options):
        start = 0
        for (used, method), run in groupby((row[choice] == option, row["method"]) for row in rows):
            end = start + len(list(run))
            if used:
                marks.append(
                    {"option": index, "x": start + 0.05, "to": end - 0.05, "method": method}
                )
            start = end
    x = quantity("x", None, domain=[0, len(rows)], nice=False) | {"axis": None}
    worst = max(2, *(row["rank"] for row in rows))
    y = quantity(
        "rank",
        ["Rank of the", "declared winner" if subject in audit.winners else "claim's subject"],
        whole_ticks(worst),
        domain=[worst, 1],
        padding=8,
        nice=False,
    )
    colour = method_legend(named, colours, "First under that recipe")
    declared = [{"x": row["x"]} for row in rows if row["declared"]]
    marker = layer(declared, "rule", {"x": x}, color=INK, strokeDash=[4, 3])
    dots = [{key: row[key] for key in ("x", "rank", "method")} for row in rows]
    curve = [
        marker,
        layer(declared, "text", {"x": x}, text="declared", y=-8),
        layer(
            dots,
            "circle",
            {"x": x, "y": y, "color": colour},
            size=60 if len(rows) < 50 else 22,
            opacity=1,
        ),
    ]
    rungs = category("option", labelFontSize=11) | {"scale": {"domain": list(range(len(options)))}}
    grid = layer(
        marks, "bar", {"x": x, "x2": {"field": "to"}, "y": rungs, "color": colour}, height=9
    )
    spec = {
        "vconcat": [
            {"layer": curve, "width": 320, "height": 100},
            {"layer": [grid, marker], "width": 320, "height": 15 * len(options)},
        ],
        "spacing": 8,
    }
    thinned = views.showing(len(rows), len(recipes), "recipes", "drawn at random")
    caption = (
        f"Each column is one recipe: the rank of {in_place(subject)} above, and the options used "
        f"below. How many recipes a method wins is not a probability: only the declared one "
        f"counts. {thinned}"
    )
    labels = wrapped((f"{choice}: {option}" for choice, option in options), 80)
    return chart(caption, spec, option=labels, method=wrapped(named, 64))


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
