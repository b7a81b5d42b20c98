"""The winners under each other analysis of the votes, and after each removal."""

from typing import Annotated

import polars as pl

from ranklens.records.base import Result
from ranklens.records.columns import Columns

ALTERNATIVES = Columns(change=str, column=str, winners=list[str], lead=float, flips=bool)
REMOVALS = Columns(axis=str, label=str, winners=list[str], lead=float, flips=bool)


class Refits(Result):
    """The ratings fitted again, with one thing changed.

    In both tables, `lead` is the subject's over the closest rival, and `flips` says whether the
    claim does. No `winners` means that the methods could not be rated.

    Attributes
    ----------
    alternatives : polars.DataFrame
        Each other analysis: its `change`, and the `column` of clusters or the control that it is
        about.
    without : polars.DataFrame
        Each rival or cluster that was removed.
    """

    alternatives: Annotated[pl.DataFrame, ALTERNATIVES]
    without: Annotated[pl.DataFrame, REMOVALS]
