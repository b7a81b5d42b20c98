"""The design's factors, and who can be told from the best in each scenario."""

from itertools import product

import numpy as np
import polars as pl
import pytest
from pytest import approx
from scipy import stats

import ranklens as rl
from ranklens.sections.measurements import compute

from helpers import NAN, bench, sample


def noise(data, **settings):
    return rl.rank(data, **settings).measurements.noise


def test_paired_runs_get_the_paired_t_test_with_holms_correction_over_all_pairs():
    # The gaps are symmetric about their means, which leaves no skew to correct for.
    noise_of_runs = sample((3, 2, 2, 3), step=0)
    runs = np.concatenate([noise_of_runs, -noise_of_runs], -1) + np.reshape([0, 3, 6], (3, 1, 1, 1))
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
    runs = sample((2, 1, 1, 6), step=2)
    t = stats.ttest_rel(*runs[:, 0, 0]).statistic / (1 + 6 / 5) ** 0.5
    assert noise(bench(runs), dependence="folds")["p_holm"][1] == approx(2 * stats.t(5).sf(abs(t)))


def test_reported_errors_get_a_normal_test():
    found = noise(bench([[71.0], [70.9]], "higher", errors=[[5.0], [5.0]]))
    assert found.select("sd", "se").rows() == [(None, 5), (None, 5)]
    assert found["p_holm"][1] == approx(0.989, abs=5e-4)


def test_a_constant_difference_has_the_sign_tests_p_value():
    for paired in (True, False):
        assert noise(bench([[[[1] * 6]], [[[2] * 6]]], paired=paired))["p_holm"][1] == 2**-5


def test_what_was_filled_in_by_default_separates_nobody():
    own = 1 + np.linspace(0, 1, 30)
    failing = np.where(np.arange(30) < 10, own + np.tile([-0.01, 0.01], 15), NAN)
    runs = np.array([[own, own], [failing, own + 9], [own + 9, own + 9]])[:, :, None]
    assert noise(bench(runs))["p_holm"][1] == 1
    assert noise(bench(runs), missing="worst")["p_holm"][1] < 0.001


@pytest.mark.parametrize("summary", ["mean", "median"])
@pytest.mark.parametrize("paired", [True, False])
def test_each_cell_gets_the_test_that_an_audit_of_it_alone_gives(summary, paired):
    runs = np.exp(sample((2, 2, 2, 15), step=0.8))
    better = ["lower", "higher"]
    found = noise(bench(runs, better, paired=paired), summary=summary)
    for scenario, metric in product(range(2), repeat=2):
        alone = bench(runs[:, [scenario]][:, :, [metric]], better[metric], paired=paired)
        tests = rl.uncertainty(alone, over="replicates", summary=summary).winner_tests
        own = found.filter(scenario=str(scenario + 1), metric=f"m{metric + 1}")
        assert own["p_holm"].min() == approx(tests["p_value"][0])


def test_of_very_many_scenarios_the_first_and_the_heaviest_are_tested(monkeypatch):
    monkeypatch.setattr(compute, "_ALLOWANCE", 0)
    monkeypatch.setattr(compute, "MOST_ROWS", 2)
    data = bench(sample((2, 6, 1, 6)), traits={"size": [1, 1, 1, 3, 1, 2]}, scenario_weights="size")
    assert noise(data).drop_nulls("p_holm")["scenario"].unique().sort().to_list() == [*"1246"]
    assert not noise(data, full=True)["p_holm"].has_nulls()


@pytest.mark.parametrize("better", ["lower", 0.0])
@pytest.mark.parametrize("paired", [True, False])
def test_equal_methods_are_rarely_separated(better, paired):
    runs = sample((6, 150, 1, 10), step=0)
    found = noise(bench(runs, better, paired=paired), scale="none")
    any_separated = found.group_by("scenario").agg(pl.col("p_holm").min() <= 0.05)["p_holm"]
    assert any_separated.mean() <= 0.06


def test_clear_gaps_are_found():
    found = noise(bench(sample((6, 50, 1, 10), step=3)), scale="none").filter(method="B")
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
