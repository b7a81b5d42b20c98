"""Benchmarks made from arrays."""

import numpy as np
import pandas as pd
import pytest

import ranklens as rl


def from_array(values, **settings):
    return rl.Benchmark.from_array(values, better="lower", methods=list("ABC"), **settings)


@pytest.mark.parametrize("missing", [None, np.nan, np.float32("nan"), pd.NA])
def test_a_missing_trait_is_no_level(missing):
    bench = from_array(np.ones((3, 3)), traits={"kind": ["None", missing, 7]})
    assert bench.traits == {"kind": ("None", None, "7")}


def test_errors_follow_their_runs():
    values = [[1, np.nan, 2], [3, np.nan, 4], [5, np.nan, np.nan]]
    errors = [[0.1, 9, 0.2], [0.3, 9, np.nan], [0.5, 9, 0.6]]
    bench = from_array(values, errors=errors, exclude_methods="A", references="A")
    expected = [[0.3, np.nan], [0.5, np.nan], [0.1, 0.2]]
    np.testing.assert_array_equal(bench.errors[:, :, 0, 0], expected)
    assert from_array(values, errors=np.full((3, 3), np.nan)).errors is None


@pytest.mark.parametrize(("errors", "expected"), [([1, 1, 1], "shape"), ([[-1]] * 3, "0 or more")])
def test_bad_errors(errors, expected):
    with pytest.raises(rl.InputError, match=expected):
        from_array([[1], [2], [3]], errors=errors)
