"""Labels are shortened and tidied, and stay apart."""

import polars as pl
import pytest

import ranklens as rl
from ranklens.text.display_names import DisplayNames

from helpers import bench

TREES = (
    "Gradient boosted trees with 500 estimators, depth {}, and early stopping on validation loss"
)
FOUR, SIX = TREES.format(4), TREES.format(6)


def test_long_labels_keep_the_words_that_tell_them_apart():
    audit = rl.audit(bench([[1, 2, 3], [4, 6, 5]], methods=[FOUR, SIX]))
    for depth in (4, 6):
        name = f"“Gradient boosted trees with … depth {depth}, … validation loss”"
        assert name in audit.verdict.text
    assert audit.sentences[0].parts[1::2] == (FOUR, SIX)


def test_a_label_that_is_not_ranked_is_told_from_those_that_are():
    names = DisplayNames([FOUR])
    assert names.brief(FOUR) == "“Gradient boosted trees with … validation loss”"
    assert names.brief(SIX) == "“Gradient boosted trees with … depth 6, … validation loss”"


def test_labels_that_no_word_tells_apart_stay_whole():
    labels = [FOUR, FOUR.replace(" ", "  ", 1)]
    assert list(map(DisplayNames(labels).brief, labels)) == labels


@pytest.mark.parametrize(
    ("labels", "shown"),
    [
        (["0.333333333333333", "50.0"], ["0.333", "50"]),
        (["0.333333333333333", "0.333"], ["0.3333", "0.333"]),
        (["1234.56666666666 / a", "2.0 / b"], ["1235 / a", "2 / b"]),
        (["2.0", "2"], ["2.0", "2"]),
    ],
)
def test_numbers_are_rounded_only_as_far_as_they_stay_apart(labels, shown):
    assert list(map(DisplayNames(tidied=labels).whole, labels)) == shown


def test_the_answers_to_a_question_name_long_labels_apart():
    rows = [(name, f"d{n}", 5 + at) for at, name in enumerate([FOUR, "B"]) for n in range(20)]
    table = pl.DataFrame([*rows, (SIX, "d0", 1)], ["method", "dataset", "rmse"], orient="row")
    with pytest.raises(rl.OpenQuestions) as asked:
        rl.rank(table, missing="skip")
    without, with_it = (answer.gives for answer in asked.value.questions[0].answers)
    assert without.startswith("“Gradient boosted trees with … depth 4,")
    assert with_it.startswith("“Gradient boosted trees with … depth 6,")
