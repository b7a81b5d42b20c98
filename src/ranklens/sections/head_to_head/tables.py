"""The parts of the gap, and the items that changed, as people read them."""

from typing import Any

import polars as pl

from ranklens.report import views
from ranklens.report.failures import MARK
from ranklens.report.views import View
from ranklens.results import AuditRecord
from ranklens.sections.head_to_head.result import HeadToHead
from ranklens.text import phrases


def shown_parts(found: HeadToHead, most: int) -> pl.DataFrame:
    """Those that add most to the gap or take most from it, from the largest gap down."""
    adds = (pl.col("weight") * pl.col("gap")).abs()
    parts = found.parts.drop_nulls("gap").sort(adds, descending=True, maintain_order=True)
    return (
        parts.head(most)
        .sort("gap", descending=True, maintain_order=True)
        .with_columns(pl.col("gap", "low", "high") * (found.points or 1))
    )


def gap_title(found: HeadToHead) -> str:
    unit = " (points)" if found.points else " (seconds)" if found.in_seconds else ""
    return f"Gap in {found.part_score}{unit}"


def parts_note(found: HeadToHead, parts: pl.DataFrame, level: float) -> str:
    noun, notes = found.part_noun, []
    if parts["low"].count():
        notes.append(
            f"Each {phrases.percent(level)} interval is that of an audit of its {noun} alone, "
            "without a correction."
        )
    if ((parts["low"] == 0) != (parts["high"] == 0)).any():
        notes.append("One that ends at 0 was extended, since a stricter test leaves that gap open.")
    if parts["lacks_runs"].any():
        notes.append(
            "† One of the two lacks runs there, so the gap may count filled or unmatched ones."
        )
    which = "those that move the gap most"
    notes.append(views.showing(len(parts), found.parts["gap"].count(), f"{noun}s", which))
    return phrases.paragraph(*notes)


def level_of(audit: AuditRecord, found: HeadToHead) -> float:
    """The plan's, which the whole gap's exceeds if its subject was picked for its score."""
    return audit.measurements.level if audit.measurements else found.level


def parts_view(audit: AuditRecord, found: HeadToHead, most: int) -> View:
    parts = shown_parts(found, most)
    columns = {found.part_noun.capitalize(): parts["label"].to_list()}
    gaps = parts.select("gap", "lacks_runs").iter_rows()
    columns["Gap"] = [phrases.number(gap, 3) + MARK * lacks_runs for gap, lacks_runs in gaps]
    if parts["low"].count():
        columns["Interval"] = list(map(_span, parts["low"], parts["high"]))
        columns["p (Holm)"] = [views.or_dash(_p_value, p) for p in parts["p_holm"]]
    notes = [f"{gap_title(found)}, positive if it favours {phrases.short(found.subject)}."]
    if parts["ratio"].count():
        columns["Ratio"] = [views.or_dash(phrases.factor, ratio) for ratio in parts["ratio"]]
        notes.append(f"The ratio is its score over that of {phrases.short(found.rival)}.")
    if found.shared_items:
        columns["Fixed"] = [f"{n:,}" for n in parts["only_subject"]]
        columns["Broken"] = [f"{n:,}" for n in parts["only_rival"]]
        notes.append(_items_key(found))
    note = phrases.paragraph(*notes, parts_note(found, parts, level_of(audit, found)))
    return View(list(columns), list(zip(*columns.values(), strict=True)), note=note)


def items_view(found: HeadToHead, most: int) -> View:
    """By scenario, for when the parts are groups."""
    is_fixed = pl.col("only") == found.subject
    counts = found.items.group_by("scenario", maintain_order=True).agg(
        fixed=is_fixed.sum(), broken=(~is_fixed).sum()
    )
    shown = counts.sort("broken", "fixed", descending=True, maintain_order=True).head(most)
    rows = [(label, f"{fixed:,}", f"{broken:,}") for label, fixed, broken in shown.iter_rows()]
    more = views.showing(len(rows), len(counts), "scenarios", "those with the most broken items")
    return View(("Scenario", "Fixed", "Broken"), rows, note=f"{_items_key(found)} {more}".strip())


def _items_key(found: HeadToHead) -> str:
    subject, rival = phrases.short(found.subject), phrases.short(found.rival)
    return f"Only {subject} has a fixed item right, and only {rival} a broken one."


def _span(low: Any, high: Any) -> str:
    if low is None or high is None:
        return "–"
    return f"{phrases.number(low, 3)} to {phrases.number(high, 3)}"


def _p_value(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.2g}"
