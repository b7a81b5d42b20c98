"""The command line, as a user meets it."""

import hashlib
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

TWO = "method,scenario,loss\nA,s1,1\nA,s2,9\nB,s1,5\nB,s2,6\n"
CLEAR = "dataset,A,B,C\n" + "".join(f"d{i},{i + 1},{2 * i + 5},{3 * i + 9}\n" for i in range(8))
PLAN = """
title = "Two scenarios"
[data]
files = ["two.csv"]
[metrics.loss]
better = "lower"
[scenario_weights.mostly_second]
values = { s1 = 1, s2 = 2 }
"""


@pytest.fixture(autouse=True)
def files(cli):
    for name, text in {
        "two.csv": TWO,
        "clear.csv": CLEAR,
        "plan.toml": PLAN,
        "empty.csv": "",
    }.items():
        Path(name).write_text(text)
    Path("one.csv").write_text("method,scenario,rmse\nA,s1,1\nA,s2,2\n")
    Path("negative.csv").write_text("s1,-1\ns2,2\n")


def test_rank_json_has_the_documented_shape(cli):
    run = cli("rank", "two.csv", "--better", "lower", "--json")
    document = run.json
    assert (run.code, run.err, document["schema"], document["better"]) == (0, "", 1, "lower")
    assert document["shape"] == dict(methods=2, scenarios=2, metrics=1, replicates=1, failed_runs=0)  # noqa: C408
    assert document["ranking"][0] == {"method": "A", "score": 5, "rank": 1}
    assert document["scenarios"][0] == {"scenario": "s1", "method": "A", "score": 1, "rank": 1}
    assert document["cells"][0] == {
        **{"scenario": "s1", "method": "A", "metric": "loss"},
        **{"value": 1, "scaled": 1, "n": 1, "failed": 0, "se": None},
    }
    assert list(document["recipe"].values()) == [
        *("worst", "mean", "declared", "equal", "weighted_sum", "equal", "mean", "average")
    ]
    conditions = {"direction", "comparable", "equal_weights", "scenario_set", "tie_rule"}
    assert conditions <= {finding["code"] for finding in document["findings"]}
    assert "weights" not in document


def test_sections_that_do_not_apply_or_are_not_asked_for_are_null(cli):
    audit = cli("audit", "two.csv", "--better", "lower", "--json").json
    assert audit["weights"]["scenario"]["shift"] == approx(1 / 14)
    nulls = (audit["weights"]["metric"], audit["scaling"], audit["variance"]["by_scenario"])
    assert {*nulls, audit["uncertainty"]["replicates"], audit["failures"]} == {None}
    only = cli("audit", "two.csv", "--better", "lower", "--json", "--only", "influence").json
    assert (only["weights"], only["verdict"], only["influence"]) == (None, None, audit["influence"])


def test_the_terminal_leads_with_the_answer(cli):
    run = cli("audit", "two.csv", "--better", "lower")
    assert run.words.startswith("Under these 2 scenarios and equal weights, A ranks first")
    assert "s1 carries 43% of the weight, instead of 50% (exact)" in run.words
    audit = cli("audit", "two.csv", "--better", "lower", "--json").json
    details = cli("audit", "two.csv", "--better", "lower", "--details").words
    said = [s for part in ("weights", "influence", "choices") for s in audit[part]["statements"]]
    assert all(sentence in details for sentence in said + [f["message"] for f in audit["findings"]])


