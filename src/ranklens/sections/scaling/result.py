"""The values of the fixed anchors at which the claim flips."""

from typing import Annotated

import polars as pl

from ranklens.records.base import Result
from ranklens.records.columns import Columns

ANCHORS = Columns(metric=str, side=str, value=float, rival=str, now=float)


class Scaling(Result):
    """The nearest value of each fixed anchor at which the claim flips.

    Attributes
    ----------
    exact : bool
        Whether the values come from a formula, not from a search.
    anchors : polars.DataFrame
        For each `metric` and `side`: the `value` at the flip, the `rival`, and the anchor `now`.
    """

    exact: bool
    anchors: Annotated[pl.DataFrame, ANCHORS]
