"""Run-level measures, against their definitions in Agarwal et al. (2021)."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

import ranklens as rl
from ranklens.report.charts.rendering import charts_of
from ranklens.report.views import size_text

from helpers import bench, rows_by


def runs_of(scores, better="higher", **settings):
    """`scores` is (method, scenario, run)."""
    return rl.audit(bench(scores[:, :, None], better, **settings), only="runs").runs


@pytest.mark.parametrize("seed", range(3))
def test_the_measures_follow_their_definitions(seed):
    scores = np.random.default_rng(seed).gamma(2, 0.4, (3, 7, 5)).round(1)
    found = runs_of(scores, paired=False)
    for name, own in zip("ABC", scores, strict=True):
        measures = rows_by(found.aggregates.filter(method=name), "measure")
        assert {measure: row["value"] for measure, row in measures.items()} == approx(
            {
                "mean": own.mean(),
                "median": np.median(own.mean(1)),
                "iqm": stats.trim_mean(own, 0.25, axis=None),
                "optimality_gap": 1 - np.minimum(own, 1).mean(),
            }
        )
        assert all(row["low"] < row["value"] < row["high"] for row in measures.values())
        for _, threshold, share in found.profile.filter(method=name).rows():
            assert share == approx((own > threshold).mean())
    for a, b, probability, low, high in found.improvement.rows():
        x, y = scores["ABC".index(a)], scores["ABC".index(b)]
        assert probability == approx(stats.mannwhitneyu(x, y, axis=1).statistic.mean() / 25)
        assert 0 < low < probability < high < 1


def test_the_interval_of_a_mean_in_one_scenario_is_students():
    scores = np.array([[[1.0, 2, 4, 7]], [[0, 0, 1, 1]]])
    mean = runs_of(scores, paired=False).aggregates.filter(method="A", measure="mean")
    expected = stats.t.interval(0.95, 3, 3.5, stats.sem(scores[0, 0]))
    assert mean.select("low", "high").row(0) == approx(expected)


def test_runs_that_never_overlap_still_leave_doubt():
    (row,) = runs_of(np.array([[[7.0, 8, 9]], [[1, 2, 3]]]), paired=False).improvement.rows()
    assert row[2:] == approx((1, 3 / (3 + 1.959964**2), 1))


def test_a_loss_in_its_own_units_has_no_optimality_gap():
    found = runs_of(np.array([[[1.0, 2, 3]], [[2.5, 4, 5]]]), "lower")
    assert "optimality_gap" not in found.aggregates["measure"]
    assert found.improvement.select("a", "probability").row(0) == ("A", approx(8 / 9))


def test_there_are_none_without_replicates_or_with_several_metrics():
    assert rl.audit(bench([[1, 2], [3, 4]]), only="runs").runs is None
    assert rl.audit(bench(np.arange(16).reshape(2, 2, 2, 2)), only="runs").runs is None


def test_a_method_with_one_run_has_no_interval(tmp_path):
    nan = np.nan
    runs = [[[9, nan, nan], [8, nan, nan]], [[1, 2, 4], [3, 4, 6]], [[1, nan, nan], [0, 1, 3]]]
    rows = (f"{'ABC'[m]},s{s},{x}\n" for (m, s, _), x in np.ndenumerate(runs) if x >= 0)
    (tmp_path / "runs.csv").write_text("method,scenario,reward\n" + "".join(rows))
    audit = rl.audit(tmp_path / "runs.csv", better="higher", replicate_rows=True, only="runs")
    found = audit.runs
    assert set(found.aggregates.drop_nulls("low")["method"]) == {"B", "C"}
    assert found.improvement.drop_nulls("low").select("a", "b").rows() == [("B", "C")]
    assert (found.one_run, found.borrowing) == (("A",), ("C",))
    assert found.said("aggregates")[0].startswith("From one run in each scenario, A has mean 8.5,")
    assert size_text(audit).endswith("1 to 3 replicates")


@pytest.mark.parametrize(("better", "sign"), [("higher", 1), ("lower", -1)])
@pytest.mark.parametrize("n_runs", [4, 150])
def test_a_drawn_profile_shows_no_run_that_does_not_exist(better, sign, n_runs):
    scores = np.random.default_rng(0).uniform(0.5, 0.92, (2, 3, n_runs))
    audit = rl.audit(bench(scores[:, :, None], better), only="runs")
    (lines,) = charts_of(audit)["performance_profile"].spec["layer"]
    takes_the_next = {"step-before": True, "step-after": False}[lines["mark"]["interpolate"]]
    for name, own in zip("AB", scores, strict=True):
        _, thresholds, shares = audit.runs.profile.filter(method=name)
        between = np.linspace(thresholds[0], thresholds[-1], 1000)[1:-1]
        drawn = shares.to_numpy()[np.searchsorted(thresholds, between) - 1 + takes_the_next]
        true = (sign * own.reshape(-1, 1) > sign * between).mean(0)
        assert (drawn <= true + 1e-12).all()
        assert drawn == approx(true, abs=0.005 if n_runs > 100 else 1e-12)
