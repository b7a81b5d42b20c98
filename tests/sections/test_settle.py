"""What it would take to settle a claim."""

import numpy as np
import polars as pl
import pytest
from pytest import approx
from scipy import stats

import ranklens as rl

from helpers import bench, sample

GAPS = np.array([3, -1, 2, -2, 4, 0.0])


def settle(values, **settings):
    return rl.audit(bench(values), only="uncertainty", **settings).settle


def power(lead, se, df):
    return stats.nct(df, lead / se).sf(stats.t(df).ppf(0.975))


def test_the_scenarios_that_a_lead_needs():
    audit = rl.audit(bench([[0] * 6, GAPS]), only="uncertainty")
    assert audit.uncertainty.scenarios.winner_tests["p_value"][0] == approx(0.348, abs=5e-4)
    expected = {"rival": "B", "have": 6, "need": 46, "detectable": approx(3.395, abs=5e-4)}
    assert audit.to_dict()["settle"]["scenarios"] == expected
    assert audit.settle.replicates is None
    assert "about 46 scenarios instead of 6" in audit.settle.statements[0]
    assert audit.settle.statements[0].startswith("With 6 scenarios, the test would find a true")
    assert audit.settle.statements[0].endswith("the true lead may be smaller, or nil.")


def test_replicates_of_one_scenario_follow_the_same_test():
    found = settle(np.array([[0] * 6, GAPS])[:, None, None]).replicates
    assert (found.have, found.need, found.detectable) == (6, 46, approx(3.395, abs=5e-4))


def test_the_rival_is_the_least_surely_beaten_and_not_the_runner_up():
    assert settle([[0] * 6, 0.5 + GAPS / 100, GAPS]).scenarios.rival == "C"


def test_the_rival_is_the_one_that_takes_most_data_where_p_values_are_capped():
    # With four scenarios both p-values are 1. The t statistics are 1.22 for B and 0.52 for C.
    assert settle([[0] * 4, [2, -1, 2, 1], [20, -10, 9, -5]]).scenarios.rival == "C"


def test_no_amount_of_data_settles_a_lead_that_only_the_filled_results_give():
    # B is ahead by 0.05 on the six results that both have.
    values = [[1, 2, 3, 4, 5, 6, 1, 1], [1.2, 1.8, 3.1, 3.7, 5.1, 5.8, np.nan, np.nan], [9] * 8]
    audit = rl.audit(bench(values))
    assert (audit.settle.scenarios.rival, audit.settle.scenarios.need) == ("B", None)
    assert "requiring the lead also on the results that both have" in audit.verdict.text
    assert settle(values, missing="worst").scenarios.need > 8


def test_only_the_lead_beyond_the_equivalence_margin_counts():
    need, sd = settle([[0] * 6, GAPS], equivalence=0.5).scenarios.need, GAPS.std(ddof=1)
    assert (
        power(0.5, sd / need**0.5, need - 1) >= 0.8 > power(0.5, sd / (need - 1) ** 0.5, need - 2)
    )
    beyond_reach = settle([[0] * 6, GAPS], equivalence=2)
    assert beyond_reach.scenarios.need is None
    assert "leads B by more than 2" in beyond_reach.statements[0]


def test_a_tie_needs_no_number():
    assert settle([[1, 2, 3], [3, 2, 1]]).scenarios.need is None


def test_a_constant_lead_needs_the_six_units_of_a_sign_test():
    found = settle([[1, 2, 3], [2, 3, 4]]).scenarios
    assert (found.need, found.detectable) == (6, None)


def test_more_repeats_of_the_same_folds_will_not_do():
    found = settle(np.array([[0] * 6, GAPS])[:, None, None], dependence="folds")
    assert found.replicates.need is None
    assert "It takes new data" in found.statements[0]
    se = GAPS.std(ddof=1) * (1 / 6 + 1 / 5) ** 0.5
    assert power(found.replicates.detectable, se, 5) == approx(0.8)


def test_a_detectable_lead_is_in_the_units_of_a_geometric_mean():
    found = settle(10 * np.exp([[0] * 6, GAPS]), pool="geometric_mean").scenarios
    assert found.detectable == approx(10 * np.expm1(3.395), rel=1e-3)


def test_reported_errors_need_more_data():
    found = rl.audit(bench([[1], [2]], errors=[[3], [4]]), only="uncertainty").settle
    detectable = 5 * (stats.norm.ppf(0.975) + stats.norm.ppf(0.8))
    assert found.replicates.detectable == approx(detectable, rel=1e-5)
    assert found.replicates.need == np.ceil(detectable**2) == 197
    assert "about 200 times as much data" in found.statements[0]


@pytest.mark.parametrize("recipe", [{}, {"summary": "median"}])
def test_the_noisiest_scenario_helps_most(recipe):
    values = sample((2, 5, 1, 10), step=0.1)
    values[:, 3] *= 6
    found = settle(values, **recipe)
    assert found.helps_most["scenario"][0] == "4"
    assert "help most in scenario 4," in found.said("helps_most")[0]
    if not recipe:
        variances = np.diff(values, axis=0).var(-1).ravel()
        assert found.helps_most["share"].to_list() == approx(
            np.sort(variances)[::-1] / variances.sum()
        )


def test_a_settled_claim_asks_for_nothing():
    found = settle(sample((2, 8, 1, 8), step=5))
    assert [each.id for each in found.sentences] == [
        "detectable_scenarios",
        "detectable_replicates",
    ]


@pytest.mark.parametrize("recipe", [{}, {"pool": "mean_rank"}, {"scale": "min_max"}])
def test_a_lead_wider_than_the_score_allows_is_not_offered_as_detectable(recipe):
    data = bench([[0.9, 0.5, 0.8], [0.4, 0.6, 0.7]], "higher", metrics=["accuracy"])
    settle = rl.audit(data, only="settle", **recipe).settle
    assert settle.scenarios.detectable is None
    assert "no lead that the score allows would be found" in settle.statements[0]


@pytest.mark.parametrize(
    ("noise", "units"), [({"items": 500}, "test items"), ({"se": "spread"}, "observations")]
)
def test_single_runs_are_not_said_to_need_replicates(noise, units):
    table = pl.DataFrame({"model": ["A", "B"], "acc": [0.6, 0.6]})
    table = table.with_columns(spread=0.02) if "se" in noise else table
    audit = rl.audit(table, **noise)
    assert f"no practical number of {units} would show" in audit.settle.statements[0]
    assert "replicates" not in " ".join([*audit.settle.statements, *audit.verdict.noise])


def test_more_runs_on_the_same_items_are_not_offered_as_enough():
    scores = [0.61, 0.60, 0.612, 0.602, 0.608, 0.596]
    table = pl.DataFrame({"model": ["A", "B"] * 3, "seed": [1, 1, 2, 2, 3, 3], "acc": scores})
    audit = rl.audit(table, items=500)
    assert "seeds instead of 3, with new test items in proportion" in audit.settle.statements[0]
    assert "within the noise between seeds and test items" in audit.verdict.headline
