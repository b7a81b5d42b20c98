"""Elo ratings: the Bradley-Terry fit to each pair's wins in the scenarios that both have."""

import numpy as np

from ranklens.core.arrays import Bools, Floats, n_present, weigh, zero_filled
from ranklens.core.losses import Losses
from ranklens.core.options import refuse

# The penalty on each squared log-strength, which keeps a method without a win finite.
RIDGE = 1e-6
_MEAN_RATING, _POINTS_PER_LOG = 1000, 400 / np.log(10)
_MOST_STEPS, _LONGEST_STEP, _CONVERGED = 200, 4.0, 1e-9
# Against this size, ratings within a millionth of a point tie. The fit is no more exact than that.
_RATING_SIZE = 1e6


def ratings(places: Losses, weights: Floats) -> Losses:
    """Negated ratings (..., method), from average ranks (..., scenario, method)."""
    played = (~np.isnan(places.value)).astype(float)
    weights = weights / np.maximum(weights.sum(-1, keepdims=True), np.finfo(float).tiny)
    # A method's wins in a scenario, a tie counting half, follow from its average rank there.
    wins = weigh(weights, zero_filled(n_present(places.value) - places.value))
    n = wins.shape[-1]
    matches = (
        np.ones((n, n)) if played.all() else (weights[..., None] * played).swapaxes(-1, -2) @ played
    )
    matches = matches * (1 - np.eye(n))
    connected = _connected(matches > 0)
    if wins.ndim == 1:
        refuse(~connected, "m", "pool", "elo needs comparisons that connect all methods")
    rating = _MEAN_RATING + _POINTS_PER_LOG * _log_strengths(wins, matches)
    value = np.where(connected.all(-1, keepdims=True), -rating, np.nan)
    return Losses(value, np.full(value.shape, _RATING_SIZE))


def _connected(met: Bools) -> Bools:
    """(..., method): whether a chain of matches joins it to the first method."""
    reached = np.broadcast_to(np.arange(met.shape[-1]) == 0, met.shape[:-1])
    while True:
        further = reached | (met & reached[..., None, :]).any(-1)
        if (further == reached).all():
            return np.asarray(reached)
        reached = further


def _log_strengths(wins: Floats, matches: Floats) -> Floats:
    """Newton's method on the penalised likelihood. The result is centred."""
    n = wins.shape[-1]
    strength = np.zeros(wins.shape)
    for _ in range(_MOST_STEPS):
        odds = np.exp(np.clip(strength[..., None, :] - strength[..., None], -700, 700))
        chance = 1 / (1 + odds)
        expected = matches * chance
        slope = wins - expected.sum(-1) - RIDGE * strength
        spread = expected * (1 - chance)
        # The constant pins the mean, which the likelihood leaves free.
        curvature = 1 / n - spread
        curvature[..., np.arange(n), np.arange(n)] += spread.sum(-1) + RIDGE
        step = np.linalg.solve(curvature, slope[..., None])[..., 0]
        largest_gap_change = np.abs(
            np.diff(np.take_along_axis(step, np.argsort(strength), -1))
        ).max(-1, keepdims=True)
        strength += step / np.maximum(1, largest_gap_change / _LONGEST_STEP)
        if np.abs(step).max() < _CONVERGED * max(1, np.abs(strength).max()):
            break
    return np.asarray(strength - strength.mean(-1, keepdims=True))
