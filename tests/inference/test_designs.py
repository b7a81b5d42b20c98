"""The designs that may apply, and what the verdict says of a lead that depends on one."""

import numpy as np
import polars as pl
import pytest
from pytest import approx
from scipy import stats

import ranklens as rl

from helpers import CASES, NAN, bench, codes, outcomes, rows_by, sample, without_blanks

SPREAD = np.array([-1.5, -0.9, -0.3, 0.3, 0.9, 1.5])


def audit(data, **settings):
    return rl.audit(data, only=["verdict", "uncertainty"], **settings)


def p_of(data, over, **settings):
    return rl.uncertainty(data, over=over, **settings).winner_tests["p_value"][0]


def check_text(result, name):
    return rows_by(result.verdict.checks, "id")[name]["text"]


@pytest.fixture(scope="module")
def three_seeds():
    """A leads by about 1 in each of 12 datasets. The seeds' own means are 0.5, 1 and 1.5."""
    gaps = 1 + np.array([-0.5, 0, 0.5]) + np.tile(SPREAD, 2)[:, None] / 10
    rows = [
        (method, f"d{s}", seed, 5 + s + gap * (method == "B"))
        for method in "AB"
        for (s, seed), gap in np.ndenumerate(gaps)
    ]
    return pl.DataFrame(rows, ["method", "dataset", "seed", "rmse"], orient="row")


def test_a_lead_that_needs_independent_seeds_is_conditional(three_seeds):
    result = audit(three_seeds)
    assert outcomes(result)["replicate_noise"] == "conditional"
    assert not result.verdict.passed
    assert "clear only if the seeds are independent runs" in result.verdict.headline
    assert result.uncertainty.replicates.holds_unless == ("shared",)
    assert "within the noise" not in str(result.to_dict())
    assert "dependence" not in result.verdict.text
    assert audit(three_seeds, dependence="independent").verdict.passed
    assert outcomes(audit(three_seeds, dependence="shared"))["replicate_noise"] == "inconclusive"


def test_the_terminal_shows_the_flag_that_settles_a_condition(three_seeds, cli):
    three_seeds.write_csv("runs.csv")
    run = cli("check", "runs.csv")
    assert run.code == 1
    assert "--dependence independent" in run.words


def test_shared_labels_over_scenarios_are_no_surer_than_over_replicates(three_seeds):
    by_seed = stats.ttest_1samp([0.5, 1, 1.5], 0).pvalue
    assert p_of(three_seeds, "replicates") == approx(by_seed)
    assert p_of(three_seeds, "scenarios") >= by_seed * (1 - 1e-9)


def test_five_units_cannot_rule_out_skew():
    gaps = np.array([1.0, 2, 3, 4, 5])
    data = bench([np.zeros(5), gaps])
    assert p_of(data, "scenarios") == approx(5 * stats.ttest_1samp(gaps, 0).pvalue)
    result = audit(data)
    assert outcomes(result)["scenario_sampling"] == "conditional"
    assert "only if the noise is not skewed" in result.verdict.headline


@pytest.mark.parametrize("gaps", [[1, 1, 1, 1, 1], [1, 1, 1, 1, 0], [1] * 4 + [0] * 96])
def test_a_few_equal_wins_do_not_pass_however_many_ties_there_are(gaps):
    result = audit(bench([np.zeros(len(gaps)), gaps]))
    assert outcomes(result)["scenario_sampling"] == "inconclusive"


@pytest.mark.parametrize(("wins", "losses"), [(4, 0), (6, 1)])
@pytest.mark.parametrize("over", ["scenarios", "replicates"])
def test_items_that_are_right_or_wrong_get_the_exact_test(wins, losses, over):
    first = [0] * wins + [1] * losses + [0, 1] * 10
    second = [1] * wins + [0] * losses + [0, 1] * 10
    values = np.array([first, second])
    data = bench(values if over == "scenarios" else values[:, None, None])
    assert p_of(data, over) == approx(stats.binomtest(wins, wins + losses).pvalue)


