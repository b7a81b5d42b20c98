"""What an audit of votes tries, and what it finds in public votes."""

import numpy as np
import polars as pl
import pytest
from pytest import approx

import ranklens as rl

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
