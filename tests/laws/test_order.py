"""Order: shuffling rows or columns, or renaming labels, changes no outcome.

Nor does it change a number, beyond the error of random draws.
"""

import numpy as np
import pytest
from pytest import approx

import ranklens as rl

from helpers import bench, outcomes, statuses
from laws.boards import SEEDS, draw_board, refused
from laws.facts import differences, facts_of


def new_names(board, rng):
    """Labels that sort in another order."""
    labels = [
        label
        for column in ("method", "dataset", "family", "source")
        for label in board.table[column].unique().sort()
    ]
    return {label: f"{'pqrstuvw'[rng.integers(8)]}x{label}" for label in labels}


@pytest.mark.parametrize("seed", SEEDS)
def test_order_and_names_change_nothing(seed):
    board, rng = draw_board(seed), np.random.default_rng(seed)
    names = new_names(board, rng)
    before, after = board.run(), board.renamed(names).shuffled(rng).run()
    if refused(before) or refused(after):
        assert type(before) is type(after)
        return
    old_names = {new: old for old, new in names.items()}
    assert differences(facts_of(before), facts_of(after, old_names)) == {}


def test_a_large_cluster_is_not_called_the_fewest_scenarios_where_a_small_one_would_do():
    # A leads by 6 in all. Cluster x supplies 8 of that with two scenarios, and y 7 with one.
    table = bench([[0, 0, 0, 9], [4, 4, 7, 0]], traits={"source": [*"xxyz"]})
    found = rl.influence(table, clusters="source", scale="none")
    assert found.fewest_scenarios == ("3",) or not found.fewest_exact


@pytest.mark.usefixtures("no_tests_by_scenario")
def test_most_boards_can_be_audited():
    assert sum(not refused(draw_board(seed).run(rl.rank)) for seed in range(60)) >= 40


def test_distances_that_cannot_be_corrected_for_noise_are_still_audited():
    errors, metrics = [[0.2, 0.05], [0.2, 0.1]], {"rmse": {"at_most": 1}}
    table = bench([[2, 2], [2, 2]], None, errors=errors, metrics=metrics)
    audit = rl.audit(table, pool="geometric_mean", scale="rank")
    assert audit.winners == ("A", "B")
    assert not audit.verdict.passed


def test_tied_winners_have_the_same_outcomes_in_either_order():
    values = [[1, 2, 5], [2, 3, 3]]
    first, second = rl.audit(bench(values)), rl.audit(bench(values[::-1], methods=["B", "A"]))
    assert sorted(first.winners) == sorted(second.winners) == ["A", "B"]
    assert statuses(first) == statuses(second)
    assert outcomes(first) == outcomes(second)
    assert first.weights.scenario.shift == approx(second.weights.scenario.shift)