def test_the_exact_test_does_not_stand_in_the_way_of_equivalence():
    result = audit(bench([[0] * 200, [1] + [0] * 199]), equivalence=0.1)
    assert result.standing["relation"].to_list() == ["level"]


def test_copies_of_a_scenario_count_once():
    gaps = np.tile(SPREAD, 2)[:10] + np.linspace(0.6, 0.8, 10)
    originals = np.array([np.arange(10.0), np.arange(10) + gaps])
    copies = bench(np.repeat(originals, 3, axis=1))
    assert p_of(copies, "scenarios") == approx(p_of(bench(originals), "scenarios"))
    assert outcomes(audit(copies))["scenario_sampling"] == "conditional"
    assert outcomes(audit(copies, clusters="none"))["scenario_sampling"] is None


def test_copying_a_few_scenarios_does_not_rule_out_skew():
    gaps = np.array([2.0, 3, 4, 5])
    copies = bench(np.repeat([np.arange(4) / 7, np.arange(4) / 7 + gaps], 3, axis=1))
    assert p_of(copies, "scenarios") == approx(5 * stats.ttest_1samp(gaps, 0).pvalue)


def test_coarse_scores_that_coincide_are_no_copies():
    values = np.random.default_rng(0).integers(0, 5, (3, 200))
    assert "copied_scenarios" not in rl.uncertainty(bench(values), over="scenarios").assumed


def test_a_lead_must_hold_without_a_lone_scenario():
    gaps = np.append(np.tile(SPREAD, 3), 9)
    data = bench([np.zeros(19), gaps], traits={"g": ["many"] * 18 + ["lone"]}, groups="g")
    assert outcomes(audit(data))["scenario_sampling"] == "inconclusive"
    data = bench([np.zeros(19), gaps + 3], traits={"g": ["many"] * 18 + ["lone"]}, groups="g")
    assert outcomes(audit(data))["scenario_sampling"] is None


def test_a_single_run_in_a_fixed_design_may_be_noisier_than_the_rest():
    steady = 5 + np.tile(SPREAD, (6, 1)) / 10
    once = np.full((6, 6), NAN)
    once[:, 0] = 4.5 + SPREAD
    rows = [
        (method, f"d{s}", x)
        for method, runs in (("once", once), ("steady", steady))
        for (s, _), x in np.ndenumerate(runs)
        if not np.isnan(x)
    ]
    table = pl.DataFrame(rows, ["method", "dataset", "rmse"], orient="row")
    sets = rl.uncertainty(table, over="replicates", replicate_rows=True, resample="replicates")
    assert sets.holds_unless == ("noisy_single_runs",)
    assert sets.winner_tests["p_value"][0] == approx(stats.ttest_1samp(0.5 + SPREAD, 0).pvalue)


@pytest.mark.parametrize("over", ["scenarios", "replicates"])
@pytest.mark.parametrize("pool", ["mean_rank", "geometric_mean", "median", "elo"])
def test_fewer_runs_of_the_same_skewed_noise_are_no_lead(pool, over):
    """One run in twelve is a hundred times as large, and A's two runs usually lack one."""
    rng = np.random.default_rng(0)
    rows = [
        (method, f"d{s}", x)
        for s in range(60)
        for method, n in (("A", 2), ("B", 24))
        for x in np.where(rng.random(n) < 1 / 12, 100, 1) * rng.uniform(1, 2, n)
    ]
    table = pl.DataFrame(rows, ["method", "dataset", "rmse"], orient="row")
    sets = rl.uncertainty(table, over=over, replicate_rows=True, pool=pool, resamples=200)
    assert sets.winner_tests["lead"][0] > 3 * sets.winner_tests["se"][0]
    assert sets.winner_tests["p_value"][0] > 0.05


