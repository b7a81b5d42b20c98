"""One-sided tests against a margin, and how tests combine."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

import ranklens as rl
from ranklens.engine import Baseline, Claim
from ranklens.inference import claims
from ranklens.inference.table import pair_tests
from ranklens.tables.study import TableStudy

from helpers import bench, sample

FIRST = np.array([0])


def claim_tests(baseline):
    return TableStudy(baseline, Claim.of(baseline)).noise


def over_scenarios(values, **settings):
    """Under the plain design."""
    return pair_tests(Baseline(bench(values, **settings)), "scenarios", FIRST).under()


@pytest.mark.parametrize("margin", [-1.0, 0.0, 0.4, 3.0])
def test_margins_give_one_sided_t_tests(margin):
    values = sample((2, 5), step=1)
    tests, gaps = over_scenarios(values), values[1] - values[0]
    ahead = stats.ttest_1samp(gaps, margin, alternative="greater")
    behind = stats.ttest_1samp(gaps, -margin, alternative="less")
    assert tests.p_beyond(margin)[0, 1] == approx(ahead.pvalue)
    assert tests.p_behind(margin)[0, 1] == approx(behind.pvalue)


@pytest.mark.parametrize("better", ["lower", "higher"])
def test_a_margin_is_in_the_units_of_a_geometric_mean(better):
    values = np.exp(sample((2, 5), step=1 if better == "lower" else -1))
    lead = abs(np.diff(stats.gmean(values, axis=1))[0])
    tests = over_scenarios(values, better=better, pool="geometric_mean")
    assert tests.p_beyond(lead)[0, 1] == approx(0.5)


def test_a_bootstrap_tests_margins_too():
    values = sample((2, 1, 1, 200), step=1)
    data = bench(values, anchors=(-50, 50), clip=True, resamples=4000)
    gaps = (values[1] - values[0]).ravel() / 100
    margin = gaps.mean() - stats.sem(gaps)
    tests = pair_tests(Baseline(data), "replicates", FIRST)
    assert tests.p_beyond(margin)[0, 1] == approx(stats.norm.sf(1), abs=0.02)


def test_identical_methods_are_level_by_the_sign_test():
    tests = over_scenarios([[1, 2, 3, 4]] * 2)
    assert (tests.p[0, 1], tests.p_beyond(-0.1)[0, 1]) == (1, 2**-4)


@pytest.mark.parametrize("margin", [0, 0.3])
def test_a_filled_value_separates_no_pair_by_itself(margin):
    values = sample((4, 12), step=0.4)
    values[3, :] += 0.8 * (np.arange(12) % 2)
    values[2, :5] = np.nan
    baseline = Baseline(bench(values))
    tests = claim_tests(baseline).over("scenarios")
    assert tests.rows.tolist() == [0, 1, 2, 3]
    shared = stats.ttest_1samp(values[2, 5:] - values[0, 5:], margin, alternative="greater").pvalue
    filled = pair_tests(baseline, "scenarios", np.arange(4)).p_beyond(margin)[0, 2]
    # Hall's test for skew may raise it further.
    assert tests.p_beyond(margin)[0, 2] >= shared - 1e-12 > filled
    assert tests.p_beyond(margin) == approx(tests.p_behind(margin).T)


def test_the_subject_is_tested_however_low_it_ranks(monkeypatch):
    monkeypatch.setattr(claims, "_MOST_PAIRS", 1)
    baseline = Baseline(bench(sample((9, 6), step=9), top=2, claim="H", beats=["I"]))
    noise = claim_tests(baseline)
    assert noise.over("scenarios").rows.tolist() == [0, 1, 7]
    assert noise.support(noise.over("scenarios")).outcome == "holds"


def test_own_ranks_say_more_than_simultaneous_sets_on_a_large_board():
    values = sample((200, 6), step=0.1)
    sets = rl.uncertainty(rl.Benchmark.from_array(values, better="lower"), over="scenarios")
    own, together = (x["high"] - x["low"] for x in (sets.own_ranks, sets.rank_sets))
    assert own.mean() < 0.7 * together.mean()
    assert len(sets.possible_winners) < (sets.rank_sets["low"] == 1).sum()
