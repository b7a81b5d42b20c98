"""From one-sided p-values to ranks."""

from itertools import combinations

import numpy as np
import pytest

from ranklens.core.stats.inference import (
    could_be_first,
    own_ranks,
    separated_pairs,
    surely_true,
    surely_within,
)


def test_four_weak_signs_together_place_a_method():
    behind = np.array([[0.007, 0.008, 0.009, 0.010]])
    low, high = own_ranks(1 - behind, behind, 0.95)
    assert (low[0], high[0]) == (4, 5)


def test_the_bound_follows_its_formula_and_claims_no_more_than_closed_testing():
    def simes_rejects(p):
        return any(x <= 0.05 * k / len(p) for k, x in enumerate(sorted(p), 1))

    tables = np.random.default_rng(0).random((200, 5)) ** 4 / 3
    most_nulls = [
        max(n for n in range(6) for some in combinations(p, n) if not simes_rejects(some))
        for p in tables
    ]
    bounds = [max((p <= 0.01 * k).sum() - k + 1 for k in range(1, 6)) for p in tables]
    assert surely_true(tables, 0.05).tolist() == bounds
    assert (np.add(bounds, most_nulls) <= 5).all()
    assert len(set(bounds)) > 3


@pytest.mark.parametrize(
    ("behind", "expected"),
    [([0.015, 0.9, 0.9], False), ([0.02, 0.9, 0.9], True), ([0.02], False), ([0.04], True)],
)
def test_who_could_be_first(behind, expected):
    assert could_be_first(np.array([behind]), 0.95)[0] == expected


@pytest.mark.parametrize(
    ("ahead", "within", "expected"),
    [
        ([0.001, 0.024], 1, True),
        ([0.001, 0.026], 1, False),
        ([0.001, 0.012, 0.9], 2, True),
        ([0.001, 0.02, 0.9], 2, False),
        ([0.001, 0.02, 0.024], 2, True),
    ],
)
def test_a_claim_may_allow_rivals_ahead(ahead, within, expected):
    assert surely_within(np.array(ahead), within, 0.95) == expected


@pytest.mark.parametrize(
    ("p", "expected"),
    [
        # Of six pairs, the smallest p-values must be within 0.06 / 6, 0.06 / 5, 0.06 / 4 ...
        ([0.0099, 0.0119, 0.0149], [True, True, True]),
        ([0.0099, 0.0121, 0.0122], [True, False, False]),
        ([0.0101, 0.0101, 0.0101], [False, False, False]),
        ([0.5, 0.0119, 0.0099], [False, True, True]),
    ],
)
def test_holms_steps_stop_at_the_first_failure_and_count_untested_pairs(p, expected):
    assert separated_pairs(np.array([[1, *p]]), np.array([0]), 0.06)[0, 1:].tolist() == expected
