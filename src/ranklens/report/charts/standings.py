"""Charts of the order of the methods."""

from itertools import pairwise

import polars as pl

from ranklens.core.stages.pooling import POOLS
from ranklens.report import views
from ranklens.report.charts.style import (
    GREY,
    Chart,
    Spec,
    category,
    chart,
    layer,
    literal,
    method_colours,
    pixels,
    quantity,
    row_height,
    whole_ticks,
)
from ranklens.report.lettering import widest, wrapped
from ranklens.report.ranges import noise_words, plausible_kind, under_noise
from ranklens.report.selection import methods_note, shown_methods
from ranklens.results import RankingRecord
from ranklens.text import phrases

MOST_METHODS = 15
# With no more units than this, a t interval can dwarf everything that was observed.
_FEW_UNITS = 4
_COULD_HOLD = "the ranks that each method could truly hold"
# For each kind of range, the title of its axis and what it means.
_RANGES = {
    "spans": ("Rank and span", "each method's best and worst rank in any one scenario"),
    "own": ("Rank and own range", _COULD_HOLD + ", each on its own with {level} confidence"),
    "sets": ("Rank and rank set", _COULD_HOLD + ", all together with {level} confidence"),
}


def ranking_chart(result: RankingRecord) -> Chart:
    methods, colours = shown_methods(result, MOST_METHODS), method_colours(result)
    over, sets = next(iter(views.rank_sets(result).items()), ("", None))
    top = result.ranking.filter(pl.col("method").is_in(methods)).select("method", "score", "rank")
    caption = ["Each method's score."]
    if sets:
        kind = plausible_kind(result, sets)
        ranges, (ranges_title, meaning) = under_noise(over, sets, kind), _RANGES[kind]
        meaning = meaning.format(level=phrases.percent(sets.level))
        bounds = sets.intervals.select("method", start="low", end="high")
        best, worst = zip(*(ranges.ends.get(each, (None, None)) for each in methods), strict=True)
        top = top.join(bounds, "method", "left", maintain_order="left")
        top = top.with_columns(best=pl.Series(best), worst=pl.Series(worst))
        caption = [
            f"Left: scores with {phrases.percent(sets.level)} intervals for "
            f"{noise_words(over, sets)}. Right: {meaning}. Intervals can overlap where ranks "
            "do not, because noise that all methods share cancels in a comparison."
        ]
    rows: list[Spec] = [
        row | {"method": index, "colour": colours[row["method"]]}
        for index, row in enumerate(top.to_dicts())
    ]
    marks = views.incomplete_marks(result)
    names = wrapped(methods, 34 if widest(methods) > 34 else 24)
    for method, lines in zip(methods, names, strict=True):
        lines[-1] += f" ({marks[method]})" if method in marks else ""
    colour = {"color": literal("colour")}

    def panel(y: Spec, x: Spec, low: str, high: str, **bar: object) -> Spec:
        ends = {"y": y, "x": x | {"field": low}, "x2": {"field": high}} | colour
        dots = layer(rows, "circle", {"y": y, "x": x} | colour, size=70, opacity=1)
        size = {"width": 170 if sets else 320, "height": row_height(names) * len(rows)}
        return {"layer": [layer(rows, "rule", ends, **bar), dots] if sets else [dots], **size}

    arrows = _cut_short(rows, _reach(result)) if sets and sets.units <= _FEW_UNITS else []
    score = quantity(
        "score",
        f"{views.score_title(result)} ({result.better} is better)",
        {"tickCount": 4},
        zero=False,
        padding=8,
    )
    panels = [panel(category("method"), score, "start", "end", strokeWidth=2)]
    if sets and arrows:
        heads = {"y": category("method"), "x": score, "shape": literal("shape")} | colour
        panels[0]["layer"].append(layer(arrows, "point", heads, filled=True, size=60, opacity=1))
        caption.append(f"With {sets.units} {over}, an interval with an arrow runs off the chart.")
    if sets:
        last = max(max(row["worst"] or 1, row["rank"]) for row in rows)
        ticks = whole_ticks(last)
        scale: Spec = {"domain": [1, max(last, 2)], "padding": 8}
        if last > views.MOST_EVEN_RANKS:
            ticks["values"] = [10**power for power in range(len(str(int(last))))]
            ranges_title, scale["type"] = f"{ranges_title} (log scale)", "log"
        rank = quantity("rank", ranges_title, ticks, nice=False, **scale)
        bare = category("method") | {"axis": None}
        panels.append(
            panel(bare, rank, "best", "worst", strokeWidth=9, opacity=0.35, strokeCap="round")
        )
    if starts := _tier_starts(result, methods):
        edges = [{"y": row_height(names) * row} for row in starts]
        for each in panels:
            each["layer"].append(
                layer(edges, "rule", {"y": pixels("y")}, color=GREY, strokeDash=[2, 2])
            )
        caption.append(
            "Every leader above a dotted line beats all those below it, under every check."
        )
    if marks.keys() & methods:
        caption.append(f"Brackets mark {views.meaning_of_marks(result)}.")
    caption.append(methods_note(result, methods))
    return chart(phrases.paragraph(*caption), {"hconcat": panels, "spacing": 22}, method=names)


def _tier_starts(result: RankingRecord, methods: list[str]) -> list[int]:
    """The rows whose method is in a later tier than the one above it."""
    tier_of = views.tier_of(result)
    return [
        row
        for row, (above, method) in enumerate(pairwise(methods), 1)
        if method in tier_of and tier_of.get(above) != tier_of[method]
    ]


def _reach(result: RankingRecord) -> tuple[float, float]:
    """The range of what was observed, on the scale of the scores."""
    observed = result.ranking["score"].to_list()
    if result.kind == "votes" or POOLS[result.recipe["pool"]].depends_on_rivals:
        spread = max(observed) - min(observed) or 1.0
        return min(observed) - spread / 2, max(observed) + spread / 2
    observed += result.scenarios["score"].drop_nulls().to_list()
    margin = (max(observed) - min(observed) or 1.0) / 10
    return min(observed) - margin, max(observed) + margin


def _cut_short(rows: list[Spec], reach: tuple[float, float]) -> list[Spec]:
    """End the rows' intervals within this range, and give an arrowhead for each end that moved."""
    arrows = []
    for row in rows:
        for end, shape in (("start", "triangle-left"), ("end", "triangle-right")):
            if row[end] is not None and not reach[0] <= row[end] <= reach[1]:
                row[end] = min(max(row[end], reach[0]), reach[1])
                arrows.append(row | {"score": row[end], "shape": shape})
    return arrows
