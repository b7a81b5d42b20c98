"""What each command prints, and how it exits."""

import tomllib
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from helpers import CLEAR, PLAN, TWO

pytestmark = pytest.mark.usefixtures("example_files")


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
    assert run.words.startswith(
        "A has the lowest mean loss (5) and leads B by 0.5 (−44 to 45), but"
    )
    assert "s1 carries 43% of the weight, instead of 50% (exact)" in run.words
    audit = cli("audit", "two.csv", "--better", "lower", "--json").json
    details = cli("audit", "two.csv", "--better", "lower", "--details").words
    said = [s for part in ("weights", "influence", "choices") for s in audit[part]["statements"]]
    assert all(sentence in details for sentence in said + [f["message"] for f in audit["findings"]])


@pytest.mark.slow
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
