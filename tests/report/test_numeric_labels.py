"""Numbers that a program wrote into the labels of scenarios."""

import re

import polars as pl
import pytest

import ranklens as rl
from ranklens.report.page import explorer

from helpers import bench

LABELS = ["50.0 / 0.333333333333333", "-0.5 / 0.25", "150.05 / 0.25"]
VALUES = [[1, 9, 2], [5, 6, 4]]


def test_people_read_them_rounded_and_programs_as_they_are(tmp_path):
    audit = rl.audit(bench(VALUES, scenarios=LABELS))
    files = audit.save(*(tmp_path / f"a.{kind}" for kind in ("html", "md", "json")))
    page, markdown, stored = (path.read_text("utf-8") for path in files)
    for text in (re.sub("<script.*?</script>", "", page, flags=re.DOTALL), markdown, str(audit)):
        assert "50 / 0.333" in text
        assert "0.3333" not in text
    assert all(label in stored for label in LABELS)
    assert all(label in markdown for label in LABELS[1:])


@pytest.mark.parametrize(
    "labels",
    [{"scenarios": ["2.0", "2", "3"]}, {"scenarios": ["2.0", "4", "3"], "methods": ["2", "B"]}],
)
def test_a_label_stays_if_rounding_would_confuse_it(labels):
    assert re.search(r"^\W*2\.0\s", str(rl.rank(bench(VALUES, **labels))), re.MULTILINE)


def test_a_quoted_setting_can_be_typed_back(tmp_path):
    table = pl.DataFrame(
        {
            "method": ["A", "B"] * 3,
            "scenario": ["0.333333333333333"] * 2 + ["0.5"] * 2 + ["2.0"] * 2,
            "rmse": [1, 2, 3, 4, 5, 6],
        }
    )
    condition = "scenario=0.333333333333333"
    audit = rl.audit(table, where=condition)
    for path in audit.save(tmp_path / "a.md"):
        findings = path.read_text("utf-8").partition("## Findings")[2].partition("## Plan")[0]
        assert condition in findings


def test_a_numeric_scenario_is_not_offered_again_as_a_trait():
    sizes = {"scenario": [10, 10, 20, 20, 40, 40], "kind": list("xxxxyy")}
    table = pl.DataFrame({"method": ["A", "B"] * 3, **sizes, "rmse": [1, 2, 4, 3, 5, 7]})
    sets = explorer.data(rl.audit(table, scenario="scenario"))["axes"]["scenario"]["sets"]
    assert [each["title"] for each in sets] == ["By kind", "Scenarios"]


def test_a_move_between_bare_numbers_says_that_they_are_scenarios():
    audit = rl.audit(bench([[1, 9], [5, 6]], scenarios=["20", "50"]))
    assert ", from scenario 20 to scenario 50," in audit.weights.statements[0]
