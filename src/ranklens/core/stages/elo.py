"""Elo ratings: the Bradley-Terry fit to each pair's wins in the scenarios that both have."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ranklens.core.arrays import Bools, Floats, divide, n_present, weigh, zero_filled
from ranklens.core.chunks import Cost
from ranklens.core.losses import Losses
from ranklens.core.options import refuse

# The penalty on each squared log-strength, which keeps a method without a win finite.
RIDGE = 1e-6
_MEAN_RATING, _POINTS_PER_LOG = 1000, 400 / np.log(10)
_MOST_STEPS, _LONGEST_STEP, _CONVERGED = 200, 4.0, 1e-6
# Against this size, ratings within a millionth of a point tie. The fit is no more exact than that.
_RATING_SIZE = 1e6
# Beyond this many methods, no table of all pairs is made.
_MOST_IN_PAIRS = 200


def cost(n_scenarios: int, n_methods: int) -> Cost:
    per_step = n_methods * (n_scenarios + min(n_methods, _MOST_IN_PAIRS))
    return Cost(40 * per_step, 8 * per_step)


@dataclass(frozen=True)
class Standings(Losses):
    """Average ranks (..., scenario, method)."""

    @cached_property
    def under_equal_weights(self) -> Floats:
        """The log-strengths, from which a fit under any other weights starts."""
        n_scenarios = self.value.shape[-2]
        season = _Season.of(self, np.full(n_scenarios, 1 / n_scenarios))
        return season.fitted(np.zeros(season.wins.shape))


def ratings(places: Losses, weights: Floats) -> Losses:
    """Negated ratings (..., method)."""
    assert isinstance(places, Standings)
    season = _Season.of(places, divide(weights, weights.sum(-1, keepdims=True), 0.0))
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


def _connected(season: "_Season", met_anybody: Bools) -> Bools:
    """(..., method): whether a chain of matches joins it to the first method that has any."""
    reached = met_anybody & (met_anybody.cumsum(-1) == 1)
    while True:
        met_there = season.weights * weigh(reached.astype(float), season.played.swapaxes(-1, -2))
        further = weigh(met_there, season.played) > 0
        if (further == reached).all():
            return np.asarray(reached)
        reached = further


@dataclass(frozen=True)
class _Season:
    """Each method's weighted wins, where it played (..., scenario, method), and the weights."""

    wins: Floats
    played: Floats
    weights: Floats

    @classmethod
    def of(cls, places: Losses, weights: Floats) -> "_Season":
        # A method's wins in a scenario, a tie counting half, follow from its average rank there.
        wins = weigh(weights, zero_filled(n_present(places.value) - places.value))
        return cls(wins, (~np.isnan(places.value)).astype(float), weights)

    def __iter__(self) -> Iterator["_Season"]:
        """The items of a batch."""
        batch = self.wins.shape[:-1]
        played = np.broadcast_to(self.played, (*batch, *self.played.shape[-2:]))
        weights = np.broadcast_to(self.weights, (*batch, self.weights.shape[-1]))
        return map(_Season, self.wins, played, weights)

    def fitted(self, strength: Floats) -> Floats:
        """The centred log-strengths that maximise the penalised likelihood, by Newton's method."""
        large = strength.shape[-1] > _MOST_IN_PAIRS
        if large and strength.ndim > 1:
            return np.array(list(map(_Season.fitted, self, strength)))
        for _ in range(_MOST_STEPS):
            step = _step_by_nodes(self, strength) if large else _step_by_pairs(self, strength)
            gap_changes = np.diff(np.take_along_axis(step, np.argsort(strength), -1))
            longest = np.abs(gap_changes).max(-1, keepdims=True)
            strength = strength + step / np.maximum(1, longest / _LONGEST_STEP)
            # The error left by a step is about its square.
            if np.abs(step).max() < _CONVERGED:
                break
        return np.asarray(strength - strength.mean(-1, keepdims=True))

    @cached_property
    def matches(self) -> Floats:
        """(..., method, method): the weight of the scenarios that each pair shares."""
        others = 1 - np.eye(self.wins.shape[-1])
        if self.played.all():
            return others
        return np.asarray(
            (self.weights[..., None] * self.played).swapaxes(-1, -2) @ self.played * others
        )


def _chances(strength: Floats) -> Floats:
    """(..., a, b): that a beats b."""
    return np.asarray(
        1 / (1 + np.exp(np.minimum(strength[..., None, :] - strength[..., None], 700)))
    )


def _step_by_pairs(season: _Season, strength: Floats) -> Floats:
    n, chance = strength.shape[-1], _chances(strength)
    expected = season.matches * chance
    slope = season.wins - expected.sum(-1) - RIDGE * strength
    spread = expected * chance.swapaxes(-1, -2)
    # The constant pins the mean, which the likelihood leaves free.
    curvature = 1 / n - spread
    curvature[..., np.arange(n), np.arange(n)] += spread.sum(-1) + RIDGE
    return np.asarray(np.linalg.solve(curvature, slope[..., None])[..., 0])


def _step_by_nodes(season: _Season, strength: Floats) -> Floats:
    """The same step for one large season, in time that grows linearly with the methods.

    The chance of a win is smooth in both strengths, so its values at a few nodes give all others.
    """
    from scipy.sparse.linalg import LinearOperator, cg

    n, played, weights = len(strength), season.played, season.weights
    # Enough for eleven digits.
    n_nodes = 12 + int(4.5 * np.ptp(strength))
    if n_nodes > n / 2:
        return _step_by_pairs(season, strength)
    nodes, basis = _interpolation(strength, n_nodes)
    chance = _chances(nodes)
    spread = chance * chance.T

    def over_opponents(at_nodes: Floats, values: Floats) -> Floats:
        """For each a, Σ matches[a, b] × function[a, b] × values[b], with a among the b."""
        by_scenario = (played * values) @ basis @ at_nodes.T @ basis.T
        return np.asarray(weights @ (played * by_scenario))

    ones, against_itself = np.ones(n), weights @ played / 2
    slope = season.wins + against_itself - over_opponents(chance, ones) - RIDGE * strength
    diagonal = over_opponents(spread, ones) + RIDGE
    curvature = LinearOperator(
        (n, n), lambda x: diagonal * x - over_opponents(spread, x) + x.mean(), dtype=float
    )
    rough_inverse = LinearOperator((n, n), lambda x: x / diagonal, dtype=float)
    return np.asarray(cg(curvature, slope, rtol=1e-4, M=rough_inverse)[0])


def _interpolation(points: Floats, n_nodes: int) -> tuple[Floats, Floats]:
    """Chebyshev nodes around the points, and each node's part in each point (point, node)."""
    angles = np.pi * (np.arange(n_nodes) + 0.5) / n_nodes
    nodes = (points.max() + points.min()) / 2 + (np.ptp(points) / 2 + 0.01) * np.cos(angles)
    distances = points[:, None] - nodes
    parts = (
        (-1.0) ** np.arange(n_nodes) * np.sin(angles) / np.where(distances == 0, 1e-200, distances)
    )
    return nodes, parts / parts.sum(1, keepdims=True)
