"""Runs that fail in one release and not in the other."""

from math import comb
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from pytest import approx
from scipy import stats

import ranklens as rl

from helpers import NAN, bench

OLD = "method,task,1,2,3\nours,a,.91,.92,.90\nours,b,.84,.85,.83\n"
WIDE = {"wide": "replicates", "metrics": "accuracy"}


def runs(values, **settings):
    """Losses by method, scenario and replicate."""
    return bench(np.asarray(values, dtype=float)[:, :, None, :], **settings)


def diff_of(folder, old, new, **settings):
    for name, text in (("old.csv", old), ("new.csv", new)):
        Path(folder, name).write_text(text)
    return rl.diff(folder / "old.csv", folder / "new.csv", **WIDE, **settings)


def test_failed_runs_are_a_revision_although_the_mean_stays(tmp_path):
    new = OLD.replace(".84,.85,.83", ".84,NA,NA")
    diff = diff_of(tmp_path, OLD, new, fail_on=["worse", "revised"])
    # Both failures fall on the new runs once in C(6, 2) / C(3, 2) = 5 times.
    assert diff.failed_on == ("revised",)
    assert "Runs newly failed: ours on b (2 of 3 failed, none before)." in diff.headline
    assert diff.failed_runs.rows() == [("ours", "b", "accuracy", 0, 3, 2, 3, 2)]
    assert "| b | 0.84 | 0.84† | 0% |" in diff.brief()
    diff.save(tmp_path / "diff.json", tables=tmp_path / "tables")
    diff.save(tmp_path / "diff.md")
    assert rl.Diff.load(tmp_path / "diff.json") == diff
    assert "| b | 0 of 3 | 2 of 3 |" in (tmp_path / "diff.md").read_text("utf-8")
    back = diff_of(tmp_path, new, OLD, fail_on=["worse", "revised"])
    assert (back.failed_on, len(back.newly_failed)) == (("revised",), 0)
    assert diff_of(tmp_path, new, new).headline == "Nothing changed."


def test_another_run_that_fails_is_a_revision():
    old, new = runs([[[1, 1, NAN]], [[2, 2, 2]]]), runs([[[NAN, 1, 1]], [[2, 2, 2]]])
    assert "A (1 of 3 failed, 1 of 3 before)" in rl.diff(old, new).headline


def test_a_seed_that_newly_fails_for_every_method_is_named(tmp_path):
    rest = "A,b,.9,.9,.9\nB,b,.8,.8,.8\n"
    old = "method,task,1,2,3\nA,a,.9,.9,.9\nB,a,.8,.8,.8\n" + rest
    new = "method,task,1,2,3\nA,a,.9,.9,\nB,a,.8,.8,\n" + rest
    assert diff_of(tmp_path, old, new).newly_failed["method"].to_list() == ["A", "B"]
    assert len(diff_of(tmp_path, new, old).revised) == 2


def test_failures_stay_the_same_when_the_one_method_that_succeeded_leaves():
    old = [[[1, 1, NAN]], [[2, 2, NAN]], [[3, 3, 3]]]
    assert rl.diff(runs(old), runs(old[:2])).revised.is_empty()


def test_a_seed_whose_whole_column_is_blank_is_a_revision(tmp_path):
    old, new = (f"method,task,1,2,3\nours,a,.9,.9,{last}\n" for last in (".9", "NA"))
    assert not diff_of(tmp_path, old, new, fail_on="revised").passed


def test_a_stated_penalty_counts_in_the_values(tmp_path):
    new = OLD.replace(".84,.85,.83", "NA,.85,NA")
    diff = diff_of(tmp_path, OLD, new, penalty={"accuracy": 0})
    assert diff.revised.rows() == [("ours", "b", "accuracy", approx(0.84), approx(0.85 / 3), False)]
    assert "from 0.84 to 0.283, with failed runs filled in." in diff.brief()
    for settings in ({}, {"penalty": {"accuracy": 0}, "missing": "skip"}):
        brief = diff_of(tmp_path, OLD, new, **settings).brief()
        assert "from 0.84 to 0.85, with failed runs left out." in brief


def test_a_column_of_penalties_counts_in_the_values():
    old = pl.DataFrame(
        {"method": [*"AABB"], "seed": [1, 2, 1, 2], "time": [1.0, 3, 5, 5], "limit": [9.0] * 4}
    )
    new = old.with_columns(time=pl.Series([1.0, None, 5, 5]))
    diff = rl.diff(old, new, metrics={"time": "lower"}, penalty={"time": "limit"})
    assert diff.revised["method", "old", "new"].rows() == [("A", 2, 5)]


