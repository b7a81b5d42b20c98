"""Evidence: each check that holds names what was tried, and the sections bear that out."""

import re
from contextlib import suppress
from dataclasses import replace

import numpy as np
import polars as pl
import pytest

import ranklens as rl
from ranklens.checks.table import CHECKS
from ranklens.core.losses import ranks
from ranklens.core.options import CannotRun
from ranklens.engine import Baseline

from laws.boards import SEEDS, draw_board, refused

RAN = pl.col("winners").list.len() > 0


def options_tried(audit, check):
    changes = audit.choices.single_changes.filter(
        RAN, pl.col("choice").is_in(CHECKS[check].choices)
    )
    return changes["option"].to_list()


def assert_names_options(audit, check, text):
    tried = options_tried(audit, check)
    # Failed runs are also counted in ways that are no option, so that text may name the policies.
    assert tried or (check == "failures" and "option" in text)
    # Other checks leave out the options that cannot change the order.
    assert check != "failures" or all(option in text for option in tried[:7])
    assert not tried or any(re.search(rf"\b{option}\b", text) for option in tried)
    assert audit.choices.flips.filter(pl.col("choice").is_in(CHECKS[check].choices)).is_empty()


def assert_names_tilts(audit, text):
    tilts = [
        flips.tilt
        for flips in audit.weights.by_axis().values()
        if flips.obstacle != "inert" and (flips.tipping["now"] < 1).all()
    ]
    if not tilts and not audit.weights.derived:
        assert_names_options(audit, "weights", text)
        return
    tilts += [audit.weights.derived.tilt] if audit.weights.derived else []
    assert re.search("no tilt of|times as much", text, re.IGNORECASE)
    assert all(tilt is None or tilt >= audit.manifest.min_tilt - 1e-6 for tilt in tilts)


def assert_counts_removals(audit, check, text):
    axes = ["scenario", "cluster"] if check == "scenario_removal" else [CHECKS[check].removes]
    tried = audit.influence.without.filter(RAN, pl.col("axis").is_in(axes))
    assert len(tried) > 0
    assert f"({len(tried)} tried)" in text
    assert not tried["flips"].any()


def assert_gives_a_test(audit, check, text):
    rank_sets = getattr(audit.uncertainty, CHECKS[check].noise)
    unclear = rank_sets.winner_tests.filter(
        ~((pl.col("p_value") <= 1 - rank_sets.level) & (pl.col("lead") > 0)).fill_null(False)
    )
    assert len(unclear) < audit.claim.within
    assert re.search(r"\(p [=<] [\d.]+", text)


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_a_check_that_holds_names_what_was_tried(seed):
    audit = draw_board(seed).run(only=["weights", "influence", "choices", "uncertainty", "verdict"])
    if refused(audit):
        return
    holding = audit.verdict.checks.filter(status="holds")
    assert len(holding) or not audit.verdict.passed
    assert audit.claim.true or holding.is_empty()
    for check, text in holding.select("id", "text").iter_rows():
        if check == "weights":
            assert_names_tilts(audit, text)
        elif CHECKS[check].choices:
            assert_names_options(audit, check, text)
        elif CHECKS[check].removes:
            assert_counts_removals(audit, check, text)
        else:
            assert_gives_a_test(audit, check, text)


def can_change_the_order(pipeline, choice, option, rng):
    """On some other values, in a table of the same design."""
    measured = pipeline.measured
    for _ in range(100):
        values = rng.uniform(0.1, 0.9, measured.values.shape)
        values = np.where(np.isnan(measured.values), np.nan, values)
        declared = pipeline.given(measured=replace(measured, values=values))
        with suppress(CannotRun):
            other = declared.under(**{choice: option})
            if (ranks(declared.scores, "min") != ranks(other.scores, "min")).any():
                return True
    return False


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_a_check_that_holds_tried_an_option_that_could_have_failed_it(seed):
    board = draw_board(seed, **({"pool": "mean_rank"} if seed % 3 == 0 else {})).without_claim()
    audit = board.run(only=["choices", "verdict"], resamples=100)
    if refused(audit):
        return
    pipeline, rng = Baseline(board.run(rl.read)).pipeline, np.random.default_rng(seed)
    if pipeline.pool.in_logs and audit.shape.methods == 2:
        # A scaling can then change the order only through the bend of the log, too rarely to find.
        return
    changes = audit.choices.single_changes.filter(RAN).select("choice", "option").rows()
    for check, text in audit.verdict.checks.filter(status="holds").select("id", "text").rows():
        if check in ("scaling", "aggregation"):
            named = (
                (choice, option)
                for choice, option in changes
                if choice in CHECKS[check].choices and re.search(rf"\b{option}\b", text)
            )
            assert any(can_change_the_order(pipeline, *change, rng) for change in named), check
