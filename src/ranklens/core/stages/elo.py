"""Elo ratings: the Bradley-Terry fit to each pair's wins in the scenarios that both have."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ranklens.core.arrays import Bools, Floats, divide, weigh
from ranklens.core.chunks import Cost
from ranklens.core.losses import Losses
from ranklens.core.options import refuse
from ranklens.core.stages.bradley_terry import MOST_IN_PAIRS, Season

_MEAN_RATING, _POINTS_PER_LOG = 1000, 400 / np.log(10)
# Against this size, ratings within a millionth of a point tie. The fit is no more exact than that.
_RATING_SIZE = 1e6


def cost(n_scenarios: int, n_methods: int) -> Cost:
    per_step = n_methods * (n_scenarios + min(n_methods, MOST_IN_PAIRS))
    return Cost(40 * per_step, 8 * per_step)


@dataclass(frozen=True)
class Standings(Losses):
    """Average ranks (..., scenario, method)."""

    @cached_property
    def under_equal_weights(self) -> Floats:
        """The log-strengths, from which a fit under any other weights starts."""
        n_scenarios = self.value.shape[-2]
        season = Season.of(self, np.full(n_scenarios, 1 / n_scenarios))
        return season.fitted(np.zeros(season.wins.shape))


def ratings(places: Losses, weights: Floats) -> Losses:
    """Negated ratings (..., method)."""
    assert isinstance(places, Standings)
    season = Season.of(places, divide(weights, weights.sum(-1, keepdims=True), 0.0))
    met_anybody = (
        weigh(season.weights, season.played * (season.played.sum(-1, keepdims=True) > 1)) > 0
    )
    connected = _connected(season, met_anybody)
    if connected.ndim == 1:
        refuse(~connected, "m", "pool", "elo needs comparisons that connect all methods")
    strength = season.fitted(np.broadcast_to(places.under_equal_weights, season.wins.shape))
    rating = _MEAN_RATING + _POINTS_PER_LOG * strength
    value = np.where(connected & (connected == met_anybody).all(-1, keepdims=True), -rating, np.nan)
    return Losses(value, np.full(value.shape, _RATING_SIZE))


def _connected(season: Season, met_anybody: Bools) -> Bools:
    """(..., method): whether a chain of matches joins it to the first method that has any."""
    reached = met_anybody & (met_anybody.cumsum(-1) == 1)
    while True:
        met_there = season.weights * weigh(reached.astype(float), season.played.swapaxes(-1, -2))
        further = weigh(met_there, season.played) > 0
        if (further == reached).all():
            return np.asarray(reached)
        reached = further
