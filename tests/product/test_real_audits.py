"""Audits of public benchmarks, against figures published or worked out independently."""

import json
import runpy
from collections import Counter
from pathlib import Path

import polars as pl
from pytest import approx

import ranklens as rl

from helpers import rows_by


def test_amlb_from_the_command_line(cli, data):
    keys = ["--method", "framework", "--scenario", "task", "--replicate", "fold"]
    audit = cli("audit", data / "amlb" / "all_results.csv", *keys, "--metric", "acc", "--json").json
    assert audit["ranking"][0] == {
        "method": "h2oautoml",
        "score": approx(0.842525, abs=5e-7),
        "rank": 1,
    }
    assert list(audit["shape"].values()) == [7, 35, 1, 10, 34]
    flips = audit["weights"]["scenario"]
    assert (flips["shift"], flips["tilt"]) == approx((0.019657, 1.671261), abs=5e-7)
    assert (flips["rival"], flips["tilt_rival"]) == ("randomforest", "randomforest")
    assert len(audit["influence"]["fewest_scenarios"]) == 3


def test_m4_flips_under_series_weights(data):
    path = data / "m4" / "M4_2018_by_frequency.csv"
    audit = rl.audit(
        path, scenario="frequency", metrics="smape", scenario_weights="n_series", only="weights"
    )
    assert audit.ranking.row(0) == ("Smyl", approx(11.374, abs=5e-4), 1)
    flips = audit.weights.scenario
    assert (flips.shift, flips.rival) == (approx(0.208342, abs=5e-7), "Jaganathan")
    assert (flips.tilt, flips.tilt_rival) == (approx(15.00495, abs=5e-6), "Pawlikowski")


def test_demsar_tests(data):
    found = rl.significance(data / "demsar" / "table6.csv", better="higher")
    assert dict(found.mean_ranks.iter_rows()) == approx(
        {"C4.5": 3.142857, "C4.5+m": 2, "C4.5+cf": 2.928571, "C4.5+m+cf": 1.928571}, abs=5e-7
    )
    assert found.friedman.statistic == approx(10.952381, abs=5e-7)
    assert found.critical_difference == approx(1.25, abs=5e-3)


def test_openproblems_hangs_on_single_datasets(data):
    described = json.loads((data / "openproblems" / "method_info.json").read_text())
    found = rl.influence(
        data / "openproblems" / "results.json",
        method="method_id",
        scenario="dataset_id",
        metrics={"scaled_scores.*": {"better": "higher", "anchors": (0, 1), "clip": True}},
        exclude_methods=[each["method_id"] for each in described if each["is_baseline"]],
    )
    winners = found.without.filter(axis="scenario")["winners"].to_list()
    assert sorted(winners) == [["combat"]] * 3 + [["scanvi"]] * 3


def test_niessl_under_its_authors_alternatives_has_their_winners(data, tmp_path):
    """Two measures, nine groups of datasets and three pools, as one audit's 54 recipes."""
    folder = data / "niessl"
    overview = pl.read_csv(folder / "datasets_overview.csv", separator=";")
    plan = f"""
        [data]
        files = ['{folder / "merged-results_na.csv"}']
        method = "learner.id"
        scenario = "task.id"
        replicate = "iter"
        [metrics]
        "cindex.uno" = {{ penalty = 0.5, failed = [0], anchors = [0, 1] }}
        ibrier = {{ penalty = 0.25, anchors = [0, 1] }}
        [metric_weights]
        "cindex.uno".values = {{ "cindex.uno" = 1, ibrier = 0 }}
        ibrier.values = {{ "cindex.uno" = 0, ibrier = 1 }}
        [recipe]
        missing = "penalty"
        scenario_weights = "equal"
        [alternatives]
        metric_weights = ["ibrier"]
        missing = []
        summary = []
        scale = []
        combine = []
    """
    for trait in ("N", "clin", "neff", "p"):
        small = overview[trait] < overview[trait].median()
        for side, chosen in (("TRUE", small), ("FALSE", ~small)):
            values = ", ".join(map("{} = {:d}".format, overview["cancer"], chosen))
            plan += f'\n[scenario_weights."groupby_{trait}<{side}"]\nvalues = {{ {values} }}'
    (tmp_path / "plan.toml").write_text(plan)
    found = rl.choices(tmp_path / "plan.toml")
    published = pl.read_csv(folder / "rankdata.csv", infer_schema=False).filter(
        pl.col("ranking").cast(pl.Float64) == 1,
        pl.col("aggregation_method").is_in(["mean", "median", "rank"]),
        imputation_method="independentNA",
    )
    assert found.n_recipes == 54
    wins = {method.lower(): n for method, n in found.wins.items()}
    assert wins == Counter(published["learner.id"].str.to_lowercase())
    assert f"{len(wins)} of the 13 learners can come first" in " ".join(found.statements)


def test_the_demo_data_are_the_scripts_output():
    script = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "simulate_demo.py"))
    stored = pl.read_csv(rl.demo_plan().with_name("results.csv.gz")).filter(
        pl.col("replicate") <= 3
    )
    rerun = list(script["simulate"](3))
    assert len(rerun) == len(stored) == 6 * 12 * 3
    for row, again in zip(stored.iter_rows(), rerun, strict=True):
        assert list(row[:5]) == again[:5]
        assert (
            row[5:7] == (approx(float(again[5]), rel=1e-3), again[6])
            if again[5]
            else row[5] is None
        )


def test_the_demo_scores_follow_from_its_file():
    runs = pl.read_csv(rl.demo_plan().with_name("results.csv.gz")).filter(
        n=200, signal="weak", missingness="random"
    )
    means = runs.group_by("estimator").agg(pl.col("squared_error", "coverage", "runtime_ms").mean())
    error = pl.col("squared_error")
    expected = means.select(
        "estimator",
        loss=0.5 * (error - error.min()) / (error.max() - error.min())
        + 0.4 * ((pl.col("coverage") - 0.95).abs() / 0.2).clip(0, 1)
        + 0.1 * (pl.col("runtime_ms") / 5).clip(0, 1),
    )
    result = rl.rank(rl.demo_plan())
    found = rows_by(result.scenarios.filter(scenario="200 / weak / random"), "method")
    assert {name: row["score"] for name, row in found.items()} == approx(dict(expected.iter_rows()))
    assert result.shape.failed_runs > 0
