"""The order that survives every check: its tiers, its diagram, and the subject's standing."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ranklens import phrases
from ranklens.report import views
from ranklens.report.views import View
from ranklens.results import AuditRecord, RankingRecord


@dataclass(frozen=True)
class Diagram:
    """A triangle with a cell for each pair of leaders."""

    tiers: tuple[tuple[str, ...], ...]
    surviving: set[tuple[str, str]]

    @property
    def methods(self) -> list[str]:
        return [method for tier in self.tiers for method in tier]


def diagram(result: RankingRecord) -> Diagram | None:
    if not isinstance(result, AuditRecord) or not result.ordering or result.order.is_empty():
        return None
    return Diagram(result.ordering.tiers, set(result.order.select("better", "worse").iter_rows()))


def tier_of(result: RankingRecord) -> dict[str, int]:
    """Each leader's tier, from 1. It is empty if there are no tiers to tell apart."""
    tiers = result.ordering.tiers if isinstance(result, AuditRecord) and result.ordering else ()
    if len(tiers) < 2:
        return {}
    return {method: number for number, tier in enumerate(tiers, 1) for method in tier}


def standings(audit: AuditRecord) -> dict[str, tuple[str, str | None]]:
    """For each rival, the verb that the subject takes, and the checks that their gap fails."""
    verbs = {"loses": "loses to", "level": "is level with"}
    return {
        row["rival"]: (verbs.get(row["relation"], row["relation"]), _failed_checks(row))
        for row in audit.standing.iter_rows(named=True)
    }


def _failed_checks(row: Mapping[str, Any]) -> str | None:
    """None if the two are level, and so have no gap to check."""
    if row["relation"] == "level":
        return None
    return ", ".join(views.CHECK_TITLES.get(check, check).lower() for check in row["fails"])


def standing_view(audit: AuditRecord, most: int) -> View:
    """The rivals that are closest to the subject, in the order of the ranking."""
    table, words = audit.standing.with_row_index(), standings(audit)
    closest = table.sort(abs(table["lead"]), maintain_order=True).head(most).sort("index")
    leads = views.numbers(closest["lead"].to_list(), 3)
    rows = [
        (words[rival][0], rival, lead, words[rival][1] or "–")
        for rival, lead in zip(closest["rival"], leads, strict=True)
    ]
    note = (
        "“Beats” and “loses to” survive every check; “leads” and “trails” do not. "
        + views.showing(len(rows), len(table), "rivals", "the closest")
    )
    header = (phrases.short(views.subject_of(audit)), "Method", "Lead", "Checks that the gap fails")
    return View(header, rows, (0, 1, 3), note)
