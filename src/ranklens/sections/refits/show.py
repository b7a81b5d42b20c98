"""Each other analysis, and the removals that matter most."""

from collections.abc import Iterable, Iterator
from functools import partial

import polars as pl

from ranklens.report import views
from ranklens.report.blocks import Block, Sentences, TableBlock
from ranklens.report.views import View
from ranklens.results import AuditRecord, Refits
from ranklens.text import phrases
from ranklens.wording.votes import vote_change_in_words

_LEAD = "The lead is the subject's, in points, over the rival that was closest before the change."


def show(refits: Refits, _: AuditRecord) -> Iterator[Block]:
    yield Sentences(refits.statements)
    yield TableBlock("alternatives", "Other analyses", partial(_alternatives, refits), fold="open")
    yield TableBlock("removals", "The removals that matter most", partial(_removals, refits))


def _view(changes: dict[str, Iterable[str]], table: pl.DataFrame, note: str) -> View:
    """`changes` are the columns that say what was changed, by title."""
    winners = map(phrases.listing, table["winners"].to_list())
    leads = views.aligned(table["lead"].to_list())
    rows = list(zip(*changes.values(), winners, leads, strict=True))
    words = range(len(changes) + 1)
    return View((*changes, "First", "Lead"), rows, words, f"{_LEAD} {note}".strip())


def _alternatives(refits: Refits, _: int) -> View:
    table = refits.alternatives
    changes = [vote_change_in_words(*row) for row in table.select("change", "column").iter_rows()]
    return _view({"If": changes}, table, "")


def _removals(refits: Refits, most: int) -> View:
    ran = refits.without.filter(pl.col("winners").list.len() > 0)
    by_danger = ran.sort(
        ~pl.col("flips"), pl.col("lead").abs(), nulls_last=True, maintain_order=True
    )
    table = by_danger.head(most)
    note = views.showing(len(table), len(ran), "removals", "the closest")
    return _view({"Without the": table["axis"], "Named": table["label"]}, table, note)
