"""What an audit of votes tries, and what it finds in public votes."""

import re
import shlex
import textwrap
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from pytest import approx

import ranklens as rl
from ranklens.votes import fewest

from helpers import codes
from vote_tables import ratings_in, votes_of


def check(audit, name):
    return audit.verdict.checks.filter(id=name).row(0, named=True)


@pytest.mark.parametrize(
    ("records", "count", "rival"),
    [
        (["A base 80 20", "B base 55 45"], 32, "B"),
        (["A base 800 200", "B base 700 300", "C base 6 4"], 3, "C"),
        (["A B 7 3"], 4, "B"),
        (["A B 30 0"], None, None),
    ],
)
def test_the_fewest_votes(records, count, rival):
    found = rl.fewest_votes(votes_of(*records))
    assert (found.count, found.rival, len(found.rows)) == (count, rival, count or 0)


def test_a_claim_and_its_reverse_rest_on_the_same_votes():
    votes = votes_of("A base 80 20", "B base 55 45")
    true, false = (rl.fewest_votes(votes, claim=a, beats=b) for a, b in ("AB", "BA"))
    assert true.rows == false.rows
    assert "lets B draw level with or pass A" in false.statements[0]


def test_ties_that_decide_are_a_setback():
    # Against base, A's odds are 70/30 with its ties and 45/5 without. B's are 4 either way.
    audit = rl.audit(votes_of("A base 45 5 50", "B base 80 20"))
    assert audit.winners == ("B",)
    assert check(audit, "alternatives")["text"] == "A is first if ties are left out."
    lead = audit.refits.alternatives.filter(change="no_ties")["lead"][0]
    assert lead == approx(400 * np.log10(4 / 9))


def test_each_control_is_left_out():
    votes = votes_of("A B 12 4", "A B 1 5", longer=[1] * 16 + [-1] * 6)
    text = check(rl.audit(votes, control="longer"), "alternatives")["text"]
    assert text == "A is first if longer is not controlled for."


def test_a_voter_that_decides_is_named():
    voters = ["fan"] * 24 + ["x", "y", "z"] * 12
    audit = rl.audit(votes_of("A B 24 0", "A B 9 27", voter=voters))
    assert check(audit, "cluster_removal")["text"] == "B is first without voter fan."
    assert "B is first if every voter counts equally" in check(audit, "alternatives")["text"]


def test_a_rival_that_decides_is_named():
    audit = rl.audit(votes_of("A B 9 11", "A C 19 1", "B C 10 10"))
    assert check(audit, "rival_removal")["text"] == "B is first without C."


def test_a_baseline_that_links_everybody_is_no_removal():
    audit = rl.audit(votes_of("A base 80 20", "B base 55 45"))
    assert audit.refits.without["winners"].to_list() == [["A"], []]
    assert "(1 tried)" in check(audit, "rival_removal")["text"]


def test_each_category_has_its_own_leader():
    votes = votes_of("A B 30 10", "A B 3 9", language=["en"] * 40 + ["fr"] * 12)
    found = rl.categories(votes)
    assert found.leaders.select("value", "votes", "winners", "subject_rank").rows() == [
        ("en", 40, ["A"], 1),
        ("fr", 12, ["B"], 2),
    ]
    assert "in fr, B is first" in found.statements[0]


def test_llmfao(data):
    votes = data / "llmfao/votes.csv"
    audit = rl.audit(votes)
    published = pl.read_csv(data / "llmfao/bradley_terry.csv")
    logs = 400 * np.log10(published["score"].to_numpy())
    assert ratings_in(audit, published["item"].to_list()) == approx(
        1000 + logs - logs.mean(), abs=0.01
    )
    assert audit.to_dict()["shape"] == {"methods": 59, "votes": 8931}
    assert audit.fewest_votes.count == 13
    assert audit.side_advantage.points == approx(15.79, abs=0.005)
    assert audit.verdict.checks["outcome"].to_list() == [None, None, None, "inconclusive"]
    assert len(audit.refits.without) == 13 + 124 + 58
    close = audit.uncertainty.votes.winner_tests.filter(pl.col("p_value") > 0.05)
    assert f"lead over {len(close)} rivals" in audit.verdict.headline
    # One prompt has 167 of the 322 votes of command, and at most 15 of Jurassic 2 Mid's 175.
    (wide,) = (each.message for each in audit.findings if each.code == "few_clusters")
    assert "for command, GPT 3.5 Turbo" in wide


@pytest.mark.parametrize(
    ("clusters", "se", "p"),
    [("none", 37.068, 0.109), ("prompt", 41.109, 0.172), ("worker", 31.69, 0.070)],
)
def test_the_noise_of_llmfao(data, clusters, se, p):
    sets = rl.uncertainty(
        data / "llmfao/votes.csv", over="votes", clusters=clusters, side_advantage=False
    )
    assert sets.winner_tests.row(0)[1:] == approx((59.684, se, p), abs=0.005)


def test_arena_hard(data):
    result = rl.rank(data / "arena_hard/battles.jsonl", references="claude-3-haiku-20240307")
    assert result.ratings["rating"].to_list() == approx(
        [1402.464, 1399.171, 1266.517, 1000], abs=1e-3
    )


