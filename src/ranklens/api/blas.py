"""Keep BLAS to one thread. Its own would ignore `jobs`, and change the last digits of a sum."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock

from threadpoolctl import ThreadpoolController

# The limit belongs to the process, so of several audits at once the last to end lifts it.
_lock, _limit = Lock(), ExitStack()
_n_users = 0


@cache
def _libraries() -> ThreadpoolController:
    """NumPy's is among them, since this package has loaded it. Looking takes milliseconds."""
    return ThreadpoolController()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    global _n_users
    with _lock:
        if not _n_users:
            _limit.enter_context(_libraries().limit(limits=1, user_api="blas"))
        _n_users += 1
    try:
        yield
    finally:
        with _lock:
            _n_users -= 1
            if not _n_users:
                _limit.close()
