"""The command as a process: its streams, its imports and Ctrl-C."""

import os
import pty
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from helpers import TWO


def ranklens(*arguments, **options):
    command = [sys.executable, "-m", "ranklens", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


def test_results_can_come_on_standard_input():
    done = ranklens("rank", "-", "--better", "lower", input=TWO)
    assert done.stdout.startswith("A ranks first"), done.stderr


def test_a_file_on_standard_input_is_not_overwritten(example_files):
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


@pytest.mark.slow
def test_a_terminal_shows_progress_and_ctrl_c_stops_cleanly(tmp_path):
    reader, terminal = pty.openpty()
    command = [sys.executable, "-m", "ranklens", "demo", "--full", "--resamples", "100000"]
    with subprocess.Popen(
        [*command, "--only", "variance", "--out", tmp_path / "audit.json"],
        stdout=subprocess.PIPE,
        stderr=terminal,
        env=os.environ | {"TERM": "xterm"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(terminal)
        shown = b""
        while b"Resampling every recipe" not in shown:
            shown += os.read(reader, 4096)
        process.send_signal(signal.SIGINT)
        while b"Interrupted" not in shown:
            shown += os.read(reader, 4096)
        assert (process.wait(), process.stdout.read()) == (130, b"")
    os.close(reader)
    assert b"Traceback" not in shown
    assert list(tmp_path.iterdir()) == []
