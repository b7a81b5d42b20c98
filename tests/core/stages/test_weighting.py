"""Metric weights derived from the data, by hand and against pymcdm."""

import numpy as np
import pytest
from pymcdm import weights
from pytest import approx

import ranklens as rl

from helpers import (
    WEIGHTINGS,
    by_metrics,
)


@pytest.mark.parametrize("weighting", WEIGHTINGS)
def test_rotations_tie(weighting):
    data = by_metrics([np.roll([1, 2, 3, 4], shift) for shift in range(4)])
    assert len(rl.rank(data, metric_weights=weighting).winners) == 4


@pytest.mark.parametrize("name", [*WEIGHTINGS, "merec"])
def test_weightings_agree_with_pymcdm(name):
    z = np.random.default_rng(1).uniform(0.05, 0.95, (7, 4))
    function = getattr(weights, f"{'standard_deviation' if name == 'std' else name}_weights")
    expected = function(z, np.ones(4)) if name == "merec" else function(z)
    found = rl.mcda.run(z, ["higher_is_better"] * 4, name, bounds=[(0, 1)] * 4).weights
    assert found == approx(expected, abs=1e-12)
