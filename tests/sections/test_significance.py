"""Which pairs differ? Friedman and Wilcoxon tests, against SciPy and by enumeration."""

from itertools import product

import numpy as np
import pytest
from pytest import approx
from scipy import stats

import ranklens as rl

from helpers import NAN, bench, interleaved_groups, sample


@pytest.mark.parametrize(("n", "method"), [(12, "exact"), (80, "asymptotic")])
def test_friedman_and_wilcoxon_agree_with_scipy(n, method):
    values = sample((4, n))
    if n > 50:
        values = np.round(4 * values)
    found = rl.significance(bench(values))
    expected = stats.friedmanchisquare(*values)
    assert (found.friedman.statistic, found.friedman.p_value) == approx(tuple(expected))
    f = (n - 1) * expected.statistic / (3 * n - expected.statistic)
    assert found.friedman.iman_davenport_p_value == approx(stats.f(3, 3 * (n - 1)).sf(f))
    assert len(found.pairs) == 6
    for a, b, wins, ties, _, p, *_ in found.pairs.iter_rows():
        first, second = values["ABCD".index(a)], values["ABCD".index(b)]
        assert p == approx(stats.wilcoxon(first, second, method=method).pvalue)
        assert (wins, ties) == ((first < second).sum(), (first == second).sum())


def test_wilcoxon_is_exact_with_ties_and_zeros():
    gaps = np.array([0.1, 0.1, -0.1, 0, 0.2, 0.3, 0.3, -0.4, 0.5])
    places = stats.rankdata(np.abs(gaps[gaps != 0]))
    observed = abs(places @ np.sign(gaps[gaps != 0]))
    expected = np.mean([abs(places @ signs) >= observed for signs in product([-1, 1], repeat=8)])
    base = np.linspace(0.3, 7, 9)
    assert rl.significance(bench([base, base + gaps])).pairs["p_value"][0] == approx(expected)


def test_cycles_equivalence_and_failures_in_pairwise_counts():
    cycle = rl.significance(bench([[1, 2, 3], [2, 3, 1], [3, 1, 2]]))
    assert cycle.cycles == (("A", "B", "C"),)
    assert rl.significance(bench([[1, 1], [2, 2], [3, 3]])).cycles == ()
    close = rl.significance(bench([[0.1, 0.1, 0.5], [0.2, 0.4, 0.3]]), equivalence=0.1)
    assert close.pairs.select("wins", "ties", "losses").row(0) == (1, 1, 1)
    failed = rl.significance(bench([[1, NAN, NAN], [2, 3, 4]]))
    assert failed.pairs.select("a", "wins", "ties", "losses").row(0) == ("B", 2, 0, 1)


def test_listing_fewer_leaders_changes_no_test():
    data = bench(sample((10, 12), step=3))
    every, few = rl.significance(data), rl.significance(data, top=2)
    assert few.pairs.rows() == every.pairs.head(1).rows()
    assert few.pairs["significant"].to_list() == [True]


def test_the_sentence_says_when_the_test_favours_the_rival():
    rival = np.linspace(10, 12, 21)
    winner = rival + np.linspace(0.1, 0.2, 21)
    winner[0] = 1
    audit = rl.audit(bench([winner, rival]), only="significance")
    assert (audit.winners, audit.significance.favoured) == (("A",), (("B", "A"),))
    assert audit.significance.said("wilcoxon")[0].startswith("The test favours B over A;")


def test_the_test_favours_the_larger_gaps_not_the_more_numerous():
    gaps = np.concatenate([np.linspace(-0.2, -0.1, 110), np.linspace(1, 2, 90)])
    assert stats.wilcoxon(gaps, alternative="greater").pvalue < 0.001
    assert rl.significance(bench([np.full(200, 5), 5 + gaps])).favoured == (("A", "B"),)


def test_pairs_that_do_not_differ_need_not_be_neighbours():
    found = rl.significance(interleaved_groups())
    assert found.mean_ranks["method"].to_list() == ["A", "B", "C", "D"]
    assert found.groups == (("A", "C"), ("B", "D"))
    text = " ".join(found.statements)
    assert "C cannot be told apart from A" in text
    assert "no difference between B and D" in text
