"""Ratings from votes, against hand calculations and independent fits."""

import choix
import numpy as np
import polars as pl
import pytest
from pytest import approx

import ranklens as rl

from vote_tables import random_votes, ratings_in, votes_of

LONGER = votes_of("A B 12 4", "A B 1 5", longer=[1] * 16 + [-1] * 6)


def test_a_tie_is_half_a_win_from_either_side():
    expected = approx([1073.87, 1037.20, 888.94], abs=0.01)
    assert ratings_in(rl.rank(votes_of("A B 6 3 1", "B C 14 4 2", "A C 2 2"))) == expected
    assert ratings_in(rl.rank(votes_of("C A 2 2", "C B 4 14 2", "B A 3 6 1"))) == expected


def test_methods_that_meet_only_a_baseline():
    votes = votes_of("A base 80 20", "B base 55 45")
    assert ratings_in(rl.rank(votes)) == approx([1148.93, 942.97, 908.11], abs=0.01)
    from_base = 1000 + 400 * np.log10([4, 55 / 45, 1])
    assert ratings_in(rl.rank(votes, references="base")) == approx(from_base)


def test_equal_islands_are_refused_and_a_small_one_is_named():
    with pytest.raises(rl.InputError, match="No vote links A and B with C and D"):
        rl.rank(votes_of("A B 3 1", "C D 3 1"))
    result = rl.rank(votes_of("A B 3 1", "B C 3 1", "X Y 9 9"))
    assert result.ranking["method"].to_list() == ["A", "B", "C"]
    assert result.shape.votes == 8
    assert any("Left out X and Y" in each.message for each in result.findings)


def test_an_unbeaten_method_is_provisional():
    result = rl.rank(votes_of("A B 14 6", "B C 14 6", "new C 1 0"))
    assert ratings_in(result) == approx([1136.28, 989.09, 841.89, 1032.74], abs=0.01)
    assert result.ratings.filter("provisional")["method"].to_list() == ["new"]
    assert "provisional, 1–0–0" in " ".join(str(result).split())


def test_weights_say_how_much_a_vote_matters_and_add_no_evidence():
    votes = votes_of("A B 4 2", w=[1] * 4 + [3] * 2)
    weighted = rl.rank(votes, vote_weights="w")
    assert ratings_in(weighted) == approx([964.78, 1035.22], abs=0.01)
    scaled = rl.rank(votes.with_columns(w=pl.col("w") * 1000), vote_weights="w")
    assert scaled.ratings["low"].to_list() == approx(weighted.ratings["low"].to_list())


def test_a_row_with_a_count_is_that_many_votes():
    spelt_out = votes_of("A B 40 20 6", "B C 9 4", "C A 3 8")
    summed = spelt_out.group_by(pl.all(), maintain_order=True).len("n")
    by_count, by_row = rl.audit(summed, counts="n"), rl.audit(spelt_out)
    for column in ("rating", "low", "votes"):
        assert by_count.ratings[column].to_list() == approx(by_row.ratings[column].to_list())
    assert by_count.standing["p_value"].to_list() == approx(by_row.standing["p_value"].to_list())
    assert by_count.fewest_votes.count == by_row.fewest_votes.count
    assert sum(by_count.fewest_votes.votes_by_row) == by_row.fewest_votes.count


def test_a_control_can_reverse_the_lead():
    assert np.diff(ratings_in(rl.rank(LONGER))) == approx(-63.9, abs=0.05)
    controlled = rl.rank(LONGER, control="longer")
    assert np.diff(ratings_in(controlled)) == approx(44.36, abs=0.01)
    assert controlled.controls["points"].to_list() == approx([235.22], abs=0.01)


@pytest.mark.parametrize("values", [[0] * 22, [1] * 22, [1] * 12 + [-1] * 4 + [1] + [-1] * 5])
def test_a_control_that_cannot_be_estimated_is_refused(values):
    with pytest.raises(rl.InputError, match="effect of 'longer' cannot be estimated"):
        rl.rank(LONGER.with_columns(longer=pl.Series(values)), control="longer")


@pytest.mark.parametrize("seed", range(20))
def test_ratings_agree_with_choix(seed):
    rng = np.random.default_rng(seed)
    n = int(rng.integers(2, 12))
    votes = random_votes(rng, n, 40 * n, spread=rng.choice([0.1, 1]))
    votes = votes.with_columns(w=rng.uniform(0.2, 5, len(votes)))
    wins = np.zeros((n, n))
    for left, right, share, weight in votes.select("left", "right", "share", "w").iter_rows():
        wins[int(left[1:]), int(right[1:])] += weight * share
        wins[int(right[1:]), int(left[1:])] += weight * (1 - share)
    strength = choix.ilsr_pairwise_dense(wins, max_iter=5000, tol=1e-13)
    found = ratings_in(rl.rank(votes, vote_weights="w"), [f"m{at}" for at in range(n)])
    assert found == approx(1000 + 400 * (strength - strength.mean()) / np.log(10), abs=1e-5)


def test_a_winner_with_few_votes_is_a_question():
    votes = votes_of("A B 60 40", "B C 60 40", "A C 60 40", "new A 3 1")
    with pytest.raises(rl.OpenQuestions, match="new is first on 4 votes") as asked:
        rl.rank(votes)
    assert rl.rank(votes, **asked.value.suggested).winners == ("A",)
    assert rl.rank(votes, min_results=0).winners == ("new",)
