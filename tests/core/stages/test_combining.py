"""The rules that combine metrics, by hand and against pymcdm."""

import numpy as np
import pytest
from pymcdm import methods
from pymcdm.methods.comet_tools import FunctionExpert
from pytest import approx

import ranklens as rl
from ranklens.mcda import rank_sensitivity

from helpers import (
    HIGHER,
    RULES,
    WEIGHTINGS,
    by_metrics,
    column,
)


def test_vikor_with_equal_worst_regrets():
    data = by_metrics([[9, 9, 0], [8, 8, 0], [0, 0, 1]])
    assert column(rl.rank(data, combine="vikor"), "rank") == [1, 2, 3]


@pytest.mark.parametrize("rule", RULES)
def test_opposites_tie_under_every_rule(rule):
    result = rl.rank(by_metrics([[1, 0], [0, 1]]), combine=rule)
    assert result.winners == ("A", "B")
    assert None not in column(result, "score")


@pytest.mark.parametrize("n", [3, 5, 12, 13])
@pytest.mark.parametrize("constant", [0, 0.7])
def test_a_constant_column_changes_no_order(n, constant):
    values = [[n - place, constant] for place in range(n)]
    report = rank_sensitivity(values, [HIGHER, HIGHER])
    assert report.n_combinations == 20
    assert (report.ranks == np.arange(1, n + 1)[:, None, None]).all()
    assert report.most_influential_factor is None
    for weighting in WEIGHTINGS:
        for rule in RULES:
            result = rl.rank(by_metrics(values), metric_weights=weighting, combine=rule)
            assert column(result, "rank") == list(range(1, n + 1))


def unchanged(values, cost=False):
    return values


@pytest.mark.parametrize("seed", range(10))
def test_rules_agree_with_pymcdm(seed):
    rng = np.random.default_rng(seed)
    z = rng.uniform(0.05, 0.95, (rng.integers(4, 9), rng.integers(2, 6)))
    n = z.shape[1]
    w, benefit = rng.dirichlet(np.ones(n)), np.ones(n)
    expert = FunctionExpert(lambda a, b: 1.0 if a @ w > b @ w else 0.0 if a @ w < b @ w else 0.5)
    expected = {
        "weighted_sum": 1 - methods.WSM(unchanged)(z, w, benefit, validation=False),
        "topsis": 1 - methods.TOPSIS(unchanged)(z, w, benefit, validation=False),
        "vikor": methods.VIKOR()(z, w, benefit, validation=False),
        "promethee_ii": (1 - methods.PROMETHEE_II("usual")(z, w, benefit, validation=False)) / 2,
        "comet": 1 - methods.COMET([[0, 1]] * n, expert)(z, validation=False),
    }
    data = by_metrics(z, anchors=(0, 1))
    for rule, losses in expected.items():
        result = rl.rank(data, combine=rule, metric_weights=dict(zip(data.metrics, w, strict=True)))
        assert column(result, "score") == approx(1 - losses, abs=1e-12), rule
