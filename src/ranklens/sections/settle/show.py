"""The units that each test has and needs."""

from collections.abc import Iterator
from functools import partial

from ranklens.report import views
from ranklens.report.blocks import Block, Sentences, TableBlock, Topic
from ranklens.report.views import AGAINST, View
from ranklens.results import AuditRecord, Settle
from ranklens.sections.settle.result import POWER
from ranklens.sections.settle.words import roughly
from ranklens.text import phrases

_STILL_OPEN = ("settle_replicates", "settle_scenarios", "settle_votes")


def show(settle: Settle, _: AuditRecord) -> Iterator[Block]:
    yield Sentences(settle.said(*_STILL_OPEN))
    table = TableBlock("settle", "Sample sizes", partial(_sample_sizes, settle), fold="open")
    yield Topic(
        "What more data would settle", [Sentences(settle.said_besides(*_STILL_OPEN)), table]
    )


def _sample_sizes(settle: Settle, _: int) -> View:
    sizes = {"replicates": settle.replicates, "scenarios": settle.scenarios, "votes": settle.votes}
    rows = [
        (
            # With reported errors there are no replicates to count.
            unit if size.have > 1 else "multiples of the data",
            size.rival,
            f"{size.have:,}",
            "no number" if size.need is None else f"{roughly(size.need):,}",
            views.or_dash(partial(phrases.number, digits=3), size.detectable),
        )
        for unit, size in sizes.items()
        if size
    ]
    note = (
        f"Both are for {phrases.percent(POWER)} power. The need takes the observed lead and spread "
        "as the true ones, so it promises nothing."
    )
    header = ("Units", AGAINST, "Have", "Need", "Detectable lead")
    return View(header, rows, (0, 1), note)