def test_an_open_lead_names_every_rival_that_the_stated_test_leaves_open():
    # A is level with B. It leads C by 70 to 30, but only in two prompts of four.
    records = ["A B 26 25", "A B 25 25", "A C 30 0", "A C 30 0", "A C 5 15", "A C 5 15"]
    prompts = np.repeat([0, 1, 0, 1, 2, 3], [51, 50, 30, 30, 20, 20])
    votes = votes_of(*records, prompt=prompts)
    assert "lead over B and C is within the noise" in rl.audit(votes).verdict.headline
    assert "lead over B is within the noise" in rl.audit(votes, clusters="none").verdict.headline


def test_the_votes_needed_are_given_to_two_digits():
    # 7.85 / (4 × 0.02²) is about 4,900 votes for a chance of 52%.
    found = rl.audit(votes_of("A B 52 48")).settle
    assert found.votes.need == approx(4950, abs=50)
    assert "about 5,000 votes instead of 100" in found.statements[0]


def test_a_witness_that_was_wrapped_on_a_screen_can_be_pasted():
    votes = votes_of("A base 80 20", "B base 55 45")
    (witness,) = rl.fewest_votes(votes).said("witness")
    pasted = textwrap.fill(witness.split("'")[1], 41, subsequent_indent="  ")
    assert rl.rank(votes, where=pasted).shape.votes == 200 - 32


def flags_of(screen):
    return shlex.split(re.search(r"To leave them out, .*?add (.*?)\.( |$)", screen)[1])


def test_a_part_of_a_row_is_left_out_by_lowering_its_count():
    # It takes 32 of B's 45 losses: 55/13 > 80/20.
    rows = {"winner": ["model_a", "model_b"] * 2, "times": [80, 20, 55, 45]}
    votes = pl.DataFrame({"model_a": [*"AABB"], "model_b": ["base"] * 4, **rows})
    found = rl.fewest_votes(votes, counts="times")
    assert found.statements[1:] == (
        "They do not fill whole rows. To leave them out, lower times by 32 in row 3 (counting from "
        "0 after the header).",
    )
    lowered = votes.with_columns(times=pl.Series([80, 20, 55, 13]))
    assert rl.rank(lowered, counts="times").winners == ("B",)


def test_votes_too_many_to_type_are_pointed_to():
    (edit,) = rl.fewest_votes(votes_of("A B 100 40")).said("edit")
    assert "delete the 60 rows in the result's `rows`" in edit


@pytest.mark.parametrize(
    ("records", "plan"),
    [
        # C falls below the stated fewest votes, and D must stay aside.
        (["A base 80 20", "C base 6 4", "D base 3 0"], "min_results = 10"),
        # C falls below a tenth of the median method's 100 votes, which raises a question.
        (["A base 80 20", "B base 70 30", "C base 6 4"], ""),
        (["A base 80 20", "C base 12 8", "D base 30 0"], "where = 'model_a!=D'"),
    ],
)
def test_the_witness_keeps_the_same_methods_on_the_board(cli, records, plan):
    votes_of(*records).write_csv("votes.csv")
    Path("plan.toml").write_text(f"[data]\nfiles = 'votes.csv'\n{plan}")
    flags = flags_of(cli("audit", "plan.toml", "--details").words)
    assert "C" in cli("rank", "plan.toml", *flags, "--json").json["winners"]


def test_a_search_that_runs_out_of_refits_says_so(monkeypatch):
    monkeypatch.setattr(fewest, "_MOST_REFITS", 1)
    votes = votes_of("A base 80 20", "B base 55 45")
    assert codes(rl.fewest_votes(votes)) == {"cut_down"}
    assert rl.fewest_votes(votes, full=True).count == 32


def test_records_that_are_kept_only_for_the_leaders_say_so():
    # 20,000 pairs are 133 leaders against 150 methods.
    found = rl.rank(votes_of(*(f"m{at} base 2 1" for at in range(149))))
    (cut,) = (each.message for each in found.findings if each.code == "cut_down")
    assert "the 133 leaders" in cut


def test_a_category_without_the_subject_is_no_defeat():
    topics = np.repeat(["code", "code", "prose"], 40)
    votes = votes_of("A B 30 10", "B C 25 15", "B C 25 15", topic=topics)
    assert rl.categories(votes).statements == (
        "By topic, A is first in 1 of 1 value in which it is rated.",
    )


def test_removals_that_were_not_tried_are_counted():
    audit = rl.audit(votes_of("A B 400 100", prompt=np.arange(500) // 2))
    assert "(200 of 250 tried)" in check(audit, "cluster_removal")["text"]
    assert "(200 of 250 tried)" in audit.refits.said("removal")[0]


def test_the_headline_marks_a_provisional_rating():
    records = ["A B 30 20", "B C 30 20"]
    assert ", provisional)" in rl.audit(votes_of(*records, "new B 12 0")).verdict.headline
    assert "provisional" not in rl.audit(votes_of(*records, "new B 0 12")).verdict.headline
