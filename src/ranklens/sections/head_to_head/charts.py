"""The forest plot: each part's gap with its interval, above the whole gap."""

from ranklens.report.charts.style import (
    GREY,
    INK,
    PALETTE,
    Chart,
    Spec,
    category,
    chart,
    layer,
    literal,
    quantity,
    row_height,
)
from ranklens.report.failures import MARK
from ranklens.report.lettering import wrapped
from ranklens.results import AuditRecord
from ranklens.sections.head_to_head import tables
from ranklens.sections.head_to_head.result import HeadToHead
from ranklens.text import phrases
from ranklens.text.parts import plain

# With more, the page would fold the chart away.
_MOST_ROWS = 16
_AHEAD, _BEHIND = PALETTE[0], PALETTE[4]


def forest_plot(audit: AuditRecord, found: HeadToHead) -> Chart:
    parts, level = tables.shown_parts(found, _MOST_ROWS), tables.level_of(audit, found)
    subject, rival = phrases.short(found.subject), phrases.short(found.rival)
    # Ratios put scenarios of any size on one axis, but only a test in logs gives them intervals.
    in_ratios = parts["ratio_low"].count() > 0
    fields = ("ratio", "ratio_low", "ratio_high") if in_ratios else ("gap", "low", "high")
    rows: list[Spec] = []
    labels = parts["label"].to_list()
    for part in parts.iter_rows(named=True):
        is_clear = part["p_holm"] is not None and part["p_holm"] <= 1 - level
        colour = GREY if not is_clear else _AHEAD if part["gap"] > 0 else _BEHIND
        rows.append(_row(len(rows), [part[field] for field in fields], colour, "circle"))
    if found.parts_pool == audit.recipe["pool"]:
        per_unit = 1 if in_ratios else found.points or 1
        whole = [value and value * per_unit for value in (getattr(found, x) for x in fields)]
        rows.append(_row(len(rows), whole, INK, "diamond"))
        labels.append(f"All {found.part_noun}s")

    names = wrapped(labels, 28)
    for lines, lacks_runs in zip(names, parts["lacks_runs"], strict=False):
        lines[-1] += MARK * lacks_runs
    title = f"Ratio of {found.part_score}" if in_ratios else tables.gap_title(found)
    scale: Spec = {"type": "log", "nice": False} if in_ratios else {}
    x = quantity("value", wrapped([plain(title)], 48)[0], {"tickCount": 5}, padding=8, **scale)
    at = {"y": category("part"), "color": literal("colour")}
    intervals = [row for row in rows if None not in (row["low"], row["high"])]
    ends = {"x": x | {"field": "low"}, "x2": {"field": "high"}}
    layers = [
        layer([{"value": int(in_ratios)}], "rule", {"x": x}, color=INK, strokeDash=[4, 3]),
        layer(intervals, "rule", at | ends, strokeWidth=2),
        layer(
            rows, "point", at | {"x": x, "shape": literal("shape")}, filled=True, size=60, opacity=1
        ),
    ]
    what = f"The lead of {subject} over {rival}"
    if in_ratios:
        what = f"The score of {subject} over that of {rival}"
    key = ""
    if (parts["p_holm"] <= 1 - level).any():
        key = "Blue leads and orange deficits exceed the noise after Holm's correction."
    note = tables.parts_note(found, parts, level)
    caption = phrases.paragraph(f"{what} in each {found.part_noun}.", key, note)
    size = {"width": 320, "height": row_height(names) * len(rows)}
    return chart(caption, {"layer": layers, **size}, part=names)


def _row(position: int, values: list[float | None], colour: str, shape: str) -> Spec:
    ends = dict(zip(("value", "low", "high"), values, strict=True))
    return {"part": position, **ends, "colour": colour, "shape": shape}
