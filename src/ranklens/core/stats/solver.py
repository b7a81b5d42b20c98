"""Integer programmes, without the lines that HiGHS prints past `sys.stdout` as it solves them."""

import ctypes
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from ranklens.core.arrays import Floats
from ranklens.core.process_wide import shared

_STDOUT = 1
# It names the C++ method that it is in.
_SOLVERS_LINE = re.compile(rb"Highs\w+::.*\n")


def solved(objective: Floats, integrality: Floats, constraints: list[Any], nodes: int) -> Any:
    """SciPy's result for variables between 0 and 1, after at most so many nodes."""
    from scipy.optimize import Bounds, milp

    with _filtered_stdout():
        return milp(
            objective,
            integrality=integrality,
            bounds=Bounds(0, 1),
            constraints=constraints,
            options={"node_limit": nodes, "mip_rel_gap": 0},
        )


@shared
@contextmanager
def _filtered_stdout() -> Iterator[None]:
    """What other threads print in the meantime is held back, and then passed on."""
    with ExitStack() as stack:
        # If there is no standard output, or no room to hold it, the solver must still run.
        with suppress(OSError):
            stack.enter_context(_holding_stdout())
        yield


@contextmanager
def _holding_stdout() -> Iterator[None]:
    with os.fdopen(os.dup(_STDOUT), "wb") as stdout, tempfile.TemporaryFile() as held:
        os.dup2(held.fileno(), _STDOUT)
        try:
            yield
        finally:
            ctypes.CDLL("ucrtbase" if os.name == "nt" else None).fflush(None)
            os.dup2(stdout.fileno(), _STDOUT)
            held.seek(0)
            stdout.write(_SOLVERS_LINE.sub(b"", held.read()))
