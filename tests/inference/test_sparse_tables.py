"""Noise in tables with single runs, empty cells and uneven counts, and in refused resamples."""

import numpy as np
import polars as pl
import pytest
from pytest import approx
from scipy import stats

import ranklens as rl
from ranklens.core.stats.pair_tests import KNOWN_VARIANCE
from ranklens.engine import Baseline
from ranklens.engine.shared import Overlaps
from ranklens.inference.bootstrap import Bootstrap
from ranklens.inference.cells import CellNoise
from ranklens.inference.dependence import Dependence
from ranklens.inference.table import pair_tests
from ranklens.inference.table_tests import TableTests
from ranklens.inference.unequal_counts import cuts

from helpers import NAN, bench, sample, without_blanks

FIRST = np.array([0])
# Six runs without skew, whose standard deviation is 1.
UNIT = stats.zscore(np.arange(6), ddof=1)


def runs(*values):
    return np.array([*values, *[NAN] * (6 - len(values))])


def table(cells, **settings):
    """From (method, scenario, replicate). Unpaired, unless stated."""
    return Baseline(without_blanks(np.array(cells)[:, :, None], **{"paired": False} | settings))


def plain(baseline, over="replicates"):
    return pair_tests(baseline, over, FIRST).plain


def test_each_method_counts_its_own_labels_and_a_single_run_takes_the_most():
    cells = CellNoise(table([[runs(1, 2, 3, 4)], [UNIT], [runs(1)]]))
    assert cells.n_labels.tolist() == [4, 6, 6]


def test_shared_labels_without_two_successes_leave_the_reported_errors():
    values = np.array([[1, NAN], [NAN, 2]])[:, None, None]
    data = bench(values, errors=0 * values + 0.5, missing="skip", dependence="shared")
    assert plain(Baseline(data)).against(0).p[0, 1] == approx(2 * stats.norm.sf(2**0.5))


def test_shared_labels_without_two_successes_add_nothing_over_scenarios():
    values = np.full((2, 6, 1, 2), NAN)
    values[0, :, 0, 0], values[1, :, 0, 1] = 0, 1 + UNIT
    data = bench(values, missing="skip", dependence="shared")
    assert plain(Baseline(data), "scenarios").of_gaps.se[0, 1] == approx(6**-0.5)


def test_a_single_run_with_a_reported_error_borrows_no_degrees_of_freedom():
    errors = np.array([runs(), runs(), runs(0.1)])[:, None, None]
    cells = CellNoise(table([[runs(0)], [runs(-9, 0, 9)], [runs(1)]], errors=errors))
    assert cells.df.tolist() == [[2, 2, KNOWN_VARIANCE]]


def test_an_empty_cell_has_the_most_degrees_of_freedom_in_its_scenario():
    cells = CellNoise(table([[UNIT, runs(1, 2, 3, 4)], [UNIT, runs()]], missing="skip"))
    assert cells.df.tolist() == [[5, 5], [3, 3]]


def test_a_single_run_borrows_the_degrees_of_freedom_of_its_own_scenario():
    cells = CellNoise(table([[runs(0), runs(0)], [UNIT, runs(1, 2, 3)]]))
    assert cells.df[:, 0].tolist() == [5, 2]


def test_a_metric_that_can_be_negative_lends_no_noise_in_proportion():
    cells = CellNoise(table([[1 + UNIT, runs(100)], [1 + UNIT, runs(100)]]))
    assert cells.borrowed[1, 0] == approx([1, 1])


def test_single_runs_of_a_metric_that_shows_no_noise_are_counted():
    values = np.array([[UNIT, runs(1)], [UNIT, runs(2)]])[:, None]
    data = without_blanks(values, paired=False, anchors=(-9, 9))
    assert CellNoise(Baseline(data)).n_unseen == 2