@pytest.mark.parametrize("excluded", [[], ["C"]])
def test_a_fallback_counts_in_the_values_but_its_own_revision_revises_no_other(excluded):
    old = [[[1, 3], [1, 1]], [[2, 2], [2, NAN]], [[7, 9], [5, 5]]]
    new = [[[1, NAN], [1, 1]], [[2, 2], [2, NAN]], [[7, 9], [4, 4]]]
    settings = {"fallback": "C", "exclude_methods": excluded}
    revised = rl.diff(runs(old, **settings), runs(new, **settings)).revised
    assert revised.filter(pl.col("method") != "C")["method", "old", "new"].rows() == [("A", 2, 5)]


def test_a_wholly_failed_cell_is_lost_even_if_its_penalty_is_mild():
    diff = rl.diff(*(bench([[1, last], [2, 2]], penalty={"m1": 2.5}) for last in (3, NAN)))
    assert diff.worse["method", "reason", "old", "new"].rows() == [("A", "lost", 3, 2.5)]


@pytest.mark.parametrize(("n_before", "n_now"), [(0, 6), (0, 7), (1, 9)])
def test_one_cell_takes_fishers_test_within_the_correction_of_the_cells(n_before, n_now):
    old, new = np.ones((2, 2, 2, 10))
    old[0, 1, :n_before] = new[0, 1, :n_now] = NAN
    table = [[n_now, 10 - n_now], [n_before, 10 - n_before]]
    # Four tests of values and this one. For 6 failures, 5 C(10, 6) / C(20, 6) = 0.027.
    p = 5 * stats.fisher_exact(table, "greater").pvalue
    diff = rl.diff(runs(old), runs(new), fail_on="worse")
    row = ("A", "2", "m1", "failed", n_before / 10, n_now / 10, approx(p))
    assert (diff.worse.rows(), diff.passed) == (([], True) if n_now == 6 else ([row], False))


@pytest.mark.parametrize(("n_scenarios", "passes"), [(5, True), (6, False)])
def test_a_few_failures_in_many_scenarios_add_up(n_scenarios, passes):
    old, new = np.ones((2, 2, n_scenarios, 3))
    new[0, :, 0] = NAN
    # Each failure falls on the new release with the chance 1/2.
    diff = rl.diff(runs(old), runs(new), fail_on="worse")
    row = ("A", None, "m1", "failed", 0, approx(1 / 3), approx(1 / 64))
    assert diff.worse.rows() == ([] if passes else [row])
    assert ("A got worse: more of its runs fail (from 0% to 33%)." in diff.headline) != passes


def test_cells_with_unequal_counts_are_strata():
    old, new = np.ones((2, 2, 8)), np.ones((2, 2, 4))
    new[0, 0, :2] = new[0, 1, :1] = NAN
    old, new = np.concatenate([old, old], 1), np.concatenate([new, new], 1)
    (p,) = rl.diff(runs(old), runs(new)).worse["p_value"]
    assert p == approx((comb(4, 2) / comb(12, 2) * 4 / 12) ** 2)


@pytest.mark.slow
@pytest.mark.parametrize("settings", [{}, {"penalty": {"m1": 10}}], ids=["left out", "penalty"])
def test_the_gate_lets_random_failures_pass_and_finds_a_rise(settings):
    rng = np.random.default_rng(0)

    def release(rate):
        values = rng.normal(size=(2, 6, 10)) + np.array([0, 3])[:, None, None]
        values[rng.random(values.shape) < np.array([rate, 0.1])[:, None, None]] = NAN
        return runs(values, **settings)

    def n_failing(rate, n):
        return sum(len(rl.diff(release(0.1), release(rate)).worse) > 0 for _ in range(n))

    assert n_failing(0.1, 40) <= 2
    assert n_failing(0.5, 10) >= 9


def test_a_filled_value_that_moves_the_lead_is_not_called_a_revision():
    # A's gap is filled with C's result, which goes from 4 to 5.
    old, new = ([[1, 1, NAN], [3, 3, 3], [9, 9, worst]] for worst in (4, 5))
    diff = rl.diff(bench(old), bench(new), missing="worst")
    assert diff.said("part")[0] == (
        "The whole effect of the revisions falls on A on 3 (-0.333). That result was not revised: "
        "it has failed runs, and its score there depends on others."
    )


def test_a_lone_scenario_is_never_named():
    old = pl.DataFrame({"method": ["A", "B"], "accuracy": [0.9, 0.5]})
    brief = rl.diff(old, old.with_columns(accuracy=pl.Series([0.8, 0.5]))).brief()
    assert "is from A (-0.1)." in brief
    assert not {"all", "scenario"} & {*brief.lower().split()}
