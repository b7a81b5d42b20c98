"""Who failed where, and what each way of counting failed runs gives."""

from typing import Annotated

import polars as pl

from ranklens.records.base import Result
from ranklens.records.columns import Columns

FAILURE_COUNTS = Columns(method=str, scenario=str, failed=int, empty=bool)
BY_POLICY = Columns(policy=str, method=str, score=float, rank=float)
PENALTIES = Columns(metric=str, start=float, value=float, below=list[str], above=list[str])


class Failures(Result):
    """Who failed where, and what each way of counting that gives.

    Attributes
    ----------
    counts : polars.DataFrame
        The `failed` runs of each method in each scenario, and whether they left a cell `empty`.
    policies : polars.DataFrame
        The ranking under each policy that can run.
    penalties : polars.DataFrame
        For each metric, the penalty nearest to `start` at which the claim flips, and the winners
        on either side. For a metric with a target, it is a distance from the target.
    """

    counts: Annotated[pl.DataFrame, FAILURE_COUNTS]
    policies: Annotated[pl.DataFrame, BY_POLICY]
    penalties: Annotated[pl.DataFrame, PENALTIES]
