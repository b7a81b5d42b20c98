"""Flips of weights and anchors, and removals, each checked by independent means."""

from itertools import combinations, product

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import linprog
from scipy.stats import beta

import ranklens as rl

from helpers import NAN, POOLS, RULES, bench, by_metrics, codes, column, rows_by

LINEAR = ("mean", "geometric_mean", "mean_rank", "win_rate")


def problem(seed, n_metrics=1, failures=False):
    rng = np.random.default_rng(seed)
    shape = (rng.integers(2, 6), rng.integers(2, 7), n_metrics)
    values = rng.integers(1, 6, shape).astype(float) if seed % 3 == 0 else rng.uniform(1, 9, shape)
    if failures:
        values[1:][rng.random(values[1:].shape) < 0.15] = NAN
    weights = rng.integers(0 if seed % 4 == 0 else 1, 5, shape[1]).astype(float)
    weights[0] += 1
    data = bench(values, ["lower", "higher"][seed % 2])
    return data, dict(zip(data.scenarios, weights / weights.sum(), strict=True))


def assert_witness_is_tight(data, recipe, choice, declared, flips):
    """It flips the winner, and 99.9% of the move does not."""
    (winner,) = rl.rank(data, **recipe | {choice: declared}).winners
    at_witness = rl.rank(data, **recipe | {choice: flips.witness})
    places = rows_by(at_witness.ranking, "method")
    assert places[flips.rival]["rank"] <= places[winner]["rank"]
    assert sum(abs(flips.witness[k] - declared[k]) for k in declared) / 2 == approx(flips.shift)
    if flips.shift < 1e-11:
        return  # The rule jumps at the declared weights, so any move at all flips it.
    nearly = {k: 0.001 * declared[k] + 0.999 * flips.witness[k] for k in declared}
    dominated = {worse for better, worse in flips.dominance if better == winner}
    assert set(rl.rank(data, **recipe | {choice: nearly}).winners) - dominated == {winner}


def assert_tipping_weights_flip(data, recipe, choice, declared, flips):
    (winner,) = rl.rank(data, **recipe | {choice: declared}).winners
    for label, weight, rival, now in flips.tipping.drop_nulls().iter_rows():
        moved = {k: w * (1 - weight) / (1 - now) for k, w in declared.items()} | {label: weight}
        places = rows_by(rl.rank(data, **recipe | {choice: moved}).ranking, "method")
        assert places[rival]["rank"] <= places[winner]["rank"]


@pytest.mark.parametrize("missing", ["worst", "skip"])
@pytest.mark.parametrize("pool", POOLS)
def test_scenario_witnesses_flip_and_are_tight(pool, missing):
    checked = 0
    for seed in range(14):
        data, declared = problem(seed, failures=seed % 2 or missing == "skip")
        recipe = {"pool": pool, "missing": missing}
        try:
            flips = rl.weights(data, scenario_weights=declared, resamples=20, **recipe).scenario
        except rl.InputError:
            continue
        assert flips.exact == (pool in LINEAR) or missing == "skip"
        if flips.shift:
            assert_witness_is_tight(data, recipe, "scenario_weights", declared, flips)
            assert_tipping_weights_flip(data, recipe, "scenario_weights", declared, flips)
            checked += 1
    assert checked >= 5


@pytest.mark.parametrize("pool", ["mean", "mean_rank"])
@pytest.mark.parametrize("rule", RULES)
def test_metric_witnesses_flip_and_are_tight(rule, pool):
    checked = 0
    for seed in range(8):
        data, by_scenario = problem(seed, n_metrics=3, failures=seed % 2)
        declared = {"m1": 0.5, "m2": 0.3, "m3": 0.2}
        recipe = {"combine": rule, "pool": pool, "scenario_weights": by_scenario}
        flips = rl.weights(data, metric_weights=declared, resamples=20, **recipe).metric
        assert flips.exact == (rule == "weighted_sum" and pool == "mean")
        if flips.shift:
            assert_witness_is_tight(data, recipe, "metric_weights", declared, flips)
            assert_tipping_weights_flip(data, recipe, "metric_weights", declared, flips)
            checked += 1
    assert checked >= 4


