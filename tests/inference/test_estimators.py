"""Which estimator a recipe gets, and the errors and degrees of freedom that it finds."""

import numpy as np
import polars as pl
import pytest
from pytest import approx
from scipy import stats

import ranklens as rl
from ranklens.core.stats.exact_tests import by_ranks, by_signs
from ranklens.engine import Baseline
from ranklens.engine.shared import Overlaps
from ranklens.inference import shared_results
from ranklens.inference.bootstrap import Bootstrap
from ranklens.inference.cells import CellNoise
from ranklens.inference.dependence import Dependence
from ranklens.inference.estimator import Estimator
from ranklens.inference.table import pair_tests
from ranklens.inference.table_tests import TableTests
from ranklens.inference.unequal_counts import cuts
from ranklens.records.caveats import if_cut_down

from helpers import NAN, bench, sample, without_blanks

FIRST = np.array([0])
# Six runs without skew, whose standard deviation is 1.
UNIT = stats.zscore(np.arange(6), ddof=1)


def found(data, over="replicates"):
    return pair_tests(Baseline(data), over, FIRST)


def with_counts(counts, n_scenarios=8, **settings):
    """Unpaired, with this many runs of each method in every scenario."""
    values = 20 + sample((len(counts), n_scenarios, 1, max(counts)))
    has_run = np.arange(max(counts)) < np.reshape(counts, (-1, 1, 1, 1))
    settings = {"paired": False, "resamples": 20} | settings
    return without_blanks(np.where(has_run, values, NAN), **settings)


REFERENCE = {"references": ["B"], "scale": "ratio"}


@pytest.mark.parametrize(
    ("settings", "bootstrap"),
    [
        ({"pool": "geometric_mean"}, False),
        ({"better": 1.0}, False),
        (REFERENCE, False),
        ({"pool": "median"}, True),
        ({"summary": "median"}, True),
        ({"better": 1.0, "pool": "geometric_mean"}, True),
        ({"better": 1.0, **REFERENCE}, True),
        ({"errors": np.full((2, 3, 1, 4), 9.0), **REFERENCE}, True),
    ],
)
def test_only_a_smooth_recipe_gets_the_jackknife(settings, bootstrap):
    data = bench(9 + sample((2, 3, 1, 4)), resamples=20, **settings)
    assert any(found(data).plain.resamples) == bootstrap


def test_derived_weights_get_the_bootstrap():
    data = bench(sample((3, 3, 2, 4)), anchors=(-9, 9), metric_weights="std", resamples=20)
    assert any(found(data).plain.resamples)


@pytest.mark.parametrize(("missing", "bootstrap"), [("worst", True), ("skip", False)])
def test_unpaired_runs_that_share_a_fill_get_the_bootstrap(missing, bootstrap):
    values = sample((2, 3, 1, 4))
    values[1, 0, 0, 0] = NAN
    data = bench(values, paired=False, missing=missing, resamples=20)
    assert any(found(data).plain.resamples) == bootstrap


@pytest.mark.parametrize("counts", [(4, 9), (9, 4)])
@pytest.mark.parametrize("pool", ["median", "worst_case"])
def test_a_pool_that_picks_scenarios_has_the_degrees_of_freedom_of_one(pool, counts):
    assert found(with_counts(counts, pool=pool)).plain.of_gaps.df[0, 1] == 3


def test_a_bootstrap_of_shared_labels_has_the_degrees_of_freedom_of_the_labels():
    data = bench(sample((2, 8, 1, 4)), summary="median", dependence="shared", resamples=20)
    assert found(data).plain.of_gaps.df[0, 1] == 3


@pytest.mark.parametrize("counts", [(4, 6), (6, 4)])
def test_paired_runs_have_the_degrees_of_freedom_of_the_method_with_fewer(counts):
    data = with_counts(counts, 1, paired=True, missing="skip")
    assert found(data).plain.of_gaps.df[0, 1] == approx(3)


