"""Whom the subject beats, the order that survives, and each method's range of ranks."""

import numpy as np
import pytest

import ranklens as rl

from helpers import NAN, bench, sample, statuses


def relations(audit):
    return dict(audit.standing.select("rival", "relation").rows())


def two_leaders():
    swing = np.tile([0.1, -0.1], 6)
    noise = np.random.default_rng(0).normal(0, 0.02, (4, 12))
    return bench(noise + np.array([1 + swing, 1.02 - swing, np.full(12, 3), np.full(12, 5)]))


def test_the_pairs_that_survive_form_tiers():
    audit = rl.audit(two_leaders())
    assert relations(audit) == {"B": "leads", "C": "beats", "D": "beats"}
    assert "scenario_sampling" in audit.standing["fails"][0]
    assert set(audit.order.rows()) == {("A", "C"), ("A", "D"), ("B", "C"), ("B", "D"), ("C", "D")}
    assert audit.ordering.tiers == (("A", "B"), ("C",), ("D",))
    assert audit.verdict.headline.endswith("A and B clearly beat C, which clearly beats D.")


def test_standing_mirrors_for_a_subject_further_down():
    assert relations(rl.audit(two_leaders(), claim="B")) == {
        "A": "trails",
        "C": "beats",
        "D": "beats",
    }
    assert relations(rl.audit(two_leaders(), claim="C")) == {
        "A": "loses",
        "B": "loses",
        "D": "beats",
    }


def test_a_gap_inside_the_margin_is_level():
    rng = np.random.default_rng(0)
    first = rng.uniform(1, 2, 20)
    data = bench([first, first + rng.normal(0.001, 0.0002, 20)])
    assert relations(rl.audit(data)) == {"B": "beats"}
    audit = rl.audit(data, equivalence=0.1)
    assert relations(audit) == {"B": "level"}
    assert "level with B, to within 0.1" in audit.verdict.headline
    assert statuses(audit)["scenario_sampling"] == "fails"


def test_nobody_is_beaten_where_noise_was_not_assessed():
    audit = rl.audit(bench([[1], [2], [3]]))
    assert relations(audit) == {"B": "leads", "C": "leads"}
    assert audit.order.is_empty()


def test_rank_ranges_cover_single_changes_and_removals():
    # Without the first scenario B passes A. No change moves C or D, not even removing a leader.
    audit = rl.audit(bench([[1, 3, 3], [5, 2, 2.5], [6, 6, 6], [9, 9, 9]]))
    assert audit.rank_ranges.rows() == [("A", 1, 2), ("B", 1, 2), ("C", 3, 3), ("D", 4, 4)]


@pytest.mark.slow
@pytest.mark.parametrize("pool", ["mean", "median", "mean_rank"])
def test_a_pair_fails_the_checks_that_its_own_claim_fails(pool):
    for seed in range(4):
        values = sample((3, 7, 2), seed, step=0.6) + 9
        values[seed % 3, 0] = NAN
        few = {"combine": ["topsis"], "metric_weights": ["std"]}
        data = bench(values, missing="worst", pool=pool, resamples=100, alternatives=few)
        best, second, _ = rl.rank(data).ranking["method"]
        audit = rl.audit(data, claim=best, beats=second, only="verdict")
        if audit.claim.true:
            failing = audit.verdict.checks.filter(status="fails")["id"].to_list()
            assert audit.standing.filter(rival=second)["fails"].item().to_list() == failing, seed


def test_the_order_says_that_it_is_stricter_than_a_named_subjects_standing():
    noise = np.array([[1], [-1], [0], [0], [0], [0]]) * np.tile([-0.5, 0.5], 6)
    values = noise + np.array([[0], [0.8], [0.1], [0.2], [0.3], [0.4]])
    audit = rl.audit(bench(values), claim="A", beats="B", alternatives={"scale": [], "pool": []})
    assert audit.standing.filter(rival="B")["relation"].item() == "beats"
    assert ("A", "B") not in audit.order.rows()
    assert "when all pairs are tested at once" in audit.ordering.said("tiers")[0]
