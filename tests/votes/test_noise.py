"""The errors of rating gaps, against a plain regression with one row for each vote."""

import numpy as np
import polars as pl
import pytest
from pytest import approx
from scipy import stats

import ranklens as rl
from ranklens.votes import noise

from helpers import codes
from vote_tables import random_votes, votes_of

POINTS = 400 / np.log(10)


def plain_test(votes, n, subject, rival, clusters):
    """The error and degrees of freedom of a gap. The last method's log-strength is 0."""
    sides = [np.eye(n)[[int(name[1:]) for name in votes[side]]] for side in ("left", "right")]
    x = np.column_stack([(sides[0] - sides[1])[:, :-1], votes["length"]])
    y, found = votes["share"].to_numpy(), np.zeros(n)
    for _ in range(30):
        p = 1 / (1 + np.exp(-x @ found))
        information = x.T * (p * (1 - p)) @ x
        found += np.linalg.solve(information, x.T @ (y - p))
    gap = np.append((np.eye(n)[subject] - np.eye(n)[rival])[:-1], 0)
    h, rows = np.linalg.solve(information, gap), [clusters == g for g in np.unique(clusters)]
    scores = [x[own].T @ (y - p)[own] for own in rows]
    parts = [x[own].T * (p * (1 - p))[own] @ x[own] for own in rows]
    if len(rows) > 200:
        variance = sum((h @ s) ** 2 for s in scores) * len(rows) / (len(rows) - 1)
    else:
        moves = [
            np.linalg.solve(information - part, gap) @ s
            for part, s in zip(parts, scores, strict=True)
        ]
        variance = np.sum(np.square(moves)) * (len(rows) - 1) / len(rows)
    shares = np.array([h @ part @ h for part in parts]) / (h @ information @ h)
    df = 1 / (shares @ shares) - 1
    if df < 15:
        variance = max(variance, (1 - np.mean(y * (1 - y)) / np.mean(p * (1 - p))) * gap @ h)
    return gap @ found * POINTS, np.sqrt(variance) * POINTS, df


def first_test(votes, **settings):
    return rl.uncertainty(votes, over="votes", **settings).winner_tests.row(0, named=True)


@pytest.mark.parametrize("n_clusters", [4, 40, 300])
@pytest.mark.parametrize("seed", range(3))
def test_clustered_errors_agree_with_a_plain_regression(seed, n_clusters):
    rng = np.random.default_rng(seed)
    clusters = rng.integers(n_clusters, size=900)
    votes = random_votes(rng, 5, 900, spread=0.2).with_columns(prompt=clusters)
    lead, se, df = plain_test(votes, 5, 0, 4, clusters)
    settings = {"control": "length", "side_advantage": False, "claim": "m0", "beats": "m4"}
    found = first_test(votes, clusters="prompt", **settings)
    assert (found["lead"], found["se"]) == approx((lead, se), rel=1e-6)
    assert found["p_value"] == approx(2 * stats.t.sf(abs(lead) / se, df), rel=1e-5)


def test_two_columns_of_clusters_add_up():
    rng = np.random.default_rng(5)
    votes = random_votes(rng, 3, 2000).with_columns(voter=rng.integers(40, size=2000))
    liking = rng.normal(size=60)
    votes = votes.with_columns(prompt=rng.integers(20, size=2000))
    tilt = liking[votes["voter"]] + liking[40 + votes["prompt"].to_numpy()]
    sign = (votes["left"] == "m0").to_numpy() * 1.0 - (votes["right"] == "m0").to_numpy()
    votes = votes.with_columns(share=1.0 * (sign * tilt + rng.logistic(size=2000) > 0))
    none, prompt, voter, both = (
        first_test(votes, clusters=each, side_advantage=False, claim="m0", beats="m1")["se"]
        for each in ("none", "prompt", "voter", ["prompt", "voter"])
    )
    assert min(prompt, voter) > 1.3 * none
    assert both**2 == approx(prompt**2 + voter**2 - none**2)


