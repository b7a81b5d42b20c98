"""What moves the ranks: the choices or the data?"""

from itertools import product

import numpy as np
from pytest import approx

import ranklens as rl

from helpers import bench, column


def test_overall_shares_approach_those_of_all_possible_resamples():
    values = np.array([[1, 1, 1000], [2, 2, 10], [100, 100, 0]])
    pools = ["mean", "median", "mean_rank"]
    ranks = np.array(
        [
            [column(rl.rank(bench(values[:, drawn]), pool=pool), "rank") for pool in pools]
            for drawn in product(range(3), repeat=3)
        ]
    )
    total = ranks.var(axis=(0, 1)).sum()
    expected = {
        "pool": ranks.mean(0).var(0).sum() / total,
        "data": ranks.mean(1).var(0).sum() / total,
    }
    overall = rl.variance(bench(values), alternatives={"scale": []}, resamples=20_000).overall
    assert overall.shares == approx(expected, abs=0.015)
    assert overall.rank_sd == approx((total / 3) ** 0.5, abs=0.01)
    assert overall.total_effects["data"] == approx(1 - overall.shares["pool"])


def test_a_fixed_design_resamples_replicates_not_scenarios():
    noise = np.random.default_rng(0).normal(0, 0.01, (2, 4, 1, 8))
    data = bench(np.array([[1, 1, 1, 9], [2, 2, 2, 1]])[..., None, None] + noise)
    fixed = {"alternatives": {"scale": [], "summary": []}}
    assert rl.variance(data, resample="replicates", **fixed).overall.shares == {
        "pool": 1,
        "data": 0,
    }
    assert rl.variance(data, **fixed).overall.shares["data"] > 0.2


def test_without_movement_the_shares_are_undefined():
    found = rl.variance(bench([[[1, 1], [1, 1]], [[2, 2], [2, 2]]]))
    for shares in (found.overall, found.by_scenario):
        assert set(shares.shares.values()) == {None}
        assert (shares.interaction, shares.rank_sd) == (None, 0)
    assert found.kendall_w == 1


def test_the_noise_reference_matches_noise_and_exceeds_structure():
    rng = np.random.default_rng(0)
    few = {"resamples": 20, "alternatives": {"scale": [], "pool": [], "metric_weights": []}}
    noise = rl.variance(bench(rng.random((12, 20, 3))), **few).by_scenario
    assert noise.noise_reference > 0.7
    assert noise.shares["dataset"] == approx(noise.noise_reference, abs=0.02)
    ordered = rng.random((12, 1, 3)) + rng.normal(0, 0.01, (12, 20, 3))
    structured = rl.variance(bench(ordered), **few).by_scenario
    assert structured.shares["dataset"] < structured.noise_reference - 0.3
    assert rl.variance(bench([[1, 2], [2, 1]])).by_scenario is None


def test_the_trait_that_moves_ranks_is_named():
    traits = {"idle": list("xyxy"), "size": list("ssll")}
    found = rl.variance(bench([[1, 1, 2, 2], [2, 2, 1, 1]], traits=traits))
    assert found.by_trait.rows() == [("size", 1, approx(1 / 3)), ("idle", 0, approx(1 / 3))]
    assert found.kendall_w == 0


def test_the_overall_variance_keeps_the_declared_recipe():
    data = bench([[[1, 9]], [[2, 1]], [[9, 9]]], anchors={"m1": (0, 1), "m2": (0, 100)})
    assert rl.variance(data).overall.levels == {"scale": 4, "combine": 4}


def test_scenarios_of_weight_zero_are_not_counted():
    data = bench([[1, 1, 9, 9], [2, 2, 1, 1]])
    assert rl.variance(data, scenario_weights={"1": 1, "2": 1, "3": 0, "4": 0}).kendall_w == 1


def test_with_one_scenario_the_data_are_the_replicates():
    runs = np.array([[0.9, 0.7, 0.91], [0.7, 0.88, 0.89], [0.95, 0.86, 0.8]])
    found = rl.variance(bench(runs[:, None, None], "higher"))
    assert found.resampled == "replicates"
    assert found.overall.shares["data"] > 0.5
    assert "from resampling the replicates" in found.statements[0]


def test_without_any_sample_no_share_is_put_down_to_the_choices():
    found = rl.variance(bench([[[1, 9]], [[2, 5]], [[3, 12]]]))
    assert found.resampled is None
    assert "What the data add is unknown" in found.statements[0]
