"""Sentences that a reader could take for more, or other, than the numbers show."""

import numpy as np
import polars as pl

import ranklens as rl

from helpers import NAN, bench

SECOND_IN_FOUR = [[2, 2, 2, 2, 3], [1, 1, 1, 1, 9], [9, 9, 9, 9, 1], [9, 9, 9, 9, 2]]


def test_doing_worst_against_a_named_rival_is_not_called_ranking_lowest():
    # Among all four, A is second in scenarios 1 to 4 and third in 5.
    found = rl.rank(bench(SECOND_IN_FOUR), claim="A", beats="B")
    assert found.where_it_loses.endswith("Against B, A does worst in 1, 2 and 3.")


def test_the_paragraph_does_not_open_by_saying_that_a_doubtful_leader_beats_its_rival():
    verdict = rl.audit(bench(SECOND_IN_FOUR), claim="A", beats="B").verdict
    assert not verdict.passed
    assert "A is ahead of B, with 2.2 against 2.6" in verdict.text
    assert "A beats B" not in verdict.text


def test_the_tally_of_a_pair_says_where_a_filled_value_counts():
    found = rl.head_to_head(bench([[1, 1, NAN], [2, 2, 2]]), claim="A", missing="worst")
    assert "ahead of B in 2 of 3 scenarios, and behind in 0" in found.statements[1]
    assert "lacks runs in 1 scenario, where the gap may count filled" in found.statements[2]


def test_no_remedy_tells_the_author_of_a_cross_validation_to_call_its_folds_independent():
    method, task, fold = np.indices((2, 8, 5)).reshape(3, -1)
    noise = np.random.default_rng(0).normal(0, 0.1, len(fold))
    # B's loss depends on the fold's label, in every task alike.
    loss = 5 + noise + method * (1 + (fold - 2))
    table = pl.DataFrame({"method": np.array(["A", "B"])[method], "task": task, "fold": fold})
    found = rl.audit(table.with_columns(rmse=loss), scenario="task").findings
    remedies = [each.remedy for each in found if each.code == "dependence_unstated"]
    assert remedies
    assert all("only if no two runs share" in each for each in remedies)
    assert any("dependence='folds'" in each.replace('"', "'") for each in remedies)


def test_short_names_stay_whole_in_a_ranking_with_every_column(cli):
    method, task, seed = np.indices((2, 6, 3)).reshape(3, -1)
    loss = 0.5 + method / 3 + np.random.default_rng(0).random(len(seed)) / 10
    table = pl.DataFrame({"method": np.array(["lasso", "ridge"])[method], "task": task})
    table.with_columns(seed=seed, rmse=loss).slice(2).write_csv("runs.csv")
    shown = cli(
        "audit",
        "runs.csv",
        "--scenario",
        "task",
        "--pool",
        "iqm",
        "--missing",
        "worst",
        "--details",
    ).out
    assert "   1  lasso " in shown
    assert "2 runs short" in shown
