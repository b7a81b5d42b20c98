"""The design's factors, and who can be told from the best in each scenario."""

from itertools import product

import numpy as np
import polars as pl
import pytest
from pytest import approx
from scipy import stats

import ranklens as rl

from helpers import NAN, bench, sample


def noise(data, **settings):
    return rl.rank(data, **settings).measurements.noise


def test_paired_runs_get_the_paired_t_test_with_holms_correction_over_all_pairs():
    runs = sample((3, 2, 2, 5), step=3)
    found = noise(bench(runs, ["lower", "higher"]), dependence="independent", scale="rank")
    assert found["sd"].to_list() == approx(runs.std(-1, ddof=1).swapaxes(0, 1).ravel())
    for metric, best, rivals in ((0, 0, [1, 2]), (1, 2, [0, 1])):
        own = runs[:, 1, metric]
        low, high = sorted(stats.ttest_rel(own[best], own[rival]).pvalue for rival in rivals)
        p = found.filter(scenario="2", metric=f"m{metric + 1}")["p_holm"]
        assert sorted(p) == approx([3 * low, max(3 * low, 2 * high), 1])


def test_unpaired_runs_get_welchs_test():
    runs = sample((2, 1, 1, 8), step=1) * [[[[1]]], [[[3]]]]
    expected = stats.ttest_ind(*runs[:, 0, 0], equal_var=False).pvalue
    assert min(noise(bench(runs, paired=False))["p_holm"]) == approx(expected)


def test_folds_widen_the_test():
    runs = sample((2, 1, 1, 5), step=2)
    t = stats.ttest_rel(*runs[:, 0, 0]).statistic / (1 + 5 / 4) ** 0.5
    assert noise(bench(runs), dependence="folds")["p_holm"][1] == approx(2 * stats.t(4).sf(abs(t)))


def test_reported_errors_get_a_normal_test():
    found = noise(bench([[71.0], [70.9]], "higher", errors=[[5.0], [5.0]]))
    assert found.select("sd", "se").rows() == [(None, 5), (None, 5)]
    assert found["p_holm"][1] == approx(0.989, abs=5e-4)


def test_a_constant_difference_has_the_sign_tests_p_value():
    for paired in (True, False):
        assert noise(bench([[[[1] * 3]], [[[2] * 3]]], paired=paired))["p_holm"][1] == 0.25


def test_what_was_filled_in_separates_nobody():
    runs = [[[[1, 1.1, 0.9, 1, 1, 1]]], [[[1.05, 1, 0.95, NAN, NAN, NAN]]], [[[NAN] * 6]]]
    found = noise(bench(runs, penalty=100), missing="penalty")
    assert found["p_holm"].to_list() == [1, 1, None]


@pytest.mark.parametrize("better", ["lower", 0.0])
@pytest.mark.parametrize("paired", [True, False])
def test_equal_methods_are_rarely_separated(better, paired):
    runs = sample((6, 1000, 1, 10), step=0)
    found = noise(bench(runs, better, paired=paired), scale="none")
    any_separated = found.group_by("scenario").agg(pl.col("p_holm").min() <= 0.05)["p_holm"]
    assert any_separated.mean() <= 0.06


def test_clear_gaps_are_found():
    found = noise(bench(sample((6, 200, 1, 10), step=3)), scale="none").filter(method="B")
    assert (found["p_holm"] <= 0.05).mean() > 0.8


def test_without_replicates_there_is_no_noise():
    assert noise(bench([[1, 2], [3, 4]])).is_empty()


def test_factors_are_traits_whose_combinations_are_the_scenarios():
    def factors(combinations):
        n, kind = zip(*combinations, strict=True)
        data = bench(1 + np.eye(2, len(n)), traits={"n": n, "kind": kind, "same": ["x"] * len(n)})
        return rl.rank(data).measurements.factors

    n, kind = factors(list(product([200, 50], "ba")))
    assert (n.levels, n.level_of, kind.levels) == (("50", "200"), (1, 1, 0, 0), ("b", "a"))
    assert factors(list(zip([1, 2, 3], "abc", strict=True))) == ()
    assert factors(2 * list(product([200, 50], "ba"))) == ()
