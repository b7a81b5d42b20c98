"""Who got worse, and the gate."""

import json
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from pytest import approx
from scipy import stats

import ranklens as rl
from ranklens.engine import Budget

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
    # Against one sitting, the others count by the median of their medians, which is 1.0.
    assert cli("diff", "before/{run}.json", "after/2.json", "--fail-on", "worse").code == 0
    assert cli("diff", "before/{run}.json", "after/0.json", "--fail-on", "worse").code == 1
    assert cli("diff", "before/{run}.json", "after/{run}.json", "--fail-on", "worse").code == 0


def sitting(path, times, keeps_runs=True):
    """A file of pytest-benchmark with one benchmark."""
    stats = {"mean": np.mean(times), "stddev": np.std(times, ddof=1), "rounds": len(times)}
    stats |= {"median": np.median(times), "min": min(times), "ops": 1 / np.mean(times)}
    stats |= {"data": list(times)} if keeps_runs else {}
    entry = {"fullname": "test_sort", "stats": stats}
    path.write_text(json.dumps({"machine_info": {}, "benchmarks": [entry]}))
    return path


STEADY = np.linspace(0.99, 1.01, 21)
SCATTERED = np.linspace(0.7, 1.3, 21)
INTERRUPTED = np.r_[STEADY[:11], np.full(10, 9.0)]


@pytest.mark.parametrize("keeps_runs", [True, False])
@pytest.mark.parametrize(
    ("old", "new", "passes"),
    [
        pytest.param(STEADY, 1.2 * STEADY, True, id="within the allowance"),
        pytest.param(STEADY, 1.3 * STEADY, False, id="beyond it"),
        pytest.param(STEADY, INTERRUPTED, True, id="only the mean rose"),
        pytest.param(INTERRUPTED, 1.5 * STEADY, False, id="only the median rose"),
        pytest.param(SCATTERED, 2 * SCATTERED, True, id="within 1 / 0.7 squared"),
        pytest.param(SCATTERED, 2.1 * SCATTERED, False, id="beyond the scatter"),
    ],
)
def test_one_sitting_fails_the_gate_only_beyond_drift(tmp_path, old, new, passes, keeps_runs):
    files = (
        sitting(tmp_path / "a.json", old, keeps_runs),
        sitting(tmp_path / "b.json", new, keeps_runs),
    )
    diff = rl.diff(*files, fail_on="worse")
    assert (diff.passed, "may_be_drift" in codes(diff)) == (passes, passes)
    medians = [("slower", approx(np.median(old)), approx(np.median(new)))]
    assert diff.worse["reason", "old", "new"].rows() == ([] if passes else medians)


@pytest.mark.parametrize(
    ("factors", "n_slower"),
    [
        ([1.3, 1, 1, 1, 1], 1),
        ([1.3, 1.1, 1, 0.9, 0.8], 0),
        ([1.5, 1.1, 1, 0.9, 0.8], 1),
        ([1.3] * 5, 5),
    ],
)
def test_a_suite_whose_changes_disagree_raises_the_allowance_up_to_a_cap(
    tmp_path, factors, n_slower
):
    for name, times in (("old", [1] * 5), ("new", factors)):
        results = [
            {"command": f"sleep {at}", "mean": x, "user": 0, "system": 0, "times": [x] * 3}
            | {"parameters": {"n": at}}
            for at, x in enumerate(times)
        ]
        (tmp_path / f"{name}.json").write_text(json.dumps({"results": results}))
    assert len(rl.diff(tmp_path / "old.json", tmp_path / "new.json").worse) == n_slower


def test_settings_bear_on_the_drift_of_a_sitting(tmp_path):
    old, close, far = (sitting(tmp_path / f"{x}.json", x * STEADY) for x in (1, 1.1, 1.5))
    assert not rl.diff(old, close, fail_on="worse", dependence="independent").passed
    assert rl.diff(old, far, fail_on="worse", equivalence=0.6).passed
    for new, passes in ((close, True), (far, False)):
        assert rl.diff(old, new, fail_on="worse", metrics="ops").passed == passes
    assert "got worse (median time from 1 to 1.5)." in rl.diff(old, far).headline


def test_a_gate_on_the_results_is_answered_although_the_winner_is_open(tmp_path):
    old, new = bench([[0.1, 0.1, 100], [0.2, 0.2, 120]]), bench([[0.1, 0.1, 130], [0.2, 0.2, 120]])
    for gates in (None, ["worse", "winner"]):
        with pytest.raises(rl.OpenQuestions):
            rl.diff(old, new, fail_on=gates)
    assert rl.diff(new, old, fail_on="worse").passed
    diff = rl.diff(old, new, fail_on="worse")
    assert (diff.passed, diff.ranked, evidence(diff)) == (False, False, [("A", "3", "untested")])
    assert (diff.new.winners, diff.moves["new_rank"].count(), diff.steps["lead"].count()) == (
        (),
        0,
        0,
    )
    assert "How should they be compared?" in diff.brief()
    diff.save(tmp_path / "diff.json")
    assert rl.Diff.load(tmp_path / "diff.json") == diff


def test_a_few_worse_results_do_not_read_as_a_worse_method():
    old, new = bench([[1, 1, 1], [2, 2, 2]]), bench([[1.1, 0.5, 0.5], [2, 2.1, 2]])
    diff = rl.diff(old, new, fail_on="worse")
    assert "A and B got worse on some scenarios and 1 of them better on others" in diff.headline
    assert "The gate fails: A and B got worse on some scenarios." in diff.brief()
    assert "A (on 1 scenario, with better results on 2) and B (on 1 scenario)." in diff.brief()


def test_a_revision_names_its_metric_if_there_are_several_and_no_lone_scenario():
    old = pl.DataFrame({"method": ["A", "B"], "accuracy": [0.9, 0.5], "f1": [0.9, 0.5]})
    diff = rl.diff(old, old.with_columns(f1=pl.Series([0.8, 0.5])), metrics=["accuracy", "f1"])
    assert "A's f1 was revised from 0.9 to 0.8." in diff.statements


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


@pytest.mark.parametrize(("lead", "change"), [(0, 3), (1, -3)], ids=["who got worse", "the lead"])
def test_tests_that_were_cut_down_say_so(monkeypatch, lead, change):
    monkeypatch.setattr(Budget, "affords", lambda self, wanted, *_, **__: min(wanted, 50))
    first = np.random.default_rng(0).normal(10, 1, (2, 9))
    old = np.array([first, first + lead])
    new = old + change
    diff = rl.diff(runs(old), runs(new), summary="median")
    (cut,) = (each.message for each in diff.findings if each.code == "cut_down")
    assert cut.startswith("Standard errors over replicates use 50 resamples.")
