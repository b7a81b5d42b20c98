"""A pipeline reruns only what a change reaches, and a new option is one kernel and one row."""

import numpy as np
import pytest

import ranklens as rl
from ranklens.core.losses import Losses
from ranklens.core.stages.pooling import POOLS, Pool
from ranklens.core.stages.summaries import SUMMARIES, Statistic
from ranklens.engine import Baseline

from helpers import bench, column, statuses


def test_a_change_keeps_the_stages_before_it():
    declared = Baseline(bench([[1, 9, 2], [5, 6, 3]])).pipeline
    by_median = declared.under(pool="median")
    assert by_median.combined is declared.combined
    assert by_median.scores.value.tolist() == [2, 5]
    assert declared.scores.value == pytest.approx([4, 14 / 3])


def test_a_given_stage_outlives_a_later_change_of_recipe():
    declared = Baseline(bench([[1, 9], [5, 6]])).pipeline
    second_only = declared.given(scenario_shares=np.array([0.0, 1.0]))
    assert second_only.under(scale="rank").scores.value.tolist() == [1, 0]


def test_a_mistyped_stage_is_an_error():
    with pytest.raises(TypeError, match="no stage called 'weights'"):
        Baseline(bench([[1], [2]])).pipeline.given(weights=np.ones(1))


def test_a_made_up_pool_is_one_kernel_and_one_row(monkeypatch):
    def best_case(losses, weights):
        return Losses.of(np.where(weights[..., None] > 0, losses.value, np.inf).min(-2))

    row = Pool(best_case, "the best case", alternative=True, unreliable_bootstrap=True)
    monkeypatch.setitem(POOLS, "best_case", row)
    data = bench([[1, 9, 9], [4, 5, 6], [7, 8, 8]])
    declared = rl.audit(data, pool="best_case")
    assert column(declared, "score") == [1, 4, 7]
    assert "the best case over scenarios" in declared.verdict.text
    assert declared.influence.fewest_scenarios == ("1",)
    as_alternative = rl.audit(data)
    assert as_alternative.choices.flips.rows() == [("pool", "best_case", ["A"])]
    assert statuses(as_alternative)["aggregation"] == "fails"


def test_a_made_up_summary_is_one_kernel_and_one_row(monkeypatch):
    def smallest_run(sample):
        smallest, n = sample.in_order()
        return np.where(n > 0, smallest(np.ones_like(n)), np.nan)

    row = Statistic(smallest_run, "the smallest run", alternative=True)
    monkeypatch.setitem(SUMMARIES, "smallest", row)
    data = bench([[[[1, 8, 9, 8]]], [[[4, 5, 6, 5]]]])
    declared = rl.audit(data, summary="smallest")
    assert column(declared, "score") == [1, 4]
    assert declared.uncertainty.replicates.estimator == "bootstrap"
    assert "Each result is the smallest run." in declared.recipe_words
    assert rl.choices(data).flips.rows() == [("summary", "smallest", ["A"])]
