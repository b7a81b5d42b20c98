"""The order that survives every check, as a diagram."""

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
