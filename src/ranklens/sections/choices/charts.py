"""Charts of what moves the ranking: weights, recipes, and the shares of variance."""

from itertools import groupby
from random import Random

import polars as pl

from ranklens.report import views
from ranklens.report.charts.style import (
    GREY,
    INK,
    PALETTE,
    Chart,
    category,
    chart,
    layer,
    method_colours,
    method_legend,
    quantity,
    whole_ticks,
)
from ranklens.report.lettering import in_place, wrapped
from ranklens.results import AuditRecord

_MOST_RECIPES = 180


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
