"""The array API."""

import csv
import json

import numpy as np
import pytest
from pytest import approx
from scipy.stats import kendalltau

import ranklens as rl
from ranklens import mcda
from ranklens.cards import all_cards, find_card, polarities_for, registry_context

from helpers import NAN, bench, column

HIGHER, LOWER = "higher_is_better", "lower_is_better"
TENSOR = np.random.default_rng(0).uniform(1, 2, (6, 5, 3))
MIXED = [HIGHER, LOWER, HIGHER]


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


@pytest.mark.parametrize(
    ("polarity", "arguments", "expected"),
    [
        (HIGHER, {}, [0, 0.25, 1]),
        (LOWER, {"bounds": [(0, None)]}, [0.8, 0.6, 0]),
        (HIGHER, {"bounds": [(None, 9)]}, [0, 0.125, 0.5]),
        (HIGHER, {"normalization": "log_min_max"}, [0, np.log(2) / np.log(5), 1]),
        (LOWER, {"normalization": "rank"}, [1, 0.5, 0]),
        (HIGHER, {"normalization": "zscore"}, 1 / (1 + np.exp(np.array([5, 2, -7]) / 26**0.5))),
        (HIGHER, {"normalization": "baseline_relative", "baselines": [1.5]}, [0, 1 / 7, 1]),
        (
            HIGHER,
            {"normalization": "baseline_relative", "baselines": [0], "bounds": [(0, 4)]},
            [0.25, 0.5, 1],
        ),
        (LOWER, {"normalization": "baseline_relative", "baselines": [3]}, [1, 0.5, 0]),
        (HIGHER, {"normalization": "baseline_relative", "baselines": [7]}, [0, 0, 0]),
        ("target_value", {"targets": [2]}, [2 / 3, 1, 0]),
    ],
)
def test_normalizations_by_hand(polarity, arguments, expected):
    assert mcda.run([[1], [2], [5]], [polarity], **arguments).composite == approx(expected)


def test_missing_policies_by_hand():
    scores = [[1, NAN], [0, 4], [0.5, 2]]
    assert mcda.run(scores, [HIGHER] * 2, missing="worst").composite == approx([0.5, 0.5, 0.25])
    assert mcda.run(scores, [HIGHER] * 2, missing="available").composite == approx([1, 0.5, 0.25])
    with pytest.raises(ValueError, match="topsis needs every metric"):
        mcda.run(scores, [HIGHER] * 2, method="topsis", missing="available")


def test_smaa_matches_the_exact_acceptabilities():
    # With weight w on the first metric, the scores are w, 1 - w and 0.6.
    scores = [[1, 0], [0, 1], [0.6, 0.6]]
    report = mcda.smaa(scores, [HIGHER] * 2, n_samples=40_000, seed=1)
    expected = [[0.4, 0.1, 0.5], [0.4, 0.1, 0.5], [0.2, 0.8, 0]]
    assert report.rank_acceptability_index == approx(np.array(expected), abs=0.01)
    assert report.central_weight_vector[:, 0] == approx([0.8, 0.2, 0.5], abs=0.01)
    again = mcda.smaa(scores, [HIGHER] * 2, n_samples=40_000, seed=1)
    assert again.to_dict() == report.to_dict()


def test_agreement_is_kendalls_tau_b():
    scores = np.random.default_rng(2).integers(0, 4, (9, 3))
    report = mcda.aggregation_agreement(scores, MIXED)
    ranks = [mcda.run(scores, MIXED, method=method).ranks for method in report.methods]
    expected = [[kendalltau(a, b).statistic for b in ranks] for a in ranks]
    assert report.tau_matrix == approx(np.array(expected))
    assert report.rank_min.tolist() == np.min(ranks, 0).tolist()
    assert report.rank_max.tolist() == np.max(ranks, 0).tolist()


def test_leaving_out_a_dataset_equals_the_engine_on_the_rest():
    report = mcda.leave_one_dataset_out(TENSOR, MIXED, weights="critic", method="vikor")
    for dataset, ranks in enumerate(report.ranks):
        rest = bench(np.delete(TENSOR, dataset, 1), ["higher", "lower", "higher"])
        assert ranks.tolist() == column(
            rl.rank(rest, metric_weights="critic", combine="vikor"), "rank"
        )


def test_cards_fill_the_arguments():
    names = ["Accuracy", "log-loss"]
    assert polarities_for(names) == [HIGHER, LOWER]
    result = mcda.run([[0.9, 1], [0.7, 2]], polarities_for(names), **registry_context(names))
    assert result.composite == approx([(0.9 + 0.5) / 2, 0.7 / 2])
    with pytest.raises(ValueError, match="state its direction"):
        polarities_for(["score"])


def test_no_card_guesses_and_no_name_has_two():
    for name in ("score", "value", "result", "loss_diff", "neg_log_loss", "-rmse", "coverage"):
        assert find_card(name) is None
    assert len(all_cards()) >= 40
    for card in all_cards():
        assert all(find_card(name) is card for name in (card.name, *card.aliases))
