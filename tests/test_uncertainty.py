"""Rank sets and tests against SciPy, and simulation measures against rsimsum."""

import re
from itertools import product

import numpy as np
import polars as pl
import pytest
from pytest import approx
from scipy import stats

import ranklens as rl
from ranklens.core.stats.inference import holm
from ranklens.core.stats.significance import critical_difference, undivided_runs

from helpers import NAN, bench, codes, rows_by, statuses


def sample(shape, seed=0, step=0.3):
    values = np.random.default_rng(seed).normal(size=shape)
    return values + step * np.arange(shape[0]).reshape(-1, *[1] * (len(shape) - 1))


def p_values(data, over, **recipe):
    sets = rl.uncertainty(data, over=over, **recipe)
    return dict(sets.winner_tests.select("rival", "p_value").iter_rows())


def test_over_scenarios_the_tests_are_paired_t_tests():
    values = sample((4, 12), step=0.8)
    expected = {
        m: stats.ttest_rel(values[0], v).pvalue for m, v in zip("BCD", values[1:], strict=True)
    }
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
    results = sorted((stats.ttest_rel(values[a], values[b]).pvalue, a, b) for a, b in pairs)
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
    assert set(sets.possible_winners) == {"ABCDEF"[m] for m in range(6) if low[m] == 1}
    assert 1 < len(sets.possible_winners) < 6


def test_holm_steps_down():
    assert holm(np.array([0.04, 0.01, 0.03]), 3) == approx([0.06, 0.03, 0.06])


def test_over_replicates_pairing_is_respected():
    values = sample((2, 1, 1, 9), step=1) + 5 * np.random.default_rng(1).normal(size=9)
    values[1] *= 1.2
    a, b = values[:, 0, 0]
    first = "B" if a.mean() < b.mean() else "A"
    assert p_values(bench(values), "replicates") == approx({first: stats.ttest_rel(a, b).pvalue})
    welch = stats.ttest_ind(a, b, equal_var=False).pvalue
    assert p_values(bench(values, paired=False), "replicates") == approx({first: welch})


def test_scenarios_are_strata_not_more_replicates():
    values = sample((2, 3, 1, 7)) * np.array([1, 2, 4])[:, None, None]
    values[1] += np.array([30, -25, 1])[:, None, None]
    gaps = (values[1] - values[0])[:, 0]
    parts = gaps.var(1, ddof=1) / 7 / 9
    df = parts.sum() ** 2 / (parts**2 / 6).sum()
    expected = 2 * stats.t(df).sf(gaps.mean() / parts.sum() ** 0.5)
    assert p_values(bench(values), "replicates") == approx({"B": expected})
    audit = rl.audit(bench(values), only="verdict")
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


@pytest.mark.parametrize(
    "recipe", [{"pool": "mean_rank"}, {"scale": "min_max"}, {"summary": "median"}]
)
def test_ranks_of_pure_noise_are_rarely_called_sure(recipe):
    wrong = 0
    for seed in range(60):
        sets = rl.uncertainty(
            bench(sample((8, 1, 1, 6), seed, 0)), over="replicates", resamples=200, **recipe
        )
        wrong += len(sets.possible_winners) < 8
    assert wrong <= 6


@pytest.mark.parametrize("pool", ["copeland", "worst_case"])
def test_a_lucky_lead_under_a_saturating_pool_is_rarely_called_sure(pool):
    tables = (bench(sample((10, 50), seed, 0)) for seed in range(40))
    found = [rl.uncertainty(x, over="scenarios", pool=pool, resamples=100) for x in tables]
    assert sum(len(sets.possible_winners) < 10 for sets in found) <= 3


@pytest.mark.parametrize("pool", ["mean", "mean_rank", "median", "copeland", "worst_case"])
def test_a_clear_winner_passes_every_check(pool):
    values = 0.05 * sample((4, 8, 3, 6), step=20) + 5
    audit = rl.audit(bench(values), pool=pool, resamples=100, only=["verdict", "uncertainty"])
    assert statuses(audit) == dict.fromkeys(statuses(audit), "holds") | {
        "failures": "not_applicable"
    }
    assert audit.verdict.passed
    assert audit.uncertainty.replicates.possible_winners == ("A",)


def test_strong_skew_is_a_finding():
    values = np.zeros((2, 12))
    values[1] = [0.1, 0.2] * 5 + [0.1, 9]
    assert "level_not_guaranteed" in codes(rl.uncertainty(bench(values), over="scenarios"))
    assert not rl.uncertainty(bench(sample((2, 40))), over="scenarios").findings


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


@pytest.mark.parametrize("k", [2, 4, 30, 1500])
def test_the_critical_difference_uses_the_studentized_range(k):
    q = stats.studentized_range.ppf(0.95, k, np.inf) / 2**0.5
    assert critical_difference(14, k, 0.95) == approx(q * (k * (k + 1) / 84) ** 0.5, rel=1e-6)


def test_no_bar_joins_methods_that_differ():
    differ = np.zeros((5, 5), dtype=bool)
    differ[0, 2] = differ[1, 4] = differ[3, 4] = True
    assert undivided_runs(differ) == [range(2), range(1, 4)]


def test_cycles_equivalence_and_failures_in_pairwise_counts():
    cycle = rl.significance(bench([[1, 2, 3], [2, 3, 1], [3, 1, 2]]))
    assert cycle.cycles == (("A", "B", "C"),)
    assert rl.significance(bench([[1, 1], [2, 2], [3, 3]])).cycles == ()
    close = rl.significance(bench([[0.1, 0.1, 0.5], [0.2, 0.4, 0.3]]), equivalence=0.1)
    assert close.pairs.select("wins", "ties", "losses").row(0) == (1, 1, 1)
    failed = rl.significance(bench([[1, NAN, NAN], [2, 3, 4]]))
    assert failed.pairs.select("a", "wins", "ties", "losses").row(0) == ("B", 2, 0, 1)


