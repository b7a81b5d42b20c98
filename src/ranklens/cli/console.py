"""What the terminal shows while work is under way."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from ranklens.core.chunks import reporting

_QUIET_SECONDS = 1.0


@contextmanager
def working() -> Iterator[None]:
    """Show progress on a terminal, keep stdout clean, and stop at once on Ctrl-C."""
    try:
        with ExitStack() as stack:
            stack.enter_context(_silenced_stdout())
            if sys.stderr.isatty():
                stack.enter_context(_progress_bar())
            yield
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr, flush=True)
        # A normal exit would wait for, or abort inside, a solver running on another thread.
        os._exit(130)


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
