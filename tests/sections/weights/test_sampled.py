"""Who wins under weights drawn at random?"""

import numpy as np
from pytest import approx
from scipy.stats import beta

import ranklens as rl

from helpers import (
    bench,
    column,
)


def test_ties_count_half_and_split_their_draws():
    result = rl.rank(bench([[0.7], [0.7], [0.1]], "higher"), pool="win_rate")
    assert (column(result, "score"), result.better) == ([0.75, 0.75, 0], "higher")
    flips = rl.weights(bench([[0.7, 0.7], [0.7, 0.7], [0.1, 0.1]], "higher")).scenario
    assert flips.sampled[0].win_share == {"A": 0.5, "B": 0.5, "C": 0}
    assert (flips.shift, flips.tilt) == (0, 1)


def test_tiny_sampled_weights_do_not_turn_a_lead_into_a_tie():
    values = np.ones((3, 400))
    values[:, :2] = [[1, 9], [5, 6], [6, 9]]
    sampled = rl.weights(bench(values), resamples=2000).scenario.sampled[0]
    assert sampled.win_share["A"] == approx(beta(0.005, 0.005).sf(3 / 7), abs=0.04)
    assert sampled.win_share["C"] == 0
    assert np.sum(list(sampled.acceptability.values()), axis=0) == approx([1, 1, 1])


def test_central_weights_are_the_mean_winning_weights():
    central = (
        rl.weights(bench([[1, 9], [5, 6]]), resamples=20000).scenario.sampled[0].central_weights
    )
    assert central["A"]["1"] == approx((3 / 7 + 1) / 2, abs=0.006)
    assert central["B"]["1"] == approx(3 / 14, abs=0.006)


def test_a_dominated_method_wins_no_draw_under_any_pool():
    flips = rl.weights(bench([[1, 2, 3], [1, 3, 4]]), pool="median").scenario
    assert flips.sampled[0].win_share == {"A": 1, "B": 0}
