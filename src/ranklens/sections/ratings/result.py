"""The tables that a ranking from votes has."""

from dataclasses import dataclass

from ranklens.records.base import Caveat, Names, Real, Record
from ranklens.records.columns import Columns

RATINGS = Columns(
    method=str,
    rating=float,
    low=float,
    high=float,
    votes=int,
    provisional=bool,
    wins=int,
    losses=int,
    ties=int,
)
CONTROLS = Columns(name=str, points=float, low=float, high=float)
PAIR_RECORDS = Columns(method=str, rival=str, wins=int, losses=int, ties=int)
# The name of the first side's advantage among the controls.
SIDE = "side_advantage"
_MOST_PAIRS, _FEWEST_LEADERS = 20_000, 30


class Effect(Record):
    """What something is worth in rating points, with its interval."""

    points: float
    low: Real
    high: Real


@dataclass(frozen=True)
class RestOnFewClusters(Caveat):
    """A few clusters hold most of what is known of these ratings, unlike the others."""

    methods: Names


class LocalDegrees(Caveat):
    """The degrees of freedom of clusters rest on two methods' own votes alone, to save time."""


def n_with_records(n_methods: int) -> int:
    """How many leaders have their record against every rival stored."""
    return min(n_methods, max(_FEWEST_LEADERS, _MOST_PAIRS // n_methods))
