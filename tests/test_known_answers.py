"""Small inputs whose answers were worked out by hand. Values are losses unless said."""

from itertools import permutations

import numpy as np
import pytest
from pytest import approx

import ranklens as rl
from ranklens.mcda import rank_sensitivity

from helpers import (
    NAN,
    POOLS,
    RULES,
    WEIGHTINGS,
    bench,
    by_metrics,
    codes,
    column,
    rows_by,
    statuses,
)

HIGHER, LOWER = "higher_is_better", "lower_is_better"


def exactly(value):
    return approx(value, abs=1e-9)


def error_and_runtime(unit=1):
    anchors = {"error": (0.10, 0.20), "runtime": (0, 100 * unit)}
    values = [[0.10, 20 * unit], [0.12, 10 * unit]]
    return by_metrics(values, "lower", metrics=["error", "runtime"], anchors=anchors)


@pytest.mark.parametrize("copies", [1, 50])
def test_two_scenarios_flip_at_three_sevenths_however_often_they_are_listed(copies):
    data = bench(np.repeat([[1, 9], [5, 6]], copies, axis=1))
    flips = rl.weights(data, resamples=8000).scenario
    assert column(rl.rank(data), "score") == exactly([5, 5.5])
    assert (flips.exact, flips.rival, flips.tilt_rival) == (True, "B", "B")
    assert (flips.shift, flips.tilt) == exactly((1 / 14, 4 / 3))
    assert flips.sampled[0].concentration == 2
    assert flips.sampled[0].win_share["A"] == approx(4 / 7, abs=3.5 * (0.25 / 8000) ** 0.5)


def test_the_methods_tie_at_the_tipping_weight():
    data = bench([[1, 9], [5, 6]])
    flips = rl.weights(data).scenario
    assert flips.tipping["weight"].to_list() == exactly([3 / 7, 4 / 7])
    assert flips.witness == exactly({"1": 3 / 7, "2": 4 / 7})
    assert rl.rank(data, scenario_weights={"1": 3, "2": 4}).winners == ("A", "B")
    assert "B draws level once scenario 1 carries 43% of the weight" in " ".join(flips.statements)


@pytest.mark.parametrize("unit", [1, 1000])
def test_anchored_metrics_in_any_unit(unit):
    audit = rl.audit(error_and_runtime(unit))
    assert column(audit, "score") == exactly([0.10, 0.15])
    assert rows_by(audit.weights.metric.tipping, "label")["error"]["weight"] == exactly(1 / 3)
    anchors = {(m, side): value for m, side, value, *_ in audit.scaling.anchors.iter_rows()}
    assert anchors["runtime", "high"] == exactly(50 * unit)
    assert anchors["error", "high"] == exactly(0.3)
    assert audit.scaling.exact


def test_unscaled_metrics_are_not_added():
    with pytest.raises(rl.InputError, match="none needs a single metric"):
        rl.rank(error_and_runtime(), scale="none")


def test_mean_rank_hides_a_large_loss():
    data = bench([[1, 1, 1000], [2, 2, 10], [100, 100, 0]])
    assert column(rl.rank(data, pool="mean_rank"), "score") == exactly([5 / 3, 2, 7 / 3])
    audit = rl.audit(data)
    assert column(audit, "score") == exactly([334, 14 / 3, 200 / 3])
    both = audit.score_vs_rank
    assert (both.score_winners, both.rank_winners, both.scenarios) == (("B",), ("A",), ("3",))
    assert "scenario 3" in both.statements[1]
    assert statuses(audit)["aggregation"] == "fails"
    assert "scales_differ" in codes(audit)


def test_the_verdict_says_where_the_winner_loses():
    text = rl.audit(bench([[2, 8], [5, 6]])).verdict.text
    assert "A ranks first, with 5 against 5.5 for B" in text
    assert "B is better in scenario 2" in text


@pytest.mark.parametrize("size", [1, 1e-10, 1e10])
def test_nothing_flips_a_dominant_method(size):
    flips = rl.weights(bench(np.array([[1, 2], [2, 3]]) * size)).scenario
    assert flips.dominance == (("A", "B"),)
    assert (flips.shift, flips.tilt, flips.witness) == (None, None, None)
    assert flips.attainable.rows() == [("A", True, 1, 1, True), ("B", False, 2, 2, True)]


