"""Where a default would decide the answer, ranklens asks. Elsewhere it does not."""

import shlex

import numpy as np
import polars as pl
import pytest

import ranklens as rl

from helpers import CASES, NAN, bench, codes, outcomes, rows_by, statuses


def answers(source, **settings):
    """What each answer is said to give, after checking that it does."""
    with pytest.raises(rl.OpenQuestions) as asked:
        rl.rank(source, **settings)
    (question,) = asked.value.questions
    found = {}
    for answer in question.answers:
        winners = rl.rank(source, **settings, **answer.settings).winners
        assert answer.gives.startswith(" and ".join(winners))
        (option,) = answer.settings.values()
        found[option] = "".join(winners)
    return found


def suggested(cli, *arguments):
    """Run the command that the question suggests."""
    run = cli(*arguments)
    assert run.code == 2
    return cli(*shlex.split(run.err.splitlines()[-1])[1:], "--json").json


def test_deleting_ones_hard_cases_asks(cli):
    path = CASES / "hard_cases_deleted.csv"
    found = answers(path, replicate="case")
    assert (found["common"], found["skip"]) == ("A", "B")
    assert suggested(cli, "rank", path, "--replicate", "case")["winners"] == ["A"]
    assert outcomes(rl.audit(path, replicate="case", missing="skip"))["failures"] == "reversed"


def test_a_fill_that_decides_asks():
    found = answers(bench([[9, NAN], [5, 9], [1, 1]], "higher"))
    assert (found["worst"], found["drop"]) == ("B", "A")


def test_dummies_do_not_set_the_price_of_a_failure_unasked(cli):
    assert answers(CASES / "dummy_baselines.csv")["worst"] == "B"
    assert suggested(cli, "audit", CASES / "dummy_baselines.csv")["winners"] == ["A"]


def test_a_fill_that_does_not_decide_asks_nothing_and_separates_nobody():
    audit = rl.audit(CASES / "not_evaluated.csv", metrics="accuracy")
    assert audit.winners == ("A",)
    assert "6 of 12" in str(audit)
    sets = rows_by(audit.uncertainty.scenarios.rank_sets, "method")
    assert [(sets[m]["low"], sets[m]["high"]) for m in "ABCD"] == [(1, 1), (2, 3), (2, 3), (4, 4)]
    assert ("C", "B") not in audit.order.rows()


def test_methods_that_share_nothing_are_never_separated():
    noise = np.random.default_rng(0).normal(0, 0.01, (3, 16))
    values = noise + np.array([[9], [5], [1]])
    values[0, :4], values[1, 4:] = NAN, NAN
    tests = rl.uncertainty(bench(values, "higher"), over="scenarios").winner_tests
    assert dict(tests.select("rival", "p_value").rows())["B"] == 1


def test_a_stated_claim_asks_only_if_its_own_truth_is_at_stake():
    data = bench([[9, NAN], [5, 9], [1, 1]], "higher")
    with pytest.raises(rl.OpenQuestions, match="missing='drop': the claim is true"):
        rl.audit(data, claim="A", beats="B")
    assert rl.audit(data, claim="A", beats="C").claim.true


def test_a_reversal_within_the_noise_is_said_and_not_asked():
    a = [5.0, 6, 4, 5, 6, 4, 5.1, 9]
    b = [6.0, 5, 5, 4, 5, 5, 5.2, NAN]
    audit = rl.audit(bench([a, b, [0] * 8], "higher"))
    assert audit.winners == ("A",)
    assert "readings_differ" in codes(audit)
    assert "cannot be told apart from B" in audit.verdict.headline
    assert statuses(audit)["scenario_sampling"] == "fails"


@pytest.mark.slow
@pytest.mark.usefixtures("no_tests_by_scenario")
def test_tied_methods_with_unequal_seeds_are_seldom_asked_about():
    rng, asked = np.random.default_rng(0), 0
    keys = [(m, s, r) for m, n in (("A", 10), ("B", 5), ("C", 3)) for s in "xyz" for r in range(n)]
    table = pl.DataFrame(keys, schema=["method", "task", "seed"], orient="row")
    for _ in range(150):
        try:
            rl.rank(table.with_columns(rmse=rng.normal(10, 1, len(table))))
        except rl.OpenQuestions:
            asked += 1
    assert asked <= 0.07 * 150


def test_scales_that_decide_ask(cli):
    found = answers(CASES / "two_scales.csv")
    assert [found[option] for option in ("none", "min_max", "geometric_mean")] == ["A", "B", "B"]
    assert suggested(cli, "check", CASES / "two_scales.csv")["winners"] == ["B"]
    audit = rl.audit(CASES / "two_scales.csv", scale="none")
    assert ("pool", "geometric_mean", ["B"]) in audit.choices.flips.rows()


@pytest.mark.parametrize(
    ("values", "better"),
    [
        ([[900, 1, 1, 1], [1000, 2, 2, 2]], "lower"),  # Every scaling agrees.
        ([[90, 1, 1, 1], [80, 2, 2, 2]], "higher"),  # Rates.
        ([[-900, -1, 2, 2], [-800, -2, 1, 1]], "lower"),  # Centred on zero.
        ([[5, 2, 2, 2], [9, 1, 1, 1]], "lower"),  # Less than tenfold apart.
    ],
)
def test_scales_that_do_not_decide_ask_nothing(values, better):
    assert rl.rank(bench(values, better)).winners == ("A",)


def test_both_questions_are_asked_at_once():
    values = [[900, 2, 2, 2, 2], [1000, 1, 1, 1, 1], [NAN, 0.5, 0.5, 0.5, 0.5]]
    with pytest.raises(rl.OpenQuestions) as asked:
        rl.rank(bench(values))
    assert set(asked.value.suggested) == {"missing", "scale"}


def test_init_leaves_the_questions_on(tmp_path):
    rl.init(CASES / "two_scales.csv", tmp_path / "plan.toml")
    assert answers(tmp_path / "plan.toml")["min_max"] == "B"
