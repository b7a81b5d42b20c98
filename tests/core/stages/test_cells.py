"""From runs to cells: summaries, and what a failed run counts as."""

import numpy as np
import pytest
from pytest import approx

import ranklens as rl

from helpers import (
    NAN,
    bench,
    by_metrics,
    codes,
    column,
    exactly,
)


def test_failing_is_not_free():
    result = rl.rank(bench([[2, NAN], [1, 100]]))
    assert (result.winners, column(result, "score")) == (("B",), [51, 50.5])
    assert {"failed_runs", "fill_suppliers"} <= codes(result)


def test_an_infinite_cost_is_a_failed_run():
    result = rl.rank(
        by_metrics([[0.9, 1], [0.8, 2], [0.95, np.inf]], ["higher", "lower"]), missing="worst"
    )
    cost = result.cells.filter(metric="m2")
    assert (result.shape.failed_runs, cost["failed"].to_list()) == (1, [0, 0, 1])
    assert cost["scaled"].to_list() == [0, 1, 1]


def test_skipped_runs_leave_each_metric_its_own_count():
    values = [[[[1, 2, 3], [5, NAN, 7]]], [[[2, 3, 4], [5, 6, 9]]]]
    cells = rl.rank(bench(values), missing="skip").cells.filter(method="A")
    assert (cells["value"].to_list(), cells["n"].to_list()) == ([2, 6], [3, 2])
    assert cells["se"].to_list() == exactly([3**-0.5, 1])


def test_failed_runs_cannot_cancel_a_bias():
    values = [[[[-1, NAN]]], [[[2, 2]]], [[[1.2, 1.2]]]]
    result = rl.rank(bench(values, 0.0), missing="worst")
    assert column(result, "score") == approx([1.5, 2, 1.2])
    assert result.cells["value"].to_list() == [-1, 2, 1.2]


def test_the_median_of_a_rate_stays_its_mean():
    result = rl.rank(bench([[[[1, 1, 0]]], [[[1, 1, 1]]]], "higher"), summary="median")
    assert column(result, "score") == approx([2 / 3, 1])
    assert "median_not_used" in codes(result)


def test_an_infinitely_good_value_is_refused():
    with pytest.raises(rl.InputError, match="infinitely good"):
        bench([[1], [np.inf]], "higher")
