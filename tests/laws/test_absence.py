"""Absence: a cell with no rows and a cell of blank rows give the same scores.

That holds under any stated `missing`.
"""

import numpy as np
import polars as pl
import pytest
from pytest import approx

import ranklens as rl
from ranklens.core.stages.failures import POLICIES

from helpers import column
from laws.boards import SEEDS, draw_board, refused


@pytest.mark.parametrize("missing", POLICIES)
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.usefixtures("no_tests_by_scenario")
def test_no_rows_count_as_blank_rows(seed, missing):
    rng = np.random.default_rng(seed)
    boards = (draw_board([seed, attempt]) for attempt in range(100))
    board = next(each for each in boards if len(each.scenarios) > 1).without_claim()
    board = board.but(missing=missing, min_results=0)
    board = board.but(
        penalty=0.5 if missing == "penalty" else None,
        fallback="A" if missing == "fallback" else None,
    )
    # A keeps its rows, and so every scenario and every trial stays in the table.
    trial = ["dataset", *[board.settings.get("replicate")] * ("replicate" in board.settings)]
    table, own = board.table, board.table.filter(pl.col("method") == "A")
    scenario = str(rng.choice(own["dataset"].unique().sort()))
    gone = [name for name in board.methods[1:] if rng.random() < 0.6] or board.methods[1:]
    in_cell = pl.col("method").is_in(gone) & (pl.col("dataset") == scenario)
    absent = table.filter(~in_cell)
    paired = refused(read := board.run(rl.read)) or read.paired
    trials = absent.filter(pl.col("dataset") == scenario).unique(trial, maintain_order=True)
    blank_rows = [
        trials.with_columns(method=pl.lit(name)) if paired else table.filter(in_cell, method=name)
        for name in gone
    ]
    blank_rows = pl.concat(blank_rows).with_columns(pl.col(board.metrics) * np.nan)
    if absent["method"].n_unique() < len(board.methods):
        return

    without, blank = (
        board.with_table(each).run(rl.rank) for each in (absent, pl.concat([absent, blank_rows]))
    )
    if refused(without) or refused(blank):
        assert type(without) is type(blank)
        return
    assert column(without, "score") == approx(column(blank, "score"))
    assert column(without, "rank") == column(blank, "rank")
