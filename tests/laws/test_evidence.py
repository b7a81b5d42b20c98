"""Evidence: each check that holds names what was tried, and the sections bear that out."""

import re

import polars as pl
import pytest

from ranklens.checks.table import CHECKS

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
    assert all(option in text for option in tried[:7])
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