def test_fewer_items_of_the_same_rare_errors_are_no_lead():
    """Most sets of ten items hold no error, and so beat any set of a thousand."""
    rng = np.random.default_rng(0)
    rows = [
        (method, f"d{s}", rng.binomial(n, 0.98) / n, n)
        for s in range(60)
        for method, n in (("A", 10), ("B", 1000))
    ]
    table = pl.DataFrame(rows, ["method", "dataset", "acc", "n"], orient="row")
    # A dataset that is left out takes its counts with it.
    table = table.slice(1)
    assert p_of(table, "scenarios", metrics="acc", pool="mean_rank") < 0.001
    assert p_of(table, "scenarios", metrics="acc", pool="mean_rank", items="n") > 0.05


def test_more_seeds_on_the_same_items_are_no_larger_sample():
    values = np.reshape([[0.5] * 4, [0.4] * 4], (2, 1, 1, 4))
    data = bench(values, "higher", metrics=["acc"], items=101)
    se = rl.uncertainty(data, over="replicates").winner_tests["se"][0]
    assert se == approx(np.sqrt(0.25 / 100 + 0.24 / 100))


def test_a_method_that_ran_only_the_first_seed_is_tested_with_borrowed_noise():
    rows = [("once", 0, 1.0), *(("steady", seed, 5 + x) for seed, x in enumerate(SPREAD))]
    table = pl.DataFrame(rows, ["method", "seed", "rmse"], orient="row")
    se = SPREAD.std(ddof=1) * np.sqrt(1 + 1 / 6)
    assert p_of(table, "replicates") == approx(2 * stats.t(5).sf(4 / se))


def test_six_lucky_wins_among_neighbours_are_no_surer_than_the_sign_test():
    # Three methods shuffle in the first three places, and A happens to be ahead of B each time.
    values = np.array([[1, 1, 1, 2, 2, 1], [2, 2, 3, 3, 3, 2], [3, 3, 2, 1, 1, 3]])
    tests = rl.uncertainty(bench(values), over="scenarios", pool="mean_rank").winner_tests
    assert stats.ttest_rel(values[0], values[1]).pvalue < 0.001
    assert rows_by(tests, "rival")["B"]["p_value"] == approx(2**-5)


def test_a_median_of_coarse_values_is_judged_by_its_reversals():
    values = np.array([[0] * 14 + [2] * 4 + [1] * 2, [1] * 20])
    # The median leaves 0 if at most 10 of 20 draws fall on its 14 scenarios.
    assert p_of(bench(values), "scenarios", pool="median") > stats.binom(20, 0.7).cdf(9)


def test_runs_that_never_vary_get_the_sign_test_whatever_their_rivals_do():
    values = np.array([[1, 1, 1], [2, 2, 2], [1, 2, 1], [2, 1, 1], [2, 1, 2]])[:, None, None]
    data = bench(values, paired=False, scale="min_max")
    assert (
        rows_by(rl.uncertainty(data, over="replicates").winner_tests, "rival")["B"]["p_value"]
        >= 0.25
    )


@pytest.mark.parametrize(("times", "are_copies"), [([3] * 6, True), ([3] * 5 + [4], False)])
def test_saturated_scores_are_copies_if_they_recur_evenly(times, are_copies):
    # Each method's value recurs anyway. Six multiples of three have a chance of about 3^-5.
    originals = np.array([[0, 0, 0, 1, 2, 1], [1, 2, 3, 0, 0, 2]], dtype=float)
    found = rl.uncertainty(bench(np.repeat(originals, times, axis=1)), over="scenarios")
    assert ("copied_scenarios" in found.assumed) == are_copies


def test_a_table_of_coarse_scores_that_was_pasted_twice_has_copies():
    values = np.repeat(np.random.default_rng(0).integers(0, 4, (8, 6)), 2, axis=1)
    assert "copied_scenarios" in rl.uncertainty(bench(values), over="scenarios").assumed


