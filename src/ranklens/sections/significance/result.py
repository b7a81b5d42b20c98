"""The classical rank tests over scenarios."""

from typing import Annotated

import polars as pl

from ranklens.records.base import Names, Real, Record, Result
from ranklens.records.columns import Columns

MEAN_RANKS = Columns(method=str, mean_rank=float)
PAIRS = Columns(
    a=str, b=str, wins=int, ties=int, losses=int, p_value=float, p_holm=float, significant=bool
)


class Friedman(Record):
    """Friedman's test, and Iman and Davenport's F."""

    statistic: Real
    p_value: Real
    tie_corrected: bool = True
    iman_davenport: Real
    iman_davenport_p_value: Real


class Significance(Result):
    """Friedman and Wilcoxon tests, the critical difference, and pairwise wins.

    Attributes
    ----------
    mean_ranks : polars.DataFrame
        Of the leaders and the claim's subject, with every scenario counting equally.
    pairs : polars.DataFrame
        `a` has the better mean rank, and `wins` counts the scenarios in which it beats `b`.
    equivalence : float
        Differences of at most this size count as ties in `pairs`, but not in the tests.
    favoured : tuple of pairs
        (better, worse) for each pair that differs, as the Wilcoxon test sees it.
    groups : tuple of tuples
        Methods among which no pair differs significantly: the diagram's bars. Every such pair is
        in a group, whose members need not be neighbours in mean rank.
    cycles : tuple of tuples
        Methods that beat one another in a circle, by majorities of scenarios.
    """

    level: float
    scenarios: int
    friedman: Friedman
    critical_difference: float
    mean_ranks: Annotated[pl.DataFrame, MEAN_RANKS]
    equivalence: float
    pairs: Annotated[pl.DataFrame, PAIRS]
    favoured: tuple[tuple[str, str], ...] = ()
    groups: tuple[Names, ...]
    cycles: tuple[Names, ...]
