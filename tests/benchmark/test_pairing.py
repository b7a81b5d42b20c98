"""Replicate labels pair two methods only if they share most of them."""

import polars as pl
import pytest

import ranklens as rl

from helpers import codes, statuses

GOOD, BAD = (0.90, 0.91, 0.92, 0.91), (0.51, 0.50, 0.51, 0.52)


def seeds(**methods):
    """Each method's first seed, and its accuracies from there on."""
    rows = [
        (method, seed, value)
        for method, (first, values) in methods.items()
        for seed, value in enumerate(values, first)
    ]
    return pl.DataFrame(rows, ["method", "seed", "accuracy"], orient="row")


@pytest.mark.parametrize(("first", "paired"), [(1, True), (2, True), (3, False), (4, False)])
def test_pairing_takes_over_half_the_labels(first, paired):
    assert rl.read(seeds(A=(1, GOOD), B=(first, BAD))).paired == paired


def test_the_labels_of_the_method_with_fewer_count():
    assert rl.read(seeds(A=(1, GOOD * 3), B=(4, BAD[:2]))).paired


@pytest.mark.parametrize("others", [{}, {"C": (4, (0.3, 0.32, 0.31, 0.3))}])
def test_a_seed_shared_by_accident_is_no_failed_run_and_hides_no_lead(others):
    audit = rl.audit(seeds(A=(1, GOOD), B=(4, BAD), **others), dependence="independent")
    assert audit.shape.failed_runs == 0
    assert audit.failures is None
    assert "replicates_differ" not in codes(audit)
    assert statuses(audit)["replicate_noise"] == "holds"


def test_a_gap_is_judged_on_whole_cells_between_methods_that_are_not_paired():
    close = (0.85, 0.86, 0.85, 0.87) * 2
    table = seeds(A=(1, (*GOOD * 3, None)), B=(20, close), C=(20, close[::-1]))
    assert statuses(rl.audit(table, dependence="independent"))["replicate_noise"] == "holds"


def test_a_method_with_seeds_of_its_own_unpairs_nobody_else():
    assert rl.read(seeds(A=(1, GOOD), B=(1, BAD), C=(9, BAD))).paired


@pytest.mark.parametrize(("n_rerun", "paired"), [(2, True), (3, False)])
def test_a_table_is_unpaired_if_most_scenarios_have_other_seeds(n_rerun, paired):
    parts = [
        seeds(A=(1, GOOD), B=(9 if at < n_rerun else 1, BAD)).with_columns(dataset=pl.lit(name))
        for at, name in enumerate("wxyz")
    ]
    result = rl.rank(table := rl.read(pl.concat(parts)))
    assert table.paired == paired
    assert "replicates_differ" not in codes(result)


def test_the_random_seeds_of_geobench_are_unpaired(data):
    table = rl.read(
        data / "geobench/results_and_parameters.csv",
        method="backbone",
        scenario="dataset",
        replicate="Seed",
        metrics={"test metric": "higher"},
    )
    assert not table.paired
    assert table.n_replicates == 5
    assert not table.failed_runs[table.recorded.any(axis=(2, 3))].any()
