"""The leaders within each value of a column, such as a language."""

from typing import Annotated

import polars as pl

from ranklens.records.base import Result
from ranklens.records.columns import Columns

LEADERS = Columns(
    column=str, value=str, votes=int, winners=list[str], provisional=bool, subject_rank=float
)


class Categories(Result):
    """The ratings from each category's votes alone. They describe, and are not tested.

    Attributes
    ----------
    leaders : polars.DataFrame
        For each `value` of each `column`: its `votes`, its `winners`, whether their ratings there
        are `provisional`, and the `subject_rank`. No winners means that its votes link too few
        methods to rate.
    """

    leaders: Annotated[pl.DataFrame, LEADERS]
