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
    assert column(higher, "score")[0] == approx((2 / 8 + 30 / 20) / 2)
    ranged = bench(values, references=["C", "D"], exclude_methods=["C", "D"])
    result = rl.rank(ranged, scale="reference_range")
    assert column(result, "score") == approx([(1 / 7 + 0.5) / 2, (3 / 7 - 0.5) / 2])
    assert "outside_anchors" in codes(result)
    with pytest.raises(rl.InputError, match=r"references that differ.*scenario '1'"):
        rl.rank(bench(values, references=["C"]), scale="reference_range")


def test_anchors_are_mirrored_and_clipped_on_request():
    values = [[0.6], [1.2]]
    assert column(rl.rank(bench(values, "higher", anchors=(0.5, 1))), "score") == approx([0.2, 1.4])
    clipped = bench(values, "higher", anchors=(0.5, 1), clip=True)
    assert column(rl.rank(clipped), "score") == approx([0.2, 1])


def test_each_metric_keeps_its_declared_scale():
    metrics = {"a": {"anchors": (0, 10)}, "b": {"scale": "rank"}, "c": {}}
    result = rl.rank(by_metrics([[1, 5, 0], [2, 7, 1], [6, 100, 4]], "lower", metrics=metrics))
    assert result.cells.filter(method="B")["scaled"].to_list() == approx([0.2, 0.5, 0.25])
    assert any(f.message.startswith("No scaling is stated for c,") for f in result.findings)


def test_anchors_from_a_column_correct_for_chance():
    values, chance = [[0.7, 0.19, 0.1], [0.55, 0.28, 0.25]], {"chance": [0.5, 0.1, 0.25]}
    result = rl.rank(bench(values, "higher", traits=chance, anchors=("chance", 1), clip=True))
    assert (result.better, column(result, "score")) == ("higher", approx([1 / 6, 0.1]))
    assert result.cells.filter(method="A")["scaled"].to_list() == approx([0.6, 0.9, 1])


def test_a_ratio_of_scores_is_higher_is_better():
    data = bench([[400, 80], [150, 150], [100, 100]], "higher", references="C", exclude_methods="C")
    assert column(rl.rank(data, scale="ratio"), "score") == approx([2.4, 1.5])
    assert column(rl.rank(data, scale="ratio", pool="geometric_mean"), "score") == approx(
        [3.2**0.5, 1.5]
    )


def test_anchors_that_are_methods_keep_their_order():
    values = [[30, 8, 5], [20, 6, 5], [10, 0, 6], [50, 4, 2]]
    settings = {"methods": ["A", "B", "random", "human"], "exclude_methods": ["random", "human"]}
    result = rl.rank(bench(values, "higher", anchors=("random", "human"), **settings))
    assert column(result, "score") == approx([(0.5 + 2 + 0.25) / 3, (0.25 + 1.5 + 0.25) / 3])
    assert "anchors_reversed" in codes(result)
    with pytest.raises(rl.InputError, match="would turn the ranking round"):
        bench(values, "higher", anchors=("human", "random"), **settings)


@pytest.mark.parametrize(
    ("chance", "message"),
    [([0.5, None], "has no number in scenario '2'"), ([0.5, 1], "are equal in scenario '2'")],
)
def test_an_anchor_that_sets_no_scale_is_refused(chance, message):
    with pytest.raises(rl.InputError, match=message):
        bench([[0.7, 0.2], [0.6, 0.3]], "higher", traits={"chance": chance}, anchors=("chance", 1))


def test_a_one_sided_target_counts_only_the_excess(cli, tmp_path):
    (tmp_path / "r.csv").write_text("test,n,size\nA,10,0.01\nA,20,0.02\nB,10,0.05\nB,20,0.07\n")
    keys = "--method", "test", "--scenario", "n", "--json"
    at_most = cli("audit", "r.csv", "--metric", "size<=0.05", *keys).json
    assert [row["score"] for row in at_most["ranking"]] == approx([0, 0.01])
    assert "worst_case" in at_most["choices"]["options"]["pool"]
    assert at_most["worst_scenarios"][1] == {
        "method": "B",
        "metric": "size",
        "scenario": "20",
        "value": 0.07,
    }
    at_least = cli("rank", "r.csv", "--metric", "size>=0.05", *keys).json
    assert [row["score"] for row in at_least["ranking"]] == approx([0, 0.035])
