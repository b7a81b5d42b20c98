"""Send batched work to threads, or to a Dask cluster."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from ranklens.api.blas import one_blas_thread
from ranklens.core.chunks import Workers, using
from ranklens.errors import InputError
from ranklens.plan import Plan
from ranklens.text.mentions import setting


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
        stack.enter_context(using(Workers(plan.audit.jobs, remote)))
        yield
