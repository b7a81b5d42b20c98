"""Send batched work to threads, or to a Dask cluster."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

import polars as pl
from threadpoolctl import ThreadpoolController

from ranklens.core.chunks import Workers, using
from ranklens.core.process_wide import shared
from ranklens.errors import InputError
from ranklens.plan import Plan
from ranklens.text.mentions import setting


@cache
def _libraries() -> ThreadpoolController:
    """NumPy's is among them, since this package has loaded it. Looking takes milliseconds."""
    return ThreadpoolController()


# BLAS's own threads would ignore `jobs`, and change the last digits of a sum.
one_blas_thread = shared(lambda: _libraries().limit(limits=1, user_api="blas"))


@contextmanager
def workers_for(plan: Plan) -> Iterator[None]:
    """A context in which batched work goes to the workers that were asked for."""
    with ExitStack() as stack:
        remote = None
        if address := plan.origin.scheduler:
            try:
                from ranklens.api.cluster import connected
            except ImportError:
                raise InputError(
                    f"{setting('scheduler')} needs Dask. Install ranklens with its `dask` extra."
                ) from None
            remote = stack.enter_context(connected(address)).map
        stack.enter_context(one_blas_thread())
        # polars counts the cores that a container or a batch system lets the process use.
        jobs = plan.audit.jobs or pl.thread_pool_size()
        stack.enter_context(using(Workers(jobs, remote)))
        yield
