"""What change of weights would overturn the claim."""

from typing import Annotated, Literal

import polars as pl

from ranklens.records.base import ByName, Names, Real, Record, Result
from ranklens.records.columns import Columns
from ranklens.sections.ranking.result import RANKING

TIPPING = Columns(label=str, weight=float, rival=str, now=float)
ATTAINABLE = Columns(method=str, can_win=bool, best_rank=int, worst_rank=int, proven=bool)
CURVE = Columns(label=str, weight=float, method=str, score=float)
BY_TRAIT_LEVEL = Columns(
    ["is_range"],
    trait=str,
    level=str,
    scenarios=int,
    now=float,
    winners=list[str],
    winner_rank=float,
    weight=float,
    rival=str,
    is_range=bool,
)


def nearest_tipping(tipping: pl.DataFrame) -> int | None:
    """The row of the label whose weight has the shortest way to go."""
    return (tipping["weight"] - tipping["now"]).abs().round(9).arg_min()


class Sampled(Record):
    """Wins under random weights, drawn from Dirichlet(concentration × the declared weights).

    Attributes
    ----------
    claim_share : float or None
        The share of the draws in which a stated claim holds.
    win_share : mapping
        Each method's share of the draws in first place.
    standard_error : float
        The largest Monte Carlo error of those shares.
    acceptability : mapping
        For each leader, its share of the draws in first place, in second place, and so on.
    central_weights : mapping
        For the most frequent winners, the mean of the weights with which they win.
    """

    concentration: float
    draws: int
    claim_share: float | None = None
    win_share: ByName[float]
    standard_error: float
    acceptability: ByName[tuple[float, ...]]
    central_weights: ByName[ByName[float]]


class WeightFlips(Result):
    """The flips of one set of weights. A flip is a rival and the subject drawing level.

    Attributes
    ----------
    exact : bool
        Whether the flips come from formulas. A search finds real flips, but may miss nearer ones.
    shift, rival, witness
        The least weight that must move, who then draws level, and the weights afterwards. If
        the claim is false, each `rival` is the one that the subject draws level with.
    witness_ranking : polars.DataFrame
        Each `method`'s `score` and `rank` under the witness.
    moved_from, moved_to : tuple of str
        The labels that lose and gain weight in the witness, the largest change first.
    tilt, tilt_rival, tilt_exact
        How many times more some labels would have to count, the rival that then draws level, and
        whether it is certain that no smaller tilt would do.
    tilt_witness : mapping or None
        The weights after that tilt.
    obstacle : {"inert", "dominance", None}
        Why nothing can flip: these weights move no score, or one side is better nowhere.
    tipping : polars.DataFrame
        For each label, the nearest `weight` that flips, beside its weight `now`.
    attainable : polars.DataFrame
        Each leader's best and worst rank under any weights.
    dominance : tuple of pairs
        (better, worse), where the first is worse nowhere and better somewhere.
    sampled : tuple of Sampled
        Wins under random weights, from far to near the declared ones.
    curve : polars.DataFrame
        The leaders' scores as the weight of the label that is nearest to tipping rises from 0.
    """

    exact: bool
    shift: Real
    rival: str | None
    witness: ByName[float] | None
    witness_ranking: Annotated[pl.DataFrame, RANKING] = RANKING.empty_by_default()
    moved_from: Names = ()
    moved_to: Names = ()
    tilt: Real
    tilt_rival: str | None
    tilt_exact: bool | None = None
    tilt_witness: ByName[float] | None = None
    obstacle: Literal["inert", "dominance"] | None = None
    tipping: Annotated[pl.DataFrame, TIPPING]
    attainable: Annotated[pl.DataFrame, ATTAINABLE]
    dominance: tuple[tuple[str, str], ...]
    sampled: tuple[Sampled, ...]
    key_statements: Names = ()
    curve: Annotated[pl.DataFrame, CURVE]


class DerivedTilt(Record):
    """The least tilt that flips the claim, of metric weights that are derived from the scores.

    Attributes
    ----------
    tilt, rival, exact
        As `tilt`, `tilt_rival` and `tilt_exact` of `WeightFlips`.
    factors : mapping or None
        How many times its derived weight each metric then has, in every scenario.
    """

    tilt: Real
    rival: str | None
    exact: bool
    factors: ByName[float] | None


class Weights(Result):
    """What change of weights would overturn the claim.

    Attributes
    ----------
    scenario, metric, group, metric_group : WeightFlips or None
        None where there are no such weights to move.
    derived : DerivedTilt or None
        In place of `metric`, if the metric weights are derived from the scores.
    by_trait : polars.DataFrame
        For each level of each trait: its weight `now`, who wins there, and its tipping `weight`.
        `is_range` is set where a level is a range of numbers.
    """

    scenario: WeightFlips | None
    metric: WeightFlips | None
    group: WeightFlips | None = None
    metric_group: WeightFlips | None = None
    derived: DerivedTilt | None = None
    trait_statements: Names = ()
    by_trait: Annotated[pl.DataFrame, BY_TRAIT_LEVEL]

    def by_axis(self) -> dict[str, WeightFlips]:
        """The flips of each set of weights that can be moved."""
        axes = ("scenario", "group", "metric", "metric_group")
        return {axis: flips for axis in axes if (flips := getattr(self, axis))}