def test_under_the_null_close_cells_take_either_rank():
    # A leads each of 16 scenarios by 2.4 standard errors. If tied, each gap in ranks would be ± 1.
    values = np.tile([UNIT, UNIT[::-1] + 2.4 * (2 / 6) ** 0.5], (16, 1, 1)).swapaxes(0, 1)
    plain = found(bench(values[:, :, None], paired=False, pool="mean_rank", resamples=400)).plain
    assert plain.of_gaps.se[0, 1] < 0.1
    assert plain.of_gaps_under_null.se[0, 1] == approx(1 / 4, rel=0.1)


@pytest.mark.parametrize("recipe", [{"pool": "geometric_mean"}, REFERENCE])
def test_added_noise_takes_no_value_below_zero(recipe):
    data = bench([[1], [2]], errors=[[5], [5]], summary="median", resamples=50, **recipe)
    assert found(data).plain.resamples == (50, 50)


@pytest.mark.parametrize(
    ("runs", "pulled_in"),
    [
        ([-9, 0, 2, 3, 5, 6, 10, 99], [1, 1, 2, 3, 5, 6, 8, 8]),
        ([-9, 2, 2, 3, 5, 6, 6, 99], [2, 2, 2, 3, 5, 6, 6, 6]),
        # A cut lies within ten times the range of the runs that are kept.
        ([0, 2, 3, 1e30], [1, 2, 3, 13]),
    ],
)
def test_the_interquartile_mean_has_yuens_error_with_cuts_between_runs(runs, pulled_in):
    values = np.array([runs, np.zeros(len(runs))])[:, None, None]
    plain = found(bench(values, pool="iqm", paired=False)).plain
    assert plain.gaps[0, 1] == approx(-stats.trim_mean(runs, 0.25))
    assert plain.of_scores.se[0] == approx(stats.sem(pulled_in) / 0.5)


@pytest.mark.parametrize(("dependence", "n_apart"), [("independent", 4), ("shared", 1)])
def test_a_single_run_shares_its_noise_between_scenarios_as_its_rivals_do(dependence, n_apart):
    values = np.tile([[0, *[NAN] * 5], 5 + UNIT], (4, 1, 1)).swapaxes(0, 1)[:, :, None]
    plain = found(without_blanks(values, paired=False, dependence=dependence)).plain
    assert plain.of_gaps.se[0, 1] == approx((7 / 6 / n_apart) ** 0.5)
    assert (plain.of_gaps.df[0, 1], plain.of_scores.df[0]) == approx((5 * n_apart, 5 * n_apart))


@pytest.mark.parametrize(("elsewhere", "spread"), [(100, 10), (1, 1), (-100, 1)])
def test_a_scenario_of_single_runs_borrows_in_absolute_terms_or_in_proportion(elsewhere, spread):
    quieter = [10 - 0.1, 10 + 0.1, *[NAN] * 4]
    once = [elsewhere, *[NAN] * 5]
    values = np.array([[10 + UNIT, once], [quieter, once]])[:, :, None]
    cells = CellNoise(Baseline(without_blanks(values, paired=False)))
    assert cells.borrowed[:, 0] == approx(np.array([[0, 0], [spread, spread]]))
    assert cells.df.tolist() == [[5, 1], [5, 5]]


def test_a_single_run_has_the_degrees_of_freedom_of_the_cell_that_lends_to_it():
    values = np.array([[0, *[NAN] * 5], [-9, 0, 9, *[NAN] * 3], UNIT])[:, None, None]
    assert CellNoise(Baseline(without_blanks(values, paired=False))).df.tolist() == [[2, 2, 5]]


def test_a_spread_beyond_the_reported_errors_stands_alone():
    values = np.array([UNIT, 5 + UNIT])[:, None, None]
    data = bench(values, paired=False, errors=np.full(values.shape, 0.1))
    assert found(data).plain.of_gaps.se[0, 1] == approx((2 / 6) ** 0.5)


@pytest.mark.parametrize(("recipe", "tolerance"), [({}, 1e-6), ({"pool": "median"}, 0.15)])
def test_what_paired_runs_have_in_common_is_no_part_of_a_scenarios_error(recipe, tolerance):
    values = np.array([[9 * UNIT, 9 * UNIT], [10 * UNIT, 12 * UNIT]])[:, :, None]
    estimator = Estimator(Baseline(bench(values, **recipe)), np.array([0]))
    by_scenario = estimator.errors_by_scenario(0, 1)
    assert by_scenario == approx(np.array([1, 3]) / 6**0.5 / 2, rel=tolerance)


