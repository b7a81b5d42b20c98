"""The rest of the array API: single runs, SMAA, agreement, leaving out, and cards."""

import numpy as np
import pytest
from pytest import approx
from scipy.stats import kendalltau

import ranklens as rl
from ranklens import mcda
from ranklens.cards import all_cards, find_card, polarities_for, registry_context

from helpers import HIGHER, LOWER, NAN, bench, column

TENSOR = np.random.default_rng(0).uniform(1, 2, (6, 5, 3))
MIXED = [HIGHER, LOWER, HIGHER]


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
