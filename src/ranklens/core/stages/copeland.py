"""Copeland's score: the rivals that a method beats in most of the scenario weight."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ranklens.core.arrays import Floats, weigh
from ranklens.core.chunks import Cost
from ranklens.core.losses import WEIGHT_TOLERANCE, Losses

# In array elements: a block of pairs, a table that is compared whole, and the patterns' tally.
_BLOCK, _SMALL, _LARGEST_TALLY = 2_000_000, 20_000, 30_000_000


@dataclass(frozen=True)
class _Patterns:
    """Ways in which pairs of methods compare, and how often each method is in such a pair."""

    # (scenario, pattern): 1 where the first of the pair is ahead, and -1 where the second is.
    signs: Floats
    # (pattern, method): the times that it is the first of such a pair.
    tally: Floats


@dataclass(frozen=True)
class Duels(Losses):
    """Ranks (..., scenario, method), whose patterns are found once for all sets of weights."""

    @cached_property
    def patterns(self) -> _Patterns:
        return _all_patterns(self.value)


def cost(n_scenarios: int, n_methods: int) -> Cost:
    if _few_patterns(n_scenarios, n_methods):
        return replace(Cost.of_a_product(3**n_scenarios, n_methods), steep=True)
    return Cost(n_scenarios * n_methods**2 // 2, n_scenarios + 8 * n_methods, steep=True)


def _few_patterns(n_scenarios: int, n_methods: int) -> bool:
    n_patterns = 3 ** min(n_scenarios, 20)
    return bool(
        n_patterns < n_scenarios * n_methods / 2 and n_patterns * n_methods <= _LARGEST_TALLY
    )


def _signs(first: Floats, second: Floats) -> Any:
    """0 where either has no rank."""
    return (first < second).view(np.int8) - (first > second).view(np.int8)


def _all_patterns(ranks: Floats) -> _Patterns:
    """With few scenarios, many pairs compare alike. A pattern's number is its signs in base 3."""
    n_scenarios, n = ranks.shape
    n_patterns, ranks = 3**n_scenarios, ranks.astype(np.float32)
    tally = np.empty((n, n_patterns))
    for start in range(0, n, 32):
        own = ranks[:, start : start + 32, None]
        numbers = np.zeros((own.shape[1], n), dtype=np.int16)
        for scenario in range(n_scenarios):
            numbers *= 3
            numbers += _signs(own[scenario], ranks[scenario])
        for method, row in enumerate(numbers + n_patterns // 2, start):
            tally[method] = np.bincount(row, minlength=n_patterns)
    signs = np.indices((3,) * n_scenarios).reshape(n_scenarios, -1) - 1.0
    return _Patterns(signs, tally.T)


def rivals_beaten(places: Losses, weights: Floats) -> Losses:
    """Negated, and a draw counts half."""
    assert isinstance(places, Duels)
    ranks, n = places.value, places.value.shape[-1]
    took_part = weigh(weights, (~np.isnan(ranks)).astype(float)) > 0
    if ranks.ndim > 2:
        net_wins = _of_a_batch(ranks, weights)
    elif _few_patterns(*ranks.shape) and not _are_one_count(np.atleast_2d(weights)):
        net_wins = _outcomes(weights @ places.patterns.signs, weights) @ places.patterns.tally
    else:
        net_wins = _in_blocks(ranks, weights.reshape(-1, len(ranks))).reshape(took_part.shape)
    return Losses.of(np.where(took_part, -(n - 1 + net_wins) / 2, np.nan))


def _outcomes(lead: Floats, weights: Floats) -> Any:
    """1, 0 or -1 for each lead (..., pair), under weights (..., scenario)."""
    margin = WEIGHT_TOLERANCE * weights.sum(-1, keepdims=True)
    return (lead > margin).view(np.int8) - (lead < -margin).view(np.int8)


def _are_one_count(weights: Floats) -> bool:
    """Whether there is one row, in which the scenarios that count do so equally."""
    return len(weights) == 1 and bool(((weights == 0) | (weights == weights.max())).all())


def _of_a_batch(ranks: Floats, weights: Floats) -> Floats:
    """Wins less losses (..., method), where each item has ranks of its own."""
    n_scenarios, n = ranks.shape[-2:]
    batch = np.broadcast_shapes(ranks.shape[:-2], weights.shape[:-1])
    if n_scenarios * n * n > _SMALL:
        ranks = np.broadcast_to(ranks, (*batch, n_scenarios, n))
        weights = np.broadcast_to(weights, (*batch, n_scenarios))
        items = [_in_blocks(ranks[item], weights[item][None]) for item in np.ndindex(batch)]
        return np.reshape(items, (*batch, n))
    lead = np.zeros((*batch, n, n))
    for scenario in range(n_scenarios):
        own = ranks[..., scenario, :]
        lead += weights[..., scenario, None, None] * _signs(own[..., None], own[..., None, :])
    outcomes = _outcomes(lead.reshape(*batch, n * n), weights)
    return np.asarray(outcomes.reshape(lead.shape).sum(-1, dtype=float))


def _in_blocks(ranks: Floats, weights: Floats) -> Floats:
    """Wins less losses (row of weights, method), comparing a few methods with all later ones."""
    counted = weights.any(0)
    ranks, weights, n = ranks[counted], weights[:, counted], ranks.shape[-1]
    # Doubled ranks are whole, and small integers compare fastest. A gap is behind none as the
    # second of a comparison, and ahead of none as the first.
    kind = np.min_scalar_type(2 * n + 1)
    first, second = (np.nan_to_num(2 * ranks, nan=gap).astype(kind) for gap in (2 * n + 1, 0))
    by_count, net_wins = _are_one_count(weights), np.zeros((len(weights), n))
    per_pair = len(ranks) if by_count else 8 * (len(ranks) + len(weights))
    step = max(1, _BLOCK // (n * max(per_pair, 1)))
    for start in range(0, n if len(ranks) else 0, step):
        own, later = slice(start, start + step), slice(start, n)
        signs = (first[:, own, None] < second[:, None, later]).view(np.int8)
        signs -= (second[:, own, None] > first[:, None, later]).view(np.int8)
        if by_count:
            outcomes = np.sign(signs.sum(0, dtype=np.min_scalar_type(-len(ranks) - 1)))
        else:
            outcomes = _outcomes(weights @ signs.reshape(len(ranks), -1).astype(float), weights)
        outcomes = outcomes.reshape(len(weights), *signs.shape[1:])
        total = np.min_scalar_type(-n - 1)
        net_wins[:, own] += outcomes.sum(2, dtype=total)
        # The pairs within the block have been counted from both sides.
        net_wins[:, own.stop :] -= outcomes[:, :, step:].sum(1, dtype=total)
    return net_wins
