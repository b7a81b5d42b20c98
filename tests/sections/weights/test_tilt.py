"""The tilt where the score is not linear: exact under a median, and searched for elsewhere."""

from itertools import product

import numpy as np
import pytest
from pytest import approx

import ranklens as rl
from ranklens.core.losses import Losses
from ranklens.core.stats.flips import median_tilt

import oracle
from helpers import CASES, NAN, bench, statuses


def test_the_tilt_under_a_median_is_exact():
    audit = rl.audit(CASES / "median_tilt.csv", better="lower", pool="median")
    flips = audit.weights.scenario
    assert (flips.tilt, flips.tilt_rival, flips.tilt_exact) == (approx(1.25), "B", True)
    assert statuses(audit)["weights"] == "fails"


def test_a_dominated_rival_never_flips_a_median():
    assert rl.weights(bench([[1, 5], [3, 10]]), pool="median").scenario.tilt is None


def test_no_tilt_moves_a_worst_case():
    flips = rl.weights(bench([[1, 5], [6, 2]]), pool="worst_case").scenario
    assert (flips.tilt, flips.tilt_exact) == (None, True)


def linear_programme_tilt(subject, rival, weights):
    """The definition, as one linear programme for each observed value."""
    from scipy.optimize import linprog

    n, least = len(weights), np.inf
    for c in rival[~np.isnan(rival)]:
        at_or_below = np.nan_to_num(np.where(rival <= c, 1.0, -1.0) + 0 * rival)
        at_or_above = np.nan_to_num(np.where(subject >= c, 1.0, -1.0) + 0 * subject)
        majorities = np.c_[-weights * [at_or_below, at_or_above], [0, 0]]
        solution = linprog(
            np.append(np.zeros(n), 1),
            A_ub=np.vstack([majorities, np.c_[np.eye(n), -np.ones(n)]]),
            b_ub=[-1e-6, -1e-6, *[0] * n],
            bounds=(1, 1e3),
        )
        least = min(least, solution.fun if solution.success else np.inf)
    return least if least < np.inf else NAN


def test_the_median_formula_solves_the_linear_programmes():
    rng = np.random.default_rng(0)
    for _ in range(60):
        n = rng.integers(2, 8)
        subject, rival = rng.integers(0, 6, (2, n)) + np.array([[0.0], [1.0]])
        subject[1:][rng.random(n - 1) < 0.15], rival[1:][rng.random(n - 1) < 0.15] = NAN, NAN
        weights = rng.dirichlet(np.full(n, 5))
        found = median_tilt(Losses.of(subject), Losses.of(rival), weights)
        assert found == approx(
            linear_programme_tilt(subject, rival, weights), rel=1e-3, nan_ok=True
        )


def plain_winners(data, pool, weights):
    recipe = {"missing": "worst", "summary": "mean", "scale": "none", "combine": "weighted_sum"}
    recipe |= {"pool": pool, "ties": "average"}
    losses = oracle.scores(data.values.tolist(), ["lower"], [1], weights, None, recipe)
    places = oracle.rank_of(dict(enumerate(losses)), ties="min")
    return tuple(method for method, place in places.items() if place == 1)


@pytest.mark.slow
@pytest.mark.parametrize("pool", ["trimmed_mean", "copeland"])
def test_a_search_finds_the_flips_at_every_corner(pool):
    rng, flippable = np.random.default_rng(1), 0
    for _ in range(12):
        data = bench(rng.normal(size=(4, 5)))
        flips = rl.weights(data, pool=pool, min_tilt=1.61, resamples=20).scenario
        winners = {plain_winners(data, pool, corner) for corner in product((5, 8), repeat=5)}
        if len(winners) > 1:
            flippable += 1
            assert flips.tilt <= 1.6
    assert flippable >= 2
