"""What the lead rests on."""

from typing import Annotated

import polars as pl

from ranklens.records.base import Names, Result
from ranklens.records.columns import Columns

REMOVALS = Columns(axis=str, label=str, winners=list[str], flips=bool)
SHARES_OF_LEAD = Columns(axis=str, label=str, weight=float, share=float, exact=bool)


class Influence(Result):
    """What the lead rests on.

    Attributes
    ----------
    fewest_scenarios, fewest_rival, fewest_exact
        The fewest scenarios whose removal flips the claim, the rival that does it, and whether
        it is certain that no fewer would do.
    without : polars.DataFrame
        The `winners` without each scenario, metric or rival, and whether that `flips` the claim.
        A false claim flips by becoming true or a tie.
        No winners means that the recipe cannot run after that removal.
    cut_down : tuple of str
        The axes on which only some removals were tried.
    shares : polars.DataFrame
        Each scenario's, outermost group's and metric's share of the lead over the closest rival.
        Those of one axis add up to one where they are `exact`.
    """

    fewest_scenarios: Names | None
    fewest_rival: str | None
    fewest_exact: bool
    without: Annotated[pl.DataFrame, REMOVALS]
    cut_down: Names
    shares: Annotated[pl.DataFrame, SHARES_OF_LEAD]
