"""Does the treatment of failed runs decide the winner?"""

import ranklens as rl

from helpers import (
    NAN,
    bench,
    exactly,
    statuses,
)


def test_the_failure_policy_decides_the_winner():
    data = bench([[9, NAN], [5, 9], [1, 1]], "higher")
    audit = rl.audit(data)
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
    assert rl.rank(data, pool="mean_rank").winners == ("B",)
    assert statuses(audit)["failures"] == "fails"
    assert audit.verdict.text.startswith("Failed runs qualify this result: A has failed runs")


def test_the_ranking_under_each_failure_policy():
    found = rl.failures(bench([[9, NAN], [5, 9], [1, 1]], "higher", penalty=7))
    scores = {
        policy: score for policy, method, score, _ in found.policies.iter_rows() if method == "A"
    }
    assert scores == {"worst": 5, "skip": 9, "drop": 9, "common": 9, "penalty": 8}
    assert rl.failures(bench([[1], [2]])) is None


def test_a_method_that_never_succeeds_does_not_switch_the_failures_check_off():
    audit = rl.audit(bench([[9, NAN], [5, 9], [1, 1], [NAN, NAN]], "higher"))
    assert not audit.verdict.passed
    assert "A is first if failed runs are left out (without D" in audit.verdict.text
