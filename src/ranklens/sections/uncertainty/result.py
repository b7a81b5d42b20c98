"""Whether new replicates, or other scenarios like these, would change the ranking."""

from typing import Annotated, Literal

import polars as pl

from ranklens.inference.assumptions import Assumption, Over
from ranklens.records.base import Names, Result
from ranklens.records.columns import Columns

# With more methods than this, rank sets that hold all together say little.
LARGE_BOARD = 15

RANK_SETS = Columns(method=str, low=int, high=int)
INTERVALS = Columns(method=str, score=float, low=float, high=float)
RIVAL_TESTS = Columns(rival=str, lead=float, se=float, p_value=float)


class RankSets(Result):
    """The ranks that each method could truly hold, given one kind of noise.

    Attributes
    ----------
    rank_sets : polars.DataFrame
        From `low` to `high`. At `level`, all of them hold their method's true rank together.
    own_ranks : polars.DataFrame
        The same for one method at a time: each range holds its method's true rank at `level`.
        With many methods these are much narrower.
    spans : polars.DataFrame
        Each method's best and worst rank in any one scenario: a description, with no confidence
        level. It is empty unless the scenarios are too few to rank a large board by.
    possible_winners : tuple of str
        The methods that could be first.
    intervals : polars.DataFrame
        One interval for each score. They are not simultaneous.
    winner_tests : polars.DataFrame
        The lead over each rival, with an unadjusted two-sided test. It is in logs for a geometric
        mean. Where several tests apply, it is the one with the largest p-value.
    assumed : tuple of str
        What the tests assumed or allowed for, such as `folds` or `single_runs`.
    holds_unless : tuple of str
        If the claim is `conditional` on this noise: the designs under which it is not clear.
    holds_if_independent : bool
        Set if this noise leaves the claim open only because `dependence` is unstated.
    disasters_to_undo : int or None
        For a bounded metric and a lead beyond the noise: about how many more units with the worst
        possible result would undo the lead. No test can see a disaster that the sample lacks.
    """

    level: float
    units: int
    estimator: Literal["jackknife", "bootstrap", "sandwich"]
    rank_sets: Annotated[pl.DataFrame, RANK_SETS]
    own_ranks: Annotated[pl.DataFrame, RANK_SETS] = RANK_SETS.empty_by_default()
    spans: Annotated[pl.DataFrame, RANK_SETS] = RANK_SETS.empty_by_default()
    possible_winners: Names
    intervals: Annotated[pl.DataFrame, INTERVALS]
    winner_tests: Annotated[pl.DataFrame, RIVAL_TESTS]
    assumed: tuple[Assumption, ...] = ()
    holds_unless: tuple[Assumption, ...] = ()
    holds_if_independent: bool = False
    disasters_to_undo: int | None = None


class Uncertainty(Result):
    """Rank sets over replicates and over scenarios, which are never merged, or else over votes.

    Attributes
    ----------
    resample : {"scenarios", "replicates", "votes"}
        Which the plan treats as the sample.
    replicates, scenarios, votes : RankSets or None
        None without two such units.
    """

    resample: Over
    replicates: RankSets | None
    scenarios: RankSets | None
    votes: RankSets | None = None
