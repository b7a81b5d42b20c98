"""Other people's results, loaded untouched, against the figures published or computed for them."""

import csv
import itertools
import json
import statistics

import numpy as np
import pytest

import ranklens as rl


def scores(bench, **recipe):
    ranking = rl.rank(bench, **recipe).ranking
    return dict(zip(ranking["method"], ranking["score"], strict=True))


def some(scores, expected):
    return {method: scores[method] for method in expected}


def rows_of(path, delimiter=","):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def test_amlb(data):
    bench = rl.read(data / "amlb/all_results.csv", replicate="fold", metrics="acc")
    expected = {
        "h2oautoml": 0.842525,
        "tunedrandomforest": 0.836748,
        "randomforest": 0.836670,
        "tpot": 0.828928,
        "autosklearn": 0.827743,
        "autoweka": 0.792639,
        "constantpredictor": 0.531780,
    }
    assert bench.values.shape == (7, 35, 1, 10)
    assert bench.failed_runs.sum() == 34
    assert scores(bench) == pytest.approx(expected, abs=1e-6)
    assert scores(bench, missing="drop")["autosklearn"] == pytest.approx(0.845955, abs=1e-6)
    by_rank = {"h2oautoml": 2.657143, "tpot": 3.2}
    assert some(scores(bench, pool="mean_rank"), by_rank) == pytest.approx(by_rank, abs=1e-6)


def test_amlb_traits_join_on_other_columns(data):
    bench = rl.read(
        data / "amlb/all_results.csv",
        replicate="fold",
        metrics="acc",
        traits=data / "amlb/metadata.csv",
        traits_on={"id": "task"},
    )
    rows = {row["task"]: row["nrows"] for row in rows_of(data / "amlb/metadata.csv")}
    assert list(bench.traits["nrows"]) == [rows.get(task) for task in bench.traits["id"]]
    assert set(bench.traits["type"]) == {"binary", "multiclass"}


def test_m4(data):
    bench = rl.read(data / "m4/M4_2018_by_frequency.csv", scenario="frequency", metrics="smape")
    assert bench.values.shape == (25, 6, 1, 1)
    assert sum(map(float, bench.traits["n_series"])) == 100_000
    assert scores(bench, scenario_weights="n_series")["Smyl"] == pytest.approx(11.374, abs=5e-4)


def test_duo(data):
    path = data / "duo/DuoSCClustering2018.csv"
    traits = data / "duo/DuoSCClustering2018_features.csv"
    bench = rl.read(path, split="{metric}_{scenario}", better="lower", traits=traits)
    expected = [
        [
            [float(row[f"{metric}_{scenario}"].replace("NA", "nan")) for metric in bench.metrics]
            for scenario in bench.scenarios
        ]
        for row in rows_of(path)
    ]
    assert bench.values.shape == (14, 12, 4, 1)
    assert [metric.better for metric in bench.specs] == ["higher", "lower", "lower", "lower"]
    assert bench.traits["n_cells"][0] == "531"
    np.testing.assert_array_equal(bench.values[..., 0], expected)


NIESSL_GROUPS = [
    ("none", "NA"),
    *itertools.product(["p", "N", "neff", "clin"], ["TRUE", "FALSE"]),
]


@pytest.mark.parametrize(("trait", "below"), NIESSL_GROUPS)
@pytest.mark.parametrize("metric", ["cindex.uno", "ibrier"])
@pytest.mark.usefixtures("no_tests_by_scenario")
def test_niessl_54_published_rankings(data, metric, trait, below):
    folder = data / "niessl"
    where = []
    if trait != "none":
        overview = rows_of(folder / "datasets_overview.csv", ";")
        median = statistics.median(float(row[trait]) for row in overview)
        where = [f"{trait}{'<' if below == 'TRUE' else '>='}{median}"]
    stated = {"cindex.uno": {"penalty": 0.5, "failed": [0]}, "ibrier": {"penalty": 0.25}}
    bench = rl.read(
        folder / "merged-results_na.csv",
        method="learner.id",
        replicate="iter",
        metrics={metric: stated[metric]},
        traits=folder / "datasets_overview.csv",
        where=where,
    )
    grouping = "none" if trait == "none" else f"groupby_{trait}"
    published = rows_of(folder / "rankdata.csv")
    for name, pool in (("mean", "mean"), ("median", "median"), ("rank", "mean_rank")):
        key = f"0=NA/independentNA/{grouping}/<{below}/{metric}/{name}"
        expected = {
            row["learner.id"].lower(): (float(row["aggreg_value"]), float(row["ranking"]))
            for row in published
            if row["combinations"] == key
        }
        ranking = rl.rank(bench, missing="penalty", pool=pool).ranking
        assert len(expected) == len(ranking) == 13
        for method, score, rank in ranking.select("method", "score", "rank").rows():
            assert (score, rank) == pytest.approx(expected[method.lower()]), (key, method)


