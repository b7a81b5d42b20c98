"""What the single runs of a replicated study with one metric show."""

from typing import Annotated, Literal

import polars as pl

from ranklens.results.base import Result
from ranklens.results.columns import Columns

AGGREGATES = Columns(method=str, measure=str, value=float, low=float, high=float)
IMPROVEMENT = Columns(a=str, b=str, probability=float, low=float, high=float)
PROFILE = Columns(method=str, threshold=float, share=float)


class RunLevel(Result):
    """The measures of Agarwal et al. (2021) for the leaders, on scaled scores.

    Attributes
    ----------
    better : {"lower", "higher"}
        The direction of the scores. A lower `optimality_gap` is always better.
    aggregates : polars.DataFrame
        The `mean`, `median`, `iqm` and `optimality_gap`, each with an interval at `level` for the
        noise between replicates. The intervals are not simultaneous.
    improvement : polars.DataFrame
        The probability that a run of `a` beats a run of `b` in the same scenario.
    profile : polars.DataFrame
        The share of each method's runs that are better than each threshold.
    """

    level: float
    better: Literal["lower", "higher"]
    aggregates: Annotated[pl.DataFrame, AGGREGATES]
    improvement: Annotated[pl.DataFrame, IMPROVEMENT]
    profile: Annotated[pl.DataFrame, PROFILE]
