"""Does the treatment of failed runs decide the winner?"""

import numpy as np
import pytest
from pytest import approx

import ranklens as rl

from helpers import (
    CASES,
    NAN,
    bench,
    codes,
    column,
    exactly,
    outcomes,
    statuses,
)


def test_the_failure_policy_decides_the_winner():
    data = bench([[9, NAN], [5, 9], [1, 1]], "higher")
    audit = rl.audit(data, missing="worst")
    assert (audit.winners, rl.rank(data, missing="drop").winners) == (("B",), ("A",))
    assert statuses(audit)["failures"] == "fails"
    assert ("missing", "drop", ["A"]) in audit.choices.flips.rows()
    assert audit.failures.counts.rows() == [("A", "2", 1, True)]
    # (9 + p) / 2 = 7.
    assert audit.failures.penalties.rows() == [("m1", 1, exactly(5), ["B"], ["A"])]


def test_a_winner_by_failing_is_called_out_first():
    data = bench([[1, NAN, NAN], [2, 3, 4]])
    audit = rl.audit(data)
    assert audit.weights.scenario.dominance == ()
    assert rl.rank(data, missing="worst", pool="mean_rank").winners == ("B",)
    assert statuses(audit)["failures"] == "fails"
    assert "failed runs" in audit.verdict.headline
    assert "A has failed runs in scenarios 2 and 3" in audit.verdict.text


def test_the_ranking_under_each_failure_policy():
    found = rl.failures(bench([[9, NAN], [5, 9], [1, 1]], "higher", penalty=7))
    scores = {
        policy: score for policy, method, score, _ in found.policies.iter_rows() if method == "A"
    }
    assert scores == {"worst": 5, "skip": 9, "drop": 9, "common": 9, "penalty": 8}
    assert rl.failures(bench([[1], [2]])) is None


def test_a_method_that_never_succeeds_does_not_switch_the_failures_check_off():
    audit = rl.audit(bench([[9, NAN], [5, 9], [1, 1], [NAN, NAN]], "higher"), missing="worst")
    assert not audit.verdict.passed
    assert (
        "A is first if failed runs are left out, along with the methods that never"
        in audit.verdict.text
    )


def paired(*methods, **settings):
    """One scenario and metric, with each method's runs."""
    return bench(np.array(methods)[:, None, None, :], "higher", **settings)


def test_failing_on_a_hard_case_does_not_beat_an_answer_to_it():
    data = paired([0.9, 0.9, 0.9, 0.2], [0.88, 0.88, 0.88, NAN], [0.85, 0.85, 0.85, 0.15])
    assert column(rl.rank(data), "score") == approx([0.725, 0.6975, 0.675])
    assert rl.rank(CASES / "hard_cases_blank.csv", replicate="case").winners == ("A",)


def test_an_unpaired_failure_takes_the_worst_run_of_its_scenario():
    data = paired([9, 8, 7], [NAN, 6, 6], [5, 1, 3], paired=False)
    assert column(rl.rank(data), "score") == approx([8, 13 / 3, 3])


def test_failed_runs_are_filled_before_the_median_is_taken():
    data = paired([9, 8, 7], [NAN, 6, NAN], [5, 1, 3])
    assert column(rl.rank(data, summary="median"), "score") == [8, 5, 3]


def test_common_uses_the_replicates_that_every_method_completed():
    data = paired([9, 1, 7, 2], [NAN, 6, 4, 3], [5, NAN, 3, 1])
    assert column(rl.rank(data, missing="common"), "score") == [4.5, 3.5, 2]


def test_penalties_that_cover_every_failed_run_are_the_default_policy():
    covered = rl.rank(paired([9, NAN], [5, 4], penalty=0))
    assert (covered.recipe["missing"], column(covered, "score")) == ("penalty", [4.5, 4.5])
    assert rl.rank(paired([9, NAN], [5, 4], penalty=0), missing="skip").winners == ("A",)
    partly = rl.rank(bench([[[1, 1], [NAN, NAN]], [[2, 2], [2, 2]]], penalty={"m1": 9}))
    assert partly.recipe["missing"] == "worst"
    assert "penalty_unused" in codes(partly)


