"""A rank lies within each of its ranges, and a score that ties with zero is zero."""

import numpy as np
import pytest

import ranklens as rl

from helpers import bench, sample


def within(inner, outer):
    ends = {method: (low, high) for method, low, high in outer.rows()}
    return all(ends[x][0] <= low and high <= ends[x][1] for x, low, high in inner.rows())


@pytest.mark.parametrize("ties", ["average", "min", "max", "dense"])
def test_a_tied_rank_lies_within_every_range(ties):
    values = 10 + sample((3, 8), step=9)[[0, 0, 0, 1, 1, 2]]
    audit = rl.audit(bench(values), ties=ties, resamples=20)
    ranks, sets = audit.ranking.select("method", "rank", same="rank"), audit.uncertainty.scenarios
    ends = ("method", "best_rank", "worst_rank")
    others = (audit.choices.methods.select(ends), audit.weights.scenario.attainable.select(ends))
    for ranges in (audit.rank_ranges, sets.own_ranks, sets.rank_sets, *others):
        assert within(ranks, ranges)


def test_an_own_range_is_no_wider_than_the_rank_set():
    # A's lead over B has p = 0.04, which passes only as the last of Holm's steps.
    lead = 0.89 + np.tile([1, -1], 4) * 0.935
    values = np.array([10 - lead, np.full(8, 10), 0.1 * lead - 50])
    sets = rl.audit(bench(values), only="uncertainty").uncertainty.scenarios
    assert sets.rank_sets.rows() == [("C", 1, 1), ("A", 2, 2), ("B", 3, 3)]
    assert within(sets.own_ranks, sets.rank_sets)


def test_the_range_after_one_change_covers_removing_one_of_two_scenarios():
    nothing_else = {"scale": [], "pool": []}
    audit = rl.audit(bench([[1, 9], [5, 6]]), alternatives=nothing_else, resamples=20)
    assert audit.rank_ranges.rows() == [("A", 1, 2), ("B", 1, 2)]


def test_a_score_that_is_only_a_rounding_error_is_zero():
    result = rl.rank(bench([[0.1, 0.2, -0.3], [1e-20, 2e-20, 3e-20]]))
    for scores in (result.ranking["score"], result.by_metric["value"]):
        assert sorted(scores) == [0, pytest.approx(2e-20, rel=1e-9, abs=0)]
