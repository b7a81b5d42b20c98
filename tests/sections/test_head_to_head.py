"""The gap between two methods, its parts, the items that changed, and the ratio of times."""

import json
import re

import numpy as np
import polars as pl
import pytest
from pytest import approx
from scipy import stats

import ranklens as rl
from ranklens.engine import Budget

from helpers import CASES, NAN, bench, sample


def paired_interval(own, other, level=0.95):
    return approx(tuple(stats.ttest_rel(own, other).confidence_interval(level)))


def symmetric(n, centre, spread):
    """Differences without skew, for which the audit's test is the plain t test."""
    return centre + spread * np.linspace(-1, 1, n)


def accuracies(gaps):
    base = np.linspace(0.6, 0.8, len(gaps))
    return bench([base, base + gaps], "higher", metrics=["accuracy"])


def test_the_headline_gives_the_gap_in_points_with_its_interval():
    table = accuracies(symmetric(10, 0.021, 0.015))
    audit = rl.audit(table, claim="B", beats="A")
    found = audit.head_to_head
    assert (found.low, found.high) == paired_interval(*table.values[::-1, :, 0, 0])
    # The SD of the gaps is 1.009 points, and t(9) = 2.262, so the interval reaches 0.72.
    assert audit.verdict.headline.startswith(
        "B beats A by 2.1 points (1.4 to 2.8) in mean accuracy"
    )
    row = audit.standing.select("lead", "low", "high", "p_value").row(0)
    assert (found.gap, found.low, found.high, found.p_value) == row


@pytest.mark.parametrize(
    ("full", "settings", "widest"),
    [(1, {}, 1), (100, {}, 100), (1, {"pool": "mean_rank"}, 1), (1, {"scale": "min_max"}, 1)],
)
def test_an_interval_ends_at_the_widest_gap_that_the_score_allows(full, settings, widest):
    # Each uncut interval reaches over twice as far.
    values = full * np.array([[0.9, 0.9, 0.1], [0.1, 0.1, 0.9]])
    audit = rl.audit(bench(values, "higher", metrics=["accuracy"]), **settings)
    assert (audit.head_to_head.low, audit.head_to_head.high) == (-widest, widest)
    assert audit.standing.select("low", "high").row(0) == (-widest, widest)


def test_a_part_of_small_percentages_is_not_cut_as_a_share():
    runs = np.array([[[80, 82, 81], [0.9, 0.9, 0.1]], [[70, 71, 73], [0.1, 0.1, 0.9]]])
    table = bench(runs[:, :, None], "higher", metrics=["accuracy"])
    part = rl.head_to_head(table, dependence="independent").parts.row(1, named=True)
    assert part["low"] < -1 < 1 < part["high"]


def test_a_lead_that_fails_a_check_beats_nobody():
    headline = rl.audit(
        accuracies(symmetric(10, 0.01, 0.05)), claim="B", beats="A"
    ).verdict.headline
    assert headline.startswith("B leads A by 1.0 points (−1.4 to 3.4)")
    assert "beats" not in headline


def test_a_false_claim_says_how_far_it_trails():
    audit = rl.audit(accuracies(symmetric(10, 0.021, 0.015)), claim="A", beats="B")
    assert "A trails by 2.1 points (1.4 to 2.8)" in audit.verdict.headline
    assert audit.head_to_head.gap == approx(-0.021)


def test_a_subject_that_was_picked_for_its_score_gets_the_interval_of_its_stricter_test():
    gaps = symmetric(10, 0.55, 1)
    values = [np.zeros(10), gaps, *(np.full(10, 5.0 + k) for k in range(4))]
    named, picked = (rl.audit(bench(values), beats="B", claim=x) for x in ("A", None))
    assert named.head_to_head.low > 0 > picked.head_to_head.low
    # The best of five methods: a two-sided level of 2 × 0.05 / 5.
    assert (picked.head_to_head.low, picked.head_to_head.high) == paired_interval(
        gaps, 0 * gaps, 0.98
    )
    assert picked.standing.filter(rival="B")["low"].item() == picked.head_to_head.low


