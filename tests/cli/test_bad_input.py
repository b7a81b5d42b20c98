"""Bad input exits 2, with the place and the remedy."""

from pathlib import Path

import pytest

from helpers import TWO

pytestmark = pytest.mark.usefixtures("example_files")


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
