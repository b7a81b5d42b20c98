"""Plans and audits that users have stored open whole."""

import json
from pathlib import Path

import pytest

import ranklens as rl

STORED = Path(__file__).parents[1] / "stored"


def test_files_stored_in_schema_1_open_whole(tmp_path):
    stored = json.loads((STORED / "audit-1.json").read_text())
    audit = rl.Audit.load(STORED / "audit-1.json")
    assert audit.to_dict() == stored
    (page,) = audit.save(tmp_path / "report.html")
    assert "Is it noise?" in page.read_text()
    assert rl.rank(STORED / "plan-1.toml").to_dict()["ranking"] == [
        pytest.approx(row) for row in stored["ranking"]
    ]
