"""Every way of counting Copeland's wins agrees with comparing all pairs."""

import numpy as np
import pytest

from ranklens.core.losses import Losses, ranks
from ranklens.core.stages.copeland import Duels, rivals_beaten


@pytest.mark.parametrize("shape", [(3, 60), (9, 128), (140, 40), (20, 500), (4, 5, 9), (2, 9, 70)])
@pytest.mark.parametrize("kind", ["equal", "one_removed", "uneven", "batch"])
def test_with_ties_and_gaps(shape, kind):
    rng = np.random.default_rng(0)
    losses = np.where(rng.random(shape) < 0.1, np.nan, rng.integers(0, 9, shape))
    # The first method wins everywhere, which takes the counts to the ends of their range.
    losses[..., 0], losses[..., -1, 1:] = -1, rng.integers(0, 9, shape[-1] - 1)
    n_scenarios, n_rows = shape[-2], shape[0] if len(shape) > 2 else 3
    weights = {
        "equal": np.ones(n_scenarios),
        "one_removed": np.arange(n_scenarios) > 0,
        "uneven": rng.integers(1, 4, n_scenarios),
        "batch": rng.integers(1, 4, (n_rows, n_scenarios)),
    }[kind]
    signs = np.nan_to_num(np.sign(losses[..., None, :] - losses[..., None]))
    lead = (weights[..., None, None] * signs).sum(-3)
    beaten = (lead > 0).sum(-1) + ((lead == 0).sum(-1) - 1) / 2
    found = rivals_beaten(Duels.of(ranks(Losses.of(losses))), weights / 7)
    assert (-found.value == beaten).all()
