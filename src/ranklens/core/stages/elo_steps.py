"""Newton steps for the Elo ratings of a large table, which make no array of all its pairs."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ranklens.core.arrays import Floats, Ints
from ranklens.core.stages.bradley_terry import chance_of_win, chances

# The penalty on each squared log-strength, which keeps a complete table's unbeaten method finite.
RIDGE = 1e-6
# At this difference in log-strength, an upset has a chance of about 1e-11.
_HOPELESS = 25.0
# A node takes about as long as this many neighbours.
_NEIGHBOURS_PER_NODE = 3


@dataclass(frozen=True)
class AddedTies:
    """Those of a few methods. A tie between two of them is shared between their rows."""

    methods: Ints
    # (one of them, method)
    weight: Floats

    def slope(self, strength: Floats) -> Floats:
        surplus = self.weight * (0.5 - self._chances(strength))
        return self._to_both(surplus.sum(1), -surplus.sum(0))

    def curvature(self, strength: Floats) -> tuple[Floats, Callable[[Floats], Floats]]:
        """Its diagonal, and the product of the negated rest with a vector."""
        chance = self._chances(strength)
        spread = self.weight * chance * (1 - chance)
        diagonal = self._to_both(spread.sum(1), spread.sum(0))
        return diagonal, lambda x: self._to_both(spread @ x, x[self.methods] @ spread)

    def in_a_band(self, order: Ints, width: int) -> Floats:
        """(place, how many places above it): the weight of that pair's tie."""
        band, place = np.zeros((len(order), width)), np.argsort(order)
        for own, weights in zip(place[self.methods], self.weight[:, order], strict=True):
            above = weights[own : own + width]
            band[own, : len(above)] += above
            below = np.arange(max(0, own - width + 1), own)
            band[below, own - below] += weights[below]
        return band

    def _chances(self, strength: Floats) -> Floats:
        return chance_of_win(strength - strength[self.methods, None])

    def _to_both(self, of_rows: Floats, of_columns: Floats) -> Floats:
        return np.bincount(self.methods, of_rows, len(of_columns)) + of_columns


@dataclass(frozen=True)
class Contests:
    """Each method's weighted wins, where it played (..., scenario, method), and the weights."""

    wins: Floats
    played: Floats
    weights: Floats


def step(table: Contests, ties: AddedTies, strength: Floats) -> Floats:
    """Few nodes describe a crowded board. On a spread-out one, each method has few neighbours."""
    rising = np.sort(strength)
    n_neighbours = (np.searchsorted(rising, rising + _HOPELESS) - np.arange(len(rising))).max()
    # Enough for eleven digits.
    n_nodes = 12 + int(4.5 * np.ptp(strength))
    if _NEIGHBOURS_PER_NODE * n_nodes < n_neighbours:
        return _step_by_nodes(table, ties, strength, n_nodes)
    return _step_by_neighbours(table, ties, strength, int(n_neighbours))


def _step_by_neighbours(table: Contests, ties: AddedTies, strength: Floats, width: int) -> Floats:
    """Only a method's next `width` - 1 stronger ones can lose to it, so the curvature is a band."""
    from scipy.linalg import solveh_banded

    order, n = np.argsort(strength), len(strength)
    own, played = strength[order], table.played[:, order]
    weighted = table.weights[:, None] * played
    # Both are (method, how many places above it), and the first column is the method itself.
    above = sliding_window_view(np.pad(own, (0, width - 1), "edge"), width)
    played_above = sliding_window_view(np.pad(played, ((0, 0), (0, width - 1))), width, axis=1)
    chance = chance_of_win(above - own[:, None])
    upsets = np.einsum("sm,smw->mw", weighted, played_above) * chance
    upsets[:, 0] = 0
    # A tie pulls from any distance, but its curvature too vanishes beyond the neighbours.
    band = (upsets + ties.in_a_band(order, width) * chance) * (chance - 1)
    stronger = (np.arange(n)[:, None] + np.arange(width)).ravel()

    def from_below(by_pair: Floats) -> Floats:
        return np.bincount(stronger, by_pair.ravel())[:n].astype(float)

    against_weaker = (weighted * (played.cumsum(1) - played)).sum(0)
    expected = against_weaker - from_below(upsets) + upsets.sum(1)
    band[:, 0] = RIDGE - band.sum(1) - from_below(band)
    step = np.empty(n)
    slope = (table.wins + ties.slope(strength))[order] - expected - RIDGE * own
    step[order] = solveh_banded(band.T, slope, lower=True)
    return np.asarray(step - step.mean() - strength.mean())


def _step_by_nodes(table: Contests, ties: AddedTies, strength: Floats, n_nodes: int) -> Floats:
    """The chance of a win is smooth in both strengths, so its values at a few nodes give all."""
    from scipy.sparse.linalg import LinearOperator, cg

    n, ones, played = len(strength), np.ones(len(strength)), table.weights @ table.played
    nodes, basis = _interpolation(strength, n_nodes)
    expected = _over_opponents(table, basis, chances(nodes))(ones) - played / 2
    slope = table.wins - expected + ties.slope(strength) - RIDGE * strength
    spread = _over_opponents(table, basis, _spreads(nodes))
    own_ties, other_ties = ties.curvature(strength)
    of_matches = spread(ones)
    # The solver asks for the curvature many times, and a few of its digits make as good a step,
    # unless some method is so far from the rest that it has hardly any.
    nodes, basis = _interpolation(strength, 6 + n_nodes * 2 // 5)
    rough = _over_opponents(table, basis.astype(np.float32), _spreads(nodes).astype(np.float32))
    roughly = rough(ones)
    if (np.abs(roughly - of_matches) < (of_matches - played / 4 + own_ties + RIDGE) / 100).all():
        spread, of_matches = rough, roughly
    diagonal = of_matches + own_ties + RIDGE
    # This pins the mean that the likelihood leaves free. Were it not weighted, a method without
    # matches would take up the solver's whole error.
    pin = diagonal / np.sqrt(diagonal.sum())
    curvature = LinearOperator(
        (n, n),
        lambda x: diagonal * x - spread(x) - other_ties(x) + pin * (pin @ x),
        dtype=float,
    )
    rough_inverse = LinearOperator((n, n), lambda x: x / diagonal, dtype=float)
    step = cg(curvature, slope, rtol=1e-4, M=rough_inverse)[0]
    return np.asarray(step - step.mean() - strength.mean())


def _spreads(strength: Floats) -> Floats:
    chance = chances(strength)
    return chance * chance.T


def _over_opponents(table: Contests, basis: Floats, at_nodes: Floats) -> Callable[[Floats], Floats]:
    """From values to Σ matches[a, b] × function[a, b] × values[b], with a among the b."""

    def summed(values: Floats) -> Floats:
        by_scenario = (table.played * values).astype(basis.dtype) @ basis @ at_nodes.T @ basis.T
        return np.asarray(table.weights @ (table.played * by_scenario))

    return summed


def _interpolation(points: Floats, n_nodes: int) -> tuple[Floats, Floats]:
    """Chebyshev nodes around the points, and each node's part in each point (point, node)."""
    angles = np.pi * (np.arange(n_nodes) + 0.5) / n_nodes
    nodes = (points.max() + points.min()) / 2 + (np.ptp(points) / 2 + 0.01) * np.cos(angles)
    distances = points[:, None] - nodes
    distances[distances == 0] = 1e-200
    parts = np.divide((-1.0) ** np.arange(n_nodes) * np.sin(angles), distances, out=distances)
    parts *= 1 / parts.sum(1, keepdims=True)
    return nodes, parts