def test_a_board_of_1500_methods_fits_a_narrow_screen(cli):
    values = np.random.default_rng(0).random((1500, 4)) + np.arange(1500)[:, None] / 20
    rows = (f"{'net_' * 11}{m},t{s},{x}" for (m, s), x in np.ndenumerate(values))
    Path("board.csv").write_text("model,task,rmse\n" + "\n".join(rows))
    run = cli("audit", "board.csv", "--resamples", 50, "--top", 5, "--out", "board.html")
    lines = run.out.splitlines()
    assert max(map(len, lines)) <= 80
    assert len(lines) < 90
    assert "of 1,500 methods" in run.words
    assert "of 1,500 methods" in Path("board.html").read_text()
    assert Path("board.html").stat().st_size < 5e6


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["two.csv"], ["'loss'", "--better lower"]),
        (["two.csv", "--metric", "loss=smaller"], ["--metric", "'smaller'", "lower, higher"]),
        (["two.csv", "--metric", "lost=lower"], ["'lost'", "loss"]),
        (["two.csv", "--better", "lower", "--method", "tool"], ["'tool'", "method"]),
        (["two.csv", "--better", "lower", "--pool", "meen"], ["--pool", "'meen'", "median"]),
        (
            ["two.csv", "--better", "lower", "--scenario-weights", "w"],
            ["--scenario-weights", "equal"],
        ),
        (
            ["two.csv", "--better", "lower", "--scenario-weights", "negative.csv"],
            ["negative.csv", "row 1"],
        ),
        (["two.csv", "--better", "lower", "--anchors", "loss=1"], ["NAME=LOW:HIGH"]),
        (["two.csv", "--better", "lower", "--anchors", "loss=2:1"], ["--anchors", "rising order"]),
        (["two.csv", "--better", "lower", "--anchors", "los=0:1"], ["'los'", "loss"]),
        (["two.csv", "--better", "lower", "--scale", "ratio"], ["--reference METHOD"]),
        (["two.csv", "--better", "lower", "--only", "weight"], ["--only", "weights"]),
        (["two.csv", "--better", "lower", "--seed", "x"], ["--seed"]),
        (["two.csv", "--better", "lower", "--out", "report.docx"], ["report.docx", ".html"]),
        (["two.csv", "--better", "lower", "--colour"], ["--colour"]),
        (["one.csv"], ["only one method, 'A'", "--method"]),
        (["empty.csv"], ["empty.csv"]),
        (["absent.csv"], ["absent.csv"]),
        (["absent.toml"], ["absent.toml"]),
        (["plan.toml", "two.csv"], ["plan.toml alone"]),
        ([], ["INPUT"]),
    ],
)
def test_bad_input_exits_2_with_the_place_and_the_remedy(cli, arguments, expected):
    run = cli("audit", *arguments)
    assert (run.code, run.out) == (2, "")
    assert all(part in run.err for part in expected), run.err


def test_a_card_is_contradicted_only_on_purpose(cli):
    Path("rmse.csv").write_text(TWO.replace("loss", "rmse"))
    run = cli("rank", "rmse.csv", "--better", "higher")
    assert run.code == 2
    assert "--metric rmse=higher" in run.err
    assert cli("rank", "rmse.csv", "--metric", "rmse=higher", "--json").json["winners"] == ["B"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (PLAN + "[recipe]\npol = 'mean'", ["recipe", "'pol'", "Did you mean 'pool'"]),
        (PLAN.replace("s1 = 1", "s1 = -1"), ["scenario_weights.mostly_second", "negative"]),
        (PLAN.replace("s1 = 1", "s1 = inf"), ["s1", "finite"]),
        (PLAN.replace("s1 = 1", "s1 = true"), ["s1", "finite"]),
        (PLAN.replace("values = {", "traits.n = {"), ["'n'", "one value per scenario"]),
        (PLAN.replace("mostly_second", "equal"), ["Rename"]),
        (PLAN + "[checks]\nrequire = ['weight']", ["checks.require", "weights"]),
        (PLAN + "[audit]\nscheduler = 'tcp://127.0.0.1:1'", ["'scheduler' is not a key"]),
        ("schema = 2" + PLAN, ["schema"]),
        (PLAN + "oops", ["not valid TOML"]),
        ("title = 'x'", ["files"]),
    ],
)
def test_a_bad_plan_names_the_key(cli, text, expected):
    Path("bad.toml").write_text(text)
    run = cli("rank", "bad.toml")
    assert run.code == 2
    assert all(part in run.err for part in expected), run.err


def test_the_manifest_records_hashes_and_departures(cli):
    Path("plan.toml").write_text("\ufeff" + PLAN, newline="\r\n")
    audit = cli("audit", "plan.toml", "--json", "--pool", "mean", "--jobs", 1).json
    manifest = audit["manifest"]
    assert (audit["winners"], audit["recipe"]["scenario_weights"]) == (["B"], "mostly_second")
    assert manifest["plan_sha256"] == hashlib.sha256(Path("plan.toml").read_bytes()).hexdigest()
    assert manifest["inputs"] == [
        {"name": "two.csv", "sha256": hashlib.sha256(TWO.encode()).hexdigest()}
    ]
    assert manifest["departures"] == []
    changes = ["--scenario-weights", "equal", "--anchors", "loss=0:10", "--metric", "loss=higher"]
    run = cli("audit", "plan.toml", "--json", *changes)
    departures = run.json["manifest"]["departures"]
    assert len(departures) == 3
    assert 'recipe.scenario_weights is "equal", where the plan has "mostly_second".' in departures
    assert "Off the plan" in cli("rank", "plan.toml", *changes).words


