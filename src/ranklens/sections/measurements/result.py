"""What a paper's tables and figures need to know about the cells, beyond their values."""

from typing import Annotated

import polars as pl

from ranklens.records.base import Names, Record
from ranklens.records.columns import Columns

# What fits a page of a paper in legible type.
MOST_ROWS = 50
CELL_NOISE = Columns(scenario=str, method=str, metric=str, sd=float, se=float, p_holm=float)


class Factor(Record):
    """A factor of the design, its levels in order, and each scenario's index into them."""

    name: str
    levels: Names
    level_of: tuple[int, ...]


class Measurements(Record):
    """The design of the scenarios, and the noise in each cell.

    Attributes
    ----------
    factors : tuple of Factor
        Empty unless the scenarios are the combinations of several factors.
    monte_carlo : bool
        Whether the scenarios are a fixed design, whose noise is Monte Carlo error.
    folds : bool
        Whether errors and tests allow for the overlap of cross-validation folds.
    may_be_folds : bool
        Whether the tests allow for it, as they also do where nothing rules folds out.
    noise : polars.DataFrame
        Each cell's `sd` over its runs, its `se`, and the p-value of its difference from the best
        cell of that scenario and metric, corrected for all pairs of methods there. `sd` is None
        for rates and simulation measures, and `p_holm` beyond the scenarios that the budget allows.
        Empty without replicates or reported errors.
    """

    level: float
    factors: tuple[Factor, ...]
    monte_carlo: bool
    folds: bool
    may_be_folds: bool = False
    noise: Annotated[pl.DataFrame, CELL_NOISE]
