"""The laws, on seeded random tables of votes."""

import re
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from pytest import approx

import ranklens as rl

from laws.arenas import draw_arena
from laws.boards import SEEDS
from laws.facts import differences


def facts_of(audit, name=str):
    facts = {("winners",): sorted(map(name, audit.winners))}
    for method, *values in audit.ratings.iter_rows():
        facts |= {(at, name(method)): value for at, value in enumerate(values)}
    for method, *ends in (*audit.rank_ranges.rows(), *audit.uncertainty.votes.rank_sets.rows()):
        facts.setdefault(("ranges", name(method)), []).extend(ends)
    for check, status, outcome in audit.verdict.checks.select("id", "status", "outcome").rows():
        facts["check", check] = status, outcome
    # Of several winners, any may be the subject of the default claim.
    if audit.claim.stated or len(audit.winners) == 1:
        for rival, relation, p in audit.standing.select("rival", "relation", "p_value").rows():
            facts["relation", name(rival)], facts["p", name(rival)] = relation, p
        facts["fewest votes",] = audit.fewest_votes.count
    return facts


def test_most_arenas_can_be_audited():
    assert np.mean([draw_arena(seed).run(rl.rank) is not None for seed in range(30)]) > 0.7


@pytest.mark.parametrize("seed", SEEDS)
def test_order_and_names_change_nothing(seed):
    arena, rng = draw_arena(seed), np.random.default_rng(seed)
    names = {f"m{at}": f"x{new}" for at, new in enumerate(rng.permutation(6))}
    shuffled = arena.votes[rng.permutation(len(arena.votes))]
    shuffled = shuffled.select(reversed(shuffled.columns))
    other = replace(arena, votes=shuffled).renamed(names)
    first, second = arena.run(), other.run()
    assert (first is None) == (second is None)
    if first:
        assert differences(facts_of(first, names.get), facts_of(second)) == {}


@pytest.mark.parametrize("seed", SEEDS)
def test_a_claim_and_its_reverse_turn_at_the_same_points(seed):
    arena = draw_arena(seed).unclaimed()
    a, b = map(str, np.random.default_rng(seed).permutation(arena.methods)[:2])
    forward, backward = arena.run(claim=a, beats=b), arena.run(claim=b, beats=a)
    assert (forward is None) == (backward is None)
    if forward is None or not (forward.claim.true or backward.claim.true):
        return

    def about_the_pair(audit):
        changes = (*audit.refits.alternatives.rows(), *audit.refits.without.rows())
        return {
            "p": audit.standing.filter(rival=audit.claim.beats[0])["p_value"][0],
            "fewest": audit.fewest_votes.rows,
            **{(kind, label): flips for kind, label, *_, flips in changes},
        }

    assert differences(about_the_pair(forward), about_the_pair(backward)) == {}


@pytest.mark.parametrize("seed", SEEDS)
def test_rows_without_an_outcome_are_no_votes(seed):
    arena = draw_arena(seed)
    blank = arena.votes.head(5).with_columns(share=pl.lit(None, pl.Float64), left=pl.lit("absent"))
    first, second = arena.run(), replace(arena, votes=pl.concat([blank, arena.votes])).run()
    assert (first is None) == (second is None)
    if first:
        assert differences(facts_of(first), facts_of(second)) == {}


@pytest.mark.parametrize("seed", SEEDS)
def test_a_method_that_meets_only_one_other_moves_no_gap(seed):
    arena = draw_arena(seed).unclaimed()
    plain = {"control": None, "side_advantage": False}
    newcomer = arena.votes.head(4).with_columns(right=pl.lit("new"), left=pl.lit(arena.methods[0]))
    before = arena.run(rl.rank, **plain)
    after = replace(arena, votes=pl.concat([arena.votes, newcomer])).run(rl.rank, **plain)
    if before and after and not before.ratings["provisional"].any():
        both = before.ratings.join(after.ratings, "method")
        assert np.ptp((both["rating"] - both["rating_right"]).to_numpy()) == approx(0, abs=1e-6)


@pytest.mark.parametrize("seed", SEEDS)
def test_removing_the_fewest_votes_flips_the_claim(seed):
    arena = draw_arena(seed)
    audit = arena.run()
    if audit is None or not (found := audit.fewest_votes).count:
        return
    if "counts" in arena.settings:
        gone = np.bincount(found.rows, found.votes_by_row, len(arena.votes))
        arena, shown = replace(arena, votes=arena.votes.with_columns(pl.col("times") - gone)), {}
    elif witness := found.said("witness"):
        shown = {"where": re.search("where='(.*?)'", witness[0])[1]}
    else:
        return
    after = arena.run(rl.rank, **shown)
    assert after.shape.votes <= audit.shape.votes - found.count
    score = dict(after.ranking.select("method", "score").rows())
    own = score.pop(audit.claim.method)
    if audit.claim.true:
        assert sum(other >= own - 1e-6 for other in score.values()) >= audit.claim.within
    else:
        assert sum(other > own + 1e-6 for other in score.values()) < audit.claim.within


@pytest.mark.parametrize("seed", SEEDS)
def test_a_check_that_holds_names_what_was_tried(seed):
    if (audit := draw_arena(seed).run()) is None:
        return
    holding = dict(audit.verdict.checks.filter(status="holds").select("id", "text").rows())
    assert "vote_noise" in holding or not audit.verdict.passed
    ran = audit.refits.without.filter(pl.col("winners").list.len() > 0)
    for check, tried in (
        ("rival_removal", ran.filter(axis="method")),
        ("cluster_removal", ran.filter(pl.col("axis") != "method")),
    ):
        if check in holding:
            counts = [int(n) for n in re.findall(r"\((\d+) tried\)", holding[check])]
            assert 0 < sum(counts) <= len(tried)
            assert not tried["flips"].any()
    if "alternatives" in holding:
        assert 0 < holding["alternatives"].count("if ") <= len(audit.refits.alternatives)
        assert not audit.refits.alternatives["flips"].any()
    if "vote_noise" in holding:
        tests = audit.uncertainty.votes.winner_tests
        clear = tests.filter(pl.col("p_value") <= 0.05, pl.col("lead") > 0)
        assert len(tests) - len(clear) < audit.claim.within


@pytest.mark.parametrize("seed", SEEDS)
def test_every_output_agrees_and_marks_provisional_ratings(seed, tmp_path):
    if (audit := draw_arena(seed).run()) is None:
        return
    stored, report, paper = audit.save(
        tmp_path / "a.json", tmp_path / "a.md", paper_table=tmp_path / "p.md"
    )
    assert rl.Audit.load(stored) == audit
    intervals = audit.uncertainty.votes.intervals
    assert intervals.rows() == audit.ratings.select("method", "rating", "low", "high").rows()
    for sets in (audit.uncertainty.votes.rank_sets, audit.uncertainty.votes.own_ranks):
        both = sets.join(audit.ranking, "method")
        assert both["rank"].is_between(both["low"], both["high"]).all()
    for path, mark in ((report, "provisional"), (paper, "†")):
        lines = path.read_text().splitlines()
        for method, rating, provisional in audit.ratings.select(
            "method", "rating", "provisional"
        ).rows():
            line = next(line for line in lines if f"| {method} |" in line).partition(method)[2]
            assert float(re.search(r"-?[\d,.]+", line)[0].replace(",", "")) == approx(
                rating, abs=0.51
            )
            assert (mark in line) == provisional
