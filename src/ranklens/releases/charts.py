"""The ranks from old to new, and the lead from step to step."""

import polars as pl

from ranklens.releases.result import DiffRecord
from ranklens.releases.views import has_failed_runs, step_titles
from ranklens.report import failures, views
from ranklens.report.charts.slopes import name_width, slopes
from ranklens.report.charts.style import (
    GREY,
    INK,
    PALETTE,
    Chart,
    category,
    chart,
    layer,
    literal,
    quantity,
    row_height,
)
from ranklens.report.lettering import wrapped
from ranklens.text import phrases

_LEADERS = 10


def colours_of(diff: DiffRecord) -> dict[str, str]:
    """The pair and the shared leaders get a colour each. The rest are grey."""
    shared = diff.moves.drop_nulls("new_among_shared")["method"]
    coloured = dict(zip(dict.fromkeys([*diff.pair, *shared]), PALETTE, strict=False))
    return {method: coloured.get(method, GREY) for method in diff.moves["method"]}


def ranks_chart(diff: DiffRecord) -> Chart:
    place = pl.min_horizontal(pl.col("old_rank", "new_rank").rank("ordinal"))
    shown = diff.moves.filter((place <= _LEADERS) | pl.col("method").is_in(diff.pair))
    orders = {
        title: dict(shown["method", column].drop_nulls().iter_rows())
        for title, column in (("Old", "old_rank"), ("New", "new_rank"))
    }
    methods = shown["method"].to_list()
    failed = has_failed_runs(diff, methods)
    names = failures.wrapped_with_marks(methods, failed, name_width(methods))
    caption = phrases.paragraph(
        "The ranks on each board. Where lines cross, the order changed.",
        "A method without a line came or left." if diff.methods.changed else "",
        views.showing(len(shown), len(diff.moves), "methods", "the leaders of either"),
        failures.key(failed),
    )
    return slopes(caption, orders, dict(zip(methods, names, strict=True)), colours_of(diff))


def steps_chart(diff: DiffRecord) -> Chart | None:
    """From the last change of units on, since leads in two units share no axis."""
    steps = diff.steps.to_dicts()
    start = max(at for at, step in enumerate(steps) if step["change"] is None)
    if not diff.pair or len(steps) - start < 2:
        return None
    colours, titles = colours_of(diff), wrapped(step_titles(diff)[start:], 26)
    rows = [
        {
            "step": at,
            "lead": step["lead"],
            "before": step["lead"] - (step["change"] or 0),
            "colour": colours[diff.pair[step["lead"] < 0]] if step["lead"] else GREY,
        }
        for at, step in enumerate(steps[start:])
    ]
    failed = has_failed_runs(diff, diff.pair)
    first, second = failures.marked(map(phrases.short, diff.pair), failed)
    title = wrapped([f"Lead of {first} over {second}"], 50)[0]
    x = quantity("lead", list(title), {"tickCount": 5}, zero=True, padding=12)
    placed = {"y": category("step"), "x": x}
    layers = [
        layer([{"lead": 0}], "rule", {"x": x}, color=INK),
        layer(rows, "rule", placed | {"x2": {"field": "before"}}, color=GREY, strokeWidth=4),
        layer(rows, "circle", placed | {"color": literal("colour")}, size=110, opacity=1),
    ]
    caption = phrases.paragraph(
        "Each dot is the lead after a step, and its bar starts from the lead before it.",
        f"To the right of zero {first} is ahead, and to the left {second}.",
        "Earlier steps have other units." if start else "",
        failures.key(failed),
    )
    height = (row_height(titles) + 12) * len(rows)
    return chart(caption, {"layer": layers, "width": 320, "height": height}, step=titles)
