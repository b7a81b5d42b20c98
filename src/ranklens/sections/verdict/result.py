"""The claim, its checks and the verdict."""

from typing import Annotated

import polars as pl

from ranklens.records.base import Names, Record, Result
from ranklens.records.columns import Columns

CHECK_RESULTS = Columns(["outcome"], id=str, status=str, text=str, required=bool, outcome=str)


class Verdict(Result):
    """The checks, and a conditional paragraph for a paper. It gives no score.

    Attributes
    ----------
    headline : str
        The judgement and the strongest thing that holds, in at most 60 words.
    text : str
        The paragraph.
    checks : polars.DataFrame
        Each check's `id`, `status` and `text`, and whether it is `required`. If it does not
        pass, its `outcome` is "reversed", "inconclusive", "conditional" or "untested".
    passed : bool
        Whether every required check passes.
    noise : tuple of str
        What the checks of noise found.
    """

    headline: str = ""
    text: str
    checks: Annotated[pl.DataFrame, CHECK_RESULTS]
    passed: bool
    noise: Names


class ClaimMade(Record):
    """The claim under audit: fewer than `within` rivals are level with `method` or ahead of it.

    Attributes
    ----------
    beats : tuple of str
        The rivals that count. If it is empty, all other methods do.
    stated : bool
        False for the default claim, that the winner is first.
    true : bool
        Whether it holds under the declared recipe.
    """

    method: str
    beats: Names
    within: int
    stated: bool
    true: bool
