"""One fact: the gap, its interval and its parts agree with the standing and the checks."""

import polars as pl
import pytest
from pytest import approx

from ranklens.core.stages.pooling import POOLS

from laws.boards import SEEDS, draw_board, refused
from laws.facts import NOISE_CHECKS


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_the_gap_is_the_same_wherever_it_is_given(seed):
    audit = draw_board(seed, equivalence=None).run(only=["head_to_head", "verdict"])
    if refused(audit):
        return
    found = audit.head_to_head
    row = audit.standing.filter(rival=found.rival).select("lead", "low", "high", "p_value").row(0)
    assert (found.gap, found.low, found.high, found.p_value) == row

    noise = audit.verdict.checks.filter(pl.col("id").is_in(list(NOISE_CHECKS.values())))
    if found.sole_rival and found.gap > 0 and found.low is not None:
        assert (found.low > 0) == ("fails" not in noise["status"])
    if found.sole_rival and f"beats {found.rival} by" in audit.verdict.headline:
        assert audit.standing.filter(rival=found.rival)["relation"].item() == "beats"

    for gap, low, high in found.parts.select("gap", "low", "high").drop_nulls().rows():
        assert low - 1e-9 <= gap <= high + 1e-9
    pool = POOLS[audit.recipe["pool"]]
    if pool.linear and not pool.in_logs and not found.parts["lacks_runs"].any():
        assert (found.parts["weight"] * found.parts["gap"]).sum() == approx(found.gap, abs=1e-9)