def test_shared_labels_whose_noise_cancels_do_not_narrow_a_borrowed_error():
    baseline = table([[UNIT, -UNIT, runs(0)], [UNIT, -UNIT, UNIT]])
    assert CellNoise(baseline).beyond_runs(Dependence(shared_labels=True))[2, 0] == approx([1, 0])


def test_a_single_run_borrows_noise_that_moves_all_its_metrics_together():
    values = np.array([[runs(0)] * 2, [5 + UNIT] * 2])[:, None]
    data = without_blanks(values, paired=False, anchors=(-50, 50), clip=True, resamples=2000)
    assert plain(Baseline(data)).of_scores.se[0] == approx(1 / 100, rel=0.06)


def test_unequal_numbers_of_runs_get_welchs_test():
    few, many = np.array([0.0, 2, 4]), 5 + UNIT
    found = plain(table([[runs(*few)], [many]])).against(0).p[0, 1]
    assert found == approx(stats.ttest_ind(few, many, equal_var=False).pvalue)


def test_a_single_run_varies_with_the_runs_of_its_reference():
    reference = 10 + UNIT
    settings = {"paired": True, "missing": "skip", "references": ["B"], "scale": "ratio"}
    without_each = 10 / ((reference.sum() - reference) / 5)
    through_reference = np.sqrt(5 / 6 * ((without_each - 1) ** 2).sum())
    found = plain(table([[runs(10)], [reference]], **settings))
    assert found.of_scores.se[0] == approx(np.hypot(through_reference, 1 / 10))


def test_a_scenario_without_a_common_run_adds_no_noise():
    values = np.array([[UNIT, UNIT], [5 + 2 * UNIT, runs()]])[:, :, None]
    found = plain(Baseline(bench(values, missing="common")))
    assert found.of_gaps.se[0, 1] == approx(6**-0.5)


@pytest.mark.parametrize("summary", ["mean", "median"])
def test_a_cell_that_is_filled_as_a_whole_is_one_unit_of_a_constant_gap(summary):
    cells = [[runs(1, 1, 1)] * 2, [runs(2, 2, 2), runs()]]
    baseline = table(cells, missing="penalty", penalty=9, summary=summary, resamples=20)
    assert plain(baseline).against(0).p[0, 1] == approx(2**-3)


def test_a_recipe_that_refuses_every_resample_has_no_test():
    # Every value lies on an anchor, and comet refuses any beyond one.
    values = np.array([np.zeros((20, 2)), np.ones((20, 2))])
    settings = {"anchors": (0, 1), "clip": False, "combine": "comet", "resamples": 20}
    baseline = Baseline(bench(values, errors=np.ones(values.shape), **settings))
    assert pair_tests(baseline, "replicates", FIRST) is None
    bootstrap = Bootstrap(CellNoise(baseline))
    # Each resample is then a chunk of its own, as on a large table.
    bootstrap._cost = 10**9
    assert bootstrap.errors_by_scenario(Dependence(), 0, 1).tolist() == [0] * 20


@pytest.mark.parametrize("pool", ["median", "worst_case"])
def test_there_is_no_test_if_every_draw_of_scenarios_misses_some_method(pool):
    values = np.where(np.eye(20), sample((20, 20)), NAN)
    data = bench(values, missing="skip", pool=pool, resamples=20)
    assert pair_tests(Baseline(data), "scenarios", FIRST) is None


def test_the_uncut_test_stands_if_the_recipe_refuses_every_cut():
    # Two of B's six runs mostly have a negative mean, which has no log.
    logs = np.linspace(-1, 2, 24)
    cells = [[runs(1, 1)] * 24, np.exp(logs)[:, None] * runs(11, -1, -1, -1, -1, -1)]
    found = plain(table(cells, pool="geometric_mean"), "scenarios")
    assert found.against(0).p[0, 1] == approx(stats.ttest_1samp(logs, 0).pvalue)


def with_counts(counts, **settings):
    """Each method has the runs 1, 2, ... in each of eight scenarios."""
    values = np.arange(1.0, max(counts) + 1)
    cells = [[np.where(values <= n, values, NAN)] * 8 for n in counts]
    return table(cells, pool="mean_rank", **settings)