def test_rsimsum_one_scenario(data):
    path = data / "rsimsum/MIsim.csv"
    study = {"estimate": "b", "se": "se", "truth": 0.5}
    bench = rl.read(path, replicate="dataset", simulation=study, metrics=["bias", "coverage"])
    assert bench.values.shape == (3, 1, 2, 1000)
    assert bench.paired
    complete_cases = [float(row["b"]) - 0.5 for row in rows_of(path) if row["method"] == "CC"]
    np.testing.assert_array_equal(bench.values[0, 0, 0], complete_cases)


def test_rsimsum_crossed_scenarios(data):
    bench = rl.read(
        data / "rsimsum/relhaz.csv",
        scenario=["n", "baseline"],
        replicate="dataset",
        simulation={"estimate": "theta", "truth": -0.5},
        metrics="mse",
    )
    assert bench.values.shape == (3, 4, 1, 100)
    assert bench.scenarios[0] == "50.0 / Exponential"
    assert set(map(float, bench.traits["n"])) == {50, 250}


def test_rsimsum_dataset_is_not_taken_for_a_scenario(data):
    with pytest.raises(rl.InputError, match="replicate='dataset'"):
        rl.read(data / "rsimsum/MIsim.csv", metrics={"b": 0.5})


def test_fev(data):
    files = data / "fev/results/*.csv"
    keys = {"scenario": "dataset_config", "metrics": "MASE"}
    bench = rl.read(files, references="seasonal_naive", **keys)
    assert bench.values.shape == (21, 27, 1, 1)
    ratios = {"chronos_bolt_base": 1 - 0.204508, "auto_arima": 1 - 0.130551}
    found = scores(bench, scale="ratio", pool="geometric_mean")
    assert some(found, ratios) == pytest.approx(ratios, abs=1e-6)
    rates = {"chronos_bolt_base": 0.722222, "auto_arima": 0.648148, "seasonal_naive": 0.129630}
    three = rl.read(files, where=f"model_name={','.join(rates)}", **keys)
    assert scores(three, pool="win_rate") == pytest.approx(rates, abs=1e-6)


def test_openproblems(data):
    folder = data / "openproblems"
    clipped = {"better": "higher", "anchors": (0, 1), "clip": True}
    bench = rl.read(
        folder / "results.json",
        metrics={"scaled_scores.*": clipped},
        traits=folder / "method_info.json",
        traits_on={"method_id": "method_id"},
        where="is_baseline=false",
    )
    assert bench.values.shape == (19, 6, 13, 1)
    for record in json.loads((folder / "results.json").read_text()):
        if record["method_id"] in bench.methods:
            cell = (
                bench.methods.index(record["method_id"]),
                bench.scenarios.index(record["dataset_id"]),
            )
            assert bench.values[cell].clip(0, 1).mean() == pytest.approx(
                record["mean_score"], abs=1e-4
            )
    result = rl.rank(bench)
    leaders = result.ranking["score"][:2].to_numpy()
    assert list(result.ranking["method"][:2]) == ["scanvi", "combat"]
    assert leaders == pytest.approx([0.516355, 0.516108], abs=1e-6)


def test_aeon(data):
    bench = rl.read(data / "aeon/{method}_{metric}.csv", wide="replicates")
    expected = {
        "HC2": 1.758929,
        "InceptionTime": 2.508929,
        "WEASEL-2.0": 2.638393,
        "FreshPRINCE": 3.093750,
    }
    assert bench.values.shape == (4, 112, 1, 30)
    assert bench.metrics == ("accuracy",)
    assert scores(bench, pool="mean_rank") == pytest.approx(expected, abs=1e-6)


def test_timm(data):
    files, method = data / "timm/results-{scenario}.csv", ["model", "img_size"]
    bench = rl.read(files, method=method, metrics="top1")
    assert bench.values.shape == (1557, 6, 1, 1)
    assert (~bench.recorded).sum() == 6
    best = rl.rank(bench).ranking.row(0, named=True)
    assert best["method"] == "eva02_large_patch14_448.mim_m38m_ft_in22k_in1k / 448"
    assert best["score"] == pytest.approx(85.574667, abs=1e-6)
    sizes = rl.read(files, method=method, metrics={"param_count": "lower"})
    giant = sizes.methods.index("eva_giant_patch14_336.clip_ft_in1k / 336")
    assert set(sizes.values[giant].ravel()) == {1013.01}


def test_demsar(data):
    bench = rl.read(data / "demsar/table6.csv", metrics="auc")
    expected = {"C4.5": 3.142857, "C4.5+m": 2, "C4.5+cf": 2.928571, "C4.5+m+cf": 1.928571}
    assert scores(bench, pool="mean_rank") == pytest.approx(expected, abs=1e-6)
