"""The errors of shares, and the counts behind errors. Expected values are worked by hand."""

import numpy as np
import polars as pl
import pytest

import ranklens as rl
from ranklens import Benchmark

# 0.9 of 100: 0.09 / 99 is below (92 / 104) (12 / 104) / 104. For 0.5, 0.25 / 99 is the larger.
NINETY_OF_100, HALF_OF_100 = (92 * 12 / 104**3) ** 0.5, (0.25 / 99) ** 0.5
ALL_OF_25, ALL_OF_10 = (27 * 2 / 29**3) ** 0.5, (12 * 2 / 14**3) ** 0.5


def read(columns, **settings):
    return rl.read(pl.DataFrame({"method": ["A", "B"]} | columns), **settings)


def codes(bench):
    return [finding.code for finding in bench.source.findings]


@pytest.mark.parametrize("whole", [1, 100])
@pytest.mark.parametrize("metric", ["accuracy", "solved"])
@pytest.mark.parametrize("items", [100, "n"])
def test_items_give_the_error_of_a_fraction_or_a_percent(whole, metric, items):
    columns = {metric: [0.9 * whole, 0.5 * whole], "n": [100, 100]}
    bench = read(columns, metrics={metric: "higher"}, items=items)
    assert bench.errors.ravel() / whole == pytest.approx([NINETY_OF_100, HALF_OF_100])
    assert bench.error_df.ravel().tolist() == [99, 99]
    assert bench.small_sample_errors is None


def test_a_larger_reported_error_stands():
    bench = read({"accuracy": [0.9, 0.5], "accuracy_se": [0.2, 0.001]}, items=100)
    assert bench.errors.ravel() == pytest.approx([0.2, HALF_OF_100])


def test_items_may_be_a_trait_of_a_side_table_or_of_an_array(tmp_path):
    (tmp_path / "sizes.csv").write_text("dataset,size\nx,100\ny,25\n")
    table = pl.DataFrame({"method": [*"AABB"], "dataset": [*"xyxy"], "acc": [0.9, 1, 0.5, 1]})
    from_array = Benchmark.from_array(
        [[0.9, 1], [0.5, 1]], metrics=["acc"], traits={"size": [100, 25]}, items="size"
    )
    for bench in (rl.read(table, traits=tmp_path / "sizes.csv", items="size"), from_array):
        expected = [NINETY_OF_100, ALL_OF_25, HALF_OF_100, ALL_OF_25]
        assert bench.errors.ravel() == pytest.approx(expected)
        assert bench.error_df.ravel().tolist() == [99, 24, 99, 24]


def test_a_blank_count_and_a_metric_that_is_no_share_get_no_error():
    columns = {"acc": [0.9, 0.5], "rmse": [0.2, 0.3], "size": [7.0, 13.0], "n": [100, None]}
    bench = read(columns, metrics={"acc": None, "rmse": None, "size": "lower"}, items="n")
    assert bench.errors.ravel() == pytest.approx([NINETY_OF_100] + [np.nan] * 5, nan_ok=True)
    assert "items_missing" in codes(bench)


def test_items_without_any_share_are_refused():
    with pytest.raises(rl.InputError, match="there is none among 'rmse'"):
        read({"rmse": [0.2, 0.3]}, items=100)


def test_a_count_below_one_is_refused_with_its_place():
    with pytest.raises(rl.InputError, match="is no number of items"):
        read({"acc": [0.2, 0.3], "n": [5, 0]}, items="n")


def test_an_error_of_zero_takes_the_count_that_the_method_implies_elsewhere():
    # 0.6 × 0.4 / 0.1² + 1 = 25 items. B's results imply another count, which says nothing of A.
    bench = Benchmark.from_array(
        [[1, 0.6], [0.5, 0.5]], errors=[[0, 0.1], [0.25, 0.25]], metrics=["acc"]
    )
    assert bench.errors.ravel() == pytest.approx([ALL_OF_25, 0.1, 0.25, 0.25])
    assert bench.error_df.ravel() == pytest.approx([24, np.nan, np.nan, np.nan], nan_ok=True)
    assert bench.small_sample_errors is None
    assert "items_implied" in codes(bench)


def test_an_error_of_zero_without_any_count_may_be_of_a_small_sample():
    bench = read({"accuracy": [100.0, 93.0], "accuracy_se": [0.0, 1.28]})
    assert bench.errors.ravel().tolist() == [0, 1.28]
    assert bench.small_sample_errors.ravel() == pytest.approx(
        [100 * ALL_OF_10, np.nan], nan_ok=True
    )
    assert bench.error_df is None
    assert read({"rmse": [1.0, 0.93], "rmse_se": [0.0, 0.01]}).small_sample_errors is None


def test_the_runs_behind_a_standard_deviation_give_its_degrees_of_freedom():
    columns = {"rmse": [18.0, 21.3], "rmse_sd": [1.8, 1.8], "n": [3, 9]}
    bench = read(columns, spread="sd", runs="n")
    assert bench.errors.ravel() == pytest.approx([1.8 / 3**0.5, 0.6])
    assert bench.error_df.ravel().tolist() == [2, 8]
