"""The plan that `init` writes, and the plan that an audit stores."""

import json
import re
import shutil
import tomllib
from pathlib import Path

import pytest

import ranklens as rl
from ranklens.report.exports import plan_toml
from ranklens.report.page import details

from helpers import TWO, bench

TABLE = TWO.replace("loss", "rmse")


def written(cli, *arguments, out="new.toml"):
    run = cli("init", *arguments, "--out", out)
    assert run.code == 0, run.err
    return tomllib.loads(Path(out).read_text("utf-8"))


def test_init_states_only_what_the_user_stated(cli):
    Path("t.csv").write_text(TABLE)
    plan = written(cli, "t.csv")
    assert (plan["recipe"], plan["data"]) == ({}, {"files": ["t.csv"]})
    text = Path("new.toml").read_text()
    assert all(f"\n# {key} = " in text for key in ("missing", "scale", "pool", "dependence"))
    plan = written(cli, "t.csv", "--missing", "worst", "--pool", "mean", out="stated.toml")
    assert plan["recipe"] == {"missing": "worst", "pool": "mean"}


def test_init_and_the_stored_plan_keep_a_claim_and_a_stated_dependence(cli):
    Path("t.csv").write_text(TABLE)
    plan = written(cli, "t.csv", "--claim", "A", "--beats", "B", "--dependence", "independent")
    stored = cli("audit", "new.toml", "--json").json["manifest"]["plan"]
    for each in (plan, stored):
        assert each["claim"] == {"method": "A", "beats": ["B"]}
        assert each["data"]["dependence"] == "independent"


def test_a_default_lands_in_its_own_table_once_its_mark_is_removed(cli):
    Path("t.csv").write_text(TABLE)
    Path("side.csv").write_text("name,size\ns1,1\ns2,2\n")
    written(cli, "t.csv", "--traits", "side.csv", "--traits-on", "scenario=name")
    text = re.sub(r"^# (\w+ = |\[)", r"\1", Path("new.toml").read_text(), flags=re.MULTILINE)
    plan = tomllib.loads(text)
    assert plan["data"]["resample"] == "scenarios"
    assert plan["data"]["traits_on"] == {"scenario": "name"}
    assert plan["scenario_weights"] == {"stated": {"values": {"s1": 1, "s2": 1}}}


@pytest.mark.parametrize(
    ("source", "out"),
    [
        ("home/t.csv", "link/new.toml"),
        ("link/../../home/t.csv", "new.toml"),
        ("~/t.csv", "deep/new.toml"),
        ("home/*.csv", "link/new.toml"),
        ("./~t.csv", "new.toml"),
    ],
)
def test_the_plan_finds_its_files_from_its_own_folder(cli, tmp_path, monkeypatch, source, out):
    work = tmp_path / "run [1]"
    for folder in ("home", "deep/down"):
        (work / folder).mkdir(parents=True)
    monkeypatch.chdir(work)
    monkeypatch.setenv("HOME", str(work / "home"))
    Path("link").symlink_to("deep/down")
    for name in ("home/t.csv", "~t.csv"):
        Path(name).write_text(TABLE)
    written(cli, source, out=out)
    written(cli, source, out=tmp_path / "outside.toml")
    assert rl.rank(out).winners == rl.rank(tmp_path / "outside.toml").winners == ("A",)


def test_a_file_on_another_drive_is_named_in_full(cli, monkeypatch):
    def no_way(path, start):
        raise ValueError("path is on mount 'C:', start on mount 'D:'")

    Path("t.csv").write_text(TABLE)
    monkeypatch.setattr("os.path.relpath", no_way)
    assert written(cli, "t.csv")["data"]["files"] == [Path("t.csv").resolve().as_posix()]


def test_any_text_survives_in_a_plan(cli):
    title = '😀 "quoted" \\ \x1b\x7f\u2028 [\n,\n]'
    Path("t.csv").write_text(TABLE.replace("s1", "😀\u2028.x"), "utf-8")
    rl.init("t.csv", "new.toml", title=title)
    assert rl.rank("new.toml").title == title
    with pytest.raises(rl.InputError, match="UTF-8"):
        rl.init("t.csv", "other.toml", title="caf\udce9")


def rerun(audit, folder, *files):
    folder.mkdir()
    for file in files:
        shutil.copy(file, folder)
    (folder / "again.toml").write_text(plan_toml(audit), "utf-8")
    return rl.audit(folder / "again.toml")


