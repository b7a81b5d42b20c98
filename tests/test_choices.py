"""The multiverse of recipes, failed runs as a choice, and the split of variance."""

from itertools import product

import numpy as np
import polars as pl
import pytest
from pytest import approx
from scipy.stats import kendalltau

import ranklens as rl
from ranklens.core.stages.choices import CHOICES
from ranklens.core.stats.variance import PartialSums, complete_grid, decompose

from helpers import NAN, bench, codes, column, rows_by


@pytest.fixture(scope="module")
def messy():
    values = np.random.default_rng(4).uniform(1, 2, (4, 5, 2, 3))
    values[1, 2, 0] = values[2, 3, 1, 0] = NAN
    return bench(values)


def test_every_recipe_equals_ranking_with_it(messy):
    found = rl.choices(messy)
    # Under skip, B lacks a metric, which only the weighted sum can combine.
    assert found.n_recipes == 3 * 2 * 3 * 4 * 4 * 3 - 2 * 3 * 4 * 3 * 3
    assert set(found.dropped["option"]) == {"topsis", "vikor", "promethee_ii"}
    assert found.recipes["declared"].to_list() == [True] + [False] * (found.n_recipes - 1)
    table, declared = found.multiverse(), column(rl.rank(messy), "rank")
    assert len(table) == 4 * found.n_recipes
    for number in range(1, found.n_recipes + 1, 11):
        rows = table.filter(recipe=number).sort("method")
        result = rl.rank(messy, **{choice: rows[choice][0] for choice in CHOICES})
        assert rows["score"].to_list() == approx(column(result, "score"))
        assert rows["rank"].to_list() == column(result, "rank")
        assert found.recipes["tau"][number - 1] == approx(
            kendalltau(declared, rows["rank"]).statistic
        )
    for method, best, worst, fewest, changes in found.methods.iter_rows():
        own = table.filter(method=method)
        assert (best, worst) == (own["rank"].min(), own["rank"].max())
        won = table.filter(pl.col("rank") == pl.col("rank").min().over("recipe"), method=method)
        assert (fewest, found.wins.get(method, 0)) == (won["changes"].min(), len(won))
        if changes is not None:
            assert method in rl.rank(messy, **dict(c.split(" = ") for c in changes)).winners


def test_choices_that_cannot_matter_are_not_varied():
    found = rl.choices(bench([[1, 1, 1000], [2, 2, 10], [100, 100, 0]]))
    assert found.options == {
        "scale": ("declared", "min_max", "zscore", "rank"),
        "pool": ("mean", "median", "mean_rank"),
    }
    assert rows_by(found.not_varied, "choice")["missing"]["reason"] == "no run failed"
    assert ("pool", "mean_rank", ["A"]) in found.flips.rows()


def test_listed_alternatives_replace_the_defaults_and_may_be_dropped():
    alternatives = {"scale": [], "pool": ["worst_case", "geometric_mean"]}
    found = rl.choices(bench([[0, 9], [5, 6]]), alternatives=alternatives)
    assert (found.n_recipes, found.flips.rows()) == (2, [("pool", "worst_case", ["B"])])
    assert "positive values" in found.dropped["reason"][0]
    assert "option_dropped" in codes(found)


def test_the_ranking_under_each_failure_policy():
    found = rl.failures(bench([[9, NAN], [5, 9], [1, 1]], "higher", penalty=7))
    scores = {
        policy: score for policy, method, score, _ in found.policies.iter_rows() if method == "A"
    }
    assert scores == {"worst": 5, "skip": 9, "drop": 9, "penalty": 8}
    assert rl.failures(bench([[1], [2]])) is None


def test_the_decomposition_recovers_constructed_effects():
    a, b, c = np.meshgrid([-1, 1], [-1, 0, 1], [-1, -1, 1, 1], indexing="ij")
    # Their variances are 9, 8/3, 0 and, for the product of a and c, 1.
    grid = np.stack([10 + 3 * a + 2 * b + a * c, np.full(a.shape, 4)], axis=-1).astype(float)
    total = 9 + 8 / 3 + 1
    in_chunks = (PartialSums.of(grid[:, :, :1]) + PartialSums.of(grid[:, :, 1:])).decomposition()
    for split in (decompose(grid), in_chunks):
        assert split.pooled(split.main) == approx(np.array([9, 8 / 3, 0]) / total)
        assert split.pooled(split.overall) == approx(np.array([10, 8 / 3, 1]) / total)
        assert split.pooled(split.interaction) == approx(1 / total)
        assert [split.pooled(each) for each in split.pairs.values()] == approx([0, 1 / total, 0])
        assert split.rank_sd == approx((total / 2) ** 0.5)
        assert np.isnan(split.per_method(split.main)[:, 1]).all()


def test_the_level_that_fails_most_is_dropped_first():
    failing = np.zeros((3, 4), dtype=bool)
    failing[0, :3] = failing[1, 0] = True
    assert [kept.tolist() for kept in complete_grid(failing)] == [[1, 2], [1, 2, 3]]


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


def test_the_same_seed_gives_the_same_audit(messy):
    small = {"resamples": 30, "alternatives": {"combine": [], "metric_weights": []}}
    first = rl.audit(messy, seed=3, **small).to_dict()
    assert rl.audit(messy, seed=3, **small).to_dict() == first
    assert rl.audit(messy, seed=4, **small).to_dict()["variance"] != first["variance"]


def test_the_overall_variance_keeps_the_declared_recipe():
    data = bench([[[1, 9]], [[2, 1]], [[9, 9]]], anchors={"m1": (0, 1), "m2": (0, 100)})
    assert rl.variance(data).overall.levels == {"scale": 4, "combine": 4}


def test_a_method_that_never_succeeds_does_not_switch_the_failures_check_off():
    audit = rl.audit(bench([[9, NAN], [5, 9], [1, 1], [NAN, NAN]], "higher"))
    assert not audit.verdict.passed
    assert "A is first if failed runs are left out (without D" in audit.verdict.text


def test_scenarios_of_weight_zero_are_not_counted():
    data = bench([[1, 1, 9, 9], [2, 2, 1, 1]])
    assert rl.variance(data, scenario_weights={"1": 1, "2": 1, "3": 0, "4": 0}).kendall_w == 1
