"""What the single runs of a replicated study with one metric show."""

from typing import Annotated, Literal

import polars as pl

from ranklens.records.base import Names, Result
from ranklens.records.columns import Columns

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
        The share of each method's runs that are better than each threshold. Between two
        thresholds, the share is that of the stricter one, or a little more if there are many runs.
    one_run : tuple of str
        The methods with at most one run in each scenario. They have no intervals.
    borrowing : tuple of str
        The others that have one run somewhere. There they take the noisiest method's spread.
    """

    level: float
    better: Literal["lower", "higher"]
    aggregates: Annotated[pl.DataFrame, AGGREGATES]
    improvement: Annotated[pl.DataFrame, IMPROVEMENT]
    profile: Annotated[pl.DataFrame, PROFILE]
    one_run: Names = ()
    borrowing: Names = ()
