"""The order that survives every check, and the standing against each rival."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from ranklens.report import views
from ranklens.report.blocks import EVERYWHERE, Beside, Block, Sentences, TableBlock, Triangle
from ranklens.report.checks import check_title
from ranklens.report.views import METHOD, Remarked, View
from ranklens.results import AuditRecord
from ranklens.sections.ordering.result import Ordering
from ranklens.text import phrases


def show(ordering: Ordering, audit: AuditRecord) -> Iterator[Block]:
    surviving = set(audit.order.select("better", "worse").iter_rows())
    yield Beside(
        "",
        [Triangle(ordering.tiers, surviving)] if surviving else [],
        [Sentences(ordering.said("tiers"), "answer"), Sentences(ordering.said_besides("tiers"))],
    )
    title = f"The standing of {phrases.short(views.subject_of(audit))} against each rival"
    yield TableBlock("standing", title, partial(_standing, audit), EVERYWHERE, "topic")


def standings(audit: AuditRecord) -> dict[str, tuple[str, str | None]]:
    """For each rival, the verb that the subject takes, and the checks that their gap fails.

    The checks are None if the two are level, and so have no gap to check.
    """
    verbs, found = {"loses": "loses to", "level": "is level with"}, {}
    for rival, relation, fails in audit.standing.select("rival", "relation", "fails").iter_rows():
        checks = ", ".join(check_title(check).lower() for check in fails or ())
        found[rival] = verbs.get(relation, relation), None if relation == "level" else checks
    return found


def _standing(audit: AuditRecord, most: int) -> View:
    """The rivals that are closest to the subject, in the order of the ranking."""
    table, words = audit.standing.with_row_index(), standings(audit)
    closest = table.sort(abs(table["lead"]), maintain_order=True).head(most).sort("index")
    leads = views.numbers(closest["lead"].to_list(), 3)
    rows = []
    for row, lead in zip(closest.iter_rows(named=True), leads, strict=True):
        verb, checks = words[row["rival"]]
        rows.append((verb, row["rival"], Remarked(lead, _own_test(row)), checks or "–"))
    note = (
        "“Beats” and “loses to” survive every check; “leads” and “trails” do not. Those are "
        "corrected for multiple testing, and each pair's interval and p-value are not. "
        + views.showing(len(rows), len(table), "rivals", "the closest")
    )
    subject = views.subject_of(audit)
    who = subject if len(subject) <= 24 else "The subject"
    header = (who, METHOD, "Lead", "Checks that the gap fails")
    return View(header, rows, (0, 1, 3), note.strip())


def _own_test(row: dict[str, Any]) -> str:
    if None in (row["low"], row["high"], row["p_value"]):
        return ""
    low, high = (phrases.number(row[end], 3) for end in ("low", "high"))
    return f"({low} to {high}; {phrases.p_value(row['p_value'])})"
