"""Stated claims: what they mean, and what it takes to overturn them."""

from itertools import combinations

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import linprog

import ranklens as rl

from helpers import NAN, bench, outcomes, rows_by

FOUR = [[1, 1, 6], [2, 3, 4], [3, 2, 5], [5, 5, 1]]


@pytest.mark.parametrize(
    ("claim", "shift", "tilt"),
    [
        ({"claim": "A", "within": 1}, 1 / 12, 1.5),
        ({"claim": "A", "within": 2}, 1 / 9, 1.6),
        ({"claim": "A", "within": 3}, 2 / 9, 3),
        ({"claim": "B"}, 1 / 9, 2),
        ({"claim": "B", "beats": "C"}, 1 / 6, 2),
    ],
)
def test_the_shift_and_tilt_of_a_claim(claim, shift, tilt):
    flips = rl.weights(bench(FOUR), **claim).scenario
    assert (flips.shift, flips.tilt, flips.exact) == (approx(shift), approx(tilt), True)


def test_a_false_claim_fails_the_gate_and_says_what_would_level_it(cli, tmp_path):
    rows = (f"{m},s{s},{x}" for m, row in zip("ABCD", FOUR, strict=True) for s, x in enumerate(row))
    (tmp_path / "four.csv").write_text("method,dataset,rmse\n" + "\n".join(rows))
    run = cli(
        "check", "four.csv", "--claim", "B", "--within", "1", "--require", "failures", "--json"
    )
    assert run.code == 1
    assert run.json["claim"] == {
        "method": "B",
        "beats": [],
        "within": 1,
        "stated": True,
        "true": False,
    }
    assert run.json["weights"]["scenario"]["shift"] == approx(1 / 12)
    assert "no evidence" in run.json["weights"]["statements"][0]
    assert run.json["verdict"]["headline"].startswith("It is not true that B is first")


def test_a_plan_states_a_claim(tmp_path):
    (tmp_path / "r.csv").write_text("dataset,A,B,C\nx,1,2,3\ny,1,3,4\n")
    plan = '[data]\nfiles = ["r.csv"]\nbetter = "lower"\n[claim]\nmethod = "B"\nbeats = ["C"]\n'
    (tmp_path / "plan.toml").write_text(plan)
    claim = rl.audit(tmp_path / "plan.toml").claim
    assert (claim.method, claim.beats, claim.within, claim.true) == ("B", ("C",), 1, True)


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ({"claim": "b"}, "no ranked method is called 'b'. Did you mean 'B'"),
        ({"beats": "A"}, "'A' cannot beat itself"),
        ({"claim": "D"}, "cannot fail"),
        ({"within": 0}, "`within`"),
    ],
)
def test_a_claim_that_means_nothing_is_refused(claim, message):
    with pytest.raises(rl.InputError, match=message):
        rl.audit(bench(FOUR), **claim)


def least_over_subsets(gaps, weights, needed):
    """The shift and the tilt, from a linear programme for every subset of rivals."""
    n, shifts, tilts = len(weights), [], []
    for subset in combinations(gaps, needed):
        rows, zeros = np.array(subset), np.zeros(needed)
        moved = linprog(
            np.full(2 * n, 0.5),
            A_ub=np.c_[rows, -rows],
            b_ub=-rows @ weights,
            A_eq=[[1] * n + [-1] * n],
            b_eq=[0],
            bounds=[(0, None)] * n + [(0, weight) for weight in weights],
        )
        raised = linprog(
            np.append(np.zeros(n), 1),
            A_ub=np.vstack([np.c_[rows * weights, zeros], np.c_[np.eye(n), -np.ones(n)]]),
            b_ub=np.zeros(needed + n),
            bounds=(1, None),
        )
        shifts += [moved.fun] if moved.success else []
        tilts += [raised.fun] if raised.success else []
    return min(shifts, default=None), min(tilts, default=None)


def random_claim(seed):
    rng = np.random.default_rng(seed)
    shape = rng.integers(3, 7), rng.integers(2, 6)
    values = rng.uniform(1, 9, shape) if seed % 3 else rng.integers(1, 6, shape) + 0.0
    weights = rng.dirichlet(np.full(shape[1], 3))
    subject, within = int(rng.integers(shape[0])), int(rng.integers(1, shape[0]))
    data = bench(values)
    settings = {
        "claim": data.methods[subject],
        "within": within,
        "scenario_weights": dict(zip(data.scenarios, weights, strict=True)),
        "resamples": 20,
    }
    return data, settings, np.delete(values, subject, 0) - values[subject], weights


