"""The split of a grid's variance among its factors."""

import numpy as np
from pytest import approx

from ranklens.core.stats.variance import PartialSums, complete_grid, decompose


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
