"""The checks behind the verdict."""

import pytest

import ranklens as rl

from helpers import bench, sample, statuses


@pytest.mark.parametrize("pool", ["mean", "mean_rank", "median", "copeland", "worst_case"])
def test_a_clear_winner_passes_every_check(pool):
    values = 0.05 * sample((4, 8, 3, 6), step=20) + 5
    audit = rl.audit(bench(values), pool=pool, resamples=100, only=["verdict", "uncertainty"])
    assert statuses(audit) == dict.fromkeys(statuses(audit), "holds") | {
        "failures": "not_applicable"
    }
    assert audit.verdict.passed
    assert audit.uncertainty.replicates.possible_winners == ("A",)