def test_a_subject_that_was_picked_for_winning_needs_a_surer_lead():
    # A leads the last method with p = 0.02, and nine others are nearly as good.
    lead = stats.zscore(SPREAD, ddof=1) + stats.t(5).isf(0.01) / 6**0.5
    values = [np.zeros(6), *(np.full(6, 0.01 * n) + SPREAD / n for n in range(1, 10)), lead]
    data = bench(values, beats="K")
    assert outcomes(audit(data, claim="A"))["scenario_sampling"] is None
    picked = audit(data)
    assert outcomes(picked)["scenario_sampling"] == "inconclusive"
    assert "for the best of 10 methods" in check_text(picked, "scenario_sampling")


def test_a_rival_with_one_result_is_untested_and_not_discussed():
    noise = np.array([0.3, -0.2, 0.1, 0, -0.4, 0.2])
    data = bench([91 + noise, 81 - noise[::-1], [50] + [NAN] * 5], "higher")
    result = audit(data)
    assert outcomes(result)["scenario_sampling"] == "untested"
    assert "lead over C could not be tested" in result.verdict.headline
    assert "A clearly beats B" in result.verdict.headline
    standing = rows_by(result.standing, "rival")
    assert (standing["B"]["relation"], standing["C"]["relation"]) == ("beats", "leads")
    assert standing["C"]["p_value"] is None
    assert result.settle.scenarios.rival == "B"
    assert not any(" C" in text for text in result.settle.statements)


def test_a_winner_that_passes_every_check_beats_each_rival():
    # Each p is 0.02, which would not survive a correction for ten pairs.
    noise = stats.zscore([np.roll(np.linspace(0, 1, 30), n) for n in range(4)], axis=1, ddof=1)
    values = [np.zeros(30), *(noise + stats.t(29).isf(0.01) / 30**0.5)]
    result = audit(bench(values), alternatives={"pool": [], "scale": []})
    assert result.verdict.passed
    assert result.standing["relation"].to_list() == ["beats"] * 4
    interval = stats.ttest_1samp(values[1], 0).confidence_interval()
    assert result.standing.select("low", "high", "p_value").row(0) == approx((*interval, 0.02))


def test_too_few_scenarios_give_spans_in_place_of_ranges():
    values = sample((40, 6), step=0.01)
    result = audit(bench(values, methods=[f"m{n}" for n in range(40)]))
    ranks = stats.rankdata(values, axis=0)
    spans = rows_by(result.uncertainty.scenarios.spans, "method")
    assert (spans["m7"]["low"], spans["m7"]["high"]) == (ranks[7].min(), ranks[7].max())
    assert "too few to rank 40 methods by" in result.uncertainty.statements[0]
    assert "Span" in str(result)
    apart = bench(sample((40, 6), step=3), methods=[f"m{n}" for n in range(40)])
    assert audit(apart).uncertainty.scenarios.spans.is_empty()


def test_the_order_of_rows_does_not_move_a_p_value():
    table = pl.read_csv(CASES / "row_order.csv")
    forwards, backwards = (
        p_of(rows, "replicates", pool="mean_rank", resamples=4000)
        for rows in (table, table.sort("dataset", descending=True))
    )
    # The mean ranks tie if A wins both of the two level datasets: about one resample in four.
    assert forwards == approx(0.5, abs=0.06)
    assert backwards == approx(0.5, abs=0.06)


def test_the_runs_behind_a_standard_deviation_give_welchs_test():
    table = pl.DataFrame({"method": ["A", "B"], "rmse": [18.0, 21.3], "rmse_sd": [1.8, 1.8]})
    assert p_of(table, "replicates", spread="sd", runs=3) == approx(0.088096, abs=1e-6)


@pytest.mark.parametrize("with_items", [False, True])
def test_a_perfect_score_on_few_items_does_not_pass(with_items):
    table = pl.DataFrame(
        {"method": ["A", "B"], "acc": [1.0, 0.93], "acc_stderr": [0.0, 0.0128], "n": [25, 400]}
    )
    result = audit(table, metrics="acc", **({"items": "n"} if with_items else {}))
    assert outcomes(result)["replicate_noise"] == ("inconclusive" if with_items else "conditional")
    assert ("lead_is_conditional" in codes(result)) != with_items