def test_stated_shared_labels_add_all_their_noise_over_scenarios():
    values = sample((2, 8, 1, 5))
    gaps, data = (values[1] - values[0])[:, 0], bench(values, dependence="shared")
    between_labels = stats.sem(gaps.mean(0))
    assert found(data).plain.of_gaps.se[0, 1] == approx(between_labels)
    both = np.hypot(stats.sem(gaps.mean(1)), between_labels)
    assert found(data, "scenarios").plain.of_gaps.se[0, 1] == approx(both)


@pytest.mark.parametrize(("second", "expected"), [(2, 2**-5), (-2, 2**-4)])
def test_constant_gaps_on_both_sides_let_each_scenario_choose_its_side(second, expected):
    values = np.repeat([[0, 0], [5, second]], 3).reshape(2, 2, 1, 3)
    assert found(bench(values, paired=False)).p[0, 1] == expected


def test_a_constant_gap_counts_the_runs_of_the_method_with_fewer():
    values = np.array([[1] * 9, [2] * 6 + [NAN] * 3])[:, None, None]
    tests = pair_tests(Baseline(without_blanks(values, paired=False)), "replicates", np.arange(2))
    assert tests.p[0, 1] == tests.p[1, 0] == 2**-5


def test_constant_groups_with_a_loss_need_fewer_wins_to_turn():
    # A wins two groups of three, so a quarter of its eight wins would have to turn.
    groups = {"g": [*"xxxxyyyyzzzz"]}
    data = bench([np.zeros(12), np.repeat([3, 2, -1], 4)], traits=groups, groups="g")
    assert found(data, "scenarios").under().p[0, 1] == approx(2 * 0.75**8)


def test_elo_leaves_the_direction_to_the_mean_ranks_and_copeland_needs_both():
    values = sample((4, 12), step=0.5)
    in_ranks, elo, copeland = (
        found(bench(values, pool=pool, resamples=100), "scenarios").p[0]
        for pool in ("mean_rank", "elo", "copeland")
    )
    assert elo == approx(in_ranks)
    assert (copeland >= in_ranks).all()
    assert (copeland > in_ranks).any()


def test_a_scale_of_ranks_has_the_floor_of_mean_ranks():
    values = [[1, 1, 1, 2, 2, 1], [2, 2, 3, 3, 3, 2], [3, 3, 2, 1, 1, 3]]
    assert found(bench(values, scale="rank"), "scenarios").p[0, 1] == approx(2**-5)


def test_noise_is_taken_out_of_distances_over_scenarios_too():
    # A is off by 0.1 without noise, and B by about 0.2, which is half of its standard error.
    steady, noisy = np.full((12, 6), 0.1), np.linspace(0.19, 0.21, 12)[:, None] + UNIT
    data = bench(np.array([steady, noisy])[:, :, None], 0.0, dependence="independent")
    assert found(data, "scenarios").p[0, 1] == 1


def test_a_metric_without_a_target_keeps_its_values_when_noise_is_taken_out():
    # The lead is all in the second metric, whose means are less than their standard errors.
    means = np.array([np.zeros(6), 0.3 + UNIT / 10])
    values = np.stack([np.ones((2, 6, 6)), means[..., None] + UNIT], axis=2)
    data = bench(values, [0.0, "lower"], anchors=(0, 9), dependence="independent")
    assert found(data, "scenarios").p[0, 1] == approx(stats.ttest_rel(*means).pvalue)


@pytest.mark.parametrize(
    ("settings", "is_cut"),
    [
        ({}, False),
        ({"pool": "iqm"}, False),
        ({"scale": "min_max"}, True),
        ({"summary": "median"}, True),
        ({"anchors": (0, 20), "clip": True}, True),
        ({"better": 20.0}, True),
    ],
)
def test_unequal_counts_are_cut_unless_the_score_is_a_mean_of_runs(settings, is_cut):
    assert ("unequal_counts" in found(with_counts((2, 9), **settings)).assumed) == is_cut


