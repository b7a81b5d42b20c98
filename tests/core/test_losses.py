"""Rounding makes no difference, and a huge value hides none."""

from itertools import permutations

import numpy as np
import pytest

import ranklens as rl

from helpers import (
    POOLS,
    RULES,
    bench,
    by_metrics,
    codes,
    column,
)


@pytest.mark.parametrize("pool", POOLS)
def test_rounding_does_not_separate_sums(pool):
    for order in permutations(range(3)):
        values = np.array([[0.1, 0.2, 0.3], [0.3, 0.2, 0.1]])[:, order]
        assert rl.rank(bench(values), pool=pool).winners == ("A", "B")
        assert rl.rank(bench(values[:, None, None, :]), pool=pool).winners == ("A", "B")


@pytest.mark.parametrize("scale", ["none", "min_max", "log_min_max", "rank"])
def test_a_diverged_method_does_not_blur_the_rest(scale):
    assert column(rl.rank(bench([[0.1], [0.2], [1e15]]), scale=scale), "rank") == [1, 2, 3]


@pytest.mark.parametrize("huge", [1e15, 1e200])
@pytest.mark.parametrize("rule", RULES)
def test_a_diverged_method_does_not_blur_any_rule(rule, huge):
    data = by_metrics([[0.1, 0.1], [0.2, 0.3], [huge, huge]], "lower")
    assert column(rl.rank(data, combine=rule), "rank") == [1, 2, 3]


def test_zscore_says_when_it_joins_values():
    assert "zscore_joins" in codes(rl.rank(bench([[0.1], [0.2], [1e15]]), scale="zscore"))


def test_a_column_that_differs_by_rounding_is_constant():
    assert column(rl.rank(by_metrics([[0.3, 3], [0.1 + 0.2, 1], [0.3, 2]])), "rank") == [1, 3, 2]


def test_tiny_ranges_keep_their_ties():
    data = bench([[0.99991, 0.99972], [0.99992, 0.99971], [0.99994, 0.99974]])
    assert rl.rank(data, scale="min_max").winners == ("A", "B")
