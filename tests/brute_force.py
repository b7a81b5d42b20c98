"""Random tables, and checks of a reported flip that rank the table again."""

import numpy as np
from pytest import approx

import ranklens as rl

from helpers import NAN, bench, rows_by


def problem(seed, n_metrics=1, failures=False):
    rng = np.random.default_rng(seed)
    shape = (rng.integers(2, 6), rng.integers(2, 7), n_metrics)
    values = rng.integers(1, 6, shape).astype(float) if seed % 3 == 0 else rng.uniform(1, 9, shape)
    if failures:
        values[1:][rng.random(values[1:].shape) < 0.15] = NAN
    weights = rng.integers(0 if seed % 4 == 0 else 1, 5, shape[1]).astype(float)
    weights[0] += 1
    data = bench(values, ["lower", "higher"][seed % 2])
    return data, dict(zip(data.scenarios, weights / weights.sum(), strict=True))


def assert_witness_is_tight(data, recipe, choice, declared, flips):
    """It flips the winner, and 99.9% of the move does not."""
    (winner,) = rl.rank(data, **recipe | {choice: declared}).winners
    at_witness = rl.rank(data, **recipe | {choice: flips.witness})
    places = rows_by(at_witness.ranking, "method")
    assert places[flips.rival]["rank"] <= places[winner]["rank"]
    assert sum(abs(flips.witness[k] - declared[k]) for k in declared) / 2 == approx(flips.shift)
    if flips.shift < 1e-11:
        return  # The rule jumps at the declared weights, so any move at all flips it.
    nearly = {k: 0.001 * declared[k] + 0.999 * flips.witness[k] for k in declared}
    dominated = {worse for better, worse in flips.dominance if better == winner}
    assert set(rl.rank(data, **recipe | {choice: nearly}).winners) - dominated == {winner}


def assert_tipping_weights_flip(data, recipe, choice, declared, flips):
    (winner,) = rl.rank(data, **recipe | {choice: declared}).winners
    for label, weight, rival, now in flips.tipping.drop_nulls().iter_rows():
        moved = {k: w * (1 - weight) / (1 - now) for k, w in declared.items()} | {label: weight}
        places = rows_by(rl.rank(data, **recipe | {choice: moved}).ranking, "method")
        assert places[rival]["rank"] <= places[winner]["rank"]
