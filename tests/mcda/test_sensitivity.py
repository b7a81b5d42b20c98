"""`rank_sensitivity`, by hand and against published shares."""

import csv
import json

import numpy as np
import pytest
from pytest import approx

import ranklens as rl
from ranklens import mcda
from ranklens.cards import polarities_for
from ranklens.mcda import rank_sensitivity

from helpers import (
    HIGHER,
    LOWER,
    NAN,
    exactly,
)

TENSOR = np.random.default_rng(0).uniform(1, 2, (6, 5, 3))
MIXED = [HIGHER, LOWER, HIGHER]


def test_variance_shares_of_a_small_matrix():
    report = rank_sensitivity([[0.9, 30], [0.7, 50], [0.5, 40], [0.3, 70]], [HIGHER, LOWER])
    shares = (report.weighting_share, report.aggregation_share, report.interaction_share)
    assert shares == exactly((3 / 19, 4 / 19, 12 / 19))
    assert (report.headline_tool, report.headline_top_fraction, report.n_combinations) == (0, 1, 20)
    assert report.dataset_share is None


def test_incomplete_datasets_are_dropped_with_their_cause():
    scores = np.random.default_rng(0).random((5, 10, 3))
    scores[1, [0, 3, 4, 9], 2] = NAN
    with pytest.warns(UserWarning, match="missing"):
        report = rank_sensitivity(scores, [HIGHER] * 3, dataset_names=list("abcdefghij"))
    assert (report.dataset_names, report.dropped_datasets) == (tuple("bcfghi"), tuple("adej"))
    assert "NaN" in report.dropped_reasons["a"]


@pytest.mark.parametrize(
    ("arguments", "listed"),
    [
        ({"polarity": ["higher", LOWER]}, "higher_is_better, lower_is_better"),
        ({"methods": ["saw", "topsiss"]}, "saw, topsis, vikor"),
        ({"weightings": ["equal", "entropi"]}, "equal, entropy, std"),
        ({"missing": "wurst"}, "error, worst, available"),
        ({"normalization": "minmax"}, "min_max, log_min_max"),
    ],
)
def test_a_mistyped_name_lists_the_valid_ones(arguments, listed):
    with pytest.raises(ValueError, match=listed):
        rank_sensitivity([[1, 2], [2, 1]], **{"polarity": [HIGHER, LOWER]} | arguments)


def test_m4_shares_match_the_published_ones(data):
    with (data / "m4" / "M4_2018_by_frequency.csv").open() as file:
        rows = list(csv.DictReader(file))
    tools, datasets = (sorted({row[key] for row in rows}) for key in ("method", "frequency"))
    scores = np.empty((len(tools), len(datasets), 2))
    for row in rows:
        at = tools.index(row["method"]), datasets.index(row["frequency"])
        scores[at] = float(row["smape"]), float(row["mase"])
    report = mcda.rank_sensitivity(scores, polarities_for(["smape", "mase"]), tool_names=tools)
    shares = (report.weighting_share, report.aggregation_share, report.dataset_share)
    assert shares == approx((0.001199, 0.002153, 0.970084), abs=5e-7)
    assert (tools[report.headline_tool], report.headline_top_fraction) == ("Smyl", approx(1 / 3))
    audit = rl.variance(
        data / "m4" / "M4_2018_by_frequency.csv",
        scenario="frequency",
        metrics=["smape", "mase"],
        resamples=20,
    )
    assert tuple(audit.by_scenario.shares.values()) == approx(shares)


def test_duo_share_matches_the_published_one(data):
    with (data / "duo" / "DuoSCClustering2018.csv").open() as file:
        _, *rows = csv.reader(file)
    values = [[NAN if cell == "NA" else float(cell) for cell in row[1:]] for row in rows]
    report = mcda.rank_sensitivity(
        np.reshape(values, (14, 4, 12)).transpose(0, 2, 1),
        [HIGHER, LOWER, LOWER, LOWER],
        normalization=["baseline_relative", "log_min_max", "min_max", "rank"],
        bounds=[(-1, 1), None, (0, 1), None],
        baselines=[0, None, None, None],
        missing="worst",
    )
    assert report.ranks.shape == (14, 4, 5, 12)
    assert report.dataset_share == approx(0.71, abs=0.01)


