"""Public leaderboards under their own recipes, against figures worked out independently."""

import re
from pathlib import Path

import pandas as pd
from pytest import approx

import ranklens as rl

from helpers import rows_by, statuses


def scores(result):
    return dict(result.ranking.select("method", "score").iter_rows())


def leaders(result, n=2):
    return list(scores(result).items())[:n]


def near(*pairs):
    return [(method, approx(score, abs=5e-7)) for method, score in pairs]


def test_amlb_by_type_and_on_common_folds(data):
    bench = rl.read(data / "amlb/all_results.csv", replicate="fold", metrics="acc")
    by_type = rl.rank(bench, groups="type")
    assert leaders(by_type) == near(("h2oautoml", 0.839463), ("randomforest", 0.832324))
    common = rl.rank(bench, missing="common")
    assert leaders(common) == near(("h2oautoml", 0.853059), ("autosklearn", 0.845224))


def test_a_false_claim_on_amlb_fails_the_gate(cli, data):
    table = (data / "amlb/all_results.csv", "--replicate", "fold", "--metric", "acc")
    claim = ("--claim", "autosklearn", "--beats", "tpot", "--missing", "worst")
    run = cli("check", *table, *claim, "--only", "verdict")
    assert run.code == 1
    assert "It is not true that autosklearn beats tpot" in run.words


def test_demsar_by_elo(data):
    ratings = {"C4.5": 873.865, "C4.5+m": 1097.057, "C4.5+cf": 917.510, "C4.5+m+cf": 1111.568}
    result = rl.rank(data / "demsar/table6.csv", better="higher", pool="elo")
    assert scores(result) == approx(ratings, abs=2e-3)


ATARI = """
[data]
files = "{folder}/*.json"
method = "file"
wide = "scenarios"
replicate_rows = true
exclude_methods = ["RANDOM", "HUMAN"]
[metrics.score]
better = "higher"
anchors = ["RANDOM", "HUMAN"]
"""


def test_atari_human_normalised(cli, data):
    Path("atari.toml").write_text(ATARI.format(folder=(data / "atari").as_posix()))
    audit = rl.audit("atari.toml", only="runs")
    assert (audit.better, *leaders(audit, 1)) == ("higher", *near(("EfficientZero", 1.942635)))
    for method, measures in {
        "IRIS": [1.045907, 0.288800, 0.501155, 0.511664],
        "SPR": [0.615796, 0.395629, 0.336649, 0.577302],
    }.items():
        values = audit.runs.aggregates.filter(method=method)["value"]
        assert values.to_list() == approx(measures, abs=5e-7)
    above_human = audit.runs.profile.filter(method="IRIS", threshold=1.0)
    assert above_human["share"].item() == approx(0.369231, abs=5e-7)
    assert scores(rl.rank("atari.toml", pool="iqm"))["IRIS"] == approx(0.501155, abs=5e-7)
    assert cli("check", "atari.toml", "--claim", "IRIS", "--beats", "SimPLe").code == 0


def test_on_atari_a_rounding_error_is_no_improvement(data):
    def improvement(**runs):
        found = rl.audit(runs, better="higher", scale="none", only="runs").runs.improvement
        return found.filter(a="IRIS")["probability"].item()

    iris, spr = (
        pd.read_json(data / "atari" / f"{x}.json", precise_float=True) for x in ("IRIS", "SPR")
    )
    # In one game, IRIS always has 100, and most runs of SPR are stored as 99.99999999999997.
    assert improvement(IRIS=iris, SPR=spr) == approx(0.595846, abs=5e-7)
    # Magnified, those errors count as they do in an exact comparison.
    magnified = spr + 1e6 * (spr - spr.round(6))
    assert improvement(IRIS=iris, SPR=magnified) == approx(0.610423, abs=5e-7)


def test_the_mteb_board_by_its_counts_of_datasets(data):
    path = data / "boards/mteb.tsv"
    board = pd.read_csv(path, sep="\t", index_col="Model")
    counts = {name: int(re.findall(r"\d+", name)[0]) for name in board.columns[-7:]}
    result = rl.rank(path, columns=list(counts), better="higher", scenario_weights=counts)
    assert scores(result) == approx(board["Average (56 datasets)"].to_dict(), abs=0.01)
    assert leaders(result, 1) == [("SFR-Embedding-Mistral", approx(67.56, abs=0.005))]


def test_pythia_with_mmlu_as_one_group(data):
    audit = rl.audit(data / "pythia", metrics="acc", groups={"MMLU": "hendrycksTest-*"})
    model = "EleutherAI/pythia-v1.1-"
    assert leaders(audit) == near((f"{model}12b", 0.563003), (f"{model}6.9b", 0.535500))
    flat = rows_by(audit.choices.flips, "option")["equal"]
    assert (flat["winners"], statuses(audit)["weights"]) == ([f"{model}6.9b"], "fails")


def test_mteb_folders_average_within_tasks_first(data):
    assert leaders(rl.rank(data / "mteb")) == near(
        ("sentence-transformers/all-MiniLM-L6-v2", 0.448263),
        ("mteb/baseline-random-encoder", 0.102779),
    )


def test_tipton_with_a_one_sided_target(data):
    keys = {"method": "test", "scenario": ["num_studies", "r", "Isq", "contrast"]}
    path = data / "tipton/Tipton_Pusto.csv.gz"
    one_sided = rl.rank(path, metrics={"rej_rate": {"at_most": 0.05}}, **keys)
    assert leaders(one_sided, 4)[3:] == near(("EDT", 0.007597))
    two_sided = rl.audit(path, metrics={"rej_rate": 0.05}, only="choices", **keys)
    assert two_sided.worst_scenarios.row(0, named=True)["value"] == approx(0.17, abs=0.005)
    assert "worst_case" in two_sided.choices.flips["option"]
