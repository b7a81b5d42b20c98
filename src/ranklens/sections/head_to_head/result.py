"""The gap between the subject and its deciding rival, and where it comes from."""

from dataclasses import dataclass
from typing import Annotated, Literal

import polars as pl

from ranklens.records.base import Caveat, Names, Real, Result
from ranklens.records.columns import Columns

PARTS = Columns(
    label=str,
    weight=float,
    gap=float,
    low=float,
    high=float,
    p_value=float,
    p_holm=float,
    ratio=float,
    ratio_low=float,
    ratio_high=float,
    only_subject=int,
    only_rival=int,
    lacks_runs=bool,
)
ITEMS = Columns(scenario=str, item=str, only=str)


@dataclass(frozen=True)
class PartsTried(Caveat):
    """How many parts the budget allowed a test for, and how many of those tests it cut down."""

    tried: int
    wanted: int
    cut_down: int


class HeadToHead(Result):
    """The subject against the rival that decides the claim. A positive gap favours the subject.

    Attributes
    ----------
    gap, low, high, p_value : float or None
        In the score's units, and the same as in the rival's row of `standing`. `level` is the
        interval's, and None stands for noise that could not be measured.
    noise : tuple of str
        Whether the test is of the noise between "replicates", "scenarios" or "votes". With two, the
        interval spans both of theirs, and the p-value is the larger.
    only_rival : int or None
        For paired items that score 0 or 1: how many of the `shared_items` only the rival has right.
        Likewise `only_subject`.
    items : polars.DataFrame
        Those items, each with the `only` method that has it right.
    ratio, ratio_low, ratio_high : float or None
        The subject's score over the rival's, for times and for geometric means.
    parts : polars.DataFrame
        The same for each outermost group, or else each scenario, as `parts_by` says. Each interval
        is that part's own, and `p_holm` is corrected for the number of parts.
    parts_pool : str or None
        The pool that scores the parts. It is the recipe's own, if that is some kind of mean.
    points : float or None
        If the score is a share, the percentage points in one of its units.
    in_seconds : bool
        Whether the score is a time that a timing tool measured.
    """

    subject: str
    rival: str
    # Whether the claim has no other rival.
    sole_rival: bool
    gap: float
    low: Real
    high: Real
    p_value: Real
    level: float
    noise: Names = ()
    points: float | None = None
    in_seconds: bool = False
    ratio: Real = None
    ratio_low: Real = None
    ratio_high: Real = None
    shared_items: int | None = None
    only_subject: int | None = None
    only_rival: int | None = None
    items: Annotated[pl.DataFrame, ITEMS] = ITEMS.empty_by_default()
    parts: Annotated[pl.DataFrame, PARTS] = PARTS.empty_by_default()
    parts_by: Literal["group", "scenario"] | None = None
    parts_pool: str | None = None
    # What the user calls a part, and the parts' score.
    part_noun: str = ""
    part_score: str = ""