def test_blanking_ones_worst_seeds_fails_the_check():
    # Seed 4 is A's disaster and a good one for everybody else, so its fill costs A little.
    data = paired([8, 8, 8, NAN], [7, 7, 7, 9], [0, 6, 6, 8])
    audit = rl.audit(data)
    assert audit.winners == ("A",)
    assert outcomes(audit)["failures"] == "reversed"
    assert (
        "B is first if a failed run counts as the worst run in its scenario" in audit.verdict.text
    )


@pytest.mark.parametrize(
    "recipe", [{}, {"summary": "median"}, {"pool": "mean_rank"}, {"scale": "min_max"}]
)
@pytest.mark.usefixtures("no_tests_by_scenario")
def test_blanking_runs_never_lifts_a_method_above_one_that_beat_it_throughout(recipe):
    rng = np.random.default_rng(0)
    for _ in range(60):
        shape = (4, rng.integers(1, 4), 1, rng.integers(1, 6))
        values = rng.uniform(0, 1, shape) + 5 * rng.uniform(0, 1, shape[1:])
        values[1] = values[0] - rng.uniform(0.001, 0.1, shape[1:])
        values[1][rng.random(shape[1:]) < 0.5] = NAN
        better, blanked, *_ = column(
            rl.rank(bench(values, "higher"), missing="worst", **recipe), "rank"
        )
        assert better <= blanked


def test_completeness_counts_cells_and_runs():
    values = np.ones((3, 2, 1, 3)) * [[[[1]]], [[[2]]], [[[3]]]]
    values[1, 0], values[2, 1, 0, 0] = NAN, NAN
    rows = rl.rank(bench(values), missing="skip").completeness.rows()
    assert rows == [("A", 2, 2, 0), ("B", 1, 2, 0), ("C", 2, 2, 1)]


def test_a_replicate_that_is_blank_for_everyone_did_not_fail():
    result = rl.rank(paired([0.9, NAN], [0.8, NAN]))
    assert (column(result, "score"), result.shape.failed_runs) == ([0.9, 0.8], 0)
    assert "replicates_absent" in codes(result)


def test_a_penalty_or_a_marker_makes_such_a_replicate_a_failure():
    assert column(rl.rank(paired([0.9, NAN], [0.8, NAN], penalty=0)), "score") == [0.45, 0.4]
    marked = rl.rank(paired([0.9, -1], [0.8, NAN], failed=-1))
    assert (column(marked, "score"), marked.shape.failed_runs) == (approx([0.85, 0.8]), 2)


def test_a_fallback_supplies_its_result_on_that_replicate():
    data = paired([9, NAN, 7], [6, 6, 6], [1, 2, NAN], exclude_methods="C")
    result = rl.rank(data, fallback="C")
    assert (result.recipe["missing"], column(result, "score")) == ("fallback", [6, 6])
    with pytest.raises(rl.InputError, match="no method is called 'D'"):
        rl.rank(data, fallback="D")
    with pytest.raises(rl.InputError, match="needs a result of that method"):
        rl.rank(bench([[1, NAN], [2, 2], [3, NAN]]), fallback="C")


def test_a_penalty_may_be_a_trait():
    data = bench([[10, NAN, 30], [12, 200, 35]], traits={"limit": [50, 1000, 50]}, penalty="limit")
    assert column(rl.rank(data, scale="none"), "score") == approx([1040 / 3, 247 / 3])


def test_the_recipe_names_the_fallback_method():
    data = bench([[1, float("nan")], [5, 6], [7, 8]], missing="fallback", fallback="C")
    assert "A failed run counts as C's result." in rl.rank(data).recipe_words
