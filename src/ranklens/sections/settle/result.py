"""How much more data it would take to settle the claim."""

from typing import Annotated

import polars as pl

from ranklens.records.base import Real, Record, Result
from ranklens.records.columns import Columns

POWER = 0.8
HELPFUL_SCENARIOS = Columns(scenario=str, share=float)


class SampleSize(Record):
    """The units that the test against one rival has, and those it needs.

    Attributes
    ----------
    rival : str
        Of the rivals that could be tested, the one over which the lead is least sure.
    have : int
        Today's votes or scenarios, or replicates in a typical scenario.
    need : int or None
        The fewest that would give the t test 80% power, if the observed lead and spread were the
        true ones. It promises nothing, since the true lead may be nil. None if no number will do.
        Where the noise includes that between test items, they must grow in proportion.
    detectable : float or None
        The lead that today's units would find with 80% power, in the score's units. None if that
        is wider than the score allows.
    """

    rival: str
    have: int
    need: int | None
    detectable: Real


class Settle(Result):
    """What it would take to tell the lead from noise.

    Attributes
    ----------
    replicates, scenarios, votes : SampleSize or None
        None where that noise cannot be measured.
    helps_most : polars.DataFrame
        While the noise between replicates leaves the claim open: the scenarios where one more
        replicate removes most of it, each with its `share` of what one more everywhere would.
    """

    replicates: SampleSize | None
    scenarios: SampleSize | None
    helps_most: Annotated[pl.DataFrame, HELPFUL_SCENARIOS]
    votes: SampleSize | None = None
