"""What the terminal shows while work is under way."""

import sys
import time
import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from ranklens.core.chunks import reporting
from ranklens.errors import OutputWarning
from ranklens.text.phrases import printable

_QUIET_SECONDS = 1.0


def working() -> AbstractContextManager[None]:
    """Show progress, if there is a terminal to show it on."""
    return _progress_bar() if sys.stderr.isatty() else nullcontext()


@contextmanager
def warnings_as_lines() -> Iterator[None]:
    """Print what a writer of files has to tell without Python's trimmings."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", OutputWarning)
        yield
    for each in caught:
        print("Warning:", printable(str(each.message)), file=sys.stderr)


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
