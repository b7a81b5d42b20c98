"""Which ranks can a method reach under some weights?"""

from itertools import combinations, product

import numpy as np
import pytest

import ranklens as rl

from helpers import POOLS, bench, rows_by


@pytest.mark.parametrize("seed", range(12))
def test_attainable_ranks_equal_a_sweep_of_every_region(seed):
    """With three scenarios, ranks change only where two of the pairwise lines cross."""
    values = np.random.default_rng(seed).random((7, 3))
    lines = [a - b for a, b in combinations(values, 2)] + list(np.eye(3))
    crossings = np.array([np.cross(a, b) for a, b in combinations(lines, 2)])
    crossings = crossings[np.abs(crossings.sum(1)) > 1e-9]
    crossings /= crossings.sum(1, keepdims=True)
    nudges = 1e-7 * np.random.default_rng(0).normal(size=(300, 3))
    points = (crossings[:, None] + nudges).reshape(-1, 3)
    scores = points[(points > 0).all(1)] @ values.T
    places = scores.argsort(1).argsort(1) + 1
    found = rl.weights(bench(values), resamples=20).scenario.attainable.sort("method")
    assert found["best_rank"].to_list() == places.min(0).tolist()
    assert found["worst_rank"].to_list() == places.max(0).tolist()
    assert found["can_win"].to_list() == (places.min(0) == 1).tolist()
    assert found["proven"].all()


def test_a_method_that_only_a_mixture_beats_cannot_win():
    table = rl.weights(bench([[0, 10], [10, 0], [6, 6], [5, 5]])).scenario.attainable
    assert dict(table.select("method", "can_win").iter_rows()) == {
        "A": True,
        "B": True,
        "C": False,
        "D": True,
    }
    table = rl.weights(bench([[0, 10], [10, 0], [6, 6]])).scenario.attainable
    assert rows_by(table, "method")["C"] == {
        "method": "C", "can_win": False, "best_rank": 2, "worst_rank": 3, "proven": True
    }  # fmt: skip


@pytest.mark.parametrize(("pool", "n_methods"), [*product(POOLS, [6]), ("mean", 45)])
def test_sampled_weights_stay_inside_the_attainable_range(pool, n_methods):
    rng = np.random.default_rng(n_methods)
    values = rng.uniform(1, 2, (n_methods, 5)) + np.arange(n_methods)[:, None] / n_methods
    data = bench(values, methods=[f"M{index}" for index in range(n_methods)])
    table = rl.weights(data, pool=pool, resamples=20, top=8).scenario.attainable
    assert len(table) >= min(n_methods, 8)
    for weights in rng.dirichlet(np.full(5, 0.5), 40):
        stated = dict(zip(data.scenarios, weights, strict=True))
        result = rl.rank(data, pool=pool, scenario_weights=stated, ties="min")
        places = rows_by(result.ranking, "method")
        for method, _, best, worst, _ in table.iter_rows():
            assert best <= places[method]["rank"] <= worst
