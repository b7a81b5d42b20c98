"""The laws for a diff: Order, Mirror, and steps that rank real tables and add up to the whole."""

import numpy as np
import polars as pl
import pytest
from pytest import approx

import ranklens as rl

from laws.boards import SEEDS, draw_board, refused
from laws.test_order import new_names


def draw_releases(seed):
    """Two parts of one board, with some of the second's results revised."""
    board, rng = draw_board(seed).without_claim(), np.random.default_rng([seed, 1])
    table, method, dataset = board.table, pl.col("method"), pl.col("dataset")
    # The first two methods may be references, so they stay.
    spare = [*board.methods[2:], *board.scenarios[1:]]
    came, left, _, _ = np.array_split(rng.permutation(np.array(spare, dtype=str)), 4)
    old, new = (
        table.filter(~method.is_in(x.tolist()), ~dataset.is_in(x.tolist())) for x in (came, left)
    )
    shifts = rng.normal(0, 0.03, len(new)) * (rng.random(len(new)) < rng.choice([0, 0.2, 1]))
    new = new.with_columns((pl.col("m1") + shifts).clip(0.01, 0.99))
    # Stated, so that no question stops the diff.
    board = board.but(pool=board.settings.get("pool", "mean"), min_results=0)
    return board.with_table(old), board.with_table(new)


def diff_of(old, new):
    return new.run(lambda table, **settings: rl.diff(old.table, table, **settings))


def rows_of(table, names=None):
    """In no order, with these new labels and without rounding errors."""

    def comparable(cell):
        return round(cell, 9) if isinstance(cell, float) else (names or {}).get(cell, cell)

    return {tuple(map(comparable, row)) for row in table.rows()}


def lead_on(board, pair):
    ranking = board.run(rl.rank)
    if refused(ranking):
        return None
    score = dict(ranking.ranking["method", "score"].rows())
    return (score[pair[0]] - score[pair[1]]) * (1 if ranking.better == "higher" else -1)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.usefixtures("no_tests_by_scenario")
def test_each_step_is_the_ranking_of_its_table_and_the_changes_add_up(seed):
    old, new = draw_releases(seed)
    if refused(diff := diff_of(old, new)):
        return
    assert "recipe" not in diff.steps["step"]
    assert len(diff.headline.split()) <= 60
    shared = pl.col("method").is_in([*{*old.methods} & {*new.methods}])
    in_both = pl.col("dataset").is_in([*{*old.scenarios} & {*new.scenarios}])
    tables = {
        "old": old.table,
        "methods_left": old.table.filter(shared),
        "scenarios_left": old.table.filter(shared, in_both),
        "revised": new.table.filter(shared, in_both),
        "scenarios_came": new.table.filter(shared),
        "methods_came": new.table,
    }
    for step, lead in diff.steps["step", "lead"].rows():
        expected = lead_on(old.with_table(tables[step]), diff.pair)
        assert expected is None or lead == approx(expected, rel=1e-5, abs=1e-6), step
    first, last = (lead_on(each, diff.pair) for each in (old, new))
    if first is not None and last is not None:
        assert diff.steps["change"].sum() == approx(last - first, abs=1e-6)
    changes = dict(diff.steps["step", "change"].rows())
    for step, total in diff.parts.group_by("step").agg(pl.sum("change")).rows():
        assert total == approx(changes[step], abs=1e-5), step


@pytest.mark.parametrize("seed", SEEDS)
def test_order_and_names_change_nothing_in_a_diff(seed):
    (old, new), rng = draw_releases(seed), np.random.default_rng(seed)
    names = new_names(draw_board(seed), rng)
    before = diff_of(old, new)
    after = diff_of(*(each.renamed(names).shuffled(rng) for each in (old, new)))
    if refused(before) or refused(after):
        assert type(before) is type(after)
        return
    for table in ("moves", "revised"):
        assert rows_of(getattr(before, table), names) == rows_of(getattr(after, table))
    assert rows_of(before.worse.drop("p_value"), names) == rows_of(after.worse.drop("p_value"))
    winners = [{names[x] for x in step} for step in before.steps["winners"]]
    assert winners == [{*step} for step in after.steps["winners"]]
    if tuple(names[x] for x in before.pair) == after.pair:
        assert before.steps["lead"].to_list() == approx(after.steps["lead"].to_list(), abs=1e-7)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_way_back_mirrors_the_way_there(seed):
    old, new = draw_releases(seed)
    there, back = diff_of(old, new), diff_of(new, old)
    if refused(there) or refused(back):
        assert refused(there)
        assert refused(back)
        return
    for axis in ("methods", "scenarios"):
        one, other = getattr(there, axis), getattr(back, axis)
        assert (one.came, one.left) == (other.left, other.came)
    keys = ["method", "scenario", "metric"]
    assert rows_of(there.revised[*keys, "old", "new"]) == rows_of(back.revised[*keys, "new", "old"])
    was, now = ["old_rank", "old_among_shared"], ["new_rank", "new_among_shared"]
    assert rows_of(there.moves["method", *was, *now]) == rows_of(back.moves["method", *now, *was])
    assert not {*there.worse[keys].rows()} & {*back.worse[keys].rows()}


def test_most_releases_can_be_compared():
    assert sum(not refused(diff_of(*draw_releases(seed))) for seed in range(10)) >= 6
