"""Does the winner hang on one scenario, metric or rival?"""

import numpy as np
import pytest
from pytest import approx

import ranklens as rl

from helpers import (
    NAN,
    bench,
    by_metrics,
    rows_by,
    statuses,
)


def test_a_hopeless_rival_decides_under_observed_scaling():
    values = [[1, 4], [2, 3], [3, 8], [11, 8]]
    audit = rl.audit(bench(values), scale="min_max")
    assert audit.winners == ("B",)
    assert rows_by(audit.influence.without.filter(axis="method"), "label")["D"]["winners"] == ["A"]
    assert statuses(audit)["rival_removal"] == "fails"
    assert "A is first without D" in audit.verdict.checks.filter(id="rival_removal")["text"].item()
    anchored = rl.audit(bench(values, anchors={"m1": (0, 12)}))
    assert statuses(anchored)["rival_removal"] == "not_applicable"


def test_removing_a_rival_is_evidence_only_where_it_could_move_a_score():
    values = [[1, 1], [2, 3], [3, 8], [11, 8]]
    assert statuses(rl.audit(bench(values), scale="min_max"))["rival_removal"] == "holds"
    unscaled = rl.audit(bench(values), require="rival_removal").verdict
    assert "depends on its rivals" in unscaled.checks.filter(id="rival_removal")["text"].item()
    assert unscaled.passed


@pytest.mark.parametrize("seed", range(60))
@pytest.mark.usefixtures("no_tests_by_scenario")
def test_each_removal_equals_ranking_the_smaller_table(seed):
    rng = np.random.default_rng(seed)
    values = rng.integers(1, 9, (5, 4, [1, 3][seed % 2], 2)).astype(float)
    values[2:][rng.random(values[2:].shape) < 0.25] = NAN
    recipe = {
        "missing": ["worst", "worst", "drop", "skip"][seed % 8 // 2],
        "scale": str(rng.choice(["min_max", "min_max", "anchors", "zscore"])),
        "pool": str(rng.choice(["mean", "mean", "median", "mean_rank", "copeland"])),
        "combine": "topsis" if seed % 8 == 1 else "weighted_sum",
    }
    values[:, 0] = np.nan_to_num(values[:, 0], nan=3)
    values[:, 1] = np.nan_to_num(values[:, 1], nan=4)
    data = bench(values, anchors=(0, 10))
    labels = {"method": data.methods, "scenario": data.scenarios, "metric": data.metrics}
    without = rl.influence(data, **recipe).without
    assert len(without) >= 4
    for axis, label, winners, _ in without.iter_rows():
        rest = {f"{axis}s": [each for each in labels[axis] if each != label]}
        smaller = np.delete(values, labels[axis].index(label), list(labels).index(axis))
        assert tuple(winners) == rl.rank(bench(smaller, anchors=(0, 10), **rest), **recipe).winners


def test_shares_of_the_margin():
    # B - A is (4, -3) by scenario, so the margin of 0.5 is 2 - 1.5.
    assert rl.influence(bench([[1, 9], [5, 6]])).shares["share"].to_list() == approx([4, -3])
    data = by_metrics([[0.1, 0.2], [0.4, 0.1]], "lower", anchors=(0, 1))
    assert rl.influence(data).shares["share"].to_list() == approx([1.5, -0.5])


@pytest.mark.parametrize("pool", ["mean", "median", "elo"])
def test_a_removal_counts_although_it_leaves_another_method_without_results(pool):
    values = [[9, 9, 5, 9, 5], [5, 7, 8, 6, 8], [0, np.nan, np.nan, np.nan, np.nan]]
    audit = rl.audit(bench(values, "higher"), missing="skip", pool=pool, claim="A", beats="B")
    assert audit.claim.true
    assert audit.influence.without.filter(axis="scenario", label="1")["flips"].item()
