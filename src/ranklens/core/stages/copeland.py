"""Copeland's score: the rivals that a method beats in most of the scenario weight."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ranklens.core.arrays import Floats, weigh
from ranklens.core.chunks import Cost
from ranklens.core.losses import WEIGHT_TOLERANCE, Losses

# In array elements.
_BLOCK, _MOST_KEPT = 2_000_000, 30_000_000


@dataclass(frozen=True)
class _Patterns:
    """Ways in which pairs of methods compare, and how often each method is in such a pair."""

    # (..., scenario, pattern): 1 where the first of the pair is ahead, and -1 where the second is.
    signs: Floats
    # (pattern, method): the times that it is the first, less those that it is the second.
    tally: Any


@dataclass(frozen=True)
class Duels(Losses):
    """Ranks (..., scenario, method), whose pairs are compared once for all sets of weights."""

    def patterns(self) -> Iterable[_Patterns]:
        worth_keeping = self.value.ndim == 2 and cost(*self.value.shape).work <= _MOST_KEPT
        return self._kept if worth_keeping else _each_pair(self.value)

    @cached_property
    def _kept(self) -> list[_Patterns]:
        if _few_patterns(*self.value.shape):
            return [_all_patterns(self.value)]
        return list(_each_pair(self.value))


def cost(n_scenarios: int, n_methods: int) -> Cost:
    if _few_patterns(n_scenarios, n_methods):
        return Cost.of_a_product(3**n_scenarios, n_methods)
    return Cost(n_scenarios * n_methods**2 // 2, min(n_methods**2 // 2, _BLOCK // n_scenarios))


def _few_patterns(n_scenarios: int, n_methods: int) -> bool:
    n_patterns = 3 ** min(n_scenarios, 20)
    return bool(n_patterns < n_scenarios * n_methods / 2 and n_patterns * n_methods <= _MOST_KEPT)


def _signs(first: Floats, second: Floats) -> Any:
    """0 where either has no rank."""
    return (first < second).view(np.int8) - (first > second).view(np.int8)


def _each_pair(ranks: Floats) -> Iterator[_Patterns]:
    from scipy.sparse import csr_array

    n = ranks.shape[-1]
    step = max(1, _BLOCK // ranks.size)
    for start in range(0, n - 1, step):
        firsts = np.arange(start, min(start + step, n))
        first, second = np.nonzero(firsts[:, None] < np.arange(n))
        pairs = np.column_stack([firsts[first], second])
        entries = np.tile([1.0, -1.0], len(pairs)), pairs.ravel(), 2 * np.arange(len(pairs) + 1)
        signs = _signs(ranks.take(pairs[:, 0], -1), ranks.take(second, -1))
        yield _Patterns(signs.astype(float), csr_array(entries, shape=(len(pairs), n)))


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
    n, margin = places.value.shape[-1], WEIGHT_TOLERANCE * weights.sum(-1, keepdims=True)
    took_part = weigh(weights, (~np.isnan(places.value)).astype(float)) > 0
    net_wins = np.zeros(took_part.shape)
    for patterns in places.patterns():
        lead = weigh(weights, patterns.signs)
        outcomes = np.subtract(lead > margin, lead < -margin, dtype=float)
        net_wins += (outcomes.reshape(-1, lead.shape[-1]) @ patterns.tally).reshape(net_wins.shape)
    return Losses.of(np.where(took_part, -(n - 1 + net_wins) / 2, np.nan))
