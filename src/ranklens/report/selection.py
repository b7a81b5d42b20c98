"""What a figure or table has room to show."""

from ranklens.results import RankingRecord


def subject_of(result: RankingRecord) -> str:
    """The method that the audit is about."""
    return result.winners[0]


def shown_methods(result: RankingRecord, most: int) -> list[str]:
    """The leaders, best first. The subject takes the last place if it is not among them."""
    leaders, subject = result.ranking["method"].head(most).to_list(), subject_of(result)
    return leaders if subject in leaders else [*leaders[:-1], subject]


def is_weighted(result: RankingRecord) -> bool:
    """Whether some scenarios that count do so more than others."""
    return len({round(weight, 12) for weight in result.scenario_weights.values() if weight}) > 1
