"""Putting metrics on one scale."""

import pytest
from pytest import approx

import ranklens as rl

from helpers import (
    bench,
    by_metrics,
    codes,
    column,
    error_and_runtime,
)


def test_unscaled_metrics_are_not_added():
    with pytest.raises(rl.InputError, match="none needs a single metric"):
        rl.rank(error_and_runtime(), scale="none")


@pytest.mark.parametrize("recipe", [{"scale": "ratio"}, {"pool": "geometric_mean"}])
def test_zeros_are_refused_by_name(recipe):
    with pytest.raises(rl.InputError, match=r"needs positive values.*method 'A', scenario '1'"):
        rl.rank(bench([[0, 0], [1, 2]], references=["A"]), **recipe)


def test_ratio_and_reference_range_with_excluded_references():
    values = [[2, 30], [4, 10], [8, 20], [1, 40]]
    ratio = rl.rank(bench(values, references=["C"], exclude_methods=["C", "D"]), scale="ratio")
    assert column(ratio, "score") == approx([(2 / 8 + 30 / 20) / 2, (4 / 8 + 10 / 20) / 2])
    assert "mean_of_ratios" in codes(ratio)
    higher = rl.rank(bench(values, "higher", references=["C"]), scale="ratio")
    assert column(higher, "score")[0] == approx((8 / 2 + 20 / 30) / 2)
    ranged = bench(values, references=["C", "D"], exclude_methods=["C", "D"])
    result = rl.rank(ranged, scale="reference_range")
    assert column(result, "score") == approx([(1 / 7 + 0.5) / 2, (3 / 7 - 0.5) / 2])
    assert "outside_anchors" in codes(result)
    with pytest.raises(rl.InputError, match=r"references that differ.*scenario '1'"):
        rl.rank(bench(values, references=["C"]), scale="reference_range")


def test_anchors_are_mirrored_and_clipped_on_request():
    values = [[0.6], [1.2]]
    assert column(rl.rank(bench(values, "higher", anchors=(0.5, 1))), "score") == approx(
        [0.8, -0.4]
    )
    clipped = bench(values, "higher", anchors=(0.5, 1), clip=True)
    assert column(rl.rank(clipped), "score") == approx([0.8, 0])


def test_each_metric_keeps_its_declared_scale():
    metrics = {"a": {"anchors": (0, 10)}, "b": {"scale": "rank"}, "c": {}}
    result = rl.rank(by_metrics([[1, 5, 0], [2, 7, 1], [6, 100, 4]], "lower", metrics=metrics))
    assert result.cells.filter(method="B")["scaled"].to_list() == approx([0.2, 0.5, 0.25])
    assert any(f.message.startswith("No scaling is stated for c,") for f in result.findings)
