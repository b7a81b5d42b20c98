"""Flips of random tables, checked by ranking again and by a linear programme."""

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import linprog

import ranklens as rl

from brute_force import assert_tipping_weights_flip, assert_witness_is_tight, problem
from helpers import POOLS, RULES, bench

LINEAR = ("mean", "geometric_mean", "mean_rank", "win_rate")


@pytest.mark.slow
@pytest.mark.parametrize("missing", ["worst", "skip"])
@pytest.mark.parametrize("pool", POOLS)
def test_scenario_witnesses_flip_and_are_tight(pool, missing):
    checked = 0
    for seed in range(10):
        data, declared = problem(seed, failures=seed % 2 or missing == "skip")
        recipe = {"pool": pool, "missing": missing}
        flips = rl.weights(data, scenario_weights=declared, resamples=20, **recipe).scenario
        # A skipped cell's weight goes to the method's other cells, which is not linear.
        skips_a_cell = missing == "skip" and np.isnan(data.values).any()
        assert flips.exact == (pool in LINEAR and not skips_a_cell), seed
        if flips.shift:
            assert_witness_is_tight(data, recipe, "scenario_weights", declared, flips)
            assert_tipping_weights_flip(data, recipe, "scenario_weights", declared, flips)
            checked += 1
    assert checked >= 5


@pytest.mark.slow
@pytest.mark.parametrize("pool", ["mean", "mean_rank"])
@pytest.mark.parametrize("rule", RULES)
def test_metric_witnesses_flip_and_are_tight(rule, pool):
    checked = 0
    for seed in range(6):
        data, by_scenario = problem(seed, n_metrics=3, failures=seed % 2)
        declared = {"m1": 0.5, "m2": 0.3, "m3": 0.2}
        recipe = {
            "missing": "worst",
            "combine": rule,
            "pool": pool,
            "scenario_weights": by_scenario,
        }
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
