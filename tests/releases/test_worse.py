"""Who got worse, and the gate."""

import json
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from pytest import approx
from scipy import stats

import ranklens as rl

from helpers import NAN, bench, codes

TIMINGS = Path(__file__).parents[1] / "cases" / "timings"


def runs(values, **settings):
    """Losses by method, scenario and replicate."""
    return bench(np.asarray(values, dtype=float)[:, :, None, :], **settings)


def evidence(diff):
    return diff.worse["method", "scenario", "reason"].rows()


@pytest.mark.parametrize("crash", [{"blank": True}, {"blank": False}], ids=["blank", "no row"])
def test_a_method_that_crashes_got_worse_although_the_order_stays(crash):
    old = pl.DataFrame({"method": [*"AAABBB"], "task": [*"xyzxyz"], "rmse": [1.0, 1, 1, 2, 2, 2]})
    new = old.with_columns(rmse=pl.Series([1.0, 1, 1, 2, 2, None]))
    diff = rl.diff(old, new if crash["blank"] else new.drop_nulls(), fail_on="worse")
    assert evidence(diff) == [("B", "z", "lost")]
    assert "B got worse: it no longer has a result on z." in diff.headline
    assert (diff.passed, diff.scenarios.left) == (False, ())
    assert diff.steps["step"].to_list() == ["old", "revised"]


def test_without_any_noise_one_worse_result_counts_and_the_words_say_so():
    old, new = bench([[1, 1], [2, 2]]), bench([[0.5, 1.1], [2, 2]])
    diff = rl.diff(old, new)
    assert evidence(diff) == [("A", "2", "untested")]
    assert "no noise could be measured" in diff.headline
    assert rl.diff(old, new, equivalence=0.1).worse.is_empty()


def test_one_cell_takes_the_pooled_t_test_over_the_number_of_cells():
    old = np.random.default_rng(0).normal(size=(2, 4, 3))
    new = np.random.default_rng(1).normal(size=(2, 4, 3))
    new[1, 2] += 9
    new[1, 0] -= 9
    (row,) = rl.diff(runs(old), runs(new), scale="none").worse.to_dicts()
    p = stats.ttest_ind(new[1, 2], old[1, 2], alternative="greater").pvalue
    assert (row["method"], row["scenario"], row["p_value"]) == ("B", "3", approx(8 * p))


def test_one_wild_run_among_few_is_not_judged_by_the_spread_of_many():
    old = np.tile(np.linspace(1, 2, 20), (2, 1, 1))
    new = np.array([[[1.4, 1.6, 9]], [[1.4, 1.5, 1.6]]])
    assert stats.ttest_ind(new[0, 0], old[0, 0]).pvalue < 0.025
    assert rl.diff(runs(old, paired=False), runs(new, paired=False)).worse.is_empty()


@pytest.mark.parametrize(("n_runs", "p"), [(3, None), (5, 4 / 252)])
def test_a_cell_without_spread_needs_enough_runs(n_runs, p):
    old = np.zeros((2, 2, n_runs))
    old[:, 0] = 100 * np.arange(n_runs)
    new = old.copy()
    new[0, 0], new[0, 1] = old[0, 0, ::-1], 1
    found = rl.diff(runs(old), runs(new)).worse
    assert found["p_value"].to_list() == ([approx(p)] if p else [])


def test_reported_errors_are_noise():
    old, errors = [[1, 1], [2, 2]], np.full((2, 2), 0.1)
    within = rl.diff(bench(old, errors=errors), bench([[1, 1.2], [2, 2]], errors=errors))
    assert within.worse.is_empty()
    beyond = rl.diff(bench(old, errors=errors), bench([[0.6, 1.4], [2, 2]], errors=errors))
    assert beyond.worse["p_value"].to_list() == [approx(4 * stats.norm.sf(0.4 / 0.02**0.5), 0.01)]


def test_a_small_drop_everywhere_is_found_over_the_paired_runs():
    rng = np.random.default_rng(0)
    old = rng.normal(size=(2, 1, 40))
    new = old + rng.normal(0, 0.1, old.shape) + [[[0.1]], [[0]]]
    (row,) = rl.diff(runs(old), runs(new), scale="none").worse.to_dicts()
    p = stats.ttest_rel(new[0, 0], old[0, 0], alternative="greater").pvalue
    assert (row["method"], row["scenario"], row["reason"]) == ("A", None, "overall")
    assert 2 * p * (1 - 1e-9) <= row["p_value"] < 0.025


def test_a_drop_that_depends_on_the_design_is_a_warning_and_fails_no_gate():
    rng = np.random.default_rng(3)
    old, new = rng.normal(size=(2, 2, 60, 2))
    new[0] += 0.7
    diff = rl.diff(runs(old), runs(new), fail_on="worse")
    assert (diff.passed, "may_be_worse" in codes(diff)) == (True, True)
    stated = rl.diff(runs(old), runs(new), fail_on="worse", dependence="independent")
    assert evidence(stated) == [("A", None, "overall")]


