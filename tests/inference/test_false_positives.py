"""Pure noise is rarely called a sure lead."""

from pathlib import Path

import numpy as np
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


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "most"),
    [
        ("Shared labels, 12 × 100", 0.07),
        ("10 repeats of 10 folds, 1 data set", 0.07),
        ("One method run once, 10 × 20", 0.07),
        ("Bias with unequal noise, 150 × 100", 0.05),
        ("Reported errors, 5 × 1", 0.07),
        ("`iqm`, 2 runs against 30 in 3 scenarios", 0.06),
        ("`iqm`, 1 × 8", 0.06),
    ],
)
def test_equal_methods_are_rarely_told_apart(name, most, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "scripts")
    from calibrate import DESIGNS, certified, seeded

    (design,), rng = (each for each in DESIGNS if each.name == name), seeded(name)
    assert np.mean([certified(design, design.losses(rng))[0] != 0 for _ in range(500)]) <= most
