"""The chart renderer, which some machines cannot run. No other module loads it."""

import mmap
import sys
from functools import cache
from threading import Thread

from ranklens.report.charts.pdf import in_fixed_order

# Its JavaScript engine reserves about 69 GB of addresses, and aborts the process if it cannot.
_ADDRESS_SPACE = 72 * 10**9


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


def start_in_the_background() -> None:
    """Its engine takes half a second to start, which another core can spend during the audit."""
    if not why_unavailable():
        Thread(target=to_svg, args=['{"mark": "point", "title": "A"}']).start()


def to_svg(spec: str) -> str:
    import vl_convert

    return vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])


def to_pdf(svg: str) -> bytes:
    import vl_convert

    return in_fixed_order(vl_convert.svg_to_pdf(svg))


def to_png(svg: str, dots_per_inch: int | None = None) -> bytes:
    import vl_convert

    return vl_convert.svg_to_png(svg, ppi=dots_per_inch)