def test_each_scenario_has_its_own_t_interval_and_holms_correction():
    gaps = np.array([symmetric(8, centre, 1) for centre in (2, 0.1, -0.8)])
    runs = np.stack([np.zeros(gaps.shape), gaps])[:, :, None]
    found = rl.head_to_head(bench(runs, dependence="independent"))
    p = stats.ttest_1samp(gaps, 0, axis=1).pvalue
    assert found.parts["gap"].to_list() == approx([2, 0.1, -0.8])
    assert found.parts["p_holm"].to_list() == approx([3 * p[0], p[1], 2 * p[2]])
    for ends, own in zip(found.parts.select("low", "high").rows(), gaps, strict=True):
        assert ends == paired_interval(own, 0 * own)
    said = str(found.said("parts"))
    assert "lead exceeds the noise in scenario 1, and its deficit exceeds the noise in" in said
    assert "in scenario 3" in said


def test_groups_are_tested_over_their_scenarios():
    x, y = symmetric(6, 2, 1), symmetric(9, -1, 3)
    table = bench([np.zeros(15), [*x, *y]], traits={"kind": ["x"] * 6 + ["y"] * 9}, groups="kind")
    parts = rl.head_to_head(table).parts
    assert parts.select("label", "gap").rows() == [("x", approx(2)), ("y", approx(-1))]
    assert parts.select("low", "high").rows() == [paired_interval(z, 0 * z) for z in (x, y)]


def test_a_part_with_a_failed_run_is_marked():
    runs = np.arange(16.0).reshape(2, 2, 1, 4)
    runs[1, 0, 0, 0] = NAN
    assert rl.head_to_head(bench(runs, missing="worst")).parts["lacks_runs"].to_list() == [
        True,
        False,
    ]


def test_of_many_parts_the_largest_are_tested_and_all_are_counted():
    gaps = np.linspace(0.1, 3, 300)[:, None] + symmetric(6, 0, 1)
    runs = np.stack([0 * gaps, gaps])[:, :, None]
    found = rl.head_to_head(bench(runs, dependence="independent"))
    assert found.parts["p_value"][0] is None
    assert found.parts["p_holm"][-1] == approx(300 * stats.ttest_1samp(gaps[-1], 0).pvalue)
    (finding,) = found.findings
    assert finding.code == "cut_down"
    assert f"only the {found.parts['p_value'].count()} of 300 scenarios" in finding.message


def test_a_part_with_too_few_results_is_not_blamed_on_the_budget():
    table = bench([np.zeros(7), np.arange(1, 8)], traits={"kind": [*"xxxxxxy"]}, groups="kind")
    (finding,) = rl.head_to_head(table).findings
    assert finding.code == "parts_untested"
    assert "too few results for a test in 1 group" in finding.message


def test_tests_that_were_cut_down_say_so_once(monkeypatch):
    monkeypatch.setattr(Budget, "affords", lambda self, wanted, *_, **__: min(wanted, 50))
    table = bench(sample((2, 2, 1, 9)), summary="median", resample="replicates")
    alone, in_audit = (
        [each.message for each in result.findings if each.code == "cut_down"]
        for result in (rl.head_to_head(table), rl.audit(table))
    )
    assert alone[0].startswith("Standard errors over replicates use 50 resamples.")
    assert "the tests of 2 scenarios use fewer resamples" in alone[1]
    assert in_audit.count(alone[0]) == 1


@pytest.mark.parametrize(
    ("shape", "settings", "noise"),
    [
        ((2, 8, 1, 1), {}, "is a 95% interval for the noise between scenarios."),
        ((2, 1, 1, 8), {}, "is a 95% interval for the noise between replicates."),
        ((2, 8, 1, 8), {"resample": "replicates"}, "interval for the noise between replicates."),
        ((2, 8, 1, 8), {}, "the noise between replicates and for the noise between scenarios."),
    ],
)
def test_the_interval_says_which_noise_it_covers(shape, settings, noise):
    assert noise in rl.head_to_head(bench(sample(shape), **settings)).said("gap")[0]


def test_the_times_of_a_timing_tool_are_in_seconds(tmp_path):
    # The file's means are 0.0140 and 0.0185.
    (gap,) = rl.head_to_head(CASES / "timings" / "hyperfine.json").said("gap")
    assert re.search(r"by 0.0045 \(.*\) seconds in time", gap)
    scan = CASES / "timings" / "hyperfine_scan.json"
    rl.audit(scan).save(tmp_path / "audit.md")
    assert "Gap in mean time (seconds)" in (tmp_path / "audit.md").read_text()
    for settings in ({"pool": "geometric_mean"}, {"pool": "mean_rank"}, {"scale": "min_max"}):
        assert "seconds" not in rl.head_to_head(scan, **settings).said("gap")[0]
    assert not rl.head_to_head(bench([[1, 2], [2, 4]], metrics=["time"])).in_seconds


