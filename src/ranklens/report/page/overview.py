"""The first screen: the leaders with their ranges, and the checks."""

import math
from dataclasses import dataclass

import polars as pl

from ranklens.report import views
from ranklens.report.checks import STATES, CheckRow, check_rows
from ranklens.report.ranges import Ranges, main_ranges
from ranklens.results import AuditRecord, RankingRecord

_LEADERS, _FEW_LEADERS = 10, 3


@dataclass(frozen=True)
class Row:
    method: str
    rank: float
    score: str
    # Whether it is the subject of a stated claim.
    claimed: bool
    # Of a rating.
    interval: str = ""


@dataclass(frozen=True)
class Leaders:
    rows: list[Row]
    ranges: dict[str, Ranges]
    # The worst rank that the bars reach.
    last_rank: float
    note: str
    score_title: str
    interval_title: str

    @property
    def in_logs(self) -> bool:
        return self.last_rank > views.MOST_EVEN_RANKS

    def position(self, rank: float) -> str:
        """How far along its bar a rank lies."""
        if self.in_logs:
            return f"{math.log(rank, self.last_rank):.1%}"
        return f"{(rank - 1) / (self.last_rank - 1):.1%}"


def board(result: RankingRecord) -> Leaders:
    claim = views.claim_of(result)
    claimed = [claim.method, *claim.beats[:_LEADERS]] if claim and claim.stated else []
    # Few leaders leave room on the first screen for a claim about methods further down.
    near_the_top = set(claimed) <= set(result.ranking["method"].head(_LEADERS))
    n_leaders = _LEADERS if near_the_top else _FEW_LEADERS
    shown = (pl.int_range(pl.len()) < n_leaders) | pl.col("method").is_in(claimed)
    top, ranges = result.ranking.filter(shown), main_ranges(result)
    scores = views.numbers(top["score"].to_list())
    interval_title, intervals = "", [""] * len(top)
    if result.kind == "votes":
        of_ratings = views.rating_columns(result, top["method"].to_list())
        _, (interval_title, intervals), _ = of_ratings.items()
    columns = zip(top["method"], top["rank"], scores, intervals, strict=True)
    rows = [
        Row(method, rank, score, method in claimed[:1], interval)
        for method, rank, score, interval in columns
    ]
    worst = [each.ends.get(row.method, (1, 1))[1] for each in ranges.values() for row in rows]
    which = "the leaders" if near_the_top else "the leaders and those in the claim"
    notes = [
        f"{result.better.title()} scores are better.",
        views.showing(len(rows), result.shape.methods, "methods", which),
    ]
    if views.incomplete_marks(result).keys() & top["method"].to_list():
        notes.append(f"A tag marks {views.meaning_of_marks(result)}.")
    last_rank = max(2, *top["rank"], *worst)
    return Leaders(
        rows, ranges, last_rank, " ".join(notes), views.score_title(result), interval_title
    )


def checks(result: RankingRecord) -> list[tuple[CheckRow, str]]:
    """Each with its state in words, the failing ones first."""
    if not isinstance(result, AuditRecord) or not result.verdict:
        return []
    rows = sorted(check_rows(result.verdict), key=lambda row: list(STATES).index(row.state))
    words = {name: state.word for name, state in STATES.items()}
    if result.claim and not result.claim.true:
        # A false claim fails before any challenge, so none of them has reversed it.
        words["reversed"] = "Claim is false"
    return [(row, words[row.state]) for row in rows]
