"""The chart renderer, which some machines cannot run. All use of it goes through here."""

import json
import mmap
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from subprocess import DEVNULL, PIPE, Popen

from ranklens.report.charts import vega
from ranklens.report.charts.pdf import in_fixed_order
from ranklens.scoped import set_to

# Its JavaScript engine reserves about 69 GB of addresses, and aborts the process if it cannot.
_ADDRESS_SPACE = 72 * 10**9
Begin = Callable[[str], Future[str]]
_BEGIN: ContextVar[Begin | None] = ContextVar("begin", default=None)


@cache
def why_unavailable() -> str | None:
    """The cause, as a sentence. None if charts can be drawn."""
    try:
        import vl_convert  # noqa: F401
    except ImportError:
        return "The chart renderer, vl-convert-python, is not installed or does not load."
    if not _can_reserve(_ADDRESS_SPACE):
        return (
            f"The chart renderer reserves {_ADDRESS_SPACE // 10**9} GB of virtual memory, though "
            "it uses little, and the limit set by `ulimit -v` is lower."
        )
    return None


def _can_reserve(n_bytes: int) -> bool:
    if sys.platform == "win32":
        return True
    try:
        # Addresses that cannot be read or written take no memory.
        mmap.mmap(-1, n_bytes, flags=mmap.MAP_PRIVATE, prot=0).close()
    except (OSError, OverflowError):
        return False
    return True


@contextmanager
def in_the_background() -> Iterator[Begin]:
    """Let another process draw for `to_svg`, and give a function that begins a chart early.

    The renderer holds Python's lock as it draws, so a thread could not work meanwhile.
    That process ends when its input does, however this one ends.
    """
    command = [sys.executable, "-P", vega.__file__]
    process = Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, text=True, bufsize=1)
    in_turn = ThreadPoolExecutor(1)

    def draw(spec: str) -> str:
        assert process.stdin and process.stdout
        process.stdin.write(json.dumps(spec) + "\n")
        return str(json.loads(process.stdout.readline()))

    @cache
    def begin(spec: str) -> Future[str]:
        return in_turn.submit(draw, spec)

    try:
        with set_to(_BEGIN, begin):
            yield begin
    finally:
        process.kill()
        in_turn.shutdown(cancel_futures=True)
        process.communicate()


def to_svg(spec: str) -> str:
    """If the other process failed, drawing it here gives the chart or the reason."""
    begin = _BEGIN.get()
    if begin and not (begun := begin(spec)).exception():
        return begun.result()
    return vega.drawn(spec)


def to_pdf(svg: str) -> bytes:
    import vl_convert

    return in_fixed_order(vl_convert.svg_to_pdf(svg))


def to_png(svg: str, dots_per_inch: int | None = None) -> bytes:
    import vl_convert

    return vl_convert.svg_to_png(svg, ppi=dots_per_inch)
