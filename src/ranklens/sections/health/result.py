"""The health of the benchmark."""

from typing import Annotated, Literal

import polars as pl

from ranklens.records.base import ByName, Names, Record, Result
from ranklens.records.columns import Columns

AGREEMENT = Columns(scenario=str, rho=float, against=bool)
METRIC_PAIRS = Columns(a=str, b=str, rho=float)
FAMILIES = Columns(prefix=str, scenarios=list[str], weight=float)
RELIABILITY = Columns(k=int, all=float, leaders=float)

# How many methods a correlation takes, and how many of them are the leaders.
FEWEST_METHODS = N_LEADERS = 5
# A saturated scenario's best three are within this share of the range from its best end.
NEAR_THE_BEST = 0.02
# From this correlation up, two metrics say the same.
SAME_METRIC = 0.95


class Split(Record):
    """Two sets of scenarios with different best methods.

    Attributes
    ----------
    trait, relation, value, condition : str
        The scenarios inside are those whose `trait` is "=" or "<=" the `value`. `condition` joins
        the last two.
    inside, outside : str
        The best method on each side. `tied` is set if another is as good there.
    unsure : tuple of str
        Those of the two whose lead on their side is not significant once it is allowed for that
        they were picked from several methods.
    n_inside, n_outside : int
        The scenarios on each side.
    gain : float
        How much better the score is with each side's best method than with the overall best.
    p_value : float
        How often shuffled traits give a best split with so large a gain.
    """

    trait: str
    relation: Literal["=", "<="]
    value: str
    condition: str
    inside: str
    outside: str
    tied: bool
    unsure: Names
    n_inside: int
    n_outside: int
    gain: float
    p_value: float


class ConditionalSplit(Record):
    """A split that beats chance only if some related scenarios are separate evidence.

    Attributes
    ----------
    related_by, trait
        What those scenarios share: their "results", the start of their "name", or a "trait".
    """

    split: Split
    related_by: Literal["results", "name", "trait"]
    trait: str | None


class Health(Result):
    """The health of the benchmark. A table is empty if its question could not be asked.

    Attributes
    ----------
    saturated, bounded_metrics : tuple of str
        The scenarios in which the best three methods are all but perfect, and the metrics by which
        that could be judged.
    agreement : polars.DataFrame
        Each scenario's Spearman correlation `rho` with the score from the others, lowest first, and
        whether it is significantly `against` them.
    metrics : polars.DataFrame
        The correlation `rho` of the within-scenario ranks of metrics `a` and `b`, highest first.
    families : polars.DataFrame
        The `scenarios` whose names share a `prefix`, and their `weight`, heaviest first.
    family_winners, family_settings
        Who is first once each family counts as one scenario, and the keywords that do that.
        The winners are None unless families hold over a third of the weight.
    reliability, unit
        The mean of Kendall's tau between the rankings from two disjoint sets of `k` units, which
        are scenarios or clusters: for `all` methods, and for the five `leaders` by one set.
    split : Split or None
        The best split by one trait, if it beats chance.
    conditional_split : ConditionalSplit or None
        Set instead of `split`, if clusters that the table suggests could explain it.
    split_traits, split_methods
        The traits that were tried, and the number of methods that have every scenario and so
        took part.
    pool : str
        The pool behind `agreement`, `reliability` and `split`: the recipe's if that is a weighted
        mean over scenarios, and else "mean_rank".
    """

    saturated: Names
    bounded_metrics: Names
    agreement: Annotated[pl.DataFrame, AGREEMENT]
    metrics: Annotated[pl.DataFrame, METRIC_PAIRS]
    families: Annotated[pl.DataFrame, FAMILIES]
    family_winners: Names | None
    family_settings: ByName[ByName[str] | str]
    reliability: Annotated[pl.DataFrame, RELIABILITY]
    split: Split | None
    conditional_split: ConditionalSplit | None = None
    split_traits: Names
    split_methods: int
    pool: str
    unit: str = "scenario"