@pytest.mark.parametrize("seed", range(25))
def test_shift_is_the_optimum_of_a_linear_programme(seed):
    rng = np.random.default_rng(seed)
    values, weights = rng.random((6, 9)), rng.dirichlet(np.ones(9))
    data = bench(values)
    flips = rl.weights(
        data, scenario_weights=dict(zip(data.scenarios, weights, strict=True)), top=2
    )
    winner = (values @ weights).argmin()
    optima, tilts = [], []
    for gaps in np.delete(values, winner, 0) - values[winner]:
        # The variables are the weight added to each scenario, then the weight taken from each.
        solution = linprog(
            np.r_[np.ones(9), np.zeros(9)],
            A_ub=[np.r_[gaps, -gaps]],
            b_ub=[-gaps @ weights],
            A_eq=[np.r_[np.ones(9), -np.ones(9)]],
            b_eq=[0],
            bounds=[(0, None)] * 9 + [(0, weight) for weight in weights],
        )
        if solution.success:
            optima.append(solution.fun)
            tilts.append(sum((weights * gaps)[gaps > 0]) / -sum((weights * gaps)[gaps < 0]))
    assert flips.scenario.shift == approx(min(optima), abs=1e-9)
    assert flips.scenario.tilt == approx(min(tilts), rel=1e-9)


def test_a_diverged_rival_still_has_a_witness():
    data = bench([[1, 2, 1], [1e15, 1, 2]])
    flips = rl.weights(data).scenario
    assert flips.shift == approx(1 / 3)
    assert rl.rank(data, scenario_weights=flips.witness).winners == ("A", "B")


def test_only_the_tilt_is_null_when_weightless_scenarios_favour_a_rival():
    flips = rl.weights(bench([[1, 9], [5, 6]]), scenario_weights={"1": 1, "2": 0}).scenario
    assert (flips.shift, flips.tilt) == (approx(4 / 7), None)


@pytest.mark.parametrize("pool", POOLS)
def test_the_fewest_removals_equal_brute_force(pool):
    checked = 0
    for seed in range(12):
        data, declared = problem(seed, failures=seed % 2)
        audit = rl.audit(
            data, pool=pool, scenario_weights=declared, only=["influence", "weights"], resamples=20
        )
        if len(audit.winners) > 1:
            assert audit.influence.fewest_scenarios in ((), None)
            continue
        winner, counted = audit.winners[0], [k for k in declared if declared[k]]
        harmless = {winner} | {b for a, b in audit.weights.scenario.dominance if a == winner}

        def flips(removed, data=data, declared=declared, winner=winner, harmless=harmless):
            result = rl.rank(data, pool=pool, scenario_weights=declared | dict.fromkeys(removed, 0))
            places = dict(result.ranking.select("method", "rank").iter_rows())
            return any(places[m] <= places[winner] for m in places.keys() - harmless)

        sizes = (n for n in range(1, len(counted)) if any(map(flips, combinations(counted, n))))
        found = audit.influence.fewest_scenarios
        assert (found and len(found)) == next(sizes, None), seed
        assert found is None or flips(found)
        checked += found is not None
    assert checked >= 4


def test_many_scenarios_under_a_median_get_a_real_set_of_removals():
    data = bench(np.random.default_rng(3).random((4, 30)))
    found = rl.influence(data, pool="median")
    weights = {name: float(name not in found.fewest_scenarios) for name in data.scenarios}
    assert not found.fewest_exact
    assert found.fewest_rival in rl.rank(data, pool="median", scenario_weights=weights).winners


