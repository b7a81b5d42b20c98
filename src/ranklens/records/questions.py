"""What a question about either kind of study has to say. The wording asks it."""

from dataclasses import dataclass

from ranklens.records.base import Names

# A winner is asked about if the median method has over this many times its results.
TIMES_AS_MANY = 10


@dataclass(frozen=True)
class Consequence:
    """What one answer to a question would give."""

    winners: Names
    claim_holds: bool


@dataclass(frozen=True)
class WinnerHasFewResults:
    method: str
    n_results: int
    median: float
    # What each value of `min_results` gives, with the one to suggest first.
    outcomes: dict[int, Consequence]