def test_the_quick_degrees_of_freedom_are_near_the_exact_ones(monkeypatch):
    rng = np.random.default_rng(1)
    votes = random_votes(rng, 12, 3000).with_columns(prompt=rng.zipf(1.3, 3000) % 40)
    exact = rl.rank(votes, side_advantage=False)
    monkeypatch.setattr(noise, "_MOST_WORK_FOR_DF", 0)
    quick = rl.rank(votes, side_advantage=False)
    assert codes(quick) - codes(exact) == {"cut_down"}
    widths = [(x.ratings["high"] - x.ratings["low"]).to_list() for x in (quick, exact)]
    assert widths[0] != widths[1]
    assert widths[0] == approx(widths[1], rel=0.05)


@pytest.mark.parametrize(("wins", "losses"), [(10, 0), (4, 0), (14, 6), (30, 0)])
def test_few_votes_get_the_score_test(wins, losses):
    n = wins + losses
    p = 2 * stats.t.sf((wins - losses) / np.sqrt(n), n - 1)
    audit = rl.audit(votes_of(f"A B {wins} {losses}"))
    assert audit.standing["p_value"][0] == approx(p)
    assert audit.verdict.passed == (p < 0.05) == (audit.standing["low"][0] > 0)


def test_thirty_wins_in_thirty_give_a_finite_gap():
    assert rl.audit(votes_of("A B 30 0")).standing["lead"][0] == approx(714.14, abs=0.01)


def outcome(audit):
    return audit.verdict.checks.filter(id="vote_noise")["outcome"][0]


def test_a_lead_that_rests_on_few_prompts_is_conditional():
    votes = votes_of("A B 38 2", "A B 36 4", "A B 14 26", prompt=np.repeat([1, 2, 3], 40))
    audit = rl.audit(votes)
    assert outcome(audit) == "conditional"
    assert "only if votes from the same prompt are independent" in audit.verdict.headline
    assert any("clusters='none'" in each.remedy for each in audit.findings)
    assert outcome(rl.audit(votes, clusters="none")) is None
    assert outcome(rl.audit(votes, clusters="prompt")) == "inconclusive"


def test_a_lead_that_comes_from_going_first_is_conditional():
    votes = votes_of("A B 280 120", "B A 70 30")
    audit = rl.audit(votes)
    assert outcome(audit) == "conditional"
    assert audit.side_advantage.points == approx(400 * np.log10(7 / 3))
    assert any("side_advantage=False" in each.remedy for each in audit.findings)
    assert rl.audit(votes, side_advantage=False).verdict.passed
    assert rl.rank(votes, side_advantage=True).winners == ("A", "B")


def test_a_side_that_never_loses_to_one_method_leaves_the_score_test():
    assert outcome(rl.audit(votes_of("A B 10 0", "B A 1 9"))) is None


def test_a_lead_that_the_side_reverses_is_not_clear():
    assert outcome(rl.audit(votes_of("A B 1400 600", "B A 190 10"))) == "conditional"


def test_rows_that_list_the_winner_first_show_no_advantage():
    rows = [("A", "B")] * 60 + [("B", "A")] * 20
    audit = rl.audit(pl.DataFrame(rows, schema=["winner", "loser"], orient="row"))
    assert audit.standing["lead"][0] == approx(400 * np.log10(3))
    assert audit.verdict.passed


@pytest.mark.parametrize("n_voters", [30, 250])
def test_a_pair_that_one_cluster_links_is_untested(n_voters):
    voters = [*np.arange(500) % n_voters, *[0] * 20]
    audit = rl.audit(votes_of("A B 400 100", "B C 15 5", voter=voters), clusters="voter")
    assert outcome(audit) == "untested"
    assert audit.standing["relation"].to_list() == ["beats", "leads"]
    assert audit.ratings["low"].is_null().to_list() == [False, False, True]
