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
