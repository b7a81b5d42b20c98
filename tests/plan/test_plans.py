"""Plans: their errors, their paths and departures from them."""

import hashlib
import re
from pathlib import Path

import pytest

from ranklens.settings import SETTINGS

from helpers import PLAN, TWO

pytestmark = pytest.mark.usefixtures("example_files")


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


def test_no_help_holds_the_name_of_a_class():
    assert SETTINGS["split"].flag.help.startswith("Keys in column names")
    assert not [name for name, each in SETTINGS.items() if re.search("[a-z][A-Z]", each.flag.help)]