def test_paths_in_a_plan_start_from_it_and_typed_paths_from_here(cli):
    Path("study").mkdir()
    Path("study/plan.toml").write_text(PLAN + "[recipe]\nscenario_weights = 'w.csv'")
    Path("study/two.csv").write_text(TWO)
    Path("study/w.csv").write_text("scenario,weight\ns1,1\ns2,9\n")
    Path("w.csv").write_text("s1,9\ns2,1\n")
    assert cli("rank", "study/plan.toml", "--json").json["winners"] == ["B"]
    typed = cli("audit", "study/plan.toml", "--json", "--scenario-weights", "w.csv").json
    assert typed["winners"] == ["A"]
    assert typed["manifest"]["departures"]


def test_check_exits_1_only_when_a_required_check_fails(cli):
    assert cli("check", "clear.csv", "--better", "lower").code == 0
    run = cli("check", "two.csv", "--better", "lower")
    assert run.code == 1
    assert "FAILS weights" in run.words
    assert cli("audit", "two.csv", "--better", "lower").code == 0
    assert cli("check", "two.csv", "--better", "lower", "--only", "weights").code == 1
    lenient = "[checks]\nmin_tilt = 1.2\nrequire = ['weights']"
    Path("plan.toml").write_text(PLAN.split("[scenario_weights")[0] + lenient)
    assert cli("check", "plan.toml").code == 0
    assert cli("check", "plan.toml", "--min-tilt", 1.4).code == 1


def test_init_writes_a_plan_that_shows_no_result(cli):
    Path("res.csv").write_text(
        "method,scenario,rmse,my.score\nA,s1,0.731,0.517\nB,s1,0.642,0.498\n"
    )
    metrics = ["--metric", "rmse", "--metric", "my.score"]
    run = cli("init", "res.csv", *metrics, "--pool", "median", "--out", "plans/new.toml")
    text = Path("plans/new.toml").read_text()
    assert run.code == 0
    assert not any(value in text + run.out for value in ("731", "517", "642", "498", "first"))
    assert tomllib.loads(text)["metrics"] == {"rmse": {"better": "lower"}, "my.score": {}}
    assert "'my.score'" in cli("rank", "plans/new.toml").err
    Path("plans/new.toml").write_text(text.replace('# better = "lower"', 'better = "lower"'))
    result = cli("rank", "plans/new.toml", "--json").json
    assert (result["winners"], result["recipe"]["pool"]) == (["B"], "median")
    assert cli("init", "res.csv", *metrics, "--out", "plans/new.toml").code == 2


@pytest.mark.parametrize("text", [CLEAR, "method,d1,d2\nA,1,9\nB,5,6\n", TWO])
def test_a_written_plan_reads_the_table_as_the_flags_did(cli, text):
    Path("table.csv").write_text(text)
    cli("init", "table.csv", "--better", "higher", "--out", "new.toml")
    planned = cli("rank", "new.toml", "--json").json
    assert (
        planned["cells"] == cli("rank", "table.csv", "--better", "higher", "--json").json["cells"]
    )


def test_metrics_lists_the_cards(cli):
    assert "smape lower" in cli("metrics").words
    assert cli("metrics", "AUROC", "--json").json["metrics"][0]["name"] == "auc"
    assert cli("metrics", "score").code == 2


def ranklens(*arguments, **options):
    command = [sys.executable, "-m", "ranklens", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


def test_results_can_come_on_standard_input():
    done = ranklens("rank", "-", "--better", "lower", input=TWO)
    assert done.stdout.startswith("A ranks first"), done.stderr


def test_a_file_on_standard_input_is_not_overwritten():
    with Path("two.csv").open() as file:
        done = ranklens("rank", "-", "--better", "lower", "--out", "two.csv", stdin=file)
    assert (done.returncode, Path("two.csv").read_text()) == (2, TWO)


def test_what_a_solver_prints_does_not_reach_standard_output():
    code = (
        "import ctypes\nfrom ranklens.cli.console import working\n"
        "with working(): ctypes.CDLL(None).printf(b'noise')\nprint('answer')"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "answer\n"


def test_help_loads_no_heavy_library():
    code = "import sys, ranklens.cli; ranklens.cli.main(['audit', '--help']); print(*sys.modules)"
    printed = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "--scenario-weights" in printed
    assert not {"polars", "scipy", "pydantic", "vl_convert"} & set(printed)
