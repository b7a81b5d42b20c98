"""Numbers that a program wrote into the labels of scenarios."""

import re

import pytest

import ranklens as rl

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
