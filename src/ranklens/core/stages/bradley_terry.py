"""The Bradley-Terry fit behind Elo ratings, in which a beats b with odds exp(t_a - t_b).

Newton's method finds the log-strengths t. A step has three forms, which give the same result.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ranklens.core.arrays import Floats, n_present, weigh, zero_filled
from ranklens.core.losses import Losses

# The penalty on each squared log-strength, which keeps a method without a win finite.
RIDGE = 1e-6
# Beyond this many methods, no table of all pairs is made.
MOST_IN_PAIRS = 200
_MOST_STEPS, _LONGEST_STEP, _CONVERGED = 200, 4.0, 1e-6
# At this difference in log-strength, an upset has a chance of about 1e-11.
_HOPELESS = 25.0


@dataclass(frozen=True)
class Season:
    """Each method's weighted wins, where it played (..., scenario, method), and the weights."""

    wins: Floats
    played: Floats
    weights: Floats

    @classmethod
    def of(cls, places: Losses, weights: Floats) -> "Season":
        # A method's wins in a scenario, a tie counting half, follow from its average rank there.
        wins = weigh(weights, zero_filled(n_present(places.value) - places.value))
        return cls(wins, (~np.isnan(places.value)).astype(float), weights)

    def __iter__(self) -> Iterator["Season"]:
        """The items of a batch."""
        batch = self.wins.shape[:-1]
        played = np.broadcast_to(self.played, (*batch, *self.played.shape[-2:]))
        weights = np.broadcast_to(self.weights, (*batch, self.weights.shape[-1]))
        return map(Season, self.wins, played, weights)

    def fitted(self, strength: Floats) -> Floats:
        """The centred log-strengths that maximise the penalised likelihood, by Newton's method."""
        large = strength.shape[-1] > MOST_IN_PAIRS
        if large and strength.ndim > 1:
            return np.array(list(map(Season.fitted, self, strength)))
        for _ in range(_MOST_STEPS):
            step = _large_step(self, strength) if large else _step_by_pairs(self, strength)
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


def _chance_of_win(deficit: Floats) -> Floats:
    """Against an opponent whose log-strength is this much higher."""
    return np.asarray(1 / (1 + np.exp(np.minimum(deficit, 700))))


def _chances(strength: Floats) -> Floats:
    """(..., a, b): that a beats b."""
    return _chance_of_win(strength[..., None, :] - strength[..., None])


def _step_by_pairs(season: Season, strength: Floats) -> Floats:
    n, chance = strength.shape[-1], _chances(strength)
    expected = season.matches * chance
    slope = season.wins - expected.sum(-1) - RIDGE * strength
    spread = expected * chance.swapaxes(-1, -2)
    # The constant pins the mean, which the likelihood leaves free.
    curvature = 1 / n - spread
    curvature[..., np.arange(n), np.arange(n)] += spread.sum(-1) + RIDGE
    return np.asarray(np.linalg.solve(curvature, slope[..., None])[..., 0])


def _large_step(season: Season, strength: Floats) -> Floats:
    """Few nodes describe a crowded board. On a spread-out one, each method has few neighbours."""
    rising = np.sort(strength)
    n_neighbours = (np.searchsorted(rising, rising + _HOPELESS) - np.arange(len(rising))).max()
    # Enough for eleven digits.
    n_nodes = 12 + int(4.5 * np.ptp(strength))
    if n_nodes < n_neighbours:
        return _step_by_nodes(season, strength, n_nodes)
    return _step_by_neighbours(season, strength, int(n_neighbours))


def _step_by_neighbours(season: Season, strength: Floats, width: int) -> Floats:
    """Only a method's next `width` - 1 stronger ones can lose to it, so the curvature is a band."""
    from scipy.linalg import solveh_banded

    order, n = np.argsort(strength), len(strength)
    own, played = strength[order], season.played[:, order]
    weighted = season.weights[:, None] * played
    # Both are (method, how many places above it), and the first column is the method itself.
    above = sliding_window_view(np.pad(own, (0, width - 1), "edge"), width)
    played_above = sliding_window_view(np.pad(played, ((0, 0), (0, width - 1))), width, axis=1)
    chance = _chance_of_win(above - own[:, None])
    upsets = np.einsum("sm,smw->mw", weighted, played_above) * chance
    upsets[:, 0] = 0
    band, stronger = upsets * (chance - 1), (np.arange(n)[:, None] + np.arange(width)).ravel()

    def from_below(by_pair: Floats) -> Floats:
        return np.bincount(stronger, by_pair.ravel())[:n].astype(float)

    against_weaker = (weighted * (played.cumsum(1) - played)).sum(0)
    expected = against_weaker - from_below(upsets) + upsets.sum(1)
    band[:, 0] = RIDGE - band.sum(1) - from_below(band)
    step = np.empty(n)
    step[order] = solveh_banded(band.T, season.wins[order] - expected - RIDGE * own, lower=True)
    return np.asarray(step - step.mean() - strength.mean())


def _step_by_nodes(season: Season, strength: Floats, n_nodes: int) -> Floats:
    """The chance of a win is smooth in both strengths, so its values at a few nodes give all."""
    from scipy.sparse.linalg import LinearOperator, cg

    n, played, weights = len(strength), season.played, season.weights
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
