"""Is the lead noise? Tests and rank sets, by hand and against SciPy."""

import numpy as np
import polars as pl
import pytest
from pytest import approx
from scipy import stats

import ranklens as rl

from helpers import (
    bench,
    codes,
    exactly,
    sample,
    statuses,
)

SURE_BESIDE_NOISY = [
    [[[10, 10.1, 9.9, 10.05, 9.95, 10.02]]],
    [[[11.1, 11, 10.95, 10.9, 11.05, 11]]],
    [[[12, 40, 15, 30, 20, 35]]],
]


def test_a_difference_within_noise_gives_overlapping_sets():
    sets = rl.uncertainty(bench([[1, -1, 1, -1, 0.1], [0] * 5]), over="scenarios")
    assert sets.rank_sets.select("low", "high").rows() == [(1, 2), (1, 2)]
    assert "level_not_guaranteed" in codes(sets)


def test_a_constant_difference_is_sure_but_not_infinitely():
    audit = rl.audit(bench(np.repeat([[1], [2], [3]], 10, axis=1)))
    sets, tests = audit.uncertainty.scenarios, audit.significance
    assert sets.rank_sets.rows() == [("A", 1, 1), ("B", 2, 2), ("C", 3, 3)]
    assert sets.winner_tests["p_value"].to_list() == [2**-9] * 2
    assert tests.pairs["p_holm"].to_list() == exactly([3 * 2**-9] * 3)
    assert tests.groups == ()
    assert "The test favours A over every rival; 3 of 3 pairs differ" in tests.statements[1]
    assert tests.friedman.iman_davenport_p_value == approx(6.0**-9)
    assert set(statuses(audit).values()) == {"holds", "not_applicable"}


def p_values(data, over, **recipe):
    sets = rl.uncertainty(data, over=over, **recipe)
    return dict(sets.winner_tests.select("rival", "p_value").iter_rows())


def t_and_hall(gaps):
    """The larger p-value of Student's t and Hall's, as the manual writes them."""
    n, u, g = len(gaps), gaps.mean() / gaps.std(ddof=1), stats.skew(gaps)
    hall = n**0.5 * (u + g * u**2 / 3 + g**2 * u**3 / 27 + g / (6 * n))
    return max(stats.ttest_1samp(gaps, 0).pvalue, 2 * stats.t(n - 1).sf(abs(hall)))


def test_over_scenarios_the_tests_are_paired_t_tests():
    values = sample((4, 12), step=0.8)
    expected = {m: t_and_hall(v - values[0]) for m, v in zip("BCD", values[1:], strict=True)}
    assert p_values(bench(values), "scenarios") == approx(expected)
    interval = rl.uncertainty(bench(values, "higher"), over="scenarios").intervals.filter(
        method="A"
    )
    assert interval.row(0)[2:] == approx(stats.ttest_1samp(values[0], 0).confidence_interval())
    logs = p_values(bench(np.exp(values)), "scenarios", pool="geometric_mean")
    assert logs == approx(expected)


def test_rank_sets_follow_from_holm_on_every_pair():
    values = sample((6, 15), step=0.6)
    pairs = [(a, b) for a in range(6) for b in range(a)]
    results = sorted((t_and_hall(values[a] - values[b]), a, b) for a, b in pairs)
    low, high = [1] * 6, [6] * 6
    for done, (p, a, b) in enumerate(results):
        if p > 0.05 / (15 - done):
            break
        better, worse = sorted((a, b), key=lambda m: values[m].mean())
        low[worse] += 1
        high[better] -= 1
    sets = rl.uncertainty(bench(values), over="scenarios")
    assert sets.rank_sets.sort("method").select("low", "high").rows() == list(
        zip(low, high, strict=True)
    )
    assert 1 < low.count(1) < 6


def test_over_replicates_pairing_is_respected():
    values = sample((2, 1, 1, 9), step=1) + 5 * np.random.default_rng(1).normal(size=9)
    values[1] *= 1.2
    a, b = values[:, 0, 0]
    first = "B" if a.mean() < b.mean() else "A"
    assert p_values(bench(values), "replicates") == approx({first: t_and_hall(a - b)})
    welch = stats.ttest_ind(a, b, equal_var=False)
    variance = (a.var(ddof=1) + b.var(ddof=1)) / 9
    skew = (stats.moment(a, 3) - stats.moment(b, 3)) * 9 / 72**1.5 / variance**1.5
    hall = ((1 + skew * welch.statistic / 3) ** 3 - 1) / skew + skew / 6
    expected = max(welch.pvalue, 2 * stats.t(welch.df).sf(abs(hall)))
    assert p_values(bench(values, paired=False), "replicates") == approx({first: expected})


