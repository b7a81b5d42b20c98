"""Each section says what its budget cut down."""

from pytest import approx
from scipy import stats

import ranklens as rl

from helpers import bench, sample


def cut_down(result):
    return " ".join(each.message for each in result.findings if each.code == "cut_down")


def test_fewer_probabilities_of_improvement(monkeypatch):
    monkeypatch.setattr("ranklens.sections.runs.compute._ALLOWANCE", 1)
    data = bench(sample((5, 3, 1, 4)))
    cut, full = (rl.runs(data, full=full) for full in (False, True))
    assert (len(cut.improvement), len(full.improvement)) == (1, 10)
    assert "cover 2 methods. full=True takes 5." in cut_down(cut)
    assert not cut_down(full)


def test_fewer_orders_of_removal(monkeypatch):
    monkeypatch.setattr("ranklens.tables.flip_points.SEARCH_BUDGET", 1)
    data = bench(sample((5, 15), step=0))
    cut, full = (rl.influence(data, pool="median", full=full) for full in (False, True))
    assert "sought in 2 of 4 orders" in cut_down(cut)
    assert not cut_down(full)


def test_a_coarser_curve(monkeypatch):
    monkeypatch.setattr("ranklens.tables.flip_points.SEARCH_BUDGET", 1)
    data = bench(sample((4, 5), step=0))
    cut, full = (rl.weights(data, pool="elo", full=full) for full in (False, True))
    assert "weight has 8 steps. full=True draws 40." in cut_down(cut)
    assert "steps" not in cut_down(full)


def test_rank_sets_of_the_leaders_rule_out_nobody_else(monkeypatch):
    monkeypatch.setattr("ranklens.inference.claims._MOST_PAIRS", 1)
    data = bench(sample((6, 12, 1, 3), step=10))
    sampled = rl.uncertainty(data, over="scenarios", top=3)
    assert "of the 3 that were tested, only A can be first" in sampled.statements[0]
    fixed = rl.uncertainty(data, over="scenarios", top=3, resample="replicates")
    assert "Rank sets over scenarios cover the 3 leading methods" in cut_down(fixed)


def test_wilcoxon_tests_that_cannot_change_the_correction_are_not_missed(monkeypatch):
    monkeypatch.setattr("ranklens.sections.significance.compute._ALLOWANCE", 1)
    # The least p-value is 2 / 2^6 and there are 45 pairs, so Holm's correction gives 1 for all.
    values = sample((10, 6), step=10)
    few = rl.significance(bench(values), top=2)
    assert few.pairs["p_value"][0] == approx(stats.wilcoxon(values[0], values[1]).pvalue)
    assert (few.pairs["p_holm"][0], cut_down(few)) == (1, "")
    # With 2 / 2^7, the least is 45 / 64.
    more = rl.significance(bench(sample((10, 7), step=10)), top=2)
    assert more.pairs["p_holm"][0] == approx(45 / 64)
    assert "among the 2 leaders" in cut_down(more)


def test_outer_bounds_beside_a_flip_that_was_searched_for(monkeypatch):
    monkeypatch.setattr("ranklens.sections.weights.compute.attainable.MOST_RIVALS", 0)
    monkeypatch.setattr("ranklens.tables.flip_points.by_programme", lambda *_: None)
    found = rl.weights(bench(sample((12, 4), step=0)), within=2)
    assert not found.scenario.exact
    assert not found.scenario.attainable["proven"].all()
    assert "attainable by scenario weights are outer bounds" in cut_down(found)
