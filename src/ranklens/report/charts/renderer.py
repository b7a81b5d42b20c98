"""The chart renderer, which some machines cannot run. No other module loads it."""

import mmap
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache

from ranklens.report.charts.pdf import in_fixed_order

# Its JavaScript engine reserves about 69 GB of addresses, and aborts the process if it cannot.
_ADDRESS_SPACE = 72 * 10**9
# By their specifications, so that a chart which has changed since is drawn again.
_BEGUN: dict[str, Future[str]] = {}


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
def in_the_background() -> Iterator[Callable[[str], None]]:
    """Give a function that begins a chart on another thread, whose result `to_svg` then takes."""
    worker = ThreadPoolExecutor(1)

    def begin(spec: str) -> None:
        _BEGUN[spec] = worker.submit(_to_svg, spec)

    # The engine takes half a second to start, whatever it is first asked for.
    begin('{"mark": "point", "title": "A"}')
    try:
        yield begin
    finally:
        worker.shutdown(wait=False, cancel_futures=True)
        _BEGUN.clear()


def to_svg(spec: str) -> str:
    return _BEGUN[spec].result() if spec in _BEGUN else _to_svg(spec)


def _to_svg(spec: str) -> str:
    import vl_convert

    return vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])


def to_pdf(svg: str) -> bytes:
    import vl_convert

    return in_fixed_order(vl_convert.svg_to_pdf(svg))


def to_png(svg: str, dots_per_inch: int | None = None) -> bytes:
    import vl_convert

    return vl_convert.svg_to_png(svg, ppi=dots_per_inch)
