"""The mean score beside the mean rank."""

from typing import Annotated

import polars as pl

from ranklens.records.base import Names, Result
from ranklens.records.columns import Columns

SCORE_AND_RANK = Columns(
    method=str, mean_score=float, by_score=float, mean_rank=float, by_rank=float
)


class ScoreVsRank(Result):
    """The mean score beside the mean rank.

    Attributes
    ----------
    methods : polars.DataFrame
        Each method's mean score and mean rank, and its place by each.
    score_winners, rank_winners : tuple of str
        Who is first by each.
    pair : tuple of str
        The best-placed two that they order differently. The mean score prefers the first.
    scenarios : tuple of str
        The fewest scenarios without which it would not.
    """

    methods: Annotated[pl.DataFrame, SCORE_AND_RANK]
    score_winners: Names
    rank_winners: Names
    pair: Names
    scenarios: Names
    # Set if the mean score adds unscaled values of very different sizes.
    on_different_scales: bool = False
