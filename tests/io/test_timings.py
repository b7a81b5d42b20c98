"""Files that hyperfine 1.15, pytest-benchmark 5.3 and Google Benchmark 1.7 wrote.

The expected values are the tools' own stored means.
"""

import gzip
import io
import json
from pathlib import Path

import numpy as np
import pytest

import ranklens as rl

CASES = Path(__file__).parents[1] / "cases" / "timings"


def load(name):
    return json.loads((CASES / f"{name}.json").read_text())


def read(*names, **settings):
    return rl.read([CASES / f"{name}.json" for name in names], **settings)


def means(bench, method):
    values = bench.values[bench.methods.index(method), :, 0]
    return dict(zip(bench.scenarios, np.nanmean(values, axis=-1), strict=True))


def pytest_figures(name, figure="mean"):
    return {each["fullname"]: each["stats"][figure] for each in load(name)["benchmarks"]}


def google_figures(name, metric="real_time", aggregate="mean"):
    per_second = {"ns": 1e9, "us": 1e6, "ms": 1e3}
    return {
        row["run_name"]: row[metric] / per_second[row["time_unit"]]
        for row in load(name)["benchmarks"]
        if row.get("aggregate_name") == aggregate
    }


def test_hyperfine_ranks_its_commands_by_their_unpaired_runs(ranked):
    assert ranked(CASES / "hyperfine.json") == pytest.approx({"fast.sh": 0.014, "slow.sh": 0.0185})
    bench = read("hyperfine")
    assert (bench.values.shape, bench.paired) == ((2, 1, 1, 6), False)
    assert rl.rank(bench).winners == ("fast.sh",)


def test_parameters_make_the_scenarios_and_leave_the_command():
    bench = read("hyperfine_scan")
    stored = [result["mean"] for result in load("hyperfine_scan")["results"]]
    assert means(bench, "sleep 0.00{n}") == pytest.approx({"1": stored[0], "10": stored[2]})
    assert means(bench, "timeout 1 sleep 0.0{n}") == pytest.approx(
        {"1": stored[1], "10": stored[3]}
    )


def test_a_parameter_may_be_the_method():
    stored = [result["mean"] for result in load("hyperfine_two_parameters")["results"]]
    bench = read("hyperfine_two_parameters", method="tool")
    assert means(bench, "echo") == pytest.approx({"1": stored[2], "2": stored[3]})
    assert read("hyperfine_named", method="n").methods == ("1", "2")


def test_a_command_that_is_timed_twice_is_two_methods(save):
    document = load("hyperfine")
    document["results"][1]["command"] = "fast.sh"
    assert rl.read(save(json.dumps(document), "h.json")).methods == ("fast.sh", "fast.sh #2")


@pytest.mark.parametrize(
    ("commands", "methods"), [(("a", "a"), {"old", "new"}), (("a", "b"), {"a", "b"})]
)
def test_hyperfine_files_are_the_methods_if_their_commands_recur(save, commands, methods):
    paths = [
        save(json.dumps({"results": [result | {"command": command}]}), f"{name}.json")
        for name, command, result in zip(
            ("old", "new"), commands, load("hyperfine")["results"], strict=True
        )
    ]
    assert set(rl.read(paths).methods) == methods


def test_a_command_that_fails_quickly_does_not_win_unasked():
    with pytest.raises(rl.InputError, match="'failed' stands beside a result"):
        read("hyperfine_exit_codes")
    assert rl.rank(read("hyperfine_exit_codes", ignore_columns="status")).winners == ("false",)


@pytest.mark.parametrize(
    "names",
    [
        ("pytest_before", "pytest_after"),
        ("pytest_saved_before", "pytest_saved_after"),
        ("pytest_saved_before", "pytest_after"),
    ],
)
@pytest.mark.parametrize(("metric", "figure"), [(None, "mean"), ("mean", "mean"), ("min", "min")])
def test_each_pytest_run_is_a_method_with_or_without_its_raw_times(names, metric, figure):
    bench = read(*names, metrics=metric)
    for name in names:
        assert means(bench, name) == pytest.approx(pytest_figures(name, figure))
    assert rl.rank(bench).winners == (names[1],)


