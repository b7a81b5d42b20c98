"""What can befall a process: a signal, or a stream that is closed or full."""

import errno
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO

_STOP_SIGNALS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
]


@contextmanager
def stopping_on_signals() -> Iterator[None]:
    """On Ctrl-C or a request to end, unwind, which removes unfinished files, and then exit."""
    received: list[int] = []

    def interrupt(number: int, _: object) -> None:
        received.append(number)
        raise KeyboardInterrupt

    with ExitStack() as stack:
        for number in (
            _STOP_SIGNALS if threading.current_thread() is threading.main_thread() else ()
        ):
            # One that is ignored, as under nohup, stays so.
            if signal.getsignal(number) not in (signal.SIG_IGN, None):
                stack.callback(signal.signal, number, signal.signal(number, interrupt))
        try:
            yield
        except BaseException as error:
            # A library that is still loading may report the interruption as another error.
            if not received and not isinstance(error, KeyboardInterrupt):
                raise
            print("Interrupted.", file=sys.stderr, flush=True)
            # A normal exit would wait for, or abort inside, a solver running on another thread.
            os._exit(128 + (received[0] if received else signal.SIGINT))


class GuardedStream:
    """A stream that remembers why it failed, and from then on discards what it is given.

    A pipe whose reader has seen enough is no failure, so `check | head` keeps its exit code.
    """

    def __init__(self, stream: TextIO, failure: str | None = None) -> None:
        self._stream, self.failure = stream, failure
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        with self._giving_up():
            self._stream.write(text)
        return len(text)

    def flush(self) -> None:
        with self._giving_up():
            self._stream.flush()

    @contextmanager
    def _giving_up(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            # Windows reports a broken pipe as an invalid argument.
            if error.errno not in (errno.EPIPE, errno.EINVAL):
                self.failure = error.strerror
            with open(os.devnull, "w") as null:  # noqa: PTH123
                os.dup2(null.fileno(), self._stream.fileno())


@contextmanager
def guarded_streams() -> Iterator[GuardedStream]:
    """Guard the standard output and error, and give the former."""
    with open(os.devnull, "w") as null:  # noqa: PTH123
        stdout = GuardedStream(sys.stdout or null, None if sys.stdout else "it is closed")
        with redirect_stdout(stdout), redirect_stderr(GuardedStream(sys.stderr or null)):
            yield stdout
