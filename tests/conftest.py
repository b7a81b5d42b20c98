import os
from pathlib import Path

import numpy as np
import pytest

from helpers import CLEAR, NAN, PLAN, TWO, bench, run_cli

pytest.register_assert_rewrite("brute_force")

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
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    return lambda *arguments: run_cli(capsys, *arguments)


@pytest.fixture
def no_tests_by_scenario(monkeypatch):
    """For a test that reads only scores and ranks. With replicates, those take most of the time."""
    monkeypatch.setattr("ranklens.sections.measurements.compute._affordable", lambda _: [])


@pytest.fixture
def example_files(cli):
    """Small tables and a plan, in the folder where `cli` runs."""
    for name, text in {
        "two.csv": TWO,
        "clear.csv": CLEAR,
        "plan.toml": PLAN,
        "empty.csv": "",
    }.items():
        Path(name).write_text(text)
    Path("one.csv").write_text("method,scenario,rmse\nA,s1,1\nA,s2,2\n")
    Path("negative.csv").write_text("s1,-1\ns2,2\n")


@pytest.fixture(scope="module")
def messy():
    """Two metrics and three replicates, with a failed run and a wholly failed cell."""
    values = np.random.default_rng(4).uniform(1, 2, (4, 5, 2, 3))
    values[1, 2, 0] = values[2, 3, 1, 0] = NAN
    return bench(values)
