import os
from pathlib import Path

import pytest

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def require():
    """Skip a test whose data or program is missing, except in CI, where that is a failure."""

    def check(available, reason):
        if not available:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)

    return check


@pytest.fixture(scope="session")
def data(require):
    """The folder of public benchmark results, read in place."""
    require(DATA.is_dir(), "the public benchmark results are not in ../shared/data")
    return DATA


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Run `ranklens` in an empty folder, on a terminal 80 columns wide."""
    from helpers import run_cli

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    return lambda *arguments: run_cli(capsys, *arguments)
