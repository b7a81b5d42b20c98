"""From the old board to the new: which step changed first place, and by how much."""

import numpy as np
import polars as pl
import pytest
from pytest import approx

import ranklens as rl

from helpers import exactly, rows_by
from vote_tables import votes_of


def board(**methods):
    """Each method's accuracies on t1, t2, ..., in which None is a row that is not there."""
    rows = [
        (method, f"t{at}", value)
        for method, values in methods.items()
        for at, value in enumerate(values, 1)
        if value is not None
    ]
    return pl.DataFrame(rows, {"method": str, "task": str, "accuracy": float}, orient="row")


def steps(diff):
    return {row["step"]: (row["winners"], row["lead"]) for row in diff.steps.to_dicts()}


BEFORE = board(A=[0.8, 0.7, 0.6], B=[0.7, 0.7, 0.6])


def test_the_revised_result_that_flips_first_place_is_named():
    diff = rl.diff(BEFORE, board(A=[0.8, 0.7, 0.42], B=[0.7, 0.7, 0.6]))
    assert diff.headline.startswith(
        "B overtakes A because A's result on t3 was revised from 0.6 to 0.42. "
        "B's lead over A is within the noise between tasks."
    )
    assert diff.pair == ("A", "B")
    assert steps(diff) == {"old": (["A"], exactly(0.1 / 3)), "revised": (["B"], exactly(-0.08 / 3))}
    assert diff.revised.rows() == [("A", "t3", "accuracy", 0.6, 0.42, False)]
    assert diff.parts.rows() == [("revised", "A", "t3", exactly(-0.06))]


def test_a_result_is_the_cause_only_if_it_would_have_flipped_the_order_alone():
    # A leads by 0.1 in all, and loses 0.06 and 0.07.
    diff = rl.diff(BEFORE, board(A=[0.8, 0.64, 0.53], B=[0.7, 0.7, 0.6]))
    assert "because 2 results were revised. Above all, A's result on t3" in diff.headline
    diff = rl.diff(BEFORE, board(A=[0.8, 0.69, 0.4], B=[0.7, 0.7, 0.6]))
    assert "because A's result on t3 was revised from 0.6 to 0.4." in diff.headline


def test_an_entrant_that_wins_nothing_can_flip_the_mean_rank():
    old = {"A": [80, 80, 80, 50, 50], "B": [70] * 5}
    diff = rl.diff(board(**old), board(**old, C=[60] * 5), pool="mean_rank")
    assert diff.headline.startswith("B overtakes A because C came.")
    assert steps(diff) == {"old": (["A"], exactly(0.2)), "methods_came": (["B"], exactly(-0.2))}
    assert diff.revised.is_empty()
    assert diff.worse.is_empty()


def test_a_task_that_comes_or_leaves_bears_the_whole_change():
    small, large = board(A=[0.9, 0.9], B=[0.8, 0.8]), board(A=[0.9, 0.9, 0.1], B=[0.8, 0.8, 0.9])
    diff = rl.diff(small, large)
    assert diff.headline.startswith("B overtakes A because task t3 came.")
    assert steps(diff)["scenarios_came"] == (["B"], exactly(-0.2))
    assert diff.parts.rows() == [("scenarios_came", None, "t3", exactly(-0.3))]
    back = rl.diff(large, small)
    assert back.headline.startswith("A overtakes B because task t3 left.")
    assert back.parts.rows() == [("scenarios_left", None, "t3", exactly(-0.3))]


def test_every_step_is_taken_in_order():
    old = board(A=[0.9, 0.8, 0.4], B=[0.5, 0.6, 0.7], X=[0.1, 0.1, 0.1])
    new = board(A=[None, 0.6, 0.4, 0.3], B=[None, 0.6, 0.7, 0.9], Y=[None, 0.1, 0.1, 0.1])
    weights = {"t2": 3, "t3": 1, "t4": 4}
    diff = rl.diff(old, rl.read(new, scenario_weights=weights))
    leads = {step: lead for step, (_, lead) in steps(diff).items()}
    assert list(leads.items()) == [
        ("old", exactly((0.4 + 0.2 - 0.3) / 3)),
        ("methods_left", exactly(0.1)),
        ("scenarios_left", exactly((0.2 - 0.3) / 2)),
        ("revised", exactly(-0.3 / 2)),
        ("recipe", exactly(-0.3 / 4)),
        ("scenarios_came", exactly((-0.3 - 4 * 0.6) / 8)),
        ("methods_came", exactly(-2.7 / 8)),
    ]
    assert "because task t1 left" in diff.headline
    assert len(diff.said("order")) == 1
    assert diff.renamed.rows() == [("X", "Y")]