@pytest.mark.parametrize("after", ["pytest_after", "pytest_saved_after"])
def test_a_stored_deviation_and_the_rounds_give_the_error(after):
    bench = read("pytest_saved_before", after)
    sds, rounds = (pytest_figures(after, figure) for figure in ("stddev", "rounds"))
    expected = [sds[name] / rounds[name] ** 0.5 for name in bench.scenarios]
    assert bench.errors[bench.methods.index(after)].ravel() == pytest.approx(expected)


def test_a_median_of_runs_is_not_taken_from_their_means():
    with pytest.raises(rl.InputError, match="needs the time of every run"):
        read("pytest_saved_before", "pytest_after", summary="median")


def test_very_many_runs_are_read_as_their_mean(monkeypatch):
    monkeypatch.setattr("ranklens.io.formats.timings._MOST_RUNS", 10)
    bench = read("pytest_before", "pytest_after")
    assert bench.values.shape[-1] == 1
    assert means(bench, "pytest_after") == pytest.approx(pytest_figures("pytest_after"))
    assert read("pytest_before", "pytest_after", summary="median").values.shape[-1] == 5


@pytest.mark.parametrize("before", ["google_before", "google_aggregates"])
@pytest.mark.parametrize("metric", ["real_time", "cpu_time"])
def test_google_aggregates_are_no_runs_and_each_row_has_its_unit(before, metric):
    bench = read(before, "google_after", metrics=metric)
    assert bench.values.shape[-1] == (3 if before == "google_before" else 1)
    for name in (before, "google_after"):
        assert means(bench, name) == pytest.approx(google_figures(name, metric), rel=1e-9)


def test_a_google_benchmark_that_errored_failed_and_took_no_zero_seconds():
    bench = read("google_broken", "google_after", missing="worst")
    assert bench.failed_runs.sum() == 3
    assert rl.rank(bench).winners == ("google_after",)


def test_the_families_of_one_file_may_be_the_methods(save):
    document = load("google_before")
    names = {"Sum/100": "Loop/100", "Sum/1000": "Fill/100"}
    for row in document["benchmarks"]:
        row["run_name"] = names.get(row["run_name"], row["run_name"])
    bench = rl.read(save(json.dumps(document), "g.json"), method="family", missing="worst")
    assert (bench.methods, bench.scenarios) == (("Loop", "Fill"), ("100", "none"))


def test_a_rate_is_better_when_higher():
    bench = read("google_before", "google_after", metrics="items_per_second")
    assert rl.rank(bench).winners == ("google_after",)


@pytest.mark.parametrize(("name", "paired"), [("*.json", False), ("{run}.json", True)])
def test_of_several_files_of_one_method_each_is_one_run(save, tmp_path, name, paired):
    for method in ("before", "after"):
        for run in "12":
            save(json.dumps(load(f"google_{method}")), f"{method}/{run}.json")
    bench = rl.read(tmp_path / "{method}" / name)
    assert (bench.values.shape, bench.paired) == ((2, 3, 1, 2), paired)
    assert means(bench, "after") == pytest.approx(google_figures("google_after"))


@pytest.mark.parametrize("form", ["gzip", "bom", "utf-16", "piped"])
def test_timings_are_known_however_they_arrive(save, monkeypatch, form):
    text = (CASES / "hyperfine.json").read_text()
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    source = {
        "gzip": save(gzip.compress(text.encode()), "h.json.gz"),
        "bom": save(text.encode("utf-8-sig"), "h.json"),
        "utf-16": save(text.encode("utf-16"), "h.txt"),
        "piped": "-",
    }[form]
    bench = rl.read(source, encoding="utf-16" if form == "utf-16" else None)
    assert means(bench, "fast.sh").popitem()[1] == pytest.approx(0.014)


def test_a_file_cut_short_is_not_passed_over_in_a_folder(save, tmp_path):
    for name in ("before", "after"):
        save(json.dumps(load(f"google_{name}")), f"{name}.json")
    save(json.dumps(load("google_broken"))[:900], "third.json")
    with pytest.raises(rl.InputError, match=r"third\.json holds no results of Google Benchmark"):
        rl.read(tmp_path)


def test_two_tools_are_not_mixed():
    with pytest.raises(rl.InputError, match="Give the files of one tool"):
        read("google_before", "pytest_after")
