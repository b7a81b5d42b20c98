"""Where a p-value has a floor or a correction, and where it has none."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from ranklens.core.losses import Losses
from ranklens.core.stats.exact_tests import by_signs
from ranklens.core.stats.pair_tests import (
    KNOWN_VARIANCE,
    ReversalTest,
    TTest,
    never_varies,
    pair_skews,
    weighted_sign_test,
)
from ranklens.engine import Baseline
from ranklens.inference.cells import CellNoise
from ranklens.inference.table import pair_tests

from helpers import bench, sample

FIRST = np.array([0])


def plain(data, over):
    return pair_tests(Baseline(data), over, FIRST).plain


@pytest.mark.parametrize("size", [[1, 1e6], [1e6, 1]])
def test_a_resample_that_ties_within_the_larger_scores_rounding_is_a_reversal(size):
    resampled = np.column_stack([np.zeros(98), np.where(np.arange(98) < 4, 1e-8, 1)])
    t_test = TTest(np.array([[0.0, 5]]), np.ones((1, 2)), KNOWN_VARIANCE)
    found = ReversalTest(resampled, np.array(size), FIRST, t_test).against(0)
    assert found.p[0, 1] == approx(2 * (4 + 1) / (98 + 2))


@pytest.mark.parametrize("scores", [[1, 1e6], [1e6, 1]])
def test_a_gap_that_varies_within_the_larger_scores_rounding_is_constant(scores):
    assert never_varies(np.array([[0, 1e-8]]), Losses.of(np.array(scores)), FIRST)[0, 1]


def test_rounding_errors_have_no_skew():
    deviations = np.column_stack([np.zeros(6), [1e-16, 0, 0, 0, 0, 0]])
    se, constant = np.array([[0, 1e-16]]), np.array([[False, True]])
    assert pair_skews(deviations, FIRST, se, 6, constant).tolist() == [[0, 0]]


@pytest.mark.parametrize(
    ("wins", "losses", "expected"), [(2, 4, 1), (1000, 4000, 1), (1200, 0, 2.0**-999)]
)
def test_a_constant_lead_has_a_p_value_above_zero_and_at_most_one(wins, losses, expected):
    gaps = np.repeat([9.0, -1], [wins, losses])
    terms, weights = Losses.of(np.column_stack([0 * gaps, gaps])), np.ones(len(gaps))
    constant, lead = np.array([[False, True]]), np.array([[0, gaps.mean()]])
    assert weighted_sign_test(constant, lead, terms, weights, FIRST)[0, 1] == expected


def test_as_many_wins_as_losses_give_one():
    assert by_signs(np.eye(2), np.ones(2), FIRST, with_losses=True)[0, 1] == 1


@pytest.mark.parametrize(
    ("recipe", "expected"),
    [({}, stats.binomtest(6, 7).pvalue), ({"pool": "median"}, 0), ({"summary": "median"}, 0)],
)
def test_only_a_mean_of_runs_sets_wins_against_losses(recipe, expected):
    first = 5.0 + np.arange(7)
    values = np.array([first, first + np.repeat([1, -1], [6, 1])])[:, None, None]
    floor = CellNoise(Baseline(bench(values, **recipe))).sign_test(FIRST)
    assert floor.p[0, 1] == approx(expected)


@pytest.mark.parametrize("dependence", ["independent", "shared"])
def test_runs_with_reported_errors_get_a_t_test_and_no_sign_test(dependence):
    # Each of the four cells has an error of 1, and three degrees of freedom.
    values = np.repeat([2.0, 7], 8).reshape(2, 2, 1, 4)
    data = bench(values, errors=np.full(values.shape, 2.0), dependence=dependence)
    assert plain(data, "replicates").against(0).p[0, 1] == approx(2 * stats.t(12).sf(5))


def test_ranks_that_never_vary_get_the_sign_test_though_their_cells_are_close():
    values = np.array([[0, 1, 2], [6, 5, 4]])[:, None, None]
    found = plain(bench(values, paired=False, pool="mean_rank", resamples=200), "replicates")
    assert found.of_gaps_under_null.se[0, 1] > found.of_gaps.se[0, 1] == 0
    assert found.against(0).p[0, 1] == 2**-2


def test_tying_close_cells_never_lessens_an_error():
    # Halfway to B, the log of A would have an error of only 2 / 23.5.
    recipe = {"pool": "geometric_mean", "summary": "median", "resamples": 2000}
    found = plain(bench([[20], [27]], errors=[[2], [0]], **recipe), "replicates")
    assert found.of_gaps_under_null.se[0, 1] == approx(2 / 20, rel=0.06)


@pytest.mark.parametrize("lead", [np.repeat([1, -1], [8, 2]), np.repeat([1, 9], [8, 2])])
def test_a_median_of_fine_values_gets_a_t_test_and_nothing_more(lead):
    first = np.arange(10) / 100
    found = plain(bench([first, first + lead], pool="median", resamples=400), "scenarios")
    t = (np.median(first + lead) - np.median(first)) / found.of_gaps.se[0, 1]
    assert found.against(0).p[0, 1] == approx(2 * stats.t(9).sf(t))


def test_elo_counts_a_tie_as_half_whatever_the_rule_for_ranks():
    values = np.round(sample((4, 12), step=0.2))
    ranks = stats.rankdata(values, axis=0)
    found = plain(bench(values, pool="elo", ties="min", resamples=20), "scenarios")
    assert found.against(0).p[0, 1] == approx(stats.ttest_rel(ranks[0], ranks[1]).pvalue)


def test_a_geometric_mean_cannot_trail_by_more_than_itself():
    data = bench(np.exp(sample((2, 5))), pool="geometric_mean")
    assert pair_tests(Baseline(data), "scenarios", FIRST).p_behind(99)[0, 1] == approx(1)


def test_only_a_mean_of_ranks_has_the_floor_for_ranks():
    values = [[1, 1, 1, 2, 2, 1], [2, 2, 3, 3, 3, 2], [3, 3, 2, 1, 1, 3]]
    found = plain(bench(values, scale="rank", pool="trimmed_mean", resamples=200), "scenarios")
    assert found.against(0).p[0, 1] < stats.binomtest(6, 6).pvalue