def test_variance_shares_of_a_small_matrix():
    report = rank_sensitivity([[0.9, 30], [0.7, 50], [0.5, 40], [0.3, 70]], [HIGHER, LOWER])
    shares = (report.weighting_share, report.aggregation_share, report.interaction_share)
    assert shares == exactly((3 / 19, 4 / 19, 12 / 19))
    assert (report.headline_tool, report.headline_top_fraction, report.n_combinations) == (0, 1, 20)
    assert report.dataset_share is None


@pytest.mark.parametrize("pool", POOLS)
def test_rounding_does_not_separate_sums(pool):
    for order in permutations(range(3)):
        values = np.array([[0.1, 0.2, 0.3], [0.3, 0.2, 0.1]])[:, order]
        assert rl.rank(bench(values), pool=pool).winners == ("A", "B")
        assert rl.rank(bench(values[:, None, None, :]), pool=pool).winners == ("A", "B")


@pytest.mark.parametrize("scale", ["none", "min_max", "log_min_max", "rank"])
def test_a_diverged_method_does_not_blur_the_rest(scale):
    assert column(rl.rank(bench([[0.1], [0.2], [1e15]]), scale=scale), "rank") == [1, 2, 3]


@pytest.mark.parametrize("huge", [1e15, 1e200])
@pytest.mark.parametrize("rule", RULES)
def test_a_diverged_method_does_not_blur_any_rule(rule, huge):
    data = by_metrics([[0.1, 0.1], [0.2, 0.3], [huge, huge]], "lower")
    assert column(rl.rank(data, combine=rule), "rank") == [1, 2, 3]


def test_zscore_says_when_it_joins_values():
    assert "zscore_joins" in codes(rl.rank(bench([[0.1], [0.2], [1e15]]), scale="zscore"))


@pytest.mark.parametrize("weighting", WEIGHTINGS)
def test_rotations_tie(weighting):
    data = by_metrics([np.roll([1, 2, 3, 4], shift) for shift in range(4)])
    assert len(rl.rank(data, metric_weights=weighting).winners) == 4


def test_a_column_that_differs_by_rounding_is_constant():
    assert column(rl.rank(by_metrics([[0.3, 3], [0.1 + 0.2, 1], [0.3, 2]])), "rank") == [1, 3, 2]


def test_vikor_with_equal_worst_regrets():
    data = by_metrics([[9, 9, 0], [8, 8, 0], [0, 0, 1]])
    assert column(rl.rank(data, combine="vikor"), "rank") == [1, 2, 3]


@pytest.mark.parametrize("rule", RULES)
def test_opposites_tie_under_every_rule(rule):
    result = rl.rank(by_metrics([[1, 0], [0, 1]]), combine=rule)
    assert result.winners == ("A", "B")
    assert None not in column(result, "score")


@pytest.mark.parametrize("n", [3, 5, 12, 13])
@pytest.mark.parametrize("constant", [0, 0.7])
def test_a_constant_column_changes_no_order(n, constant):
    values = [[n - place, constant] for place in range(n)]
    report = rank_sensitivity(values, [HIGHER, HIGHER])
    assert report.n_combinations == 20
    assert (report.ranks == np.arange(1, n + 1)[:, None, None]).all()
    assert report.most_influential_factor is None
    for weighting in WEIGHTINGS:
        for rule in RULES:
            result = rl.rank(by_metrics(values), metric_weights=weighting, combine=rule)
            assert column(result, "rank") == list(range(1, n + 1))


@pytest.mark.parametrize("pool", ["mean", "mean_rank"])
def test_weak_dominance_cannot_be_flipped(pool):
    data = bench([[4, 1], [4, 2], [4, 3]])
    assert column(rl.rank(data, pool="mean_rank"), "score") == [1.5, 2, 2.5]
    audit = rl.audit(data, pool=pool)
    flips = audit.weights.scenario
    assert (flips.shift, flips.tilt, audit.influence.fewest_scenarios) == (None, None, None)
    assert flips.tipping["weight"].null_count() == 2
    assert flips.attainable["can_win"].to_list() == [True, False, False]
    assert [each.win_share["A"] for each in flips.sampled] == [1, 1, 1]


