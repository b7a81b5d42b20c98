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
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.run(command, text=True, check=False, **streams | options)


def test_results_can_come_on_standard_input():
    done = ranklens("rank", "-", "--better", "lower", input=TWO)
    assert done.stdout.startswith("A ranks first"), done.stderr


def test_a_file_on_standard_input_is_not_overwritten(example_files):
    with Path("two.csv").open() as file:
        done = ranklens("rank", "-", "--better", "lower", "--out", "two.csv", stdin=file)
    assert (done.returncode, Path("two.csv").read_text()) == (2, TWO)


@pytest.mark.slow
@pytest.mark.parametrize(("table", "code"), [("clear.csv", 0), ("two.csv", 1)])
def test_check_keeps_its_exit_code_when_the_pipe_is_closed(example_files, table, code):
    reader, writer = os.pipe()
    os.close(reader)
    done = ranklens("check", table, "--better", "lower", stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (code, "")


@pytest.mark.parametrize("arguments", [["metrics"], ["metrics", "--json"], ["--help"]])
def test_a_full_standard_output_is_a_one_line_error(arguments, require):
    require(Path("/dev/full").exists(), "there is no /dev/full")
    with Path("/dev/full").open("w") as full:
        done = ranklens(*arguments, stdout=full)
    message = "Error: Cannot write to standard output: No space left on device.\n"
    assert (done.returncode, done.stderr) == (2, message)


def test_closed_streams_give_no_traceback(example_files):
    arguments = ["rank", "two.csv", "--better", "lower", "--out", "r.csv"]
    done = ranklens(*arguments, preexec_fn=lambda: os.close(1))
    assert (done.returncode, done.stderr) == (
        2,
        "Error: Cannot write to standard output: it is closed.\n",
    )
    done = ranklens(*arguments, preexec_fn=lambda: os.close(2))
    assert (done.returncode, "Wrote" in done.stdout) == (0, False)
    done = ranklens("rank", "-", preexec_fn=lambda: os.close(0))
    assert (done.returncode, "standard input is closed" in done.stderr) == (2, True)


def run_after(setup, *arguments):
    code = f"import os, signal, sys\n{setup}\nfrom ranklens.cli import main\nmain(sys.argv[1:])"
    return subprocess.run(
        [sys.executable, "-c", code, *arguments],
        capture_output=True,
        text=True,
        check=False,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


@pytest.mark.parametrize("module", ["cyclopts", "numpy", "polars"])
def test_ctrl_c_while_a_library_loads(module):
    hook = f"lambda event, of: event == 'import' and of[0] == {module!r} and signal.raise_signal(2)"
    done = run_after(f"sys.addaudithook({hook})", "demo")
    assert (done.returncode, done.stderr) == (130, "Interrupted.\n")


def test_sigterm_leaves_no_unfinished_file(example_files):
    before = set(Path().iterdir())
    setup = "import pathlib\npathlib.Path.replace = lambda *_: signal.raise_signal(signal.SIGTERM)"
    done = run_after(
        setup, "rank", "two.csv", "--better", "lower", "--out", "r.md", "--out", "r.csv"
    )
    assert (done.returncode, set(Path().iterdir())) == (143, before)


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