@pytest.mark.parametrize("recurring", [True, False])
def test_fixed_and_broken_items_are_counted_and_exported(cli, tmp_path, recurring):
    marks = {"old": {"add": "1100", "mul": "101"}, "new": {"add": "0111", "mul": "111"}}
    rows = [
        (model, task, f"{'q' if recurring else task}{at}", int(mark))
        for model, tasks in marks.items()
        for task, text in tasks.items()
        for at, mark in enumerate(text)
    ]
    names = ["model", "task", "item", "accuracy"]
    pl.DataFrame(rows[::-1], names, orient="row").write_csv(tmp_path / "items.csv")
    flags = ["--scenario", "task", "--replicate", "item", "--claim", "new", "--beats", "old"]
    assert (
        "new fixes 3 that old gets wrong, and breaks 1"
        in cli("audit", "items.csv", *flags, "--tables", "out").words
    )
    parts = pl.read_csv("out/head_to_head_parts.csv").select("label", "only_subject", "only_rival")
    assert sorted(parts.rows()) == [("add", 2, 1), ("mul", 1, 0)]
    add, mul = ("q", "q") if recurring else ("add", "mul")
    assert sorted(pl.read_csv("out/head_to_head_items.csv").rows()) == [
        ("add", f"{add}0", "old"),
        ("add", f"{add}2", "new"),
        ("add", f"{add}3", "new"),
        ("mul", f"{mul}1", "new"),
    ]


def test_the_items_of_a_log_keep_their_own_ids(data):
    logs = [json.loads(path.read_text()) for path in (data / "inspect").glob("*.json")]
    wrong = {
        str(sample["id"])
        for log in logs
        for sample in log["samples"]
        if sample["scores"]["choice"]["value"] != "C"
    }
    found = rl.head_to_head(data / "inspect")
    assert (found.shared_items, found.only_subject, found.only_rival) == (3, 2, 0)
    assert set(found.items["item"]) == wrong


def test_without_replicates_the_scenarios_are_the_items_and_an_error_of_zero_is_right():
    found = rl.head_to_head(bench([[0, 0, 1, 0, NAN], [1, 1, 0, 0, 1]], missing="worst"), claim="A")
    assert (found.shared_items, found.only_subject, found.only_rival) == (4, 2, 1)
    assert found.items.select("scenario", "only").rows() == [("1", "A"), ("2", "A"), ("3", "B")]


def test_unpaired_runs_fix_and_break_nothing():
    runs = np.array([[1, 1, 0, 1], [0, 1, 0, 0]]).reshape(2, 1, 1, 4)
    assert rl.head_to_head(bench(runs, "higher", paired=False)).only_subject is None


def test_times_are_compared_by_their_ratio():
    path = CASES / "timings" / "hyperfine.json"
    fastest, second = sorted(each["mean"] for each in json.loads(path.read_text())["results"])[:2]
    found = rl.head_to_head(path)
    assert found.ratio == approx(fastest / second)
    assert "times as long" in found.said("ratio")[0]
    assert rl.head_to_head(bench([[1, 2], [2, 4]], metrics=["rmse"])).ratio is None


def test_a_geometric_mean_has_the_t_interval_of_its_log_ratios():
    logs, base = symmetric(8, 0.5, 0.3), 10.0 ** np.arange(8)
    audit = rl.audit(bench([base, base * np.exp(logs)]), pool="geometric_mean")
    found = audit.head_to_head
    assert tuple(np.log([found.ratio_low, found.ratio_high])) == paired_interval(0 * logs, logs)
    assert "by a factor of 1.65 (1.38 to 1.97)" in audit.verdict.headline


def test_votes_have_the_whole_gap(data):
    found = rl.head_to_head(data / "llmfao" / "votes.csv", sides=["left", "right"])
    assert found.gap == approx(59.684, abs=1e-3)
    assert found.low < 0 < found.high
    assert found.parts.is_empty()


def test_against_a_sole_rival_it_leads_the_page(tmp_path):
    table = bench([[1, 2, 3], [2, 4, 4], [5, 5, 9]])
    for beats, leads in (("B", True), (None, False)):
        rl.audit(table, beats=beats, only=["head_to_head"]).save(tmp_path / "page.html")
        page = (tmp_path / "page.html").read_text()
        assert (page.index('<section id="gap"') < page.index('<section id="explore"')) == leads