def test_the_report_follows_from_its_ranks():
    report = mcda.rank_sensitivity(TENSOR, MIXED, tool_names=list("abcdef"))
    ranks = report.ranks
    assert report.factors == ("weighting", "aggregation", "dataset")
    assert (ranks.shape, ranks.dtype.kind, report.n_combinations) == ((6, 4, 5, 5), "i", 100)
    alone = mcda.run(TENSOR[:, 2], MIXED, report.weightings[3], report.methods[1])
    assert ranks[:, 3, 1, 2].tolist() == alone.ranks.tolist()
    for tool, own in zip(report.per_tool, ranks, strict=True):
        assert tool.factor_shares["dataset"] == approx(own.mean(axis=(0, 1)).var() / own.var())
        assert sum(tool.factor_shares.values()) + tool.interaction_share == approx(1)
        assert (tool.rank_min, tool.rank_max, tool.rank_span) == (own.min(), own.max(), np.ptp(own))
        assert (own == tool.modal_rank).sum() == max((own == r).sum() for r in range(1, 7))
    assert report.per_tool[1].name == "b"
    assert report.most_influential_factor == "dataset"
    assert report.headline_rank_by_dataset == approx(ranks[report.headline_tool].mean(axis=(0, 1)))
    assert json.loads(json.dumps(report.to_dict(), allow_nan=False))["ranks"] == ranks.tolist()


def test_ties_for_the_headline_and_the_mode_go_to_the_lowest():
    report = mcda.rank_sensitivity([[[1, 1], [2, 2]], [[2, 2], [1, 1]]], [HIGHER] * 2)
    assert (report.headline_tool, [tool.modal_rank for tool in report.per_tool]) == (0, [1, 1])


def test_a_weighting_that_cannot_run_is_dropped_and_too_few_is_an_error():
    with pytest.warns(UserWarning, match="merec"):
        report = mcda.rank_sensitivity(TENSOR, MIXED, weightings=["equal", "merec", "std"])
    assert (report.weightings, report.dropped_weightings) == (("equal", "std"), ("merec",))
    with pytest.raises(ValueError, match=r"Fewer than two weightings.*merec"):
        mcda.rank_sensitivity(TENSOR, MIXED, weightings=["equal", "merec"])
    positive = mcda.rank_sensitivity(TENSOR, MIXED, ["equal", "merec"], normalization="zscore")
    assert positive.dropped_weightings == ()


@pytest.mark.parametrize(
    ("scores", "arguments", "message"),
    [
        ([1, 2, 3], {}, "shape"),
        (TENSOR[..., :2], {}, "polarity"),
        (TENSOR[:, :1], {}, "two datasets"),
        (TENSOR, {"methods": ["saw"]}, "two aggregations"),
        (TENSOR, {"tool_names": ["a"]}, "tool_names"),
        (TENSOR, {"dataset_names": ["a"]}, "dataset_names"),
        (TENSOR, {"bounds": [(0, 1)]}, "bounds"),
        (TENSOR, {"bounds": [(1, 0), None, None]}, "low is not below"),
        (TENSOR, {"normalization": "baseline_relative"}, "baselines"),
        (TENSOR, {"normalization": "target_relative"}, "target_value"),
        ([[1, 2, NAN], [2, 1, 3]], {}, "missing"),
        ([[1, 2, NAN], [2, 1, 3]], {"missing": "available"}, "Fewer than two aggregations"),
    ],
)
def test_bad_arguments_are_value_errors(scores, arguments, message):
    with pytest.raises(ValueError, match=message):
        mcda.rank_sensitivity(scores, MIXED, **arguments)
