"""Votes as people save them."""

from pathlib import Path

import polars as pl
import pytest
from pytest import approx

import ranklens as rl
from ranklens.io.votes import reader

from vote_tables import ratings_in, votes_of

VOTES = votes_of("A B 1 5", "B C 5 1", "A C 4 2")
RATINGS = approx([951.72, 1189.13, 859.15], abs=0.01)
WON = pl.col("winner") == "model_a"


def either(first, second):
    return pl.when(WON).then(first).otherwise(second)


def saved(first, second, **outcome):
    return VOTES.select(**{first: "model_a", second: "model_b"}, **outcome)


FORMS = {
    "a side": VOTES,
    "a letter": saved("model_a", "model_b", winner=either(pl.lit("a"), pl.lit("b"))),
    "a capital": saved("model_a", "model_b", winner=either(pl.lit("A"), pl.lit("B"))),
    "a number": saved("model_1", "model_2", winner=either(1, 2)),
    "a name": saved("left", "right", winner=either("model_a", "model_b")),
    "marks": saved(
        "model_a", "model_b", winner_model_a=WON * 1, winner_model_b=~WON * 1, winner_tie=0
    ),
    "booleans": saved("model_a", "model_b", a_wins=WON, b_wins=~WON, tie=False),
    "scores": saved("home_team", "away_team", home_score=either(10, 2), away_score=9),
    "a share": saved("Home", "Away", result=WON * 1.0),
    "a loser": VOTES.select(
        winner=either("model_a", "model_b"), loser=either("model_b", "model_a")
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_the_outcome_gives_the_same_ratings(form, tmp_path):
    FORMS[form].write_csv(tmp_path / "votes.csv")
    assert ratings_in(rl.rank(tmp_path / "votes.csv")) == RATINGS
    assert ratings_in(rl.rank(FORMS[form])) == RATINGS


def test_other_names_are_stated():
    votes = saved("white", "black", t1=either(8, 11), t2=9)
    assert (
        ratings_in(rl.rank(votes, sides=["white", "black"], outcome=["t1", "t2"], better="lower"))
        == RATINGS
    )


def with_outcomes(*winners):
    return pl.concat([VOTES, pl.DataFrame({"model_a": "A", "model_b": "B", "winner": winners})])


def test_the_words_for_a_tie():
    result = rl.rank(with_outcomes("tie", "Draw", "tie (bothbad)", "both_bad"))
    assert result.pair_records.filter(method="B", rival="A").row(0)[2:] == (5, 1, 4)


@pytest.mark.parametrize("word", ["neither", "none", "model_c", "C"])
def test_any_other_word_is_an_error_with_its_row(word, tmp_path):
    with_outcomes(word).write_csv(tmp_path / "votes.csv")
    with pytest.raises(
        rl.InputError, match=f"(row|line) 20, column 'winner': '{word}' is no outcome"
    ):
        rl.rank(tmp_path / "votes.csv")


def test_rows_that_are_no_vote_are_set_aside_and_counted():
    result = rl.rank(pl.concat([with_outcomes(None, "", "NA"), votes_of("A A 2 0")]))
    assert ratings_in(result) == RATINGS
    messages = " ".join(each.message for each in result.findings)
    assert "3 rows with no outcome" in messages
    assert "2 rows with a method against itself" in messages


def test_a_winner_of_0_or_1_could_be_either_side():
    votes = saved("left", "right", winner=~WON * 1)
    with pytest.raises(rl.OpenQuestions, match="Who won where 'winner' is 1") as asked:
        rl.rank(votes)
    assert not asked.value.suggested
    assert ratings_in(rl.rank(votes, **asked.value.questions[0].answers[1].settings)) == RATINGS


@pytest.mark.parametrize("name", ["count", "n_votes", "weight"])
def test_counts_and_weights_cannot_be_told_apart(name):
    with pytest.raises(rl.OpenQuestions, match=f"What does the column '{name}' mean") as asked:
        rl.rank(VOTES.with_columns(pl.lit(2).alias(name)))
    assert not asked.value.suggested
    assert ratings_in(rl.rank(VOTES.with_columns(pl.lit(1).alias(name)))) == RATINGS


@pytest.mark.parametrize(
    ("settings", "value", "message"),
    [
        ({"counts": "x"}, 1.5, "is not a number of votes"),
        ({"vote_weights": "x"}, -1, "is negative"),
        ({"control": "x"}, float("nan"), "is not a finite number"),
        ({"outcome": "x"}, 2, "is not a share from 0 to 1"),
        ({"sides": ["model_a"]}, 0, "a vote has two sides"),
        ({"references": "Z"}, 0, "no method is called 'Z'"),
        ({"clusters": ["x", "model_a", "model_b"]}, 0, "at most two columns"),
    ],
)
def test_bad_values_are_refused(settings, value, message):
    with pytest.raises(rl.InputError, match=message):
        rl.rank(VOTES.with_columns(x=value), **settings)


def test_where_selects_votes_before_they_are_read():
    votes = with_outcomes("skipped").with_columns(kept=pl.col("winner") != "skipped")
    assert ratings_in(rl.rank(votes, where="kept=true")) == RATINGS


@pytest.mark.parametrize(
    "settings",
    [
        {"pool": "mean"},
        {"min_tilt": 2},
        {"metrics": ["x"]},
        {"penalty": 0},
        {"require": "weights"},
        {"only": "weights"},
    ],
)
def test_a_setting_with_no_meaning_for_votes_is_refused_by_name(settings):
    ((name, value),) = settings.items()
    with pytest.raises(rl.InputError, match=f"({name}|{value}).* has no meaning for votes"):
        rl.audit(VOTES, **settings)


@pytest.mark.parametrize(
    "settings", [{"counts": "x"}, {"side_advantage": False}, {"require": "vote_noise"}]
)
def test_a_setting_of_votes_is_refused_for_a_table(settings):
    table = pl.DataFrame({"dataset": ["x", "y"], "model_a": [1, 9], "model_b": [5, 6]})
    assert rl.rank(table, better="lower").winners == ("model_a",)
    with pytest.raises(rl.InputError, match="has no meaning for a table"):
        rl.rank(table, better="lower", **settings)


def test_a_table_whose_scenarios_have_two_sides_is_no_votes():
    table = pl.DataFrame(
        {"model": [*"AABB"], "home": [*"xyxy"], "away": [*"yxyx"], "rmse": [1, 2, 3, 4]}
    )
    assert rl.rank(table, scenario=["home", "away"]).kind == "table"


def test_too_many_rows_are_refused(monkeypatch):
    monkeypatch.setattr(reader, "MOST_ROWS", 10)
    with pytest.raises(rl.InputError, match="18 rows of votes, and the limit is 10"):
        rl.read(VOTES)


def test_every_command_takes_votes(cli):
    votes_of("A B 60 20", "B A 20 60", "B C 30 10", "new C 0 1").write_csv("votes.csv")
    assert cli("init", "votes.csv", "--no-side-advantage").code == 0
    assert "side_advantage = false" in Path("plan.toml").read_text()
    assert cli("rank", "plan.toml", "--out", "ranks.csv").code == 0
    assert cli("check", "plan.toml", "--beats", "B").code == 0
    assert cli("check", "plan.toml", "--claim", "C", "--beats", "B").code == 1
    audited = cli("audit", "plan.toml", "--out", "audit.json", "--out", "first.md")
    again = cli(
        "report",
        "audit.json",
        "--out",
        "second.md",
        "--paper-table",
        "paper.tex",
        "--tables",
        "tables",
    )
    assert again.out == audited.out
    assert Path("first.md").read_text() == Path("second.md").read_text()
    assert rl.Audit.load("audit.json").kind == "votes"
    assert r"\textsuperscript{\dag}" in Path("paper.tex").read_text()
    assert pl.read_csv("tables/ratings.csv")["provisional"].sum() == 1


def test_every_hint_of_a_new_plan_is_a_setting_of_votes(cli):
    VOTES.with_columns(COLUMN=pl.int_range(18) % 4).write_csv("votes.csv")
    cli("init", "votes.csv")
    lines = Path("plan.toml").read_text().replace("NAME", "B").replace("RIVAL", "A").splitlines()
    hints = [line.removeprefix("# ") if " = " in line else line for line in lines]
    Path("full.toml").write_text("\n".join(hints))
    assert rl.audit("full.toml").controls["name"].to_list() == ["COLUMN", "side_advantage"]


@pytest.mark.parametrize("header", ["model_a,model_b,winner", "Model A,Model B,Winner"])
@pytest.mark.parametrize("rival", ["beta", "Llama 3 70B"])
def test_spaces_in_names_do_not_separate_the_columns(read, header, rival):
    votes = read(f"{header}\nalpha,{rival},model_a\n{rival},alpha,tie\n")
    assert (votes.methods, votes.share.tolist()) == (("alpha", rival), [1, 0.5])
