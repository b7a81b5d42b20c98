"""The checks behind the verdict."""

import numpy as np
import pytest
from pytest import approx

import ranklens as rl

from helpers import bench, by_metrics, outcomes, rows_by, sample, statuses


@pytest.mark.parametrize("pool", ["mean", "mean_rank", "median", "copeland", "worst_case"])
def test_a_clear_winner_passes_every_check(pool):
    values = 0.05 * sample((4, 8, 3, 6), step=20) + 5
    audit = rl.audit(bench(values), pool=pool, resamples=100, only=["verdict", "uncertainty"])
    assert statuses(audit) == dict.fromkeys(statuses(audit), "holds") | {
        "failures": "not_applicable"
    }
    assert audit.verdict.passed
    assert audit.uncertainty.replicates.possible_winners == ("A",)


def test_a_check_that_was_not_run_never_passes(cli, tmp_path):
    (tmp_path / "one.csv").write_text("method,accuracy\nA,0.9001\nB,0.9\n")
    assert "Nothing could be tested" in cli("audit", "one.csv").words
    assert cli("check", "one.csv").code == 1
    assert cli("check", "one.csv", "--require", "scaling").code == 1
    audit = rl.audit("one.csv")
    assert "Noise was not assessed" in audit.verdict.text
    assert outcomes(audit)["replicate_noise"] == "untested"


def test_without_a_noise_check_the_gate_needs_other_checks_named():
    data = bench([[1, 1, 1], [2, 2, 2]], resample="replicates")
    assert not rl.audit(data).verdict.passed
    assert rl.audit(data, require=["weights", "failures"]).verdict.passed
    assert not rl.audit(data, require=["weights", "replicate_noise"]).verdict.passed


def test_the_outcome_tells_a_reversal_from_a_lack_of_evidence():
    found = outcomes(rl.audit(bench([[1, 1, 6], [2, 3, 4], [3, 2, 5]])))
    assert found["scenario_removal"] == "reversed"
    assert found["scenario_sampling"] == "inconclusive"
    assert found["rival_removal"] is None


def test_the_tie_rule_belongs_to_a_check():
    # Under `average` A has 2 + 2 + 2 and B 1 + 1 + 4.5; sharing the best rank, B has 1 + 1 + 3.
    data = bench([[2, 2, 2], [1, 1, 5], [3, 3, 5], [4, 4, 5], [5, 5, 5], [6, 6, 1]])
    audit = rl.audit(data, pool="mean_rank", alternatives={"ties": ["min"], "pool": []})
    assert audit.choices.flips.filter(choice="ties").rows() == [("ties", "min", ["B"])]
    assert outcomes(audit)["aggregation"] == "reversed"


def test_the_median_is_no_alternative_for_scenarios_of_zero_or_one():
    audit = rl.audit(bench([[1] * 9 + [0], [1] * 7 + [0] * 3, [1] * 6 + [0] * 4], "higher"))
    assert audit.choices.options["pool"] == ("mean", "mean_rank")
    assert statuses(audit)["aggregation"] == "holds"


def test_a_tilt_of_exactly_the_least_is_not_said_to_be_survived():
    audit = rl.audit(bench([[1, 8], [4, 6]]))
    assert audit.weights.scenario.tilt == 1.5
    assert "any tilt of the weights of less than 1.5-fold" in audit.verdict.text


def test_the_iqm_of_one_scenario_is_named_and_challenged():
    audit = rl.audit(bench([[[[1, 2, 3, 99]]], [[[9, 10, 10, 11]]]], "higher"), pool="iqm")
    assert "B has the highest interquartile mean m1 (10)" in audit.verdict.headline
    assert outcomes(audit)["aggregation"] == "reversed"


def test_a_stated_penalty_is_an_alternative():
    values = [[9, 9, np.nan], [7, 7, 7], [1, 1, 8]]
    audit = rl.audit(bench(values, "higher", penalty=0), fallback="C")
    assert audit.choices.flips.filter(choice="missing").rows() == [("missing", "penalty", ["B"])]


def test_derived_weights_pass_only_after_a_tilt():
    # Scaled, rmse is (0, 1/2, 1) and runtime (4/7, 0, 1). B leads A by 4/7 and trails by 1/2.
    data = by_metrics([[1, 9], [2, 5], [3, 12]], "lower", metrics=["rmse", "runtime"])
    assert rl.weights(data).metric.tilt == approx(8 / 7)
    audit = rl.audit(data, metric_weights="std", require="weights")
    tilt = 8 / 7 * np.std([4 / 7, 0, 1]) / np.std([0, 1 / 2, 1])
    assert audit.weights.derived.factors == approx({"rmse": tilt, "runtime": 1})
    assert (audit.verdict.passed, outcomes(audit)["weights"]) == (False, "reversed")
    assert "weights" in rows_by(audit.standing, "rival")["A"]["fails"]
    assert rl.audit(data, metric_weights="std", require="weights", min_tilt=1.1).verdict.passed


