"""Noise that a cell's own runs do not show: single runs, reported errors, and distances."""

from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from scipy import stats

import ranklens as rl
from ranklens.engine import Baseline
from ranklens.inference.cells import CellNoise
from ranklens.inference.table import pair_tests

from helpers import NAN, bench, sample, without_blanks


def replicates(data, **settings):
    return rl.uncertainty(data, over="replicates", **settings)


def test_a_single_run_is_as_noisy_as_the_noisiest_cell():
    steady, noisy = np.array([5, 5.2, 5.1, 4.9]), np.array([7, 9, 8, 11.0])
    values = np.array([[1, NAN, NAN, NAN], steady, noisy])[:, None, None]
    sets = replicates(without_blanks(values, paired=False))
    se = np.sqrt(noisy.var(ddof=1) + np.array([steady.var(ddof=1), noisy.var(ddof=1)]) / 4)
    assert sets.winner_tests["se"].to_list() == approx(se)
    # Four runs cannot rule out skew, which makes the p-value five times as large.
    plain = 2 * stats.t(3).sf((noisy.mean() - 1) / se[1])
    assert sets.winner_tests["p_value"][1] == approx(5 * plain)
    assert "taking a single run to be as noisy as" in sets.statements[0]


def test_a_reference_that_is_not_ranked_is_a_fixed_yardstick():
    values = 5 + sample((3, 2, 1, 6))
    constant, once = values.copy(), values.copy()
    constant[2], once[2, ..., 0], once[2, ..., 1:] = 4, 4, NAN
    settings = {"references": ["C"], "exclude_methods": ["C"], "scale": "ratio"}
    found, expected = (replicates(without_blanks(x, **settings)) for x in (once, constant))
    assert found.winner_tests["se"][0] == approx(expected.winner_tests["se"][0])
    assert "single_runs" not in found.assumed


def test_a_lead_within_reported_errors_fails_the_gate(cli):
    Path("board.csv").write_text("model,accuracy\nA,71.0 ± 5.0\nB,70.9 ± 5.0\nC,60 ± 5.0\n")
    sets = replicates("board.csv")
    assert sets.winner_tests["p_value"][0] == approx(0.989, abs=5e-4)
    assert sets.statements[0].startswith("Given the reported errors, 3 ")
    assert cli("check", "board.csv").code == 1


def test_published_errors(data):
    (board,) = (data / "alpaca").glob("*.csv")
    p_values = replicates(board, metrics="win_rate").winner_tests["p_value"][:3]
    assert p_values.to_list() == approx([0.933046, 0.277978, 0.016243], abs=1e-6)
    _, score, low, _ = replicates(data / "pythia", metrics="acc").intervals.row(0)
    assert (score, (score - low) / stats.norm.ppf(0.975)) == approx((0.317568, 0.004144), abs=1e-6)


@pytest.mark.parametrize(("clip", "tolerance"), [(False, 1e-6), (True, 0.04)])
def test_errors_on_several_metrics_move_together_unless_independent(clip, tolerance):
    values, errors = np.array([[[1.0, 2]], [[3, 5]]]), np.array([[[3.0, 4]], [[0, 0]]])
    data = bench(values, errors=errors, anchors=(-50, 50), clip=clip, resamples=5000)
    assert replicates(data).winner_tests["se"][0] == approx(7 / 200, rel=tolerance)
    apart = replicates(data, dependence="independent")
    assert apart.winner_tests["se"][0] == approx(5 / 200, rel=tolerance)


def test_a_score_without_an_error_takes_the_largest_beside_it():
    sets = replicates(bench([[1], [2], [3]], errors=[[NAN], [0.3], [0.4]]))
    assert sets.winner_tests["se"].to_list() == approx([0.5, 0.4 * 2**0.5])


def test_runs_that_agree_keep_their_reported_errors():
    values = np.array([[1.0] * 4, [2.0] * 4])[:, None, None]
    sets = replicates(bench(values, errors=np.full(values.shape, 2.0)))
    assert sets.winner_tests["se"][0] == approx(2**0.5)


@pytest.mark.parametrize("over", ["replicates", "scenarios"])
def test_noise_is_not_taken_for_bias(over):
    noise = sample((2, 150, 1, 100), step=0) * np.reshape([2, 1], (2, 1, 1, 1))
    slightly, clearly = (noise + np.reshape([0, bias], (2, 1, 1, 1)) for bias in (0.05, 0.25))
    assert rl.rank(bench(slightly, 0.0)).winners == ("B",)
    assert rl.uncertainty(bench(slightly, 0.0), over=over).possible_winners == ("B", "A")
    assert rl.uncertainty(bench(clearly, 0.0), over=over).possible_winners == ("A",)


def test_noise_is_not_taken_for_bias_in_logs():
    noise = sample((2, 150, 1, 30), step=0) * np.reshape([2, 1], (2, 1, 1, 1))
    sets = rl.uncertainty(bench(noise, 0.0), over="scenarios", pool="geometric_mean")
    assert sets.winner_tests.select("rival", "p_value").row(0) == ("A", 1.0)


@pytest.mark.parametrize(
    ("metric", "scores", "expected"),
    [
        # Ten leads of 0.2, and each zero costs the rival's 0.7.
        ("dice", (0.9, 0.7), 3),
        ("accuracy", (90, 70), 3),
        # Ten leads of 0.3, and each error rate of 1 costs 0.6.
        ("error_rate", (0.1, 0.4), 5),
        ("rmse", (0.1, 0.4), None),
    ],
)
def test_how_many_disasters_would_undo_a_lead(metric, scores, expected):
    values = np.array(scores)[:, None] + [[0.01, -0.01] * 5, [0] * 10]
    over_cases = replicates(bench(values[:, None, None], None, metrics=[metric]))
    over_scenarios = rl.uncertainty(bench(values, None, metrics=[metric]), over="scenarios")
    assert over_cases.disasters_to_undo == over_scenarios.disasters_to_undo == expected
    said = " ".join(over_cases.statements)
    assert (f"about {expected} more replicates on which A had the worst" in said) == bool(expected)


def test_a_single_run_is_no_fold():
    data = bench([[1], [2], [3]], errors=[[NAN], [0.3], [0.4]], dependence="folds")
    assert replicates(data).winner_tests["se"][0] == approx(0.5)


def test_items_behind_one_metric_leave_the_errors_of_another_to_average_out():
    values = np.broadcast_to(np.reshape([0.5, 7], (2, 1)), (2, 1, 2, 4))
    errors = np.where(values == 7, 2.0, NAN)
    data = bench(values, errors=errors, metrics=["error_rate", "rmse"], items=101, anchors=(0, 9))
    assert CellNoise(Baseline(data)).reported[0, :, 0] == approx([0.05, 2 / 4**0.5])


def test_the_largest_reported_errors_do_not_overflow():
    values = np.array([[1.0] * 4, [2.0] * 4])[:, None, None]
    data = bench(values, errors=np.full(values.shape, np.finfo(float).max))
    assert pair_tests(Baseline(data), "replicates", np.arange(2)).p[0, 1] == approx(1)
