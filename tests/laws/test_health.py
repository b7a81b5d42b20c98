"""Order and Witness for the benchmark's health, on boards large enough to have findings."""

from functools import cache

import numpy as np
import polars as pl
import pytest
from pytest import approx

import ranklens as rl

from laws.boards import SEEDS, draw_board, refused
from laws.facts import differences, health_facts


@cache
def board_with_findings(seed):
    """The first board of five methods and many scenarios, with families and two specialists."""
    boards = (draw_board([seed, attempt]) for attempt in range(1000))
    board = next(x for x in boards if len(x.methods) == 5 and len(x.scenarios) == 10)
    small = pl.col("n") < pl.col("n").median()
    suits = pl.when(small).then(pl.col("method") == "A").otherwise(pl.col("method") == "B")
    best = {"lower": 0.01, "higher": 0.99}
    table = board.table.with_columns(
        pl.when(suits).then(pl.col(name) * 0.01 + best.get(str(better), 0.4)).otherwise(name)
        for name, better in board.settings["metrics"].items()
    )
    names = {name: name for name in board.methods}
    prefixes = ["qa-", "qa_", "qa-", "", "", "code.", "code.", "code.", "qa-", ""]
    names |= {name: prefix + name for name, prefix in zip(board.scenarios, prefixes, strict=True)}
    return board.with_table(table).renamed(names)


@pytest.mark.parametrize("seed", SEEDS)
def test_order_and_names_change_no_finding(seed):
    board, rng = board_with_findings(seed).but(resamples=1000), np.random.default_rng(seed)
    names = {name: f"{'pqrstuvw'[rng.integers(8)]}{name}" for name in board.methods}
    # A scenario keeps its prefix, and so its family.
    names |= {name: f"{name[:-2]}{'pqrs'[rng.integers(4)]}{name[-2:]}" for name in board.scenarios}
    before, after = (x.run(rl.health) for x in (board, board.renamed(names).shuffled(rng)))
    if refused(before) or refused(after):
        assert type(before) is type(after)
        return
    old_names = {new: old for old, new in names.items()}
    assert differences(health_facts(before), health_facts(after, old_names)) == {}
    if before and after:
        assert before.reliability.to_numpy() == approx(after.reliability.to_numpy(), abs=0.15)
        if before.split and after.split:
            assert before.split.gain == approx(after.split.gain)
            sides = [[x.split.inside, x.split.outside] for x in (before, after)]
            assert before.split.tied or {*map(names.get, sides[0])} == {*sides[1]}
        elif split := before.split or after.split:
            assert split.p_value > 0.025


@pytest.mark.parametrize("seed", SEEDS)
def test_the_settings_for_families_give_the_winner_that_is_named(seed):
    board = board_with_findings(seed).but(groups=None)
    audit = board.run(only="health")
    if refused(audit) or audit.health.family_winners is None:
        return
    settings = {**audit.manifest.witness_settings, **audit.health.to_dict()["family_settings"]}
    assert sorted(board.run(rl.rank, **settings).winners) == sorted(audit.health.family_winners)


@pytest.mark.slow
def test_these_boards_have_findings():
    found = [board_with_findings(seed).run(rl.health) for seed in range(20)]
    found = [each for each in found if not refused(each)]
    assert sum(each.split is not None for each in found) >= 3
    assert sum(each.family_winners is not None for each in found) >= 3