def test_ties_count_half_and_split_their_draws():
    result = rl.rank(bench([[0.7], [0.7], [0.1]], "higher"), pool="win_rate")
    assert (column(result, "score"), result.better) == ([0.75, 0.75, 0], "higher")
    flips = rl.weights(bench([[0.7, 0.7], [0.7, 0.7], [0.1, 0.1]], "higher")).scenario
    assert flips.sampled[0].win_share == {"A": 0.5, "B": 0.5, "C": 0}
    assert (flips.shift, flips.tilt) == (0, 1)


@pytest.mark.parametrize("recipe", [{"scale": "ratio"}, {"pool": "geometric_mean"}])
def test_zeros_are_refused_by_name(recipe):
    with pytest.raises(rl.InputError, match=r"needs positive values.*method 'A', scenario '1'"):
        rl.rank(bench([[0, 0], [1, 2]], references=["A"]), **recipe)


def test_failing_is_not_free():
    result = rl.rank(bench([[2, NAN], [1, 100]]))
    assert (result.winners, column(result, "score")) == (("B",), [51, 50.5])
    assert {"failed_runs", "fill_suppliers"} <= codes(result)


def test_the_failure_policy_decides_the_winner():
    data = bench([[9, NAN], [5, 9], [1, 1]], "higher")
    audit = rl.audit(data)
    assert (audit.winners, rl.rank(data, missing="drop").winners) == (("B",), ("A",))
    assert statuses(audit)["failures"] == "fails"
    assert ("missing", "drop", ["A"]) in audit.choices.flips.rows()
    assert audit.failures.counts.rows() == [("A", "2", 1, True)]
    # (9 + p) / 2 = 7.
    assert audit.failures.penalties.rows() == [("m1", 1, exactly(5), ["B"], ["A"])]


def test_an_infinite_cost_is_a_failed_run():
    result = rl.rank(by_metrics([[0.9, 1], [0.8, 2], [0.95, np.inf]], ["higher", "lower"]))
    cost = result.cells.filter(metric="m2")
    assert (result.shape.failed_runs, cost["failed"].to_list()) == (1, [0, 0, 1])
    assert cost["scaled"].to_list() == [0, 1, 1]


def test_skipped_runs_leave_each_metric_its_own_count():
    values = [[[[1, 2, 3], [5, NAN, 7]]], [[[2, 3, 4], [5, 6, 9]]]]
    cells = rl.rank(bench(values), missing="skip").cells.filter(method="A")
    assert (cells["value"].to_list(), cells["n"].to_list()) == ([2, 6], [3, 2])
    assert cells["se"].to_list() == exactly([3**-0.5, 1])


def test_incomplete_datasets_are_dropped_with_their_cause():
    scores = np.random.default_rng(0).random((5, 10, 3))
    scores[1, [0, 3, 4, 9], 2] = NAN
    with pytest.warns(UserWarning, match="missing"):
        report = rank_sensitivity(scores, [HIGHER] * 3, dataset_names=list("abcdefghij"))
    assert (report.dataset_names, report.dropped_datasets) == (tuple("bcfghi"), tuple("adej"))
    assert "NaN" in report.dropped_reasons["a"]


@pytest.mark.parametrize(
    ("arguments", "listed"),
    [
        ({"polarity": ["higher", LOWER]}, "higher_is_better, lower_is_better"),
        ({"methods": ["saw", "topsiss"]}, "saw, topsis, vikor"),
        ({"weightings": ["equal", "entropi"]}, "equal, entropy, std"),
        ({"missing": "wurst"}, "error, worst, available"),
        ({"normalization": "minmax"}, "min_max, log_min_max"),
    ],
)
def test_a_mistyped_name_lists_the_valid_ones(arguments, listed):
    with pytest.raises(ValueError, match=listed):
        rank_sensitivity([[1, 2], [2, 1]], **{"polarity": [HIGHER, LOWER]} | arguments)


