"""How far must the weights move to change the winner? Answers worked out by hand."""

import numpy as np
import pytest
from pytest import approx

import ranklens as rl

from helpers import (
    NAN,
    bench,
    by_metrics,
    codes,
    column,
    exactly,
)


@pytest.mark.parametrize("copies", [1, 50])
def test_two_scenarios_flip_at_three_sevenths_however_often_they_are_listed(copies):
    data = bench(np.repeat([[1, 9], [5, 6]], copies, axis=1))
    flips = rl.weights(data, resamples=8000).scenario
    assert column(rl.rank(data), "score") == exactly([5, 5.5])
    assert (flips.exact, flips.rival, flips.tilt_rival) == (True, "B", "B")
    assert (flips.shift, flips.tilt) == exactly((1 / 14, 4 / 3))
    assert flips.sampled[0].concentration == 2
    assert flips.sampled[0].win_share["A"] == approx(4 / 7, abs=3.5 * (0.25 / 8000) ** 0.5)


def test_the_methods_tie_at_the_tipping_weight():
    data = bench([[1, 9], [5, 6]])
    flips = rl.weights(data).scenario
    assert flips.tipping["weight"].to_list() == exactly([3 / 7, 4 / 7])
    assert flips.witness == exactly({"1": 3 / 7, "2": 4 / 7})
    assert rl.rank(data, scenario_weights={"1": 3, "2": 4}).winners == ("A", "B")
    assert "B draws level once scenario 1 carries 43% of the weight" in " ".join(flips.statements)


@pytest.mark.parametrize("size", [1, 1e-10, 1e10])
def test_nothing_flips_a_dominant_method(size):
    flips = rl.weights(bench(np.array([[1, 2], [2, 3]]) * size)).scenario
    assert flips.dominance == (("A", "B"),)
    assert (flips.shift, flips.tilt, flips.witness) == (None, None, None)
    assert flips.attainable.rows() == [("A", True, 1, 1, True), ("B", False, 2, 2, True)]


@pytest.mark.parametrize("pool", ["mean", "mean_rank"])
def test_weak_dominance_cannot_be_flipped(pool):
    data = bench([[4, 1], [4, 2], [4, 3]])
    assert column(rl.rank(data, pool="mean_rank"), "score") == [1.5, 2, 2.5]
    audit = rl.audit(data, pool=pool)
    flips = audit.weights.scenario
    assert (flips.shift, flips.tilt, audit.influence.fewest_scenarios) == (None, None, None)
    assert flips.tipping["weight"].null_count() == 2
    assert flips.attainable["can_win"].to_list() == [True, False, False]
    assert [each.win_share["A"] for each in flips.sampled] == [1, 1, 1]


def test_metric_weights_do_nothing_when_scenarios_share_no_metric():
    data = bench([[[1, NAN], [NAN, 5]], [[2, NAN], [NAN, 3]], [[4, NAN], [NAN, 9]]])
    scores = column(rl.rank(data), "score")
    assert column(rl.rank(data, metric_weights={"m1": 99, "m2": 1}), "score") == exactly(scores)
    data = bench([[[1, NAN], [NAN, 4]], [[2, NAN], [NAN, 3]], [[4, NAN], [NAN, 9]]])
    flips = rl.weights(data).metric
    assert (flips.shift, flips.tilt, flips.tipping["weight"].null_count()) == (None, None, 2)
    assert "no effect" in flips.statements[0]
    assert rl.rank(data).shape.failed_runs == 0


def test_a_diverged_rival_still_has_a_witness():
    data = bench([[1, 2, 1], [1e15, 1, 2]])
    flips = rl.weights(data).scenario
    assert flips.shift == approx(1 / 3)
    assert rl.rank(data, scenario_weights=flips.witness).winners == ("A", "B")


def test_only_the_tilt_is_null_when_weightless_scenarios_favour_a_rival():
    flips = rl.weights(bench([[1, 9], [5, 6]]), scenario_weights={"1": 1, "2": 0}).scenario
    assert (flips.shift, flips.tilt) == (approx(4 / 7), None)


def test_a_search_says_that_it_is_not_exact():
    audit = rl.audit(bench([[1, 2, 3, 4, 9], [5, 6, 7, 8, 4]]), pool="trimmed_mean")
    assert (audit.weights.scenario.exact, audit.weights.scenario.tilt_exact) == (False, False)
    assert "found by search" in audit.weights.statements[0]
    assert "weights_searched" in codes(audit)
    assert "1.5-fold (as far as was searched)" in audit.verdict.text


def test_derived_metric_weights_have_nothing_to_vary():
    data = by_metrics([[1, 2], [2, 1], [0, 3]])
    assert rl.weights(data, metric_weights="std").metric is None
    assert column(rl.rank(data, metric_weights="std"), "rank") == [2, 2, 2]


def test_a_metric_with_all_the_weight_has_no_flip_at_zero():
    data = by_metrics([[2, 2], [1, 1], [0, 9]], "lower")
    declared = {"m1": 0, "m2": 1}
    flips = rl.weights(data, combine="topsis", metric_weights=declared).metric
    # B is at (1/2, 0) and C at (0, 1). With r = w2 / w1, their losses are 1/(1 + √(1 + 4r²))
    # and r/(1 + r), which meet where r √(1 + 4r²) = 1.
    r = ((17**0.5 - 1) / 8) ** 0.5
    assert flips.shift == approx(1 / (1 + r), abs=1e-8)
    assert flips.tipping["weight"].to_list() == [approx(flips.shift, abs=1e-8), None]
