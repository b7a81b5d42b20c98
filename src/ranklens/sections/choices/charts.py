"""The specification curve: the subject's rank under each recipe, above the options used."""

from itertools import groupby
from random import Random

import polars as pl

from ranklens.report import views
from ranklens.report.charts.style import (
    GREY,
    INK,
    PALETTE,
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
from ranklens.results import AuditRecord, Choices
from ranklens.text import phrases

_MOST_RECIPES = 180


def specification_chart(choices: Choices, audit: AuditRecord) -> Chart | None:
    if choices.n_recipes < 2:
        return None
    subject, colours = views.subject_of(audit), method_colours(audit)
    rows = _recipes_to_draw(choices, subject)
    # The last colour is for every recipe whose winner has none of its own, or is not alone.
    sole_winners = [row["winners"][0] if len(row["winners"]) == 1 else None for row in rows]
    named = [each for each, colour in colours.items() if colour != GREY and each in sole_winners]
    for at, (row, winner) in enumerate(zip(rows, sole_winners, strict=True)):
        row |= {"x": at + 0.5, "method": named.index(winner) if winner in named else len(named)}
    if any(winner not in named for winner in sole_winners):
        named.append("a tie" if len(colours) <= len(PALETTE) else "a tie, or another method")
    options = [
        (choice, option)
        for choice, listed in choices.options.items()
        for option in listed
        if option in choices.recipes[choice]
    ]
    x = quantity("x", None, domain=[0, len(rows)], nice=False) | {"axis": None}
    worst = max(2, *(row["rank"] for row in rows))
    title = ["Rank of the", "declared winner" if subject in audit.winners else "claim's subject"]
    y = quantity("rank", title, whole_ticks(worst), domain=[worst, 1], padding=8, nice=False)
    colour = method_legend(named, colours, "First under that recipe")
    declared = [{"x": row["x"]} for row in rows if row["declared"]]
    marker = layer(declared, "rule", {"x": x}, color=INK, strokeDash=[4, 3])
    dots = [{key: row[key] for key in ("x", "rank", "method")} for row in rows]
    size = 60 if len(rows) < 50 else 22
    curve = [
        marker,
        layer(declared, "text", {"x": x}, text="declared", y=-8),
        layer(dots, "circle", {"x": x, "y": y, "color": colour}, size=size, opacity=1),
    ]
    rungs = category("option", labelFontSize=11) | {"scale": {"domain": list(range(len(options)))}}
    bars = {"x": x, "x2": {"field": "to"}, "y": rungs, "color": colour}
    grid = [layer(_stretches(rows, options), "bar", bars, height=9), marker]
    panels = [
        {"layer": curve, "width": 320, "height": 100},
        {"layer": grid, "width": 320, "height": 15 * len(options)},
    ]
    caption = phrases.paragraph(
        f"Each column is one recipe: the rank of {in_place(subject)} above, and the options used "
        "below. How many recipes a method wins is not a probability: only the declared one "
        "counts.",
        views.showing(len(rows), choices.n_recipes, "recipes", "drawn at random"),
    )
    labels = wrapped((f"{choice}: {option}" for choice, option in options), 80)
    spec = {"vconcat": panels, "spacing": 8}
    return chart(caption, spec, option=labels, method=wrapped(named, 64))


def _recipes_to_draw(choices: Choices, subject: str) -> list[Spec]:
    """With the subject's `rank`, and sorted by that, then by their winners and their options."""
    place = {method: at for at, method in enumerate(choices.methods["method"])}
    winners = pl.col("winners").list
    recipes = choices.recipes.with_columns(rank=pl.col("ranks").list.get(place[subject])).sort(
        "rank",
        winners.len(),
        winners.eval(pl.element().replace_strict(place)).list.min(),
        *reversed(list(choices.options)),
        maintain_order=True,
    )
    # A regular stride would fall into step with the options, and skip some altogether.
    sample = Random(0).sample(range(len(recipes)), min(len(recipes), _MOST_RECIPES))
    kept = pl.int_range(pl.len()).is_in(sample) | pl.col("declared")
    return recipes.drop("scores", "ranks").filter(kept).to_dicts()


def _stretches(rows: list[Spec], options: list[tuple[str, str]]) -> list[Spec]:
    """One bar for each stretch of recipes that use an option and have the same colour."""
    bars = []
    for at, (choice, option) in enumerate(options):
        start = 0
        for (used, method), run in groupby((row[choice] == option, row["method"]) for row in rows):
            end = start + len(list(run))
            if used:
                bars.append({"option": at, "x": start + 0.05, "to": end - 0.05, "method": method})
            start = end
    return bars