@pytest.mark.parametrize("over", ["replicates", "scenarios"])
@pytest.mark.parametrize(("share", "is_named"), [(0.8, True), (0.001, False)])
def test_unequal_counts_are_named_only_if_the_recipe_takes_a_cut(over, share, is_named):
    # Ten items of which one in a thousand is right hold none, and zero has no logarithm.
    rows = [
        (method, f"d{scenario}", value, items)
        for scenario in range(6)
        for method, value, items in (("A", 0.9, 10), ("B", share * (1 + scenario / 100), 10**5))
    ]
    table = pl.DataFrame(rows, ["method", "dataset", "accuracy", "n"], orient="row")
    baseline = Baseline(rl.read(table, metrics="accuracy", items="n", pool="geometric_mean"))
    assert cuts(baseline, FIRST)
    assert ("unequal_counts" in pair_tests(baseline, over, FIRST).assumed) == is_named


def test_each_pair_is_cut_to_its_own_smaller_count():
    baseline = Baseline(with_counts((30, 2, 6), pool="mean_rank"))
    observed = baseline.pipeline.summaries.loss
    unchanged = [
        (np.flatnonzero(cut.pairs).tolist(), np.isclose(cut.cells.loss, observed).all((0, 1, 2)))
        for cut in cuts(baseline, FIRST)
    ]
    assert [(pairs, kept.tolist()) for pairs, kept in unchanged] == [
        ([1], [False, True, False]),
        ([2], [False, True, True]),
    ]


@pytest.mark.parametrize(("pool", "terms_of"), [("geometric_mean",) * 2, ("elo", "mean_rank")])
def test_over_scenarios_the_cut_cells_get_a_t_test_of_their_own(pool, terms_of):
    baseline = Baseline(with_counts((3, 20), 5, pool=pool))
    (cut,) = cuts(baseline, FIRST)
    terms = cut.averaged(baseline.pipeline.under(pool=terms_of), "terms").value
    on_cuts = pair_tests(baseline, "scenarios", FIRST).plain.tests[-1]
    assert on_cuts.against(0).p[0, 1] == approx(stats.ttest_rel(*terms.T).pvalue)
    assert (on_cuts.tells == "direction") == (pool == "elo")


def test_skew_is_allowed_for_only_if_both_methods_have_few_runs():
    tests = pair_tests(Baseline(with_counts((3, 3, 9), 1)), "replicates", np.arange(3))
    assert np.argwhere(tests.bears_on("skewed_noise")).tolist() == [[0, 1], [1, 0]]


def test_one_scenario_with_shared_labels_has_no_test_over_scenarios():
    assert found(bench(sample((2, 1, 1, 6)), dependence="shared"), "scenarios") is None


def test_the_sign_test_of_runs_needs_pairs_of_one_metric():
    runs = np.array([[0] * 100, [1] * 4 + [0] * 96])[:, None, None]
    assert found(bench(runs, paired=False)).p[0, 1] < stats.binomtest(4, 4).pvalue
    two_metrics = np.concatenate([runs, sample(runs.shape, step=3)], axis=2)
    assert found(bench(two_metrics, anchors=(-9, 9))).p[0, 1] < 0.001


def test_one_shared_unit_is_no_ground_for_a_sign_test():
    units = np.array([[1, 5], [NAN, 6], [NAN, 7]])
    assert not by_signs(units, np.ones(3), np.arange(2), with_losses=True).any()


def test_the_floor_for_ranks_counts_the_places_that_both_methods_span():
    ranks = np.tile([1.0, 9], (6, 1))
    expected = 2 * stats.norm.sf(8 / (9 * 10 / 6 / 6) ** 0.5)
    assert by_ranks(ranks, np.ones(6), np.arange(2))[[0, 1], [1, 0]] == approx([expected] * 2)


def test_a_borrowed_variance_adds_no_degrees_of_freedom():
    once, lender = [0, *[NAN] * 5], [-9, -3, 3, 9, NAN, NAN]
    values = np.array([once, lender, UNIT, [1, 2, *[NAN] * 4]])[:, None, None]
    assert found(without_blanks(values, paired=False)).plain.of_gaps.df[0, 1:] == approx([3, 3, 1])


