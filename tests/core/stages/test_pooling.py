"""The pools that real leaderboards use."""

import json

import choix
import numpy as np
import pytest
from pytest import approx
from scipy import stats
from scipy.sparse.csgraph import connected_components

import ranklens as rl

from helpers import NAN, bench, column


def test_the_shifted_geometric_mean():
    data = bench([[0.01, 100], [1, 20]])
    result = rl.rank(data, pool="shifted_geometric_mean", shift=10)
    assert column(result, "score") == approx([23.1828, 8.1659], abs=5e-5)
    with pytest.raises(rl.InputError, match="needs a shift"):
        rl.rank(data, pool="shifted_geometric_mean")
    unshifted = rl.rank(data, pool="geometric_mean", shift=10)
    assert column(unshifted, "score") == approx([1, 20**0.5])


def test_the_iqm_pools_all_runs():
    values = np.array([[[0, 0, 0, 12], [1, 1, 1, 1]], [[1] * 4] * 2])[:, :, None]
    assert column(rl.rank(bench(values, "higher"), pool="iqm"), "score") == approx([0.75, 1])


@pytest.mark.parametrize("shape", [(3, 5, 1, 3), (2, 1, 1, 7), (4, 6, 1, 1), (2, 3, 1, 1)])
def test_the_iqm_is_the_trimmed_mean_of_the_scaled_runs(shape):
    values = np.random.default_rng(0).uniform(1, 9, shape)
    result = rl.rank(bench(values, "higher", anchors=(1, 5)), pool="iqm")
    expected = [stats.trim_mean((runs - 1) / 4, 0.25, axis=None) for runs in values]
    assert column(result, "score") == approx(expected)


def test_the_iqm_splits_a_run_at_its_cut():
    # The runs weigh 3, 3, 1 and 1 eighths, and two eighths go from each end.
    values = np.array([[[1, 2], [3, 4]], [[9, 9], [9, 9]]])[:, :, None]
    result = rl.rank(bench(values), pool="iqm", scenario_weights={"1": 3, "2": 1})
    assert column(result, "score")[0] == approx((1 * 1 + 3 * 2) / 4)


def test_better_means_do_not_make_a_rival_harmless_under_the_iqm():
    # A has the better mean in both scenarios, but most of B's runs are better in the second.
    values = np.array([[[1] * 4, [5] * 4], [[4] * 4, [3, 3, 3, 19]]])[:, :, None]
    flips = rl.weights(bench(values), pool="iqm").scenario
    at_witness = rl.rank(bench(values), pool="iqm", scenario_weights=flips.witness)
    assert "B" in at_witness.winners


def choix_ratings(values, weights):
    n = len(values)
    wins = np.zeros((n, n))
    for a, b, s in np.ndindex(n, n, len(weights)):
        if a != b and not np.isnan(values[a, s] + values[b, s]):
            wins[a, b] += weights[s] * (np.sign(values[b, s] - values[a, s]) + 1) / 2
    strengths = choix.ilsr_pairwise_dense(wins, max_iter=5000, tol=1e-12)
    return 1000 + 400 * (strengths - strengths.mean()) / np.log(10)


@pytest.mark.parametrize("gaps", [0, 0.3])
@pytest.mark.parametrize("seed", range(5))
def test_elo_agrees_with_choix(seed, gaps):
    rng = np.random.default_rng(seed)
    values = rng.integers(0, 6, (6, 25)) + 0.0
    values[2:][rng.random((4, 25)) < gaps] = NAN
    data, weights = bench(values), rng.integers(1, 4, 25)
    result = rl.rank(
        data, pool="elo", scenario_weights=dict(zip(data.scenarios, weights, strict=True))
    )
    assert column(result, "score") == approx(choix_ratings(values, weights), abs=2e-3)


def test_elo_fills_an_empty_cell_only_if_told_to():
    data = bench([[1, 1, NAN, NAN], [2, 2, 1, 2], [3, 0, 2, 1]])
    assert rl.rank(data, pool="elo").winners == ("A",)
    assert rl.rank(data, pool="elo", missing="worst").winners != ("A",)