def test_scenarios_are_strata_not_more_replicates():
    # Mirrored runs have no skew.
    values = sample((2, 3, 1, 4), step=0) * np.array([1, 2, 4])[:, None, None]
    values = np.concatenate([values, -values], axis=-1)
    values[1] += np.array([30, -25, 1])[:, None, None]
    gaps = (values[1] - values[0])[:, 0]
    parts = gaps.var(1, ddof=1) / 8 / 9
    df = parts.sum() ** 2 / (parts**2 / 7).sum()
    expected = 2 * stats.t(df).sf(gaps.mean() / parts.sum() ** 0.5)
    assert p_values(bench(values), "replicates", dependence="independent") == approx(
        {"B": expected}
    )
    audit = rl.audit(bench(values), only="verdict", dependence="independent")
    assert (statuses(audit)["replicate_noise"], statuses(audit)["scenario_sampling"]) == (
        "holds",
        "fails",
    )
    fixed = rl.audit(bench(values), only="verdict", resample="replicates")
    assert statuses(fixed)["scenario_sampling"] == "not_applicable"


@pytest.mark.parametrize("paired", [True, False])
def test_the_bootstrap_recovers_the_standard_error_of_a_mean(paired):
    values = sample((3, 2, 1, 12)) + np.random.default_rng(1).normal(size=(2, 1, 12))
    plain, clipped = (
        bench(values, paired=paired, anchors=(-50, 50), clip=c) for c in (False, True)
    )
    jackknife = rl.uncertainty(plain, over="replicates")
    bootstrap = rl.uncertainty(clipped, over="replicates", resamples=6000)
    assert (jackknife.estimator, bootstrap.estimator) == ("jackknife", "bootstrap")
    assert bootstrap.winner_tests["se"].to_list() == approx(
        jackknife.winner_tests["se"].to_list(), rel=0.04
    )


def test_a_winner_that_beats_each_rival_says_so_beside_a_longer_list():
    # Each rival trails with p = 0.04, which one-sided is above 0.05 / 4. Its noise is symmetric.
    noise = stats.zscore([[-3, -2, -1, 1, 2, 3], [1, -3, 2, 3, -1, -2]] * 2, axis=1, ddof=1)
    values = [[0] * 6, *(noise + stats.t(5).isf(0.02) / 6**0.5)]
    sets = rl.uncertainty(bench(values), over="scenarios")
    assert len(sets.possible_winners) == 5
    assert sets.statements[0].endswith("tested one by one, A beats each of them.")


def test_a_few_exceptions_do_not_hide_a_steady_lead():
    # Hall's statistic alone would give p = 0.29 for 11 wins in 12. The sign test gives 0.006.
    values = [[0] * 12, [1] * 11 + [-1]]
    assert p_values(bench(values), "scenarios")["B"] < 0.05
    by_rank = p_values(bench(values), "scenarios", pool="mean_rank")
    assert by_rank["B"] == approx(stats.binomtest(11, 12).pvalue)


@pytest.mark.parametrize(
    ("reading", "recipe"),
    [
        ({}, {"scale": "min_max"}),
        ({}, {"scale": "zscore"}),
        ({"paired": False, "references": ["C"]}, {"scale": "ratio", "pool": "geometric_mean"}),
    ],
)
def test_a_noisy_bystander_does_not_hide_a_sure_lead(reading, recipe):
    assert p_values(bench(SURE_BESIDE_NOISY, **reading), "replicates", **recipe)["B"] < 0.05


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_extreme_magnitudes_change_no_p_value(unit):
    values = np.array([[1, 3, 2, 5, 4, 6], [2, 2, 3, 4, 6, 5.0]])
    expected = approx(stats.ttest_rel(*values).pvalue)
    assert p_values(bench(values * unit), "scenarios")["B"] == expected
    assert p_values(bench(values[:, None, None] * unit), "replicates")["B"] == expected
    diverged = bench([*values, [1e200] * 6])
    assert p_values(diverged, "scenarios", scale="min_max")["B"] > 0.5
    assert p_values(bench(values[:, None, None] * unit), "replicates", scale="rank")["B"] > 0.5


def test_a_constant_difference_counts_only_the_runs_that_show_it():
    runs = {"A": [1] * 6, "B": [2] * 6, "C": list(range(3, 103))}
    rows = [(m, seed, x) for m, xs in runs.items() for seed, x in enumerate(xs)]
    table = pl.DataFrame(rows, ["method", "seed", "rmse"], orient="row")
    assert p_values(table, "replicates")["B"] == approx(2**-5)
    values = np.ones((2, 20, 1, 2))
    values[1, 0] = 2
    assert p_values(bench(values), "replicates") == {"B": 0.5}
