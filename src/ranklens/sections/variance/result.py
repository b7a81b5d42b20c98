"""Whether the choices or the data move the ranking."""

from typing import Annotated

import polars as pl

from ranklens.inference.assumptions import Over
from ranklens.records.base import ByName, Real, Result
from ranklens.records.columns import Columns

FACTOR_PAIRS = Columns(first=str, second=str, share=float)
PER_METHOD = Columns(method=str, factor=str, share=float, total_effect=float)
BY_TRAIT = Columns(trait=str, share=float, by_chance=float)


class Shares(Result):
    """Shares of the variance of ranks over a balanced grid. They are None without variance.

    Attributes
    ----------
    shares, interaction
        Each factor's own share, and the rest, which comes from combinations of factors.
    total_effects : mapping
        Each factor's share together with all combinations that it is part of.
    rank_sd : float
        How many places a rank moves at all.
    levels : mapping
        How many levels each factor has.
    noise_reference : float or None
        The share of `dataset` when methods are shuffled within each scenario.
    """

    shares: ByName[Real]
    interaction: Real
    total_effects: ByName[Real]
    rank_sd: float
    levels: ByName[int]
    pairs: Annotated[pl.DataFrame, FACTOR_PAIRS]
    per_method: Annotated[pl.DataFrame, PER_METHOD]
    noise_reference: Real = None


class Variance(Result):
    """How much of the movement in rank comes from each choice and from the data.

    Attributes
    ----------
    overall : Shares or None
        For the published ranking, over every recipe and resamples of the data.
    resampled : {"scenarios", "replicates", None}
        What those resamples draw. With one scenario it is the replicates, whatever the plan says.
    by_scenario : Shares or None
        For each scenario's own ranking, under several weightings and rules.
    kendall_w, kendall_w_by_chance : float or None
        How far the scenarios agree on the order, from 0 to 1, and how far they would by chance.
    by_trait : polars.DataFrame
        The share of the movement between scenarios that lies between a trait's levels.
    """

    by_scenario: Shares | None
    overall: Shares | None
    resampled: Over | None = None
    kendall_w: Real
    kendall_w_by_chance: Real = None
    by_trait: Annotated[pl.DataFrame, BY_TRAIT]