def test_the_stored_plan_holds_every_flag_and_repeats_the_audit(cli, tmp_path):
    Path("t.csv").write_text(
        "method,scenario,rmse\nA,s1,1\nA,s2,-1\nB,s1,5\nB,s2,30\nC,s1,4\nC,s2,4\nR,s1,2\nR,s2,2\n"
    )
    Path("w.csv").write_text("s1,3\ns2,1\n")
    flags = "--failed rmse=-1 --penalty rmse=8 --missing penalty --anchors rmse=0:10 --clip rmse"
    flags += " --exclude-method R --reference R --seed 3 --resamples 40 --jobs 1 --out a.json"
    cli("audit", tmp_path / "t.csv", "--scenario-weights", tmp_path / "w.csv", *flags.split())
    audit = rl.Audit.load("a.json")
    assert audit.to_dict()["manifest"]["plan"] == {
        "schema": 1,
        "data": {"files": ["t.csv"], "exclude_methods": ["R"], "references": ["R"]},
        "metrics": {
            "rmse": dict(better="lower", anchors=[0, 10], clip=True, penalty=8, failed=[-1])  # noqa: C408
        },
        "scenario_weights": {"w.csv": {"values": {"s1": 3, "s2": 1}}},
        "recipe": {"missing": "penalty", "metric_weights": "equal", "scenario_weights": "w.csv"},
        "audit": {"seed": 3, "resamples": 40},
    }
    again = rerun(audit, tmp_path / "elsewhere", "t.csv")
    assert again.ranking["score"].to_list() == pytest.approx([0.275, 0.4, 0.625])
    assert (again.weights, again.choices) == (audit.weights, audit.choices)
    assert again.manifest.plan == audit.manifest.plan


def test_a_pattern_keeps_its_fields_and_loses_its_folder(tmp_path):
    for method, value in (("A", 1), ("B", 2)):
        (tmp_path / method).mkdir()
        (tmp_path / method / "r.csv").write_text(f"dataset,rmse\nx,{value}\n")
    audit = rl.audit(tmp_path / "{method}" / "r.csv", only="influence")
    assert audit.manifest.plan["data"] == {"files": ("{method}/r.csv",)}


def test_the_stored_plan_of_openproblems_gives_the_same_winner(data, tmp_path):
    folder = data / "openproblems"
    described = json.loads((folder / "method_info.json").read_text())
    audit = rl.audit(
        folder / "results.json",
        method="method_id",
        scenario="dataset_id",
        metrics={"scaled_scores.*": "higher"},
        anchors=(0, 1),
        clip=True,
        missing="worst",
        exclude_methods=[each["method_id"] for each in described if each["is_baseline"]],
        only="significance",
    )
    (tmp_path / "results.json").symlink_to(folder / "results.json")
    (tmp_path / "again.toml").write_text(plan_toml(audit))
    again = rl.rank(tmp_path / "again.toml")
    assert again.winners == ("scanvi",)
    assert again.cells.equals(audit.cells)


def test_the_stored_plan_of_a_simulation_keeps_its_truth(data, tmp_path):
    path = data / "rsimsum" / "relhaz.csv"
    audit = rl.audit(
        path,
        method="model",
        scenario=["n", "baseline"],
        replicate="dataset",
        simulation={"estimate": "theta", "se": "se", "truth": -0.5},
        metrics=["bias", "coverage"],
        only="significance",
    )
    (tmp_path / path.name).symlink_to(path)
    (tmp_path / "again.toml").write_text(plan_toml(audit))
    assert rl.rank(tmp_path / "again.toml").cells.equals(audit.cells)


def test_a_stored_plan_is_frozen_and_an_old_audit_has_none():
    audit = rl.audit(bench([[1, 9], [5, 6]]), only="influence")
    with pytest.raises(TypeError):
        audit.manifest.plan["metrics"]["m1"]["better"] = "higher"
    assert "came from Python" in plan_toml(audit)
    assert plan_toml(rl.Audit.load(Path(__file__).parents[1] / "stored" / "audit-1.json")) is None


def test_init_gives_the_defaults_that_groups_and_bounds_bring(cli):
    Path("t.csv").write_text(TABLE)
    written(cli, "t.csv", "--groups", "g=s1", "--metric", "rmse<=2")
    text = Path("new.toml").read_text()
    assert '# scenario_weights = "grouped"' in text
    assert "REQUIRED" not in text


def test_a_leaderboards_recipe_is_shown_and_repeated(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    results = {"A": [3, "", 5, 2], "B": [4, 4, 6, 3], "R": [9, 8, 9, 7]}
    rows = [
        f"{method},s{at},{'xxxy'[at]},{'ppqr'[at]},{at / 10},{value}"
        for method, values in results.items()
        for at, value in enumerate(values)
    ]
    Path("t.csv").write_text("\n".join(["method,scenario,area,source,floor,time", *rows]))
    audit = rl.audit(
        "t.csv",
        metrics={"time": {"better": "lower", "anchors": ("floor", "R")}},
        exclude_methods="R",
        groups="area",
        clusters="source",
        fallback="R",
        pool="shifted_geometric_mean",
        shift=2,
        only="influence",
    )
    assert rerun(audit, tmp_path / "again", "t.csv").ranking.equals(audit.ranking)
    stated = ['fallback = "R"', "shift = 2.0", 'groups = ["area"]', 'clusters = "source"']
    assert {'missing = "fallback"', *stated} <= set(details.options(audit))
    tables = details.tables(audit)
    assert tables["metrics"][0].rows[0][-1] == 'anchors = ["floor", "R"]'
    assert tables["group_weights"][0].rows == [("x", "3", "50%"), ("y", "1", "50%")]
