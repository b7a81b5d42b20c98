"""Results are frozen, repeatable and fit to share."""

import json
from pathlib import Path

import numpy as np
import pytest

import ranklens as rl

from helpers import bench


def test_results_and_benchmarks_are_frozen():
    values = np.array([[1.0, 2], [2, 3]])
    data = bench(values)
    values[0] = 99
    result = rl.rank(data)
    assert result.winners == ("A",)
    with pytest.raises(ValueError, match="read-only"):
        data.values[0] = 0
    with pytest.raises(ValueError, match="frozen"):
        result.winners = ("B",)


def test_the_same_seed_gives_the_same_audit(messy):
    small = {"resamples": 30, "alternatives": {"combine": [], "metric_weights": []}}
    first = rl.audit(messy, seed=3, **small).to_dict()
    assert rl.audit(messy, seed=3, **small).to_dict() == first
    assert rl.audit(messy, seed=4, **small).to_dict()["variance"] != first["variance"]


def test_a_saved_audit_renders_again_without_its_data(cli):
    Path("two.csv").write_text("method,scenario,rmse\nA,s1,1\nA,s2,9\nB,s1,5\nB,s2,6\n")
    first = cli("audit", "two.csv", "--out", "a.json", "--out", "a.html", "--out", "a.md")
    assert "is an input" in cli("report", "a.json", "--out", "two.csv").err
    Path("two.csv").unlink()
    again = cli("report", "a.json", "--out", "b.json", "--out", "b.html", "--out", "b.md")
    assert again.out == first.out
    for kind in ("json", "html", "md"):
        assert Path(f"b.{kind}").read_text() == Path(f"a.{kind}").read_text()
    assert cli("report", "a.json", "--out", "a.json").code == 2
    saved = json.loads(Path("a.json").read_text())
    for damaged, cause in (
        ("{", "not JSON"),
        ("[]", "not a saved audit"),
        (json.dumps(saved | {"schema": 2}), "upgrade"),
        (json.dumps(saved | {"ranking": [{"method": "A"}]}), "ranking"),
    ):
        Path("damaged.json").write_text(damaged)
        run = cli("report", "damaged.json")
        assert (run.code, cause in run.err) == (2, True), run.err


def test_reports_do_not_name_the_authors_folders(cli, tmp_path):
    folder = tmp_path / "alice"
    for method, losses in (("A", (1, 9)), ("B", (5, 6))):
        (folder / method).mkdir(parents=True)
        (folder / method / "r.csv").write_text("Title\ndataset,rmse\nx,{}\ny,{}\n".format(*losses))
    (folder / "w.csv").write_text("x,1\ny,2\n")
    (folder / "t.csv").write_text("dataset,kind\nx,a\ny,b\nz,c\n")
    (folder / "plan.toml").write_text("[data]\nfiles = ['{method}/r.csv']")
    more = ["--scenario-weights", folder / "w.csv", "--traits", folder / "t.csv", "--json"]
    planned = cli("audit", folder / "plan.toml", *more)
    assert (planned.json["winners"], planned.json["recipe"]["scenario_weights"]) == (["B"], "w.csv")
    assert "alice" not in planned.out
    typed = cli("audit", folder / "{method}" / "r.csv", *more)
    assert [each["name"] for each in typed.json["manifest"]["inputs"]][:2] == ["A/r.csv", "B/r.csv"]
    assert "alice" not in typed.out