def test_a_single_run_borrows_within_its_scenario_if_it_can():
    once = [10, *[NAN] * 5]
    values = np.array([[once, once], [10 + UNIT, 10 + 3 * UNIT]])[:, :, None]
    cells = CellNoise(Baseline(without_blanks(values, paired=False)))
    assert cells.borrowed[:, 0, 0] == approx([1, 3])


@pytest.mark.parametrize(
    ("recipe", "widest"),
    [({"scale": "min_max"}, 1), ({"scale": "min_max", "pool": "mean_rank"}, 9), ({}, 9)],
)
def test_a_noisy_cell_is_tied_from_further_off_unless_that_would_shrink_a_range(recipe, widest):
    # The third cell is the median one, and each of the others differs from it by its own noise.
    noise = np.reshape([-1, -1, 0, 1, 9], (5, 1, 1, 1)) * UNIT
    baseline = Baseline(bench(noise, **recipe))
    reach = Bootstrap(CellNoise(baseline))._inseparable_within(Dependence()).ravel()
    assert reach / reach[0] == approx([1, 1, 1, 1, widest])


def on_shared_results(values, **settings):
    return TableTests(Overlaps(Baseline(bench(values, **settings))), 0)


def test_shared_results_are_tested_under_each_design():
    values = [np.zeros(6), 9 + UNIT, [*(4 + np.arange(5)), NAN]]
    tests = on_shared_results(values).over("scenarios")
    plain = stats.ttest_1samp(4 + np.arange(5), 0).pvalue
    assert (tests.under().p[0, 2], tests.p[0, 2]) == approx((plain, 5 * plain))


def test_a_margin_in_logs_reaches_the_shared_results():
    logs = 1 + np.arange(5) / 10
    values = np.exp([np.zeros(6), 9 + UNIT, [*logs, NAN]])
    tests = on_shared_results(values, pool="geometric_mean").over("scenarios").under()
    # A's score is 1, so this margin is the mean of the shared logs.
    assert tests.p_beyond(np.expm1(logs.mean()))[0, 2] == approx(0.5)


def test_a_pair_that_shares_nothing_is_untested():
    values = [[1, 2, 3, NAN, NAN, NAN], [NAN, NAN, NAN, 4, 5, 6], [9] * 6]
    assert on_shared_results(values).over("scenarios").untested[0].tolist() == [False, True, False]


@pytest.mark.parametrize(("full", "n_tested"), [(False, 2), (True, 3)])
def test_the_subjects_shared_results_come_first(full, n_tested, monkeypatch):
    monkeypatch.setattr(shared_results, "_FOR_ALL", 0)
    values = sample((3, 8), step=3)
    values[1, 0] = values[2, 1] = NAN
    table = on_shared_results(values, full=full)
    assert (table.over("scenarios").p[1, 2] < 1) == full
    assert table.cut_down["scenarios"] == if_cut_down("overlaps", n_tested, 3, "scenarios")


@pytest.mark.parametrize(("full", "n_resamples"), [(False, 200), (True, 1000)])
def test_overlaps_give_up_resamples_before_pairs(full, n_resamples, monkeypatch):
    monkeypatch.setattr(shared_results, "_FOR_RESAMPLES", 0)
    values = 10 * np.arange(3).reshape(3, 1, 1, 1) + np.random.default_rng(0).random((3, 4, 1, 6))
    values[1, 0] = values[2, 1] = NAN
    table = on_shared_results(values, pool="mean_rank", dependence="independent", full=full)
    assert (table.over("replicates").p[0, 1:] < 0.05).all()
    cut = if_cut_down("overlap_resamples", n_resamples, 1000, "replicates")
    assert table.cut_down["replicates"] == cut


def test_an_overlap_that_gave_up_resamples_loses_degrees_of_freedom(monkeypatch):
    monkeypatch.setattr(shared_results, "_FOR_RESAMPLES", 0)
    values = sample((2, 41), step=3)
    values[1, 0] = NAN
    tests = on_shared_results(values, pool="median").over("scenarios")
    # The 40 shared scenarios have 39 degrees of freedom, and the error is from 200 resamples.
    overlap = tests.on_shared.test.pieces[0].tests.plain
    assert overlap.resamples == (200, 200)
    assert overlap.of_gaps.df[0].max() == approx(39 * 199 / (39 + 199))
