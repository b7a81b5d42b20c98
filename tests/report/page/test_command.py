"""The command that the page shows, run as it stands, gives the ranking that the page shows."""

import ast
import re
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from pytest import approx

import ranklens as rl

from helpers import AWKWARD_LABELS, bench

pytestmark = pytest.mark.slow


def download(reader, name):
    with reader.page.expect_download() as started:
        reader.page.get_by_text(name).click()
    started.value.save_as(started.value.suggested_filename)
    return started.value.suggested_filename


def run_command(reader, cli):
    """Follow the page's advice, and give the scores and ranks by method."""
    download(reader, f"Download {plan_file(reader)}")
    *before, (program, *arguments) = map(shlex.split, command(reader).splitlines())
    for python, *words in before:
        assert python == "python"
        subprocess.run([sys.executable, *words], check=True)
    run = cli(*arguments, "--json")
    assert (program, run.code) == ("ranklens", 0), run.err
    return {row["method"]: approx((row["score"], row["rank"])) for row in run.json["ranking"]}


def command(reader):
    return reader.page.text_content("#command")


def plan_file(reader):
    return re.search(r"\S+\.toml", command(reader))[0]


def shown(reader):
    return {method: (score, rank) for method, score, rank in reader.ranking}


@pytest.fixture
def flagged(cli):
    """An audit whose flags all matter, of a file with awkward labels and a failed run."""
    values = iter(np.random.default_rng(0).uniform(0, 3, (3 * 7, 2)).tolist())
    rows = [(method, label, *next(values)) for method in "ABC" for label in AWKWARD_LABELS]
    rows[4] = (*rows[4][:2], -1.0, rows[4][3])
    pl.DataFrame(rows, ["method", "scenario", "error", "time"], orient="row").write_csv("runs.csv")
    metrics = {"error": "lower", "time": "lower"}
    few = {"scale": [], "metric_weights": [], "combine": [], "missing": [], "pool": ["median"]}
    return rl.audit(
        "runs.csv",
        metrics=metrics,
        anchors={"error": (0, 2)},
        clip={"error": True},
        failed={"error": [-1]},
        penalty={"error": 1.5},
        alternatives=few,
        only=["weights", "choices"],
        resamples=20,
    )


def test_the_command_reproduces_each_state(reader, cli, flagged):
    page = reader.open(flagged)
    seen = []
    for step in (
        lambda: page.select_option("#recipe", "pool:median"),
        lambda: reader.press("Apply the scenario weights"),
        lambda: reader.leave_out(f"Scenarios: {AWKWARD_LABELS[2]}"),
        lambda: reader.type_weight("Metrics: time", 12.5),
    ):
        step()
        assert shown(reader) == run_command(reader, cli)
        assert shown(reader) not in seen
        seen.append(shown(reader))

    # The page cannot sum this, but its command can.
    page.select_option("#recipe", "pool:median")
    assert "holds no result" in reader.status
    by_median = run_command(reader, cli)
    weights = {"scenario_weights": "explored", "metric_weights": "explored"}
    expected = rl.rank(plan_file(reader), pool="median", **weights).ranking
    assert {method: (score, rank) for method, score, rank in expected.iter_rows()} == by_median

    reader.choose("C", "A")
    _, *arguments = shlex.split(page.text_content("#claim-command"))
    claim = cli(*arguments, "--json").json["claim"]
    assert (claim["method"], claim["beats"]) == ("C", ["A"])

    # The page of that ranking can be explored in turn.
    reader.open(rl.audit(plan_file(reader), **weights))
    reader.type_weight("Metrics: time", 70)
    assert shown(reader) == run_command(reader, cli)


def test_the_plan_on_the_page_repeats_the_audit(reader, flagged):
    page = reader.open(flagged)
    page.get_by_text("The plan that repeats this audit").click()
    name = download(reader, "Download the plan")
    assert page.text_content("#plan").strip() == Path(name).read_text("utf-8").strip()
    again = rl.audit(name)
    assert (again.ranking.to_dicts(), again.weights) == (
        flagged.ranking.to_dicts(),
        flagged.weights,
    )


def test_the_demos_command_finds_the_demos_results(reader, cli):
    reader.open(rl.audit(rl.demo_plan(), only="weights", resamples=20))
    reader.type_weight("By n: 25", 10)
    assert shown(reader) == run_command(reader, cli)


def test_an_audit_of_an_array_shows_keywords(reader):
    data = bench([[1, 9, 2], [5, 6, 4]], scenarios=AWKWARD_LABELS[-3:])
    reader.open(rl.audit(data, only="weights", resamples=20))
    reader.type_weight(f"Scenarios: {AWKWARD_LABELS[-2]}", 60)
    call = ast.parse(f"rank({command(reader)})", mode="eval").body
    result = rl.rank(data, **{each.arg: ast.literal_eval(each.value) for each in call.keywords})
    assert reader.scores == approx({"A": 6, "B": 5.4})
    assert dict(result.ranking.select("method", "score").iter_rows()) == approx(reader.scores)


def test_an_audit_saved_by_the_release_can_be_explored(reader):
    stored = Path(__file__).parents[2] / "stored"
    audit = rl.Audit.load(stored / "audit-1.json")
    page = reader.open(audit)
    first = next(iter(audit.scenario_weights))
    reader.type_weight(f"Scenarios: {first}", 100)
    assert reader.scores == approx(
        dict(audit.scenarios.filter(scenario=first).select("method", "score").iter_rows())
    )
    reader.choose(*reader.methods[:2])
    assert "saved without its plan" in page.text_content("#done")


def test_what_is_left_out_of_nested_groups_leaves_its_weight_in_its_group(reader, cli):
    places = [("x", "p"), ("x", "p"), ("x", "q"), ("y", "p"), ("y", "r"), ("z", "s")]
    values = iter(np.random.default_rng(2).uniform(0, 1, (18, 3)).tolist())
    rows = [(m, f"s{at}", *place, *next(values)) for m in "ABC" for at, place in enumerate(places)]
    columns = ["method", "scenario", "area", "kind", "u", "v", "w"]
    table = pl.DataFrame(rows, columns, orient="row")
    table.write_csv("runs.csv")
    scaled = {"better": "higher", "anchors": (0, 2)}
    metrics = {"u": scaled | {"group": "g"}, "v": scaled | {"group": "g"}, "w": scaled}
    settings = {"groups": ["area", "kind"], "metrics": metrics}
    audit = rl.audit("runs.csv", only="weights", resamples=20, **settings)
    reader.open(audit)

    def engine(*left_out):
        result = rl.rank(table.filter(~pl.col("scenario").is_in(left_out)), **settings)
        return {method: approx((score, rank)) for method, score, rank in result.ranking.iter_rows()}

    reader.leave_out("Scenarios: s0")
    assert shown(reader) == engine("s0")
    reader.leave_out("Groups by kind: y / r")
    assert shown(reader) == engine("s0", "s4")
    reader.leave_out("Groups by area: z")
    reader.leave_out("Metrics: u")
    del metrics["u"]
    assert shown(reader) == engine("s0", "s4", "s5")
    assert shown(reader) == run_command(reader, cli)

    for axis in ("group", "metric_group"):
        reader.press(f"Apply the {axis.replace('_', ' ')} weights")
        assert reader.status.startswith("Tied for first")
        assert getattr(audit.weights, axis).rival in reader.status