PUBLISHED = {
    "bias": "Bias in point estimate",
    "empirical_se": "Empirical standard error",
    "mse": "Mean squared error",
    "model_se": "Model-based standard error",
    "coverage": "Coverage of nominal 95% confidence interval",
    "power": "Power of 5% level test",
}


@pytest.mark.parametrize(
    ("name", "keys", "estimate", "truth"),
    [
        ("MIsim", {"method": "method"}, "b", 0.5),
        ("relhaz", {"method": "model", "scenario": ["baseline", "n"]}, "theta", -0.5),
    ],
)
def test_simulation_measures_match_rsimsum(data, name, keys, estimate, truth):
    simulation = {"estimate": estimate, "se": "se", "truth": truth}
    path = data / "rsimsum" / f"{name}.csv"
    cells = rl.rank(
        path, replicate="dataset", simulation=simulation, metrics=list(PUBLISHED), **keys
    ).cells
    summary = (data / "rsimsum" / f"{name}_summary.txt").read_text()
    compared = 0
    for metric, title in PUBLISHED.items():
        header, *lines = re.split(r"#> *\n", summary.split(f"#> {title}:\n")[1])[0].splitlines()
        for line in lines:
            own = cells.filter(metric=metric)
            if "scenario" in keys:
                own = own.filter(pl.col("scenario").str.starts_with(" / ".join(line.split()[1:3])))
            published = re.findall(r"(-?[\d.]+) \(([\d.]+)\)", line)
            for method, pair in zip(header.split()[-3:], published, strict=True):
                found = own.filter(method=method).select("value", "se").row(0)
                assert found == approx(tuple(map(float, pair)), abs=5.1e-5), (metric, line)
                compared += 1
    assert compared == len(cells)


def estimates(n, seed=0):
    rng = np.random.default_rng(seed)
    return pl.DataFrame(
        {
            "method": ["narrow"] * n + ["wide"] * n,
            "rep": [*range(n)] * 2,
            "b": np.r_[rng.normal(1, 1, n), rng.normal(1, 1.3, n)],
            "se": 1.0,
        }
    )


@pytest.mark.parametrize("measure", ["empirical_se", "rmse"])
@pytest.mark.parametrize("clip", [False, True])
def test_measures_are_recomputed_in_each_resample(measure, clip):
    """Both have a standard error near sd / sqrt(2n), which no mean of a column has."""
    table, simulation = estimates(800), {"estimate": "b", "se": "se", "truth": 1}
    data = rl.read(table, simulation=simulation, metrics=[measure], anchors=(0, 10), clip=clip)
    sets = rl.uncertainty(data, over="replicates")
    assert 10 * sets.winner_tests["se"][0] == approx(((1 + 1.3**2) / 1600) ** 0.5, rel=0.12)
    cell = rows_by(rl.rank(data).cells, "method")["wide"]
    assert cell["se"] == approx(1.3 / 40, rel=0.12)


def test_degrees_of_freedom_widen_the_intervals():
    table = pl.DataFrame(
        {"method": list("AABB"), "rep": [1, 2] * 2, "b": [2.5, 0, 3.5, 0], "se": 1.0}
    )
    for df, expected in ((None, [0.5, 0.5]), (3, [1, 0.5])):
        simulation = {"estimate": "b", "se": "se", "truth": 0, "df": df}
        assert (
            rl.rank(table, simulation=simulation, metrics="coverage").cells["value"].to_list()
            == expected
        )


SURE_BESIDE_NOISY = [
    [[[10, 10.1, 9.9, 10.05, 9.95, 10.02]]],
    [[[11.1, 11, 10.95, 10.9, 11.05, 11]]],
    [[[12, 40, 15, 30, 20, 35]]],
]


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
    runs = {"A": [1, 1], "B": [2, 2], "C": list(range(3, 103))}
    rows = [(m, seed, x) for m, xs in runs.items() for seed, x in enumerate(xs)]
    table = pl.DataFrame(rows, ["method", "seed", "rmse"], orient="row")
    assert p_values(table, "replicates")["B"] == 0.5
    values = np.ones((2, 20, 1, 2))
    values[1, 0] = 2
    assert p_values(bench(values), "replicates") == {"B": 0.5}


def test_listing_fewer_leaders_changes_no_test():
    data = bench(sample((10, 12), step=3))
    every, few = rl.significance(data), rl.significance(data, top=2)
    assert few.pairs.rows() == every.pairs.head(1).rows()
    assert few.pairs["significant"].to_list() == [True]


def test_measures_describe_the_runs_that_succeeded():
    table = estimates(50).with_columns(b=pl.when(pl.int_range(100) >= 10).then("b"))
    simulation = {"estimate": "b", "se": "se", "truth": 0}
    cell = rl.rank(table, simulation=simulation, metrics="empirical_se").cells.row(0, named=True)
    assert (cell["value"], cell["n"], cell["failed"]) == (approx(table["b"][:50].std()), 40, 10)
    assert rl.rank(table[49:], simulation=simulation, metrics="empirical_se").shape.failed_runs == 1
    with pytest.raises(rl.InputError, match="false rejections"):
        rl.rank(table, simulation=simulation, metrics="power")
