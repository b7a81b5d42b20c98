"""What other recipes give."""

from typing import Annotated

import polars as pl

from ranklens.core.stages.choices import CHOICES
from ranklens.records.base import ByName, Names, Real, Record, Result
from ranklens.records.columns import Columns

CHANGES = Columns(choice=str, option=str, winners=list[str])
RECIPE_RANGES = Columns(
    method=str, best_rank=float, worst_rank=float, fewest_changes=int, changes=list[str]
)
NOT_VARIED = Columns(["cause"], choice=str, reason=str, cause=str)
DROPPED = Columns(choice=str, option=str, reason=str, recipes=int)
RECIPES = Columns(
    declared=bool,
    **dict.fromkeys(CHOICES, str),
    changes=int,
    tau=float,
    winners=list[str],
    better=str,
    scores=list[float],
    ranks=list[float],
)


class Agreement(Record):
    """Kendall's tau-b between each other recipe's ranking and the declared one."""

    median: Real
    lowest: Real


class Choices(Result):
    """The ranking under every recipe in the product of the alternatives.

    Attributes
    ----------
    options : mapping
        The options tried for each choice, the declared one first.
    wins : mapping
        In how many recipes each method is first. It is a count, not a probability.
    single_changes : polars.DataFrame
        The `winners` after each single change to the recipe. None means that it cannot run.
    flips : polars.DataFrame
        The single changes that flip the claim. If it is false, they make it true or a tie.
    n_holding, changes_to_hold
        In how many recipes the claim holds, and the fewest changes under which it does.
    methods : polars.DataFrame
        Each method's best and worst rank, and the fewest changes that make it first.
    not_varied, dropped : polars.DataFrame
        The choices that cannot matter and the options that cannot run or are not reasonable,
        with the reasons.
    recipes : polars.DataFrame
        One row for each recipe. Its `scores` and `ranks` follow the order of `methods`.
    """

    n_recipes: int
    options: ByName[Names]
    wins: ByName[int]
    n_holding: int | None = None
    changes_to_hold: Names | None = None
    flips: Annotated[pl.DataFrame, CHANGES]
    single_changes: Annotated[pl.DataFrame, CHANGES]
    methods: Annotated[pl.DataFrame, RECIPE_RANGES]
    agreement: Agreement
    not_varied: Annotated[pl.DataFrame, NOT_VARIED]
    dropped: Annotated[pl.DataFrame, DROPPED]
    recipes: Annotated[pl.DataFrame, RECIPES]

    def multiverse(self) -> pl.DataFrame:
        """One row for each recipe and method: the options, the score and the rank."""
        methods = pl.lit(self.methods["method"].implode()).first()
        return (
            self.recipes.with_row_index("recipe", 1)
            .drop("winners", "tau")
            .with_columns(method=methods, score="scores", rank="ranks")
            .drop("scores", "ranks")
            .explode("method", "score", "rank")
        )

    def tables(self) -> dict[str, pl.DataFrame]:
        return super().tables() | {"recipes": self.multiverse()}
