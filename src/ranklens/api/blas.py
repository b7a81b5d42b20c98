"""Keep BLAS to one thread. Its own would ignore `jobs`, and change the last digits of a sum."""

from functools import cache

from threadpoolctl import ThreadpoolController

from ranklens.core.process_wide import shared


@cache
def _libraries() -> ThreadpoolController:
    """NumPy's is among them, since this package has loaded it. Looking takes milliseconds."""
    return ThreadpoolController()


one_blas_thread = shared(lambda: _libraries().limit(limits=1, user_api="blas"))