def test_entrants_do_not_make_the_shared_methods_seem_to_fall():
    diff = rl.diff(BEFORE, board(A=[0.8, 0.7, 0.6], B=[0.7, 0.7, 0.6], C=[0.9] * 3))
    moves = rows_by(diff.moves, "method")
    assert list(moves["B"].values())[1:5] == [2, 3, 2, 2]
    assert list(moves["C"].values())[1:5] == [None, 1, None, None]
    assert diff.headline.startswith("C enters in first place, ahead of A.")


def test_a_winner_that_leaves_or_is_renamed_is_not_overtaken():
    three = {"B": [0.7, 0.7, 0.6], "C": [0.1] * 3}
    old = board(A=[0.8, 0.7, 0.6], **three)
    assert rl.diff(old, board(**three)).headline.startswith("B is first now that A has left.")
    renamed = rl.diff(old, board(A2=[0.8, 0.7, 0.6], **three))
    assert renamed.headline.startswith("A2 is first, with the results of A.")


def test_results_that_were_saved_with_fewer_digits_are_not_revised():
    diff = rl.diff(board(A=[1 / 3, 0.7], B=[0.2, 0.1]), board(A=[0.3333333, 0.7], B=[0.2, 0.1]))
    assert diff.headline == "Nothing changed. A is first."
    assert list(steps(diff)) == ["old"]


def test_leads_in_different_units_are_not_subtracted():
    diff = rl.diff(BEFORE, rl.read(BEFORE, pool="mean_rank"))
    assert list(steps(diff)) == ["old", "recipe"]
    assert diff.steps["change"].to_list() == [None, None]
    assert diff.steps["lead"].to_list() == [exactly(0.1 / 3), exactly(1 / 3)]


def test_a_step_that_cannot_be_ranked_is_merged_into_the_next():
    # Without t1, B has no result at all.
    old = board(A=[0.8, 0.7], B=[0.7, None], C=[0.1, 0.1])
    new = board(A=[None, 0.7], B=[None, 0.9], C=[None, 0.1])
    diff = rl.diff(old, new, missing="skip")
    assert diff.steps["step", "merged"].rows() == [("old", []), ("revised", ["scenarios_left"])]


def test_weights_groups_and_exclusions_may_name_what_only_one_release_has():
    new = board(A=[0.8, 0.7, 0.6, 0.1], B=[0.7, 0.7, 0.6, 0.9], C=[1, 1, 1, 1])
    weights = {"t1": 2, "t2": 1, "t3": 1, "t4": 1}
    diff = rl.diff(BEFORE, new, scenario_weights=weights, exclude_methods="C")
    assert diff.steps["lead"].to_list() == [exactly(0.2 / 4), exactly(-0.6 / 5)]
    diff = rl.diff(BEFORE, new, groups={"x": ["t1", "t2", "t3"], "y": ["t4"]}, exclude_methods="C")
    assert diff.steps["lead"].to_list() == [exactly(0.1 / 3), exactly((0.1 / 3 - 0.8) / 2)]
    with pytest.raises(rl.InputError, match="no method is called 'D'"):
        rl.diff(BEFORE, new, exclude_methods="D")


def test_a_task_that_joins_a_group_under_stated_weights_is_no_new_recipe():
    new = board(A=[0.8, 0.7, 0.6, 0.1], B=[0.7, 0.7, 0.6, 0.9])
    weights, groups = {"t1": 2, "t2": 1, "t3": 1, "t4": 1}, {"x": ["t1", "t4"], "y": ["t2", "t3"]}
    diff = rl.diff(BEFORE, new, scenario_weights=weights, groups=groups)
    assert diff.steps["step", "lead"].rows() == [
        ("old", exactly(0.2 / 4)),
        ("scenarios_came", exactly(-0.6 / 5)),
    ]