def test_elo_with_gaps_gives_an_unbeaten_method_one_tie():
    # A beats B in 14 of 20 and B beats C in as many. D beats C once, which counts as 1.5 to 0.5.
    first = np.array([0.0] * 14 + [2.0] * 6)
    values = np.full((4, 41), NAN)
    values[0, :20], values[1, :20] = first, 1
    values[1, 20:40], values[2, 20:] = first, 1
    values[3, 40] = 0
    result = rl.rank(bench(values, min_results=0), pool="elo")
    assert column(result, "score") == approx([1136.28, 989.09, 841.89, 1032.74], abs=0.01)
    assert any("added to that of D." in each.message for each in result.findings)


def test_elo_rates_the_reference_1000():
    result = rl.rank(bench([[1, 1, 1, 3], [2, 2, 2, 2]], references="B"), pool="elo")
    assert column(result, "score") == approx([1000 + 400 * np.log10(3), 1000], abs=0.01)


def test_elo_refuses_methods_that_nothing_connects():
    values = [[1, NAN], [2, NAN], [NAN, 1], [NAN, 2]]
    with pytest.raises(rl.InputError, match=r"connect all methods.*method 'C'"):
        rl.rank(bench(values), pool="elo")


@pytest.mark.parametrize("pool", ["elo", "win_rate"])
@pytest.mark.parametrize("order", [[0, 1, 2, 3], [3, 1, 0, 2]])
def test_one_strict_order_gives_finite_scores(pool, order):
    audit = rl.audit(bench(np.array(order)[:, None] * np.ones(5)), pool=pool, resamples=20)
    assert column(audit, "rank") == [place + 1 for place in order]
    assert np.isfinite(column(audit, "score")).all()
    assert "-0.0," not in json.dumps(audit.to_dict())


def test_the_flips_of_elo_on_a_complete_table_are_exact():
    data = bench(np.random.default_rng(3).normal(size=(4, 9)))
    flips = rl.weights(data, pool="elo", resamples=20).scenario
    assert flips.exact
    at_witness = rl.rank(data, pool="elo", scenario_weights=flips.witness)
    assert set(at_witness.winners) == {*rl.rank(data, pool="elo").winners, flips.rival}


@pytest.mark.parametrize("noise", [1, 0.2, 0.02, 0])
@pytest.mark.parametrize("gaps", [0, 0.3])
@pytest.mark.parametrize("lead", [0, 100])
def test_elo_on_a_large_board_meets_its_likelihood_equations(gaps, noise, lead):
    rng = np.random.default_rng(0)
    losses = noise * rng.normal(size=(600, 5)) + rng.normal(size=(600, 1))
    losses[0] -= lead
    losses[:, 1:][rng.random((600, 4)) < gaps] = np.nan
    result = rl.rank(rl.Benchmark.from_array(losses, better="lower"), pool="elo")
    rating = dict(result.ranking.select("method", "score").iter_rows())
    strength = (np.array([rating[f"method_{m + 1}"] for m in range(600)]) - 1000) * np.log(10) / 400
    gap = losses[None] - losses[:, None]
    wins, matches = ((gap > 0) + (gap == 0) / 2).mean(-1), (~np.isnan(gap)).mean(-1)
    if gaps:
        component = connected_components(wins > 0, connection="strong")[1]
        member = component[:, None] == np.unique(component)
        met = (member.T @ (5 * matches) @ member)[component][:, component]
        ties = np.where(component[:, None] != component, matches / met, 0)
        wins, matches = wins + ties / 2, matches + ties
    expected = matches / (1 + np.exp(np.minimum(strength - strength[:, None], 700)))
    assert (wins - expected).sum(1) == approx(1e-6 * strength, abs=1e-7)


@pytest.mark.parametrize("shape", [(60, 3), (60, 9), (900, 12)])
def test_copeland_counts_every_pair(shape):
    rng = np.random.default_rng(0)
    losses, weights = rng.integers(0, 5, shape), rng.integers(1, 4, shape[1])
    data = rl.Benchmark.from_array(losses, better="lower")
    result = rl.rank(
        data,
        pool="copeland",
        scenario_weights=dict(zip(data.scenarios, weights.tolist(), strict=True)),
    )
    lead = np.sign(losses[None] - losses[:, None]) @ weights
    beaten = (lead > 0).sum(1) + ((lead == 0).sum(1) - 1) / 2
    assert dict(result.ranking.select("method", "score").iter_rows()) == dict(
        zip(data.methods, beaten, strict=True)
    )
