"""The whole recipe against a plain reimplementation, and against its own invariants."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from pytest import approx

import ranklens as rl
from ranklens.core.stages.choices import CHOICES
from ranklens.plan import Plan

import oracle
from helpers import NAN, POOLS, RULES, bench, column


def random_problem(seed):
    """Values with ties and failures, and a recipe that can usually run on them."""
    rng = np.random.default_rng(seed)
    shape = (rng.integers(2, 6), rng.integers(1, 6), rng.choice([1, 2, 3]), rng.choice([1, 2, 5]))
    values = rng.integers(2, 7, shape) / 10 if seed % 2 else rng.uniform(0.1, 9, shape)
    values[rng.random(shape) < rng.choice([0, 0.15])] = NAN
    values[:, :, :, 0][0] = np.nan_to_num(values[:, :, :, 0][0], nan=0.4)
    better = [["lower", "higher", 0.33][rng.choice(3, p=[0.4, 0.4, 0.2])] for _ in range(shape[2])]
    scales = ["min_max", "zscore", "rank", "log_min_max"] + ["none"] * 3 * int(shape[2] == 1)
    recipe = {
        "missing": rng.choice(["worst", "worst", "skip", "drop", "common", "penalty"]),
        "summary": rng.choice(["mean", "median"]),
        "scale": rng.choice(scales),
        "combine": rng.choice(RULES),
        "pool": rng.choice(list(CHOICES["pool"])),
        "ties": rng.choice(["average", "min", "max", "dense"]),
    }
    if recipe["pool"] == "iqm" and rng.random() < 0.8:
        # It runs only on one metric without a target, and under few scalings.
        values, better = values[:, :, :1], [str(rng.choice(["lower", "higher"]))]
        shape, recipe["scale"] = values.shape, rng.choice(["none", "min_max"])
    metric_weights = rng.integers(1, 4, shape[2]).tolist()
    if rng.random() < 0.5 and recipe["missing"] != "skip" and shape[2] > 1:
        metric_weights = str(rng.choice(["entropy", "std", "critic", "merec"]))
    scenario_weights = rng.integers(1, 4, shape[1]).tolist()
    return values, better, metric_weights, scenario_weights, {k: str(v) for k, v in recipe.items()}


def ranked(values, better, metric_weights, scenario_weights, recipe):
    data = bench(values, better, penalty=0.5, min_results=0)
    if not isinstance(metric_weights, str):
        metric_weights = dict(zip(data.metrics, metric_weights, strict=True))
    by_scenario = dict(zip(data.scenarios, scenario_weights, strict=True))
    weights = {"metric_weights": metric_weights, "scenario_weights": by_scenario}
    return rl.rank(data, shift=oracle.SHIFT, **weights, **recipe)


def plain_losses(values, better, metric_weights, scenario_weights, recipe):
    return oracle.scores(values.tolist(), better, metric_weights, scenario_weights, 0.5, recipe)


@pytest.mark.slow
@pytest.mark.parametrize("block", range(6))
@pytest.mark.usefixtures("no_tests_by_scenario")
def test_every_option_agrees_with_plain_loops(block):
    compared = 0
    for seed in range(200 * block, 200 * (block + 1)):
        *_, recipe = problem = random_problem(seed)
        try:
            losses = plain_losses(*problem)
        except oracle.CannotRun as reason:
            with pytest.raises(rl.InputError, match=str(reason)):
                ranked(*problem)
            continue
        result = ranked(*problem)
        sign = 1 if result.better == "lower" else -1
        # Ratings come from an iterative fit.
        digits = 4 if recipe["pool"] == "elo" else 9
        assert column(result, "score") == approx([sign * x for x in losses], abs=0.1**digits), seed
        losses = np.round(losses, digits) if recipe["pool"] == "elo" else losses
        expected = oracle.rank_of(dict(enumerate(losses)), ties=recipe["ties"])
        assert column(result, "rank") == list(expected.values()), seed
        compared += 1
    assert compared > 130


@pytest.mark.parametrize("block", range(3))
@pytest.mark.usefixtures("no_tests_by_scenario")
def test_label_order_units_and_direction_change_no_rank(block):
    compared = 0
    for seed in range(5000 + 80 * block, 5000 + 80 * (block + 1)):
        values, better, metric_weights, scenario_weights, recipe = random_problem(seed)
        recipe["missing"] = recipe["missing"].replace("penalty", "worst")
        # A shift is in the metric's own units.
        recipe["pool"] = recipe["pool"].removeprefix("shifted_")
        problem = (values, better, metric_weights, scenario_weights, recipe)
        try:
            plain_losses(*problem)
        except oracle.CannotRun:
            continue
        expected = column(ranked(*problem), "rank")
        rng = np.random.default_rng(seed)
        m, s, k, r = (rng.permutation(n) for n in values.shape)
        units = 10.0 ** rng.integers(-9, 10, len(better))
        if recipe["scale"] != "log_min_max" and recipe["pool"] != "geometric_mean":
            units *= rng.choice([-1, 1], len(better))
        reverse = {"lower": "higher", "higher": "lower"}
        better = [
            old * unit if isinstance(old, float) else old if unit > 0 else reverse[old]
            for old, unit in zip(better, units, strict=True)
        ]
        if not isinstance(metric_weights, str):
            metric_weights = [metric_weights[index] for index in k]
        changed = ranked(
            (values * units[:, None])[np.ix_(m, s, k, r)],
            [better[index] for index in k],
            metric_weights,
            [scenario_weights[index] for index in s],
            recipe,
        )
        assert column(changed, "rank") == [expected[index] for index in m], seed
        compared += 1
    assert compared > 50


@pytest.mark.parametrize("seed", range(10))
def test_row_order_changes_no_rank(seed):
    rng = np.random.default_rng(seed)
    keys = np.indices((5, 4, 3)).reshape(3, -1)
    table = pl.DataFrame(
        {
            name: [f"{name}{i}" for i in key]
            for name, key in zip(("method", "task", "seed"), keys, strict=True)
        }
    ).with_columns(rmse=rng.integers(1, 4, 60) / 10, auc=rng.integers(5, 8, 60) / 10)
    recipe = {"metrics": ["rmse", "auc"], "combine": RULES[seed % 5], "pool": POOLS[3 + seed % 5]}
    shuffled = table[rng.permutation(60)]
    assert column(rl.rank(shuffled, **recipe), "rank") == column(rl.rank(table, **recipe), "rank")


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        ({"missing": "error"}, "method 'A', scenario '2', metric 'm1'"),
        ({"missing": "penalty"}, "needs a stated penalty"),
        ({"missing": "skip", "combine": "topsis"}, "topsis needs every metric"),
        ({"scale": "anchors"}, r"metric 'm1'\. Add anchors="),
        ({"metric_weights": "merec"}, "merec needs scaled scores above zero"),
        ({"scenario_weights": {"1": 1}}, "no weight for '2'"),
        ({"scenario_weights": {"1": 1, "2": 1, "3": 1}}, "'3' matches nothing"),
        ({"scenario_weights": {"1": -1, "2": 2}}, "negative"),
        ({"metric_weights": {"m1": 0, "m2": 0}}, "every weight is zero"),
        ({"metric_weights": {"m1": NAN, "m2": 1}}, "not a finite number"),
        ({"better": "higher"}, "shapes the Benchmark"),
    ],
)
def test_a_recipe_that_cannot_run_says_where(recipe, message):
    data = bench([[[1, 2], [NAN, 3]], [[2, 1], [4, 5]], [[3, 3], [5, 4]]])
    with pytest.raises(rl.InputError, match=message):
        rl.rank(data, **recipe)


def test_trait_weights_multiply_and_match_numbers_by_value():
    traits = {"n": ["25.0", "25.0", "200"], "kind": ["a", "b", "b"]}
    sets = {"x": {"traits": {"n": {"25": 2, "2e2": 1}, "kind": {"a": 3, "b": 1}}}}
    plan = Plan.model_validate({"scenario_weights": sets})
    data = replace(bench([[1, 2, 3], [3, 2, 1]], traits=traits), plan=plan)
    assert rl.rank(data).scenario_weights == approx({"1": 6 / 9, "2": 2 / 9, "3": 1 / 9})