def test_a_pair_shares_its_cut_with_its_mirror_image_alone():
    found = cuts(with_counts((2, 6, 30)), np.arange(3))
    assert [np.argwhere(cut.pairs).tolist() for cut in found] == [
        [[0, 1], [1, 0]],
        [[0, 2], [2, 0]],
        [[1, 2], [2, 1]],
    ]


def test_many_different_counts_share_one_cut():
    (cut,) = cuts(with_counts((2, 3, 5, 9, 30)), np.arange(5))
    assert (cut.pairs != np.eye(5)).all()


def test_a_reference_that_is_not_ranked_keeps_all_its_runs():
    baseline = with_counts((2, 6, 9), references=["C"], exclude_methods=["C"], scale="ratio")
    (cut,) = cuts(baseline, FIRST)
    assert cut.cells.references == approx(5)


def test_an_empty_cell_sets_no_limit_on_its_rivals_runs():
    # Only the unranked C has the first scenario, and A lacks the second too.
    cells = [[runs(), runs(), *[runs(1, 2)] * 6], [runs(), *[5 + UNIT] * 7], [5 + UNIT] * 8]
    settings = {"references": ["C"], "exclude_methods": ["C"], "scale": "ratio"}
    (cut,) = cuts(table(cells, missing="skip", pool="mean_rank", **settings), FIRST)
    assert cut.cells.loss[:, -7, 0, 1] == approx(5)


def test_items_are_cut_around_a_filled_value_and_a_scenario_without_counts():
    rows = [
        (method, f"d{s}", None if (method, s) == ("A", 0) else share, None if s == 7 else n)
        for method, share, n in (("A", 0.5, 10), ("B", 0.2, 1000), ("C", 0.4, 1000))
        for s in range(8)
    ]
    frame = pl.DataFrame(rows, ["method", "dataset", "error_rate", "n"], orient="row")
    data = rl.read(frame, metrics="error_rate", items="n", missing="worst", pool="mean_rank")
    (cut,) = cuts(Baseline(data), FIRST)
    assert cut.cells.loss[:, 0, 0, 0] == approx(0.4)


def on_shared_results(values, rows, **settings):
    overlaps = Overlaps(Baseline(bench(values, **settings)))
    return TableTests(overlaps, rows[0], np.array(rows)).over("scenarios").under()


@pytest.mark.parametrize("rows", [[1], [0, 1, 2]])
def test_each_row_takes_its_own_margin_in_logs_to_the_shared_results(rows):
    logs = 1 + np.arange(5) / 10
    values = np.exp([9 + UNIT, np.zeros(6), [*logs, NAN]])
    tests = on_shared_results(values, rows, pool="geometric_mean")
    assert tests.rows.tolist() == rows
    # B's score is 1, so this margin is the mean of the shared logs.
    assert tests.p_beyond(np.expm1(logs.mean()))[rows.index(1), 2] == approx(0.5)


def test_a_stated_fill_needs_no_lead_on_the_shared_results():
    tests = on_shared_results(
        [np.zeros(5), [-1, 1, 2, NAN, NAN]], [0], missing="penalty", penalty=9
    )
    assert tests.p[0, 1] == approx(stats.ttest_1samp([-1, 1, 2, 9, 9], 0).pvalue)


@pytest.mark.parametrize("summary", ["mean", "median"])
def test_a_cell_that_is_skipped_is_no_unit_of_a_constant_gap(summary):
    # The two share three runs, and A has five more scenarios to itself.
    cells = [[runs(1, 1, 1), *[runs(0, 0, 0)] * 5], [runs(1, 1, 1), *[runs()] * 5]]
    baseline = table(cells, missing="skip", summary=summary, resamples=20)
    assert plain(baseline).against(0).p[0, 1] == approx(stats.binomtest(3, 3).pvalue)