def test_a_hopeless_rival_decides_under_observed_scaling():
    values = [[1, 4], [2, 3], [3, 8], [11, 8]]
    audit = rl.audit(bench(values), scale="min_max")
    assert audit.winners == ("B",)
    assert rows_by(audit.influence.without.filter(axis="method"), "label")["D"]["winners"] == ["A"]
    assert statuses(audit)["rival_removal"] == "fails"
    assert "without rival D, A is first" in audit.verdict.text
    anchored = rl.audit(bench(values, anchors={"m1": (0, 12)}))
    assert statuses(anchored)["rival_removal"] == "holds"


def test_a_difference_within_noise_gives_overlapping_sets():
    sets = rl.uncertainty(bench([[1, -1, 1, -1, 0.1], [0] * 5]), over="scenarios")
    assert sets.rank_sets.select("low", "high").rows() == [(1, 2), (1, 2)]
    assert "level_not_guaranteed" in codes(sets)


def test_a_constant_difference_is_sure_but_not_infinitely():
    audit = rl.audit(bench(np.repeat([[1], [2], [3]], 10, axis=1)))
    sets, tests = audit.uncertainty.scenarios, audit.significance
    assert sets.rank_sets.rows() == [("A", 1, 1), ("B", 2, 2), ("C", 3, 3)]
    assert sets.winner_tests["p_value"].to_list() == [2**-9] * 2
    assert tests.pairs["p_holm"].to_list() == exactly([3 * 2**-9] * 3)
    assert tests.groups == ()
    assert "A differs from every rival; 3 of 3 pairs differ" in tests.statements[1]
    assert tests.friedman.iman_davenport_p_value == approx(6.0**-9)
    assert set(statuses(audit).values()) == {"holds", "not_applicable"}


@pytest.mark.parametrize(
    "values",
    [
        [[1, 9], [5, 6]],
        [[1, 1, 1000], [2, 2, 10], [100, 100, 0]],
        [[1, NAN, NAN], [2, 3, 4]],
        [[1, 4], [2, 3], [3, 8], [11, 8]],
    ],
)
@pytest.mark.parametrize("scale", ["declared", "min_max", "zscore"])
def test_negating_values_and_reversing_the_direction_changes_nothing(values, scale):
    lower = rl.audit(bench(values), scale=scale)
    higher = rl.audit(bench(-np.array(values), "higher"), scale=scale)
    assert column(lower, "rank") == column(higher, "rank")
    assert lower.verdict.checks.equals(higher.verdict.checks)
    assert lower.weights.statements == higher.weights.statements
    assert lower.where_it_loses == higher.where_it_loses
    assert lower.statements[0].split(",")[0] == higher.statements[0].split(",")[0]


def test_a_winner_by_failing_is_called_out_first():
    data = bench([[1, NAN, NAN], [2, 3, 4]])
    audit = rl.audit(data)
    assert audit.weights.scenario.dominance == ()
    assert rl.rank(data, pool="mean_rank").winners == ("B",)
    assert statuses(audit)["failures"] == "fails"
    assert audit.verdict.text.startswith("Failed runs qualify this result: A has failed runs")


def test_tiny_ranges_keep_their_ties():
    data = bench([[0.99991, 0.99972], [0.99992, 0.99971], [0.99994, 0.99974]])
    assert rl.rank(data, scale="min_max").winners == ("A", "B")


def test_metric_weights_do_nothing_when_scenarios_share_no_metric():
    data = bench([[[1, NAN], [NAN, 5]], [[2, NAN], [NAN, 3]], [[4, NAN], [NAN, 9]]])
    scores = column(rl.rank(data), "score")
    assert column(rl.rank(data, metric_weights={"m1": 99, "m2": 1}), "score") == exactly(scores)
    data = bench([[[1, NAN], [NAN, 4]], [[2, NAN], [NAN, 3]], [[4, NAN], [NAN, 9]]])
    flips = rl.weights(data).metric
    assert (flips.shift, flips.tilt, flips.tipping["weight"].null_count()) == (None, None, 2)
    assert "no effect" in flips.statements[0]
    assert rl.rank(data).shape.failed_runs == 0