@pytest.mark.parametrize(("lead_over_c", "named"), [(30, False), (0.5, True)])
def test_a_check_names_only_the_designs_of_the_pair_that_it_quotes(lead_over_c, named):
    # C lacks a scenario, so its test has five units and allows for skew. B's has six.
    third = np.append(lead_over_c + SPREAD[:5], NAN)
    result = audit(bench([np.zeros(6), 1 + SPREAD, third]))
    assert "skewed_noise" in result.uncertainty.scenarios.assumed
    assert ("skewed noise" in check_text(result, "scenario_sampling")) == named


@pytest.mark.parametrize(("better", "right", "wrong"), [("higher", 1, 0), ("lower", 0, 1)])
def test_an_item_that_one_method_lacks_is_no_win_for_the_other(better, right, wrong):
    values = [[right] * 100, [wrong] * 4 + [NAN] * 10 + [right] * 86]
    data = bench(values, better, missing="skip")
    assert p_of(data, "scenarios") == approx(stats.binomtest(4, 4).pvalue)


def test_a_lead_over_all_rivals_is_not_said_to_be_corrected():
    headline = audit(bench(sample((6, 12), step=5)), claim="A").verdict.headline
    assert headline.endswith("A clearly beats all 5 rivals.")


RUNS, GROUPS = 9 + sample((2, 6, 1, 6)), {"traits": {"g": [*"xxxyyy"]}}
ONCE = np.where([[[[True] + [False] * 5]], [[[True] * 6]]], RUNS, NAN)
APART = {"dependence": "independent"}


@pytest.mark.parametrize(
    ("over", "values", "settings", "assumed"),
    [
        ("replicates", RUNS, {"dependence": "shared"}, "shared"),
        ("replicates", RUNS, {"dependence": "folds"}, "folds"),
        ("replicates", RUNS, {"resample": "replicates"}, "independent shared"),
        ("replicates", RUNS, {"paired": False}, "independent"),
        ("replicates", RUNS[:, :1, :, :5], {}, "independent skewed_noise"),
        ("replicates", RUNS, {"better": 0.0, **APART}, "independent noisy_distances"),
        ("replicates", ONCE, {"paired": False}, "independent single_runs"),
        (
            "replicates",
            ONCE[:, :1],
            {"paired": False, "resample": "replicates"},
            "independent single_runs",
        ),
        ("scenarios", np.eye(2), {"errors": np.ones((2, 2))}, "sampled_scenarios skewed_noise"),
        ("scenarios", RUNS[:, [0, 0, 1, 2, 3, 4], 0, 0], {}, "sampled_scenarios copied_scenarios"),
        ("replicates", [[1], [2]], {"errors": [[1], [1]]}, "reported_errors"),
        ("replicates", [[0.1], [0.2]], {"items": 50}, "sampled_items"),
        ("scenarios", RUNS, {"dependence": "shared"}, "sampled_scenarios shared"),
        ("scenarios", RUNS[..., 0], {"better": 0.0}, "sampled_scenarios"),
        ("scenarios", RUNS[..., 0], {"groups": "g", **GROUPS}, "sampled_scenarios fixed_groups"),
        ("scenarios", RUNS[..., 0], {"clusters": "g", **GROUPS}, "sampled_clusters skewed_noise"),
        # Each method repeats a value, so the last two scenarios may agree by chance.
        ("scenarios", [[1, 1, 2, 4, 3, 3], [5, 6, 7, 8, 7, 7]], {}, "sampled_scenarios"),
    ],
)
def test_what_is_assumed_and_allowed_for(over, values, settings, assumed):
    sets = rl.uncertainty(without_blanks(np.array(values, dtype=float), **settings), over=over)
    assert sets.assumed == tuple(assumed.split())