@pytest.mark.parametrize("seed", range(60))
def test_each_removal_equals_ranking_the_smaller_table(seed):
    rng = np.random.default_rng(seed)
    values = rng.integers(1, 9, (5, 4, [1, 3][seed % 2], 2)).astype(float)
    values[2:][rng.random(values[2:].shape) < 0.25] = NAN
    recipe = {
        "missing": ["worst", "worst", "drop", "skip"][seed % 8 // 2],
        "scale": str(rng.choice(["min_max", "min_max", "anchors", "zscore"])),
        "pool": str(rng.choice(["mean", "mean", "median", "mean_rank", "copeland"])),
        "combine": "topsis" if seed % 8 == 1 else "weighted_sum",
    }
    values[:, 0] = np.nan_to_num(values[:, 0], nan=3)
    values[:, 1] = np.nan_to_num(values[:, 1], nan=4)
    data = bench(values, anchors=(0, 10))
    labels = {"method": data.methods, "scenario": data.scenarios, "metric": data.metrics}
    without = rl.influence(data, **recipe).without
    assert len(without) >= 4
    for axis, label, winners, _ in without.iter_rows():
        rest = {f"{axis}s": [each for each in labels[axis] if each != label]}
        smaller = np.delete(values, labels[axis].index(label), list(labels).index(axis))
        assert tuple(winners) == rl.rank(bench(smaller, anchors=(0, 10), **rest), **recipe).winners


def test_shares_of_the_margin():
    # B - A is (4, -3) by scenario, so the margin of 0.5 is 2 - 1.5.
    assert rl.influence(bench([[1, 9], [5, 6]])).shares["share"].to_list() == approx([4, -3])
    data = by_metrics([[0.1, 0.2], [0.4, 0.1]], "lower", anchors=(0, 1))
    assert rl.influence(data).shares["share"].to_list() == approx([1.5, -0.5])


@pytest.mark.parametrize("seed", range(12))
def test_attainable_ranks_equal_a_sweep_of_every_region(seed):
    """With three scenarios, ranks change only where two of the pairwise lines cross."""
    values = np.random.default_rng(seed).random((7, 3))
    lines = [a - b for a, b in combinations(values, 2)] + list(np.eye(3))
    crossings = np.array([np.cross(a, b) for a, b in combinations(lines, 2)])
    crossings = crossings[np.abs(crossings.sum(1)) > 1e-9]
    crossings /= crossings.sum(1, keepdims=True)
    nudges = 1e-7 * np.random.default_rng(0).normal(size=(300, 3))
    points = (crossings[:, None] + nudges).reshape(-1, 3)
    scores = points[(points > 0).all(1)] @ values.T
    places = scores.argsort(1).argsort(1) + 1
    found = rl.weights(bench(values), resamples=20).scenario.attainable.sort("method")
    assert found["best_rank"].to_list() == places.min(0).tolist()
    assert found["worst_rank"].to_list() == places.max(0).tolist()
    assert found["can_win"].to_list() == (places.min(0) == 1).tolist()
    assert found["proven"].all()


def test_a_method_that_only_a_mixture_beats_cannot_win():
    table = rl.weights(bench([[0, 10], [10, 0], [6, 6], [5, 5]])).scenario.attainable
    assert dict(table.select("method", "can_win").iter_rows()) == {
        "A": True,
        "B": True,
        "C": False,
        "D": True,
    }
    table = rl.weights(bench([[0, 10], [10, 0], [6, 6]])).scenario.attainable
    assert rows_by(table, "method")["C"] == {
        "method": "C", "can_win": False, "best_rank": 2, "worst_rank": 3, "proven": True
    }  # fmt: skip


@pytest.mark.parametrize(("pool", "n_methods"), [*product(POOLS, [6]), ("mean", 45)])
def test_sampled_weights_stay_inside_the_attainable_range(pool, n_methods):
    rng = np.random.default_rng(n_methods)
    values = rng.uniform(1, 2, (n_methods, 5)) + np.arange(n_methods)[:, None] / n_methods
    data = bench(values, methods=[f"M{index}" for index in range(n_methods)])
    table = rl.weights(data, pool=pool, resamples=20, top=8).scenario.attainable
    for weights in rng.dirichlet(np.full(5, 0.5), 40):
        stated = dict(zip(data.scenarios, weights, strict=True))
        result = rl.rank(data, pool=pool, scenario_weights=stated, ties="min")
        places = rows_by(result.ranking, "method")
        for method, _, best, worst, _ in table.iter_rows():
            assert best <= places[method]["rank"] <= worst


def test_tiny_sampled_weights_do_not_turn_a_lead_into_a_tie():
    values = np.ones((3, 400))
    values[:, :2] = [[1, 9], [5, 6], [6, 9]]
    sampled = rl.weights(bench(values), resamples=2000).scenario.sampled[0]
    assert sampled.win_share["A"] == approx(beta(0.005, 0.005).sf(3 / 7), abs=0.04)
    assert sampled.win_share["C"] == 0
    assert np.sum(list(sampled.acceptability.values()), axis=0) == approx([1, 1, 1])


def test_central_weights_are_the_mean_winning_weights():
    central = (
        rl.weights(bench([[1, 9], [5, 6]]), resamples=20000).scenario.sampled[0].central_weights
    )
    assert central["A"]["1"] == approx((3 / 7 + 1) / 2, abs=0.006)
    assert central["B"]["1"] == approx(3 / 14, abs=0.006)


@pytest.mark.parametrize(("pool", "weight"), [("mean", 4 / 7), ("median", 1 / 2)])
def test_a_trait_level_has_a_winner_and_a_tipping_weight(pool, weight):
    data = bench([[1, 1, 9], [5, 5, 6]], traits={"n": [200, 200, 25]})
    result = rl.weights(data, pool=pool)
    levels = rows_by(result.by_trait, "level")
    assert (levels["25"]["winners"], levels["200"]["winners"]) == (["B"], ["A"])
    assert levels["25"]["weight"] == approx(weight, abs=1e-9)
    assert result.trait_statements[0].startswith("B draws level once n = 25 carries")


def test_a_numeric_trait_is_cut_at_its_quantiles():
    data = bench(np.random.default_rng(0).random((3, 24)), traits={"p": range(1, 25)})
    table = rl.weights(data, resamples=20).by_trait
    assert table["level"].to_list() == ["≤ 6", "in (6, 12]", "in (12, 18]", "> 18"]
    assert table["scenarios"].to_list() == [6] * 4


@pytest.mark.parametrize(
    "recipe", [{}, {"combine": "topsis"}, {"pool": "median"}, {"metric_weights": "critic"}]
)
@pytest.mark.parametrize("clip", [False, True])
def test_anchor_flips_are_real_and_tight(recipe, clip):
    checked = 0
    for seed in range(4):
        values, better = np.random.default_rng(seed).uniform(1, 9, (4, 3, 2)), ["lower", "higher"]

        def winners(anchors, values=values, better=better):
            data = bench(
                values, better, anchors={"m1": (0, 10), "m2": (0, 10)} | anchors, clip=clip
            )
            return rl.rank(data, **recipe).winners

        found = rl.scaling(bench(values, better, anchors=(0, 10), clip=clip), **recipe)
        for metric, side, value, rival, now in found.anchors.drop_nulls().iter_rows():
            at, nearly = (
                (x, 10) if side == "low" else (0, x) for x in (value, value + (now - value) / 1000)
            )
            assert rival in winners({metric: at})
            assert winners({metric: nearly}) == winners({})
            checked += 1
    assert checked >= 3


def test_a_search_says_that_it_is_not_exact():
    result = rl.weights(bench([[1, 2, 9], [5, 4, 6]]), pool="median")
    assert not result.scenario.exact
    assert "found by search" in result.statements[0]
    assert "weights_searched" in codes(result)
    verdict = rl.audit(bench([[1, 2, 3, 4, 9], [5, 6, 7, 8, 6]]), pool="median").verdict
    assert "towards any rival (as far as was searched)" in verdict.text


def test_removals_that_are_cut_down_say_so(monkeypatch):
    monkeypatch.setattr("ranklens.analyses.removals._BUDGET", 1)
    data = bench(np.arange(1, 7)[:, None] * np.ones(5))
    cut, full = (rl.influence(data, pool="copeland", top=2, full=x) for x in (False, True))
    assert (cut.cut_down, len(cut.without), "cut_down" in codes(cut)) == (
        ("scenario", "method"),
        4,
        True,
    )
    assert (full.cut_down, len(full.without)) == ((), 10)


def test_derived_metric_weights_have_nothing_to_vary():
    data = by_metrics([[1, 2], [2, 1], [0, 3]])
    assert rl.weights(data, metric_weights="std").metric is None
    assert column(rl.rank(data, metric_weights="std"), "rank") == [2, 2, 2]


def test_a_metric_with_all_the_weight_has_no_flip_at_zero():
    data = by_metrics([[2, 2], [1, 1], [0, 9]], "lower")
    declared = {"m1": 0, "m2": 1}
    flips = rl.weights(data, combine="topsis", metric_weights=declared).metric
    # B is at (1/2, 0) and C at (0, 1). With r = w2 / w1, their losses are 1/(1 + √(1 + 4r²))
    # and r/(1 + r), which meet where r √(1 + 4r²) = 1.
    r = ((17**0.5 - 1) / 8) ** 0.5
    assert flips.shift == approx(1 / (1 + r), abs=1e-8)
    assert flips.tipping["weight"].to_list() == [approx(flips.shift, abs=1e-8), None]


def test_a_dominated_method_wins_no_draw_under_any_pool():
    flips = rl.weights(bench([[1, 2, 3], [1, 3, 4]]), pool="median").scenario
    assert flips.sampled[0].win_share == {"A": 1, "B": 0}
