"""Scenarios that only one method ran, and methods with few results."""

import shlex

import numpy as np
import polars as pl
import pytest
from pytest import approx

import ranklens as rl

from helpers import CASES, NAN, bench, codes, column

ABSENT = pl.read_csv(CASES / "absent_queries.csv").rename({"system": "method", "query": "task"})


def question_of(source, **settings):
    """Its first question, after checking that each answer gives what it says."""
    with pytest.raises(rl.OpenQuestions) as asked:
        rl.rank(source, **settings)
    question = asked.value.questions[0]
    for answer in question.answers:
        winners = rl.rank(source, **settings | answer.settings).winners
        assert answer.gives.startswith(" and ".join(winners))
    return question


@pytest.mark.parametrize("missing", [{"missing": "penalty"}, {}])
def test_a_stated_penalty_applies_where_only_the_rival_has_rows(missing):
    result = rl.rank(ABSENT, penalty={"ndcg": 0}, **missing)
    assert column(result, "score") == approx([0.605, 5.48 / 12])
    assert "scenarios_left_out" not in codes(result)


def test_a_policy_that_is_stated_after_reading_applies_too():
    table = rl.read(ABSENT)
    assert len(table.scenarios) == 8
    result = rl.rank(table, missing="skip")
    assert column(result, "score") == approx([0.605, 5.48 / 8])
    assert "scenarios_left_out" not in codes(result)


def test_leaving_out_what_the_winner_lacks_asks(cli):
    question = question_of(ABSENT)
    assert "q8, q9 and 2 more" in question.text
    assert [answer.gives.split()[0] for answer in question.answers] == ["bm25", "dense", "dense"]
    run = cli("rank", CASES / "absent_queries.csv", "--method", "system", "--scenario", "query")
    assert run.code == 2
    assert cli(*shlex.split(run.err.splitlines()[-1])[1:], "--json").json["winners"] == ["bm25"]
    with pytest.raises(rl.OpenQuestions, match="the claim is false"):
        rl.rank(ABSENT, claim="dense", beats="bm25")


def test_a_lone_scenario_that_decides_nothing_is_left_out():
    result = rl.rank(ABSENT.filter(pl.col("task") != "q8").head(17))
    # Even with a 0 for its one gap, dense has 5.48 / 9 against 5.24 / 9.
    assert result.winners == ("dense",)
    assert column(result, "score") == approx([0.585, 0.685])
    assert "scenarios_left_out" in codes(result)


def test_lone_scenarios_can_decide_a_mean_rank_without_any_card():
    rows = [("A", "x", 1.0), ("B", "x", 2.0), ("B", "y", 5.0), ("B", "z", 5.0)]
    table = pl.DataFrame(rows, ["method", "dataset", "cost"], orient="row")
    question = question_of(table, better="lower", pool="mean_rank")
    assert [answer.gives[0] for answer in question.answers] == ["A", "B"]


def one_easy_dataset():
    rows = [(m, f"d{s}", s + cost) for m, cost in (("A", 2.0), ("B", 3.0)) for s in range(20)]
    return pl.DataFrame([*rows, ("C", "d0", 1.0)], ["method", "dataset", "rmse"], orient="row")


def test_a_winner_with_under_a_tenth_of_the_median_results_asks(cli):
    question = question_of(one_easy_dataset(), missing="skip")
    assert "C is first on 1 result, where the median method has 20" in question.text
    assert [(x.settings["min_results"], x.gives[0]) for x in question.answers] == [
        (2, "A"),
        (0, "C"),
    ]
    one_easy_dataset().write_csv("t.csv")
    for fewest, winner in ((0, "C"), (2, "A")):
        run = cli("rank", "t.csv", "--missing", "skip", "--min-results", fewest, "--json")
        assert run.json["winners"] == [winner]


def test_few_results_ask_nothing_of_a_loser_or_of_a_claim_about_others():
    assert rl.rank(one_easy_dataset(), missing="penalty", penalty=99).winners == ("A",)
    assert rl.rank(one_easy_dataset(), missing="skip", claim="A", beats="B").winners == ("C",)


@pytest.mark.parametrize(("fewest", "kept"), [(3, "ABC"), (4, "AB"), (0.75, "ABC"), (0.8, "AB")])
def test_min_results_is_a_count_or_a_share_of_the_most(fewest, kept):
    values = [[1, 1, 1, 1], [2, 2, 2, 2], [3, 3, 3, NAN], [4, NAN, NAN, NAN]]
    table = bench(values, min_results=fewest)
    assert "".join(table.methods) == kept
    (finding,) = table.source.findings
    assert finding.message.endswith("D." if kept == "ABC" else "C and D.")


def test_a_method_that_is_set_aside_can_still_be_the_reference():
    values = np.array([[NAN, 4, 8], [1, 2, 2], [1, 1, 4], [NAN, NAN, 1]])
    table = bench(values, min_results=3, references="A", errors=np.ones((4, 3)), items=50)
    assert table.methods == ("B", "C")
    arrays = [x for x in vars(table).values() if isinstance(x, np.ndarray) and x.ndim == 4]
    assert len(arrays) > 5
    assert {array.shape for array in arrays} == {table.runs.shape}
    assert table.errors.shape == (3, 3, 1, 1)
    np.testing.assert_array_equal(table.runs[table.reference_rows].ravel(), values[0])


def test_min_results_that_leaves_nothing_to_rank_is_refused():
    with pytest.raises(rl.InputError, match="Use at most 1"):
        bench([[1, 1], [2, NAN]], min_results=2)
