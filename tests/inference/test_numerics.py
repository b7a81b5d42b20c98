"""Diverged runs, and values at the edge of the floating-point range."""

from pathlib import Path

import numpy as np
import polars as pl
import pytest
from pytest import approx

import ranklens as rl

from helpers import NAN, bench, sample

DIVERGED = Path(__file__).parents[1] / "cases" / "one_diverged_run.csv"
LARGEST = np.finfo(float).max


@pytest.mark.parametrize("over", ["replicates", "scenarios"])
@pytest.mark.parametrize(
    "recipe", [{}, {"pool": "geometric_mean"}, {"pool": "median"}, {"summary": "median"}]
)
def test_a_diverged_run_does_not_touch_other_methods(over, recipe):
    diverged = pl.read_csv(DIVERGED)
    mended = diverged.with_columns(pl.col("rmse").replace(1e18, 2.0))
    found, expected = (
        rl.uncertainty(table, over=over, scale="none", resamples=200, **recipe).winner_tests.row(0)
        for table in (diverged, mended)
    )
    assert found[0] == expected[0] == "B"
    assert found[1:] == approx(expected[1:], rel=1e-6, abs=0)


def test_runs_that_diverge_both_ways_do_not_either():
    mild, wild = (sample((4, 3, 1, 8), step=2) for _ in range(2))
    wild[3, 0, 0, :2] = 3e18, -1e18
    found, expected = (
        rl.uncertainty(bench(x), over="replicates", pool="worst_case").winner_tests.row(0)
        for x in (wild, mild)
    )
    assert found[:3] == approx(expected[:3])


@pytest.mark.parametrize("where", [np.s_[1, 0], np.s_[:]])
def test_values_whose_sums_overflow_are_refused(where):
    values = np.ones((2, 3, 1, 4))
    values[where] = LARGEST
    with pytest.raises(rl.InputError, match=r"scenario '1'.*overflow.*failed=\{'m1': 1.797"):
        bench(values)


def test_the_largest_number_may_mark_a_failed_run():
    values = [[[[1, 1]]], [[[2, LARGEST]]]]
    assert rl.rank(bench(values, failed=LARGEST), missing="skip").winners == ("A",)


def test_a_penalty_or_a_scale_cannot_overflow_either():
    with pytest.raises(rl.InputError, match=r"penalty.*overflow"):
        bench([[1, NAN], [2, 2]], penalty=LARGEST)
    with pytest.raises(rl.InputError, match=r"scaled values must stay within.*method 'A'"):
        rl.rank(bench([[2e299, 1], [1e299, 1]], anchors=(0, 1e-20)))


@pytest.mark.parametrize("n_metrics", [1, 2])
def test_an_audit_at_the_limit_is_that_of_ordinary_values(n_metrics):
    values = np.random.default_rng(0).uniform(0.1, 1, (3, 7, n_metrics, 6))
    few = {"resamples": 40, "alternatives": {"combine": [], "metric_weights": []}}
    huge, plain = (rl.audit(bench(values * unit), **few) for unit in (1e300, 1))
    assert huge.ranking["method"].to_list() == plain.ranking["method"].to_list()
    for over in ("replicates", "scenarios"):
        found, expected = (getattr(x.uncertainty, over).winner_tests for x in (huge, plain))
        assert found["p_value"].to_list() == approx(expected["p_value"].to_list())
