"""Corrections and critical differences for many pairs."""

from itertools import combinations

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from ranklens.core.stats.inference import holm
from ranklens.core.stats.significance import critical_difference, kendall_taus, undivided_groups


def test_holm_steps_down():
    assert holm(np.array([0.04, 0.01, 0.03]), 3) == approx([0.06, 0.03, 0.06])


@pytest.mark.parametrize("k", [2, 4, 30, 1500])
def test_the_critical_difference_uses_the_studentized_range(k):
    q = stats.studentized_range.ppf(0.95, k, np.inf) / 2**0.5
    assert critical_difference(14, k, 0.95) == approx(q * (k * (k + 1) / 84) ** 0.5, rel=1e-6)


def test_no_bar_joins_methods_that_differ():
    differ = np.zeros((5, 5), dtype=bool)
    differ[0, 2] = differ[1, 4] = differ[3, 4] = True
    assert undivided_groups(differ | differ.T) == [(0, 1, 3), (0, 4), (1, 2, 3), (2, 4)]


def test_groups_hold_exactly_the_pairs_that_do_not_differ():
    rng = np.random.default_rng(0)
    for share in rng.random(50):
        differ = np.triu(rng.random((9, 9)) < share, 1)
        groups = undivided_groups(differ | differ.T)
        together = {pair for group in groups for pair in combinations(group, 2)}
        assert together == {pair for pair in combinations(range(9), 2) if not differ[pair]}


@pytest.mark.parametrize("n", [2, 7, 64, 300])
def test_kendalls_tau_is_scipys(n):
    rankings = np.random.default_rng(n).integers(0, n // 2 + 2, (30, n)) / 2
    rankings[0, :2], rankings[1] = [0, 1], 1
    expected = [stats.kendalltau(rankings[0], each).statistic for each in rankings]
    assert kendall_taus(rankings[0], rankings) == approx(expected, nan_ok=True)
