"""The order that survives every check: its tiers and its diagram."""

from dataclasses import dataclass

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