def level_or_ahead(data, settings, weights):
    chosen = {key: settings[key] for key in ("pool",) if key in settings}
    ranks = rows_by(rl.rank(data, scenario_weights=weights, **chosen).ranking, "method")
    return sum(row["rank"] <= ranks[settings["claim"]]["rank"] for row in ranks.values()) - 1


@pytest.mark.slow
def test_shift_and_tilt_equal_the_least_over_every_subset_of_rivals():
    compared = 0
    for seed in range(60):
        data, settings, gaps, weights = random_claim(seed)
        flips, within = rl.weights(data, **settings).scenario, settings["within"]
        if (gaps @ weights < -1e-12).sum() >= within:
            # The subject must draw level with all but `within` - 1 of its rivals.
            gaps, within = -gaps, len(gaps) - within + 1
        undominated = gaps[~((gaps >= 0).all(1) & (gaps > 0).any(1))]
        shift, tilt = least_over_subsets(undominated, weights, within)
        assert (flips.shift, flips.tilt) == approx((shift, tilt), abs=1e-7), seed
        assert flips.exact, seed
        compared += shift is not None
    assert compared > 15


@pytest.mark.slow
@pytest.mark.parametrize("pool", ["mean", "mean_rank", "median"])
def test_every_witness_tipping_weight_and_removal_overturns_its_claim(pool):
    checked = 0
    for seed in range(100, 120):
        data, settings, _, _ = random_claim(seed)
        settings["pool"] = pool
        audit = rl.audit(data, only=["weights", "influence"], **settings)
        flips, declared = audit.weights.scenario, settings["scenario_weights"]
        if not audit.claim.true or flips.witness is None:
            continue
        overturning = [flips.witness]
        for label, weight, _, now in flips.tipping.drop_nulls().rows():
            rest = {key: each * (1 - weight) / (1 - now) for key, each in declared.items()}
            overturning.append(rest | {label: weight})
        if audit.influence.fewest_scenarios:
            overturning.append(declared | dict.fromkeys(audit.influence.fewest_scenarios, 0))
        for weights in overturning:
            assert level_or_ahead(data, settings, weights) >= settings["within"], seed
        checked += 1
    assert checked >= 4


def test_the_tipping_weight_counts_a_rival_that_falls_back():
    # With x on the first scenario, B is ahead of A up to 0.6 and C from 0.8, so never both.
    data = bench([[5, 5], [7, 2], [4, 9]])
    flips = rl.weights(data, claim="A", within=2).scenario
    assert flips.tipping["weight"].to_list() == [None, None]
    assert flips.shift is None


def test_checks_concern_the_claim_and_not_the_winner():
    values = [[1, 1, 1, 9, 9, 9, 1, 1], [9, 9, 9, 1, 1, 1, 2, 1], [20, 21, 22, 20, 21, 22, 20, 23]]
    assert not rl.audit(bench(values)).verdict.passed
    audit = rl.audit(bench(values), claim="B", beats="C")
    assert audit.verdict.passed
    assert audit.choices.flips.is_empty()
    assert not audit.influence.without["flips"].any()
    assert audit.uncertainty.scenarios.winner_tests["rival"].to_list() == ["C"]


def test_an_anchor_and_a_penalty_flip_a_claim_below_the_winner():
    data = bench([[[0, 0]], [[1, 40]], [[3, 10]]], anchors=(0, 100))
    anchors = rl.scaling(data, claim="C", beats="B").anchors.filter(metric="m2", side="high")
    assert anchors.select("value", "rival").row(0) == (approx(1500), "B")
    failing = bench([[0, 0], [1, NAN], [3, 4]], penalty=5)
    found = rl.failures(failing, claim="B", beats="C")
    assert found.penalties["value"].to_list() == [approx(6)]
    assert "just under 6, the claim holds; just over, it fails" in found.statements[1]


@pytest.mark.slow
def test_a_subject_far_down_a_large_board_is_covered_in_full():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(300, 6)) + np.arange(300)[:, None] / 10
    data = bench(values, methods=[f"m{index}" for index in range(300)])
    subject = data.methods[np.argsort(values.mean(1))[149]]
    audit = rl.audit(data, claim=subject, top=5, resamples=20)
    flips, settings = audit.weights.scenario, {"claim": subject}
    assert (audit.claim.within, flips.exact, len(audit.standing)) == (150, True, 299)
    assert level_or_ahead(data, settings, flips.witness) >= 150
    assert subject in flips.attainable["method"]
    assert subject in audit.uncertainty.scenarios.own_ranks["method"]
    assert outcomes(audit)["weights"] == "reversed"