def test_filled_and_ranked_values_are_never_the_evidence():
    # B's gap is filled with the worst result, which gets worse, and A is ranked behind C.
    old, new = bench([[1, 1], [2, NAN], [3, 3]]), bench([[1, 1], [2, NAN], [0, 9]])
    diff = rl.diff(old, new, pool="mean_rank", missing="worst")
    assert evidence(diff) == [("C", "2", "untested")]


def test_a_target_counts_the_distance_from_it():
    old, new = bench([[0.9, 0.9], [0.5, 0.5]], 0.95), bench([[0.96, 0.9], [0.5, 1.5]], 0.95)
    assert evidence(rl.diff(old, new)) == [("B", "2", "untested")]


def test_each_gate_has_its_own_condition():
    old, new = bench([[1, 1], [2, 2], [3, 3]]), bench([[1, 1], [2, 2], [3, 4]])
    gates = ["worse", "winner", "revised"]
    assert rl.diff(old, new).passed
    assert rl.diff(old, old, fail_on=gates).passed
    assert rl.diff(old, new, fail_on=gates).failed_on == ("worse", "revised")
    assert rl.diff(old, new, fail_on=gates, claim="A").failed_on == ("revised",)
    assert rl.diff(old, bench([[1, 1], [0, 0], [3, 3]]), fail_on=gates).failed_on == (
        "winner",
        "revised",
    )
    with pytest.raises(rl.InputError, match="Did you mean 'worse'"):
        rl.diff(old, new, fail_on="worst")


@pytest.mark.slow
def test_the_gate_finds_one_broken_task_and_lets_fresh_seeds_pass():
    rng, found, false_alarms = np.random.default_rng(0), 0, 0
    for _ in range(30):
        old, new = rng.normal(size=(2, 2, 50, 3)) + np.array([0, 1])[:, None, None]
        false_alarms += not rl.diff(runs(old), runs(new), fail_on="worse").passed
        new[0, 7] += 20
        found += ("A", "8", "cell") in evidence(rl.diff(runs(old), runs(new)))
    assert found >= 27
    assert false_alarms <= 3


@pytest.mark.parametrize("tool", ["pytest", "pytest_saved", "google"])
def test_two_runs_of_a_timing_tool_compare_without_flags(cli, tool):
    before, after = (TIMINGS / f"{tool}_{when}.json" for when in ("before", "after"))
    assert cli("diff", before, before, "--fail-on", "revised").words.startswith("Nothing changed.")
    one, other = (
        json.loads(cli("diff", *pair, "--json").out) for pair in ((before, after), (after, before))
    )
    assert one["revised"]
    assert one["methods"] == {"came": [], "left": []}
    assert one["worse"] or other["worse"]


def test_timings_from_several_sittings_count_each_sitting_once(cli):
    for version, means in (("before", [1.0, 1.3, 0.8]), ("after", [1.4, 0.9, 1.2])):
        Path(version).mkdir()
        for run, mean in enumerate(means):
            timing = {"command": "x.sh", "mean": mean, "user": 0, "system": 0}
            timing["times"] = [mean - 0.01, mean, mean + 0.01]
            Path(version, f"{run}.json").write_text(json.dumps({"results": [timing]}))
    assert cli("diff", "before/0.json", "after/0.json", "--fail-on", "worse").code == 1
    assert cli("diff", "before/{run}.json", "after/{run}.json", "--fail-on", "worse").code == 0


def test_a_single_method_needs_no_column():
    old = pl.DataFrame({"task": ["x", "y"], "accuracy": [0.5, 0.7]})
    diff = rl.diff(old, old.with_columns(accuracy=pl.Series([0.5, 0.1])))
    assert diff.headline.startswith("The method got worse on y (accuracy from 0.7 to 0.1)")
    with pytest.raises(rl.InputError, match="where are the methods"):
        rl.rank(old)


def write_log(folder, task, right):
    Path(folder).mkdir(exist_ok=True)
    lines = (json.dumps({"doc_id": at, "acc": float(x)}) for at, x in right.items())
    Path(folder, f"samples_{task}_2026-01-01T00-00-00.jsonl").write_text("\n".join(lines))


@pytest.mark.parametrize("tasks", [["arc"], ["arc", "piqa"]])
def test_two_folders_of_item_logs_are_paired_by_item(cli, tasks):
    # Twelve broken and none fixed is clear item by item, but not as two samples of 400.
    for task in tasks:
        write_log("old", task, {at: at < 200 for at in range(400)})
        write_log("new", task, {at: at < 188 for at in range(5, 400)})
    run = cli("diff", "old", "new", "--metric", "acc", "--fail-on", "worse", "--json")
    assert run.code == 1
    assert "got worse overall" in cli("diff", "old/samples_*", "new/samples_*").words
    (row,) = json.loads(run.out)["worse"]
    assert (row["reason"], row["old"], row["new"]) == (
        "overall",
        approx(195 / 395),
        approx(183 / 395),
    )
