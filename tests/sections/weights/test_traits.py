"""Who wins at each level of a trait, and how much weight must a level carry?"""

import json

import numpy as np
import pytest
from pytest import approx

import ranklens as rl

from helpers import bench, rows_by


@pytest.mark.parametrize(("pool", "weight"), [("mean", 4 / 7), ("median", 1 / 2)])
def test_a_trait_level_has_a_winner_and_a_tipping_weight(pool, weight):
    data = bench([[1, 1, 9], [5, 5, 6]], traits={"n": [200, 200, 25]})
    result = rl.weights(data, pool=pool)
    levels = rows_by(result.by_trait, "level")
    assert (levels["25"]["winners"], levels["200"]["winners"]) == (["B"], ["A"])
    assert levels["25"]["weight"] == approx(weight, abs=1e-9)
    assert result.trait_statements[0].startswith("B draws level once n = 25 carries")


def test_a_numeric_trait_is_cut_at_its_quantiles():
    data = bench(np.random.default_rng(0).random((3, 24)), traits={"p": range(1, 25)})
    table = rl.weights(data, resamples=20).by_trait
    assert table["level"].to_list() == ["≤ 6", "in (6, 12]", "in (12, 18]", "> 18"]
    assert table["scenarios"].to_list() == [6] * 4
    assert table["is_range"].all()


def test_a_level_that_is_spelt_like_a_range_is_still_a_value():
    data = bench([[1, 1, 9], [5, 5, 6]], traits={"venue": ["home", "home", "in (the) field"]})
    assert "once venue = in (the) field carries" in rl.weights(data).trait_statements[0]


def test_the_ranges_of_an_audit_stored_without_their_flag_still_read_as_ranges(tmp_path):
    data = bench(np.random.default_rng(0).random((2, 8)), traits={"p": range(1, 9)})
    stored = rl.audit(data, only="weights", resamples=20).to_dict()
    for row in stored["weights"]["by_trait"]:
        del row["is_range"]
    (tmp_path / "old.json").write_text(json.dumps(stored))
    rl.Audit.load(tmp_path / "old.json").save(tmp_path / "old.md")
    assert "| p ≤ 4 |" in (tmp_path / "old.md").read_text("utf-8")