def test_derived_weights_are_tilted_by_one_factor_in_every_scenario():
    # With two methods, each metric that differs is scaled to (0, 1), and so gets the same weight.
    # With the third raised t-fold, A's losses are t/(2 + t) and t/(1 + t). B draws level when
    # they add up to 1.
    values = [[[1, 1, 2], [1, 5, 2]], [[2, 2, 1], [2, 5, 1]]]
    derived = rl.weights(bench(values), metric_weights="std").derived
    assert (derived.tilt, derived.rival) == (approx(2**0.5), "B")


def test_weights_that_no_tilt_can_change_are_not_said_to_survive_one():
    only_first = {"scenario_weights": {"1": 1, "2": 0}, "alternatives": {"scenario_weights": []}}
    audit = rl.audit(bench([[1, 9], [5, 6]]), **only_first)
    assert statuses(audit)["weights"] == "not_applicable"


def test_a_mean_that_would_be_questioned_is_no_alternative():
    small = np.arange(1, 10) / 10
    data = bench([[*small, 1001], [*(small + 0.09), 1000]])
    audit = rl.audit(data, pool="mean_rank")
    assert statuses(audit)["aggregation"] == "holds"
    assert audit.choices.dropped.filter(option="mean")["recipes"].to_list() == [1]
    assert any("left out as unreasonable" in each.message for each in audit.findings)
    for asked_for in ({"scale": "none"}, {"alternatives": {"pool": ["mean"]}}):
        assert outcomes(rl.audit(data, pool="mean_rank", **asked_for))["aggregation"] == "reversed"


def test_a_mean_that_scaling_confirms_stays_an_alternative():
    # B has the lower mean, raw or scaled. A wins three of five scenarios, each by little.
    data = bench([[1, 1, 1, 9, 900], [1.1, 1.1, 1.1, 1, 100], [9, 9, 9, 10, 1000]])
    assert ("pool", "mean", ["B"]) in rl.choices(data, pool="mean_rank").flips.rows()


def test_removing_a_rival_is_no_test_of_a_claim_that_could_then_not_fail():
    data = bench([[1, 2], [2, 3], [3, 4]])
    for subject in "BC":
        audit = rl.audit(data, claim=subject, within=2)
        assert statuses(audit)["rival_removal"] == "not_applicable"
        assert audit.influence.without.filter(axis="method").is_empty()


@pytest.mark.parametrize(
    ("values", "settings", "check"),
    [
        ([[1, 2, 3], [2, 3, 4], [3, 5, 9]], {"pool": "mean_rank"}, "scaling"),
        ([[1, 2, 3], [2, 3, 4], [3, 5, 9]], {"pool": "elo"}, "scaling"),
        ([[[1, 2], [3, 4]], [[2, 3], [5, 6]]], {}, "scaling"),
        ([[1, 2, 3], [2, 3, 4]], {"scale": "rank"}, "aggregation"),
    ],
)
def test_options_that_cannot_change_the_order_are_no_evidence(values, settings, check):
    audit = rl.audit(bench(values), require=[check], **settings)
    assert statuses(audit)[check] == "not_applicable"
    assert audit.verdict.passed


def test_a_scaling_is_a_test_of_ranks_that_were_clipped():
    data = bench([[1, 1, 1], [2, 2, 2], [3, 3, 3]], anchors=(0, 2), clip=True, pool="mean_rank")
    assert statuses(rl.audit(data))["scaling"] == "holds"


def test_the_median_of_values_on_different_scales_is_no_alternative_to_ranks():
    # A wins everywhere but in the scenario whose values happen to be of middling size.
    data = bench([[0.01, 0.1, 5, 100, 9000], [0.02, 0.2, 4, 200, 9900]])
    audit = rl.audit(data, pool="mean_rank")
    assert statuses(audit)["aggregation"] == "holds"
    assert "option_dropped" in [each.code for each in audit.findings]
    listed = rl.audit(data, pool="mean_rank", alternatives={"pool": ["median"]})
    assert statuses(listed)["aggregation"] == "fails"
