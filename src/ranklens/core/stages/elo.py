"""Elo ratings: the Bradley-Terry fit to each pair's wins in the scenarios that both have."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from ranklens.core.arrays import (
    Bools,
    Floats,
    Ints,
    divide,
    n_present,
    partly_missing,
    weigh,
    zero_filled,
)
from ranklens.core.chunks import Cost
from ranklens.core.losses import Losses
from ranklens.core.options import refuse
from ranklens.core.stages import bradley_terry, elo_steps
from ranklens.core.stages.elo_steps import RIDGE, AddedTies, Contests

# Beyond this many methods, an array of all pairs is avoided.
_MOST_IN_PAIRS = 200
# The range of log-strengths up to which a board is crowded.
_CROWDED = 6


def cost(n_scenarios: int, n_methods: int) -> Cost:
    """Of a crowded board. See `ScenarioRanks.slowness`."""
    per_step = n_methods * (n_scenarios + min(n_methods, _MOST_IN_PAIRS))
    return Cost(40 * per_step, 8 * per_step, steep=True)


@dataclass(frozen=True)
class ScenarioRanks(Losses):
    """Average ranks (..., scenario, method)."""

    # The method that is rated 1000.
    reference: int | None = None

    @cached_property
    def under_equal_weights(self) -> Floats:
        """The log-strengths, from which a fit under any other weights starts."""
        n_scenarios = self.value.shape[-2]
        weights = np.full(n_scenarios, 1 / n_scenarios)
        return _fitted(self.value, weights, _log_odds(self.value))

    @property
    def slowness(self) -> int:
        """The factor on the work of a large fit, whose nodes must span the log-strengths."""
        if self.value.shape[-1] <= _MOST_IN_PAIRS:
            return 1
        return 1 + int(np.ptp(self.under_equal_weights) / _CROWDED)


def _log_odds(places: Floats) -> Floats:
    """Of each method winning a match, which saves the fit its first steps."""
    wins, losses = (zero_filled(x).sum(-2) for x in (n_present(places) - places, places - 1))
    log_odds = np.log((wins + 1) / (losses + 1))
    return np.asarray(log_odds - log_odds.mean(-1, keepdims=True))


def ratings(places: Losses, weights: Floats) -> Losses:
    """Negated ratings (..., method)."""
    assert isinstance(places, ScenarioRanks)
    weights = divide(weights, weights.sum(-1, keepdims=True), 0.0)
    played = (~np.isnan(places.value)).astype(float)
    met_anybody = weigh(weights, played * (played.sum(-1, keepdims=True) > 1)) > 0
    connected = _connected(played, weights, met_anybody)
    if connected.ndim == 1:
        refuse(~connected, "m", "pool", "elo needs comparisons that connect all methods")
    start = np.broadcast_to(places.under_equal_weights, met_anybody.shape)
    is_rated = connected & (connected == met_anybody).all(-1, keepdims=True)
    # Where nobody gets a rating, the start will do.
    weights = np.where(is_rated.any(-1, keepdims=True), weights, 1 / weights.shape[-1])
    are_equal = (weights == weights[..., :1]).all() and weights.all()
    strength = start if are_equal else _fitted(places.value, weights, start)
    rated = bradley_terry.as_losses(strength, places.reference)
    return Losses(np.where(is_rated, rated.value, np.nan), rated.size)


def provisional(places: ScenarioRanks, weights: Floats) -> Bools:
    """The methods outside the largest component, whose ratings rest on added ties."""
    return ~bradley_terry.in_largest(_components(places.value, weights))


def _connected(played: Floats, weights: Floats, met_anybody: Bools) -> Bools:
    """(..., method): whether a chain of matches joins it to the first method that has any."""
    reached = met_anybody & (met_anybody.cumsum(-1) == 1)
    while True:
        met_there = weights * weigh(reached.astype(float), played.swapaxes(-1, -2))
        further = weigh(met_there, played) > 0
        if (further == reached).all():
            return np.asarray(reached)
        reached = further


def _fitted(places: Floats, weights: Floats, start: Floats) -> Floats:
    """The centred log-strengths (..., method)."""
    *batch, n_methods = start.shape
    if n_methods > _MOST_IN_PAIRS and batch:
        each_places = np.broadcast_to(places, (*batch, *places.shape[-2:]))
        each_weights = np.broadcast_to(weights, (*batch, weights.shape[-1]))
        return np.array(list(map(_fitted, each_places, each_weights, start)))
    # A method's wins in a scenario, a tie counting half, follow from its average rank there.
    wins = weigh(weights, zero_filled(n_present(places) - places))
    table = Contests(wins, (~np.isnan(places)).astype(float), weights)
    step = _step_for(table, _components(places, weights))

    def with_length(strength: Floats) -> tuple[Floats, Floats]:
        change = step(strength)
        between_neighbours = np.diff(np.take_along_axis(change, np.argsort(strength), -1))
        return change, np.abs(between_neighbours).max(-1, keepdims=True)

    strength = bradley_terry.maximised(with_length, start)
    return np.asarray(strength - strength.mean(-1, keepdims=True))


def _step_for(table: Contests, component: Ints) -> Callable[[Floats], Floats]:
    n = component.shape[-1]
    if n > _MOST_IN_PAIRS:
        outside = np.flatnonzero(component != np.bincount(component).argmax())
        if len(outside) <= n / 4:
            ties = _added_ties(table, component, outside)
            ties[:, outside] /= 2
            return partial(elo_steps.step, table, AddedTies(outside, ties))
    everyone, wins = np.arange(n), table.wins
    matches = (1 - np.eye(n)) * (1.0 if table.played.all() else _matches(table, everyone))
    if (component != component[..., :1]).any():
        ties = _added_ties(table, component, everyone)
        wins, matches = wins + ties.sum(-1) / 2, matches + ties
    return partial(_step_by_pairs, wins, matches)


def _matches(table: Contests, some: Ints) -> Floats:
    """(..., one of some, method): the weight of the scenarios that both have."""
    weighted = table.weights[..., None] * table.played[..., some]
    return np.asarray(weighted.swapaxes(-1, -2) @ table.played)


def _added_ties(table: Contests, component: Ints, some: Ints) -> Floats:
    """Likewise, the weight of the tie that each pair gets."""
    counted = table.played * (table.weights[..., None] > 0)
    n_scenarios = counted.shape[-2]
    # (..., scenario, method): how many of each method's component are in each scenario.
    codes = component[..., None, :] * n_scenarios + np.arange(n_scenarios)[:, None]
    present = np.bincount(codes.ravel(), counted.ravel())[codes].astype(float)
    apart = component[..., some, None] != component[..., None, :]
    n_between = present[..., some].swapaxes(-1, -2) @ present * apart
    return bradley_terry.added_ties(_matches(table, some), n_between)


def _step_by_pairs(wins: Floats, matches: Floats, strength: Floats) -> Floats:
    n, chance = strength.shape[-1], bradley_terry.chances(strength)
    expected = matches * chance
    slope = wins - expected.sum(-1) - RIDGE * strength
    curvature = bradley_terry.information(expected * chance.swapaxes(-1, -2))
    # The constant pins the mean, which the likelihood leaves free.
    curvature += 1 / n + RIDGE * np.eye(n)
    return np.asarray(np.linalg.solve(curvature, slope[..., None])[..., 0])


def _components(places: Floats, weights: Floats) -> Ints:
    """(..., method): the strongly connected ones, with labels that no two items of a batch share.

    A complete table counts as one, so that it gets no ties and keeps the order of its mean ranks.
    With gaps, a method that won its only match would otherwise be far ahead of all.
    """
    has_gaps = np.asarray(partly_missing(places).any(-1))
    if not has_gaps.any():
        return np.zeros(places.shape[-1], dtype=int)
    *batch, _, n_methods = np.broadcast_shapes(places.shape, weights[..., None].shape)
    order, n_nodes = np.argsort(places, axis=-1), n_methods * int(np.prod(batch))
    nodes = order + np.arange(0, n_nodes, n_methods).reshape(*batch, 1, 1)
    # In each scenario, an arrow to the next method in order stands for those to all later ones.
    ahead, behind = nodes[..., :-1], nodes[..., 1:]
    gaps, counts = np.diff(np.take_along_axis(places, order, -1)), weights[..., None] > 0
    met, tied = counts & (gaps >= 0), counts & (gaps == 0)
    tails, heads = np.r_[ahead[met], behind[tied]], np.r_[behind[met], ahead[tied]]
    labels = bradley_terry.components(tails, heads, n_nodes).reshape(*batch, n_methods)
    return np.where(has_gaps[..., None], labels, labels[..., :1])
