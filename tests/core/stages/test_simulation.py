"""Performance measures of simulation studies, by hand and against rsimsum."""

import re

import numpy as np
import polars as pl
import pytest
from pytest import approx

import ranklens as rl

from helpers import rows_by

PUBLISHED = {
    "bias": "Bias in point estimate",
    "empirical_se": "Empirical standard error",
    "mse": "Mean squared error",
    "model_se": "Model-based standard error",
    "coverage": "Coverage of nominal 95% confidence interval",
    "power": "Power of 5% level test",
}


@pytest.mark.parametrize(
    ("name", "keys", "estimate", "truth"),
    [
        ("MIsim", {"method": "method"}, "b", 0.5),
        ("relhaz", {"method": "model", "scenario": ["baseline", "n"]}, "theta", -0.5),
    ],
)
def test_simulation_measures_match_rsimsum(data, name, keys, estimate, truth):
    simulation = {"estimate": estimate, "se": "se", "truth": truth}
    path = data / "rsimsum" / f"{name}.csv"
    cells = rl.rank(
        path, replicate="dataset", simulation=simulation, metrics=list(PUBLISHED), **keys
    ).cells
    summary = (data / "rsimsum" / f"{name}_summary.txt").read_text()
    compared = 0
    for metric, title in PUBLISHED.items():
        header, *lines = re.split(r"#> *\n", summary.split(f"#> {title}:\n")[1])[0].splitlines()
        for line in lines:
            own = cells.filter(metric=metric)
            if "scenario" in keys:
                own = own.filter(pl.col("scenario").str.starts_with(" / ".join(line.split()[1:3])))
            published = re.findall(r"(-?[\d.]+) \(([\d.]+)\)", line)
            for method, pair in zip(header.split()[-3:], published, strict=True):
                found = own.filter(method=method).select("value", "se").row(0)
                assert found == approx(tuple(map(float, pair)), abs=5.1e-5), (metric, line)
                compared += 1
    assert compared == len(cells)


def estimates(n, seed=0):
    rng = np.random.default_rng(seed)
    return pl.DataFrame(
        {
            "method": ["narrow"] * n + ["wide"] * n,
            "rep": [*range(n)] * 2,
            "b": np.r_[rng.normal(1, 1, n), rng.normal(1, 1.3, n)],
            "se": 1.0,
        }
    )


@pytest.mark.parametrize("measure", ["empirical_se", "rmse"])
@pytest.mark.parametrize("clip", [False, True])
def test_measures_are_recomputed_in_each_resample(measure, clip):
    """Both have a standard error near sd / sqrt(2n), which no mean of a column has."""
    table, simulation = estimates(800), {"estimate": "b", "se": "se", "truth": 1}
    data = rl.read(table, simulation=simulation, metrics=[measure], anchors=(0, 10), clip=clip)
    sets = rl.uncertainty(data, over="replicates")
    assert 10 * sets.winner_tests["se"][0] == approx(((1 + 1.3**2) / 1600) ** 0.5, rel=0.12)
    cell = rows_by(rl.rank(data).cells, "method")["wide"]
    assert cell["se"] == approx(1.3 / 40, rel=0.12)


def test_degrees_of_freedom_widen_the_intervals():
    table = pl.DataFrame(
        {"method": list("AABB"), "rep": [1, 2] * 2, "b": [2.5, 0, 3.5, 0], "se": 1.0}
    )
    for df, expected in ((None, [0.5, 0.5]), (3, [1, 0.5])):
        simulation = {"estimate": "b", "se": "se", "truth": 0, "df": df}
        assert (
            rl.rank(table, simulation=simulation, metrics="coverage").cells["value"].to_list()
            == expected
        )


def test_measures_describe_the_runs_that_succeeded():
    table = estimates(50).with_columns(b=pl.when(pl.int_range(100) >= 10).then("b"))
    simulation = {"estimate": "b", "se": "se", "truth": 0}
    cell = rl.rank(table, simulation=simulation, metrics="empirical_se").cells.row(0, named=True)
    assert (cell["value"], cell["n"], cell["failed"]) == (approx(table["b"][:50].std()), 40, 10)
    assert rl.rank(table[49:], simulation=simulation, metrics="empirical_se").shape.failed_runs == 1
    with pytest.raises(rl.InputError, match="false rejections"):
        rl.rank(table, simulation=simulation, metrics="power")


def study(metrics, truth=1, **columns):
    """Two methods with four replicates each. The columns are named as their keys."""
    frame = pl.DataFrame(
        {"method": [*"AAAABBBB"], "rep": [1, 2, 3, 4] * 2, **columns}, strict=False
    )
    simulation = {"truth": truth} | {key: key for key in columns}
    cells = rl.rank(frame, simulation=simulation, metrics=metrics, missing="skip").cells
    return cells.sort("metric", "method")["value"].to_list()


LIMITS = {
    "lower": [-1, 0, 0.2, 0.5, -0.25, 0.75, 0.95, 1.25],
    "upper": [2, 3, 3.2, 3.5, 0.5, 1.5, 1.7, 2],
}


def test_stored_intervals_give_coverage_and_power():
    assert study(["coverage", "power"], **LIMITS) == [1, 0.5, 0.5, 0.75]


def test_stored_p_values_outrank_the_intervals():
    p = [0.01, 0.05, 0.051, None, 0.5, 0.5, 0.5, 0.001]
    assert study(["power"], p_value=p, **LIMITS) == approx([2 / 3, 1 / 4])


def test_a_variance_is_a_squared_standard_error():
    estimates = [1, 2, 6, None, 1, 1, 1, 8]
    found = study(["coverage", "model_se"], estimate=estimates, variance=[4] * 4 + [9] * 4)
    assert found == approx([2 / 3, 3 / 4, 2, 3])


@pytest.mark.parametrize(
    ("metric", "columns", "message"),
    [
        ("coverage", {"lower": LIMITS["upper"], "upper": LIMITS["lower"]}, "below its upper"),
        ("power", {"p_value": [5] * 8}, "'5' is not a p-value"),
        ("coverage", {"p_value": [0.5] * 8}, "needs se, variance or lower and upper"),
        ("bias", LIMITS, "needs estimate"),
        ("coverage", {"lower": LIMITS["lower"]}, "two ends"),
    ],
)
def test_unusable_columns_are_refused(metric, columns, message):
    with pytest.raises(rl.InputError, match=message):
        study([metric], **columns)
