"""What the terminal shows while work is under way."""

import os
import sys
import time
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from ranklens.core.chunks import reporting
from ranklens.report.notices import OutputWarning
from ranklens.text.phrases import printable

_QUIET_SECONDS = 1.0


@contextmanager
def working() -> Iterator[None]:
    """Show progress on a terminal, and keep stdout clean."""
    with ExitStack() as stack:
        stack.enter_context(_silenced_stdout())
        if sys.stderr.isatty():
            stack.enter_context(_progress_bar())
        yield


@contextmanager
def warnings_as_lines() -> Iterator[None]:
    """Print what a writer of files has to tell without Python's trimmings."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", OutputWarning)
        yield
    for each in caught:
        print("Warning:", printable(str(each.message)), file=sys.stderr)


@contextmanager
def _silenced_stdout() -> Iterator[None]:
    """The HiGHS solver can print to the process's stdout, past `sys.stdout`."""
    saved, null = os.dup(1), os.open(os.devnull, os.O_WRONLY)
    os.dup2(null, 1)
    try:
        yield
    finally:
        if os.name == "posix":
            import ctypes

            ctypes.CDLL(None).fflush(None)
        os.dup2(saved, 1)
        os.close(saved)
        os.close(null)


@contextmanager
def _progress_bar() -> Iterator[None]:
    from rich.console import Console
    from rich.progress import Progress

    began = time.monotonic()
    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        row = bar.add_task("", visible=False)

        def update(task: str, done: int, total: int) -> None:
            visible = time.monotonic() - began > _QUIET_SECONDS
            if not done:
                bar.reset(row, visible=visible)
            bar.update(row, description=task, completed=done, total=total, visible=visible)

        with reporting(update):
            yield
