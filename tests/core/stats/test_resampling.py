"""Bootstrap draws from shared pools, against the same draws spelt out and against theory."""

import numpy as np
import pytest
from pytest import approx

from ranklens.core.stages.draws import PooledCounts
from ranklens.core.stages.summaries import SUMMARIES, Sample
from ranklens.core.stats.resampling import CellBootstrap, drawn_together


def ragged_runs(paired):
    values = np.random.default_rng(0).normal(size=(12, 2, 3, 9))
    values[:4, ..., 5:] = np.nan
    if not paired:
        values[:, :, 1, 3:] = np.nan
    return values, ~np.isnan(values[:, 0, : 1 if paired else None])


@pytest.mark.parametrize("paired", [True, False])
@pytest.mark.parametrize("summary", SUMMARIES)
def test_pooled_counts_give_what_they_would_spelt_out(paired, summary):
    values, units = ragged_runs(paired)
    pooled = CellBootstrap(units).counts(np.random.default_rng(1), 300)
    assert isinstance(pooled, PooledCounts)
    counts, kernel, some = pooled.spelt_out(), SUMMARIES[summary].kernel, np.array([2, 1])
    assert ((counts * units).sum(-1) == units.sum(-1)).all()
    found, expected = (kernel(Sample(values, x).of_methods(some)) for x in (pooled, counts))
    np.testing.assert_allclose(found, expected, atol=1e-12)


def test_cells_that_share_a_pool_vary_independently():
    # Cells with the same runs would move as one if they took the same rows.
    runs = np.random.default_rng(0).normal(size=20)
    values = np.tile(runs, (30, 1, 2, 1))
    counts = CellBootstrap(np.ones((30, 2, 20), bool)).counts(np.random.default_rng(1), 8000)
    gaps = np.diff(SUMMARIES["mean"].kernel(Sample(values, counts)).mean(1))
    assert gaps.std() == approx(runs.std() * (2 / 20 / 30) ** 0.5, rel=0.04)


def test_a_diverged_value_moves_no_other_centre():
    values = np.array([-1e18, 1, 2, -3, -4, 9, np.nan, 1e18])
    expected = [-1e18, 1.5, 1.5, -3.5, -3.5, 9, np.nan, 1e18]
    np.testing.assert_array_equal(drawn_together(values, np.full(8, 1.5)), expected)
