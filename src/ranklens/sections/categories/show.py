"""The leader of each category."""

from collections.abc import Iterator
from functools import partial

from ranklens.report import views
from ranklens.report.blocks import EVERYWHERE, Block, Sentences, TableBlock
from ranklens.report.views import View
from ranklens.results import AuditRecord, Categories
from ranklens.text import phrases


def show(categories: Categories, _: AuditRecord) -> Iterator[Block]:
    yield Sentences(categories.statements)
    view = partial(_leaders, categories)
    yield TableBlock("categories", "The leader of each category", view, EVERYWHERE, "topic")


def _leaders(categories: Categories, most: int) -> View:
    rows = [
        (
            row["column"],
            row["value"],
            (phrases.listing(row["winners"]) or "–") + (" (provisional)" * row["provisional"]),
            f"{row['votes']:,}",
            views.rank_text(row["subject_rank"]),
        )
        for row in categories.leaders.head(most).iter_rows(named=True)
    ]
    note = "Each row rates its own votes alone, so a new leader may be chance. " + views.showing(
        len(rows), len(categories.leaders), "categories", "the first"
    )
    header = ("Column", "Value", "First", "Votes", "The subject's rank")
    return View(header, rows, (0, 1, 2), note.strip())
