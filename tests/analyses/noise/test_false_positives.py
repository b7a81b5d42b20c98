"""Pure noise is rarely called a sure lead."""

import pytest

import ranklens as rl

from helpers import bench, sample


@pytest.mark.parametrize(
    "recipe", [{"pool": "mean_rank"}, {"scale": "min_max"}, {"summary": "median"}]
)
def test_ranks_of_pure_noise_are_rarely_called_sure(recipe):
    wrong = 0
    for seed in range(60):
        sets = rl.uncertainty(
            bench(sample((8, 1, 1, 6), seed, 0)), over="replicates", resamples=200, **recipe
        )
        wrong += sets.rank_sets["low"].max() > 1
    assert wrong <= 6


@pytest.mark.parametrize("pool", ["copeland", "worst_case"])
def test_a_lucky_lead_under_a_saturating_pool_is_rarely_called_sure(pool):
    tables = (bench(sample((10, 50), seed, 0)) for seed in range(40))
    found = [rl.uncertainty(x, over="scenarios", pool=pool, resamples=100) for x in tables]
    assert sum(sets.rank_sets["low"].max() > 1 for sets in found) <= 3