def test_the_pair_is_the_claims():
    old = board(A=[0.9, 0.9], B=[0.5, 0.5], C=[0.4, 0.4])
    diff = rl.diff(old, board(A=[0.9, 0.9], B=[0.5, 0.5], C=[0.8, 0.4]), claim="B", beats="C")
    assert diff.pair == ("B", "C")
    assert "The claim that B beats C no longer holds." in diff.headline


def test_a_claim_may_be_about_an_entrant():
    diff = rl.diff(BEFORE, pl.concat([BEFORE, board(C=[0.9] * 3)]), claim="C", beats="A")
    assert diff.pair == ("A", "B")
    assert "The claim that C beats A holds" in diff.headline


@pytest.mark.parametrize(
    ("new", "message"),
    [
        (board(X=[1, 1, 1], Y=[0, 0, 0]), "share no method. The old one has A and B"),
        (BEFORE.with_columns(task="x" + pl.col("task")), "share no scenario"),
        (BEFORE.rename({"accuracy": "f1"}), "share no metric"),
        (BEFORE.rename({"accuracy": "wibble"}), "In the new release: .* lower or higher"),
        (votes_of("A B 2 1"), "Only the new release holds votes"),
    ],
)
def test_releases_that_cannot_be_compared_are_refused(new, message):
    with pytest.raises(rl.InputError, match=message):
        rl.diff(BEFORE, new)


def test_a_question_about_both_releases_is_asked_once():
    table = board(A=[1000, 1, 1, 1], B=[900, 2, 2, 2]).rename({"accuracy": "throughput"})
    with pytest.raises(rl.OpenQuestions) as asked:
        rl.diff(table, table, better="higher")
    assert len(asked.value.questions) == 1


def test_new_votes_flip_the_ratings_and_nobody_gets_worse():
    old, new = votes_of("A B 6 3"), votes_of("A B 6 12", "C A 1 5")
    diff = rl.diff(old, new, fail_on="revised")
    points = 400 * np.log10(2)
    assert steps(diff) == {
        "old": (["A"], approx(points)),
        "revised": (["B"], approx(-points)),
        "methods_came": (["B"], approx(-points)),
    }
    assert diff.headline.startswith("B overtakes A because the votes changed.")
    assert diff.revised_votes.rows() == [("B", "A", 3, 12)]
    assert diff.worse.is_empty()
    assert not diff.passed
    with pytest.raises(rl.InputError, match="ratings are relative"):
        rl.diff(old, new, fail_on="worse")


def test_shared_methods_that_met_only_through_an_entrant_merge_their_step():
    diff = rl.diff(votes_of("A B 6 3"), votes_of("A C 3 6", "B C 6 3"))
    assert diff.steps["step", "merged"].rows() == [("old", []), ("methods_came", ["revised"])]
    assert diff.steps["lead"][-1] == approx(-800 * np.log10(2))


@pytest.mark.slow
def test_two_releases_of_a_forecasting_board(data):
    diff = rl.diff(
        data / "fev_bench" / "old",
        data / "fev_bench" / "new",
        method="model_name",
        scenario="task_name",
        metrics={"SQL": "lower"},
        scale="ratio",
        references="Seasonal Naive",
        fallback="Seasonal Naive",
        pool="geometric_mean",
    )
    assert (len(diff.methods.came), diff.methods.left) == (15, ())
    assert dict(diff.revised["method"].value_counts().rows()) == {
        "TabPFN-TS": 99,
        "Toto-1.0": 99,
        "Stat. Ensemble": 32,
        "AutoARIMA": 6,
        "Chronos-2": 1,
        "Moirai-2.0": 1,
    }
    moves = rows_by(diff.moves, "method")
    assert list(moves["Chronos-2"].values())[3:] == approx([1, 1, 0.527208, 0.527194], abs=1e-6)
    assert list(moves["TabPFN-TS"].values())[3:] == approx([6, 4, 0.604133, 0.585134], abs=1e-6)
    assert list(steps(diff)) == ["old", "revised", "methods_came"]
    assert len(diff.brief().splitlines()) <= 40
    assert len(str(diff).splitlines()) <= 40
