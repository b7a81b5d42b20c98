"""Replicates that are shared between scenarios, or are folds of the same data."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from pytest import approx
from scipy import stats

import ranklens as rl
from ranklens.engine import Baseline
from ranklens.inference.dependence import may_be_folds

from helpers import bench, codes, sample

REPEATED_CV = Path(__file__).parents[1] / "cases" / "repeated_cv.csv"
CV_KEYS = {"replicate": ["repeat", "fold"]}


def long_table(values, key="seed", label=lambda scenario, run: run):
    """From (method, scenario, replicate), without rows for NaN."""
    rows = [
        ("ABCD"[m], f"s{s}", label(s, r), x)
        for (m, s, r), x in np.ndenumerate(values)
        if not np.isnan(x)
    ]
    return pl.DataFrame(rows, ["method", "dataset", key, "rmse"], orient="row")


def replicates(data, **settings):
    return rl.uncertainty(data, over="replicates", **settings)


def p_of(data, **settings):
    return replicates(data, **settings).winner_tests["p_value"][0]


def nadeau_bengio(gaps, ratio):
    se = np.sqrt(gaps.var(ddof=1) * (1 / len(gaps) + ratio))
    return 2 * stats.t(len(gaps) - 1).sf(abs(gaps.mean()) / se)


def test_repeated_cross_validation_certifies_no_winner(cli):
    assert p_of(REPEATED_CV, **CV_KEYS) == approx(0.2718, abs=5e-5)
    assert p_of(REPEATED_CV, **CV_KEYS, dependence="independent") < 0.001
    command = ("check", REPEATED_CV, "--replicate", "repeat", "--replicate", "fold")
    assert cli(*command).code == 1
    assert cli(*command, "--dependence", "independent").code == 0


def test_the_sentences_say_what_was_assumed_and_what_independence_would_change():
    cautious = replicates(REPEATED_CV, **CV_KEYS)
    assert "allowing for shared training data" in cautious.statements[0]
    assert cautious.holds_if_independent
    (advice,) = (x.message for x in cautious.findings if x.code == "dependence_unstated")
    assert "only if no two runs share training data" in advice
    assert "dependence_unstated" not in codes(
        replicates(REPEATED_CV, **CV_KEYS, dependence="folds")
    )
    stated = replicates(REPEATED_CV, **CV_KEYS, dependence="independent")
    assert "taking runs as independent" in stated.statements[0]


@pytest.mark.parametrize(
    ("key", "n_runs", "settings", "ratio"),
    [
        ("fold", 6, {}, 1 / 5),
        ("outerFold", 7, {}, 1 / 6),
        ("cv_iter", 6, {}, 1 / 5),
        ("split", 10, {}, 1 / 9),
        ("split", 30, {}, 1 / 2),
        ("split", 30, {"dependence": "folds"}, 1 / 2),
        ("split", 30, {"test_share": 0.1}, 1 / 9),
        ("fold", 6, {"test_share": 0.3}, 3 / 7),
        ("seed", 6, {"test_share": 0.3}, 3 / 7),
        ("seed", 6, {"dependence": "folds"}, 1 / 5),
        ("seed", 6, {}, 0),
        ("patient_id", 6, {}, 0),
        ("iter", 6, {}, 1 / 5),
        ("iter", 6, {"dependence": "independent"}, 0),
    ],
)
def test_folds_are_known_by_their_name_or_a_setting(key, n_runs, settings, ratio):
    # Evenly spaced gaps have no skew to correct for.
    values = np.array([[np.full(n_runs, 5)], [np.linspace(4, 9, n_runs)]])
    table = rl.read(long_table(values, key), replicate=key)
    assert p_of(table, **settings) == approx(nadeau_bengio(values[1, 0] - values[0, 0], ratio))


@pytest.mark.parametrize(("resample", "may_be_folds"), [("scenarios", False), ("replicates", True)])
def test_unnamed_replicates_may_be_folds_only_if_they_are_the_only_evidence(resample, may_be_folds):
    table = rl.read(long_table(5 + sample((2, 3, 6)), "scaffold"), replicate="scaffold")
    assert ("folds" in replicates(table, resample=resample).assumed) == may_be_folds


def test_folds_are_known_by_their_labels():
    table = long_table(5 + sample((2, 3, 5)), "run", lambda _, run: f"Fold{run}")
    assert "folds" in replicates(table, replicate="run").assumed


def test_a_test_share_contradicts_other_dependence():
    with pytest.raises(rl.InputError, match=r"test_share.*describes folds"):
        replicates(bench(sample((2, 1, 1, 5))), dependence="shared", test_share=0.2)


def test_shared_labels_are_the_units():
    values = 9 + sample((2, 8, 5), step=1) + np.random.default_rng(1).normal(size=(2, 1, 5))
    by_label = values.mean(1)
    expected = stats.ttest_rel(*by_label).pvalue
    assert p_of(long_table(values)) == approx(expected)
    assert p_of(bench(values[:, :, None])) == approx(expected)
    assert p_of(long_table(values), dependence="independent") < expected / 10
    unpaired = bench(values[:, :, None], paired=False)
    welch = stats.ttest_ind(*by_label, equal_var=False).pvalue
    assert p_of(unpaired, dependence="shared") == approx(welch)


@pytest.mark.parametrize("scenarios_differ", [False, True])
def test_more_scenarios_do_not_average_away_what_shared_labels_add(scenarios_differ):
    values = 9 + sample((2, 8, 5), step=1) + np.random.default_rng(1).normal(size=(2, 1, 5))
    values[1] += scenarios_differ * np.linspace(0, 3, 8)[:, None]
    gaps = values[1] - values[0]
    between_scenarios, between_labels = stats.sem(gaps.mean(1)), stats.sem(gaps.mean(0))
    independent = (stats.sem(gaps, axis=1) ** 2).sum() / 64
    assert (between_scenarios**2 > independent) == scenarios_differ
    common = between_labels**2 - min(independent, between_scenarios**2)
    cautious, stated = (
        rl.uncertainty(long_table(values), over="scenarios", dependence=dependence)
        for dependence in (None, "independent")
    )
    assert cautious.winner_tests["se"][0] == approx((between_scenarios**2 + common) ** 0.5)
    assert stated.winner_tests["se"][0] == approx(between_scenarios)


def test_labels_that_never_recur_share_nothing():
    table = long_table(9 + sample((2, 8, 5)), label=lambda scenario, run: 100 * scenario + run)
    assert replicates(table).assumed == ("independent",)
    assert p_of(table, dependence="shared") == p_of(table, dependence="independent")


@pytest.mark.parametrize("dependence", ["shared", "folds"])
def test_the_bootstrap_agrees_with_the_jackknife(dependence):
    values = sample((2, 4, 1, 12)) + np.random.default_rng(1).normal(size=(2, 1, 1, 12))
    plain, clipped = (
        replicates(
            bench(values, anchors=(-50, 50), clip=clip), dependence=dependence, resamples=4000
        )
        for clip in (False, True)
    )
    assert (plain.estimator, clipped.estimator) == ("jackknife", "bootstrap")
    assert clipped.winner_tests["se"][0] == approx(plain.winner_tests["se"][0], rel=0.05)


@pytest.mark.parametrize("recipe", [{}, {"summary": "median"}])
def test_under_common_only_the_common_replicates_are_units(recipe):
    values = 9 + sample((3, 2, 1, 8), step=1)
    failing = values.copy()
    failing[2, ..., 5:] = np.nan
    found = replicates(bench(failing), missing="common", resamples=4000, **recipe)
    complete = replicates(bench(values[..., :5]), resamples=4000, **recipe)
    assert found.units == complete.units == 10
    assert found.winner_tests["se"].to_list() == approx(
        complete.winner_tests["se"].to_list(), rel=0.1
    )


def test_under_worst_an_empty_cell_has_the_noise_of_its_fills():
    values = 9 + sample((3, 3, 5), step=1)
    emptied, filled = values.copy(), values.copy()
    emptied[1, 0], filled[1, 0] = np.nan, values[[0, 2], 0].max(0)
    found, expected = (replicates(long_table(x), missing="worst") for x in (emptied, filled))
    assert found.winner_tests["se"].to_list() == approx(expected.winner_tests["se"].to_list())
    assert "single_runs" not in found.assumed


def test_folds_whose_labels_never_recur_are_known_by_their_name():
    table = long_table(5 + sample((2, 3, 6)), "fold", lambda scenario, run: 100 * scenario + run)
    assert "folds" in replicates(table, replicate="fold").assumed


def test_unpaired_runs_are_no_folds():
    table = long_table(5 + sample((2, 1, 6)), "iter").with_columns(iter=pl.int_range(12))
    assert replicates(table, replicate="iter").assumed == ("independent",)


@pytest.mark.parametrize(("key", "widening"), [("fold", 1 + 6 / 5), ("seed", 1)])
def test_the_error_of_a_cell_allows_for_folds(key, widening):
    values = 5 + sample((2, 1, 6))
    noise = rl.rank(long_table(values, key), replicate=key).measurements.noise
    assert noise["se"][0] == approx(stats.sem(values[0, 0]) * widening**0.5)


def test_the_repetitions_of_a_simulation_are_no_folds():
    table = long_table(sample((2, 1, 8)), "iter").rename({"rmse": "b"})
    sets = replicates(
        table, replicate="iter", simulation={"estimate": "b", "truth": 0}, metrics="mse"
    )
    assert sets.assumed == ("independent",)


@pytest.mark.parametrize(("label", "ratio"), [("seed", 0), ("run", 1 / 5), ("fold", 1 / 5)])
def test_the_labels_of_an_array_tell_whether_it_may_hold_folds(label, ratio):
    values = np.array([np.full(6, 5), np.linspace(4, 9, 6)])
    data = replace(
        bench(values[:, None, None]), replicates=tuple((f"{label}{n}",) for n in range(6))
    )
    assert p_of(data) == approx(nadeau_bengio(values[1] - values[0], ratio))


def test_folds_in_an_array_bear_on_the_replicates_and_not_on_the_scenarios():
    labels = tuple((f"fold{n}",) for n in range(3))
    data = replace(bench(sample((2, 6, 1, 3))), replicates=labels)
    assert "folds" in replicates(data).assumed
    assert "folds" not in rl.uncertainty(data, over="scenarios").assumed


def test_a_fold_column_with_one_label_numbers_no_folds():
    values = np.array([[np.full(6, 5)], [np.linspace(4, 9, 6)]])
    table = long_table(values).with_columns(fold=0)
    # The six runs may still be folds, but not the two halves that one label would be taken for.
    found = p_of(table, replicate=["fold", "seed"])
    assert found == approx(nadeau_bengio(values[1, 0] - values[0, 0], 1 / 5))


@pytest.mark.parametrize(("n_runs", "settings"), [(1, {}), (6, {"test_share": 0.2})])
def test_one_run_or_a_stated_test_share_leaves_no_question_of_folds(n_runs, settings):
    data = bench(sample((2, 1, 1, n_runs)), **settings)
    labelled = replace(data, replicates=tuple((f"run{n}",) for n in range(n_runs)))
    assert not may_be_folds(Baseline(labelled))
