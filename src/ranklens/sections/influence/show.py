"""Shares of the lead, and the removals that change the result."""

from collections.abc import Iterator
from functools import partial

import polars as pl

from ranklens.report import views
from ranklens.report.blocks import Block, Sentences, TableBlock
from ranklens.report.views import View
from ranklens.results import AuditRecord, Influence
from ranklens.sections.verdict.result import ClaimMade
from ranklens.text import phrases


def show(influence: Influence, audit: AuditRecord) -> Iterator[Block]:
    yield Sentences(influence.statements)
    shares, removals = (partial(view, influence, audit.claim) for view in (_shares, _removals))
    yield TableBlock("shares", "Shares of the gap to the closest rival", shares)
    yield TableBlock("removals", "Removals that change the result", removals)


def _shares(influence: Influence, claim: ClaimMade | None, most: int) -> View:
    shares = influence.shares.drop_nulls(["weight", "share"]).sort(
        pl.col("axis") == "group", pl.col("share").abs(), descending=True, maintain_order=True
    )
    rows = [
        (phrases.named(axis, [label]), phrases.percent(weight), phrases.share_of_lead(share))
        for axis, label, weight, share in views.rows_of(shares, most, "axis label weight share")
    ]
    behind = phrases.short(claim.method) if claim and not claim.true else "the rival"
    note = f"A negative share favours {behind}. " + views.showing(
        len(rows), len(shares), "shares", "the largest"
    )
    return View(("Source", "Weight", "Share of the lead"), rows, note=note)


def _removals(influence: Influence, claim: ClaimMade | None, most: int) -> View:
    flipping = influence.without.filter("flips")
    removals = [
        (f"{a} {phrases.short(label)}", phrases.listing(names))
        for a, label, names in views.rows_of(flipping, most, "axis label winners")
    ]
    note = views.showing(len(removals), len(flipping), "removals", "the first")
    if claim and not claim.true:
        note = f"Each of these makes the claim true, or at least a tie. {note}"
    return View(("Without", "First"), removals, (0, 1), note)
