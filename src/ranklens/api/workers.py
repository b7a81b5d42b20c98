"""Send batched work to threads, or to a Dask cluster."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from ranklens.core.chunks import Workers, using
from ranklens.errors import InputError
from ranklens.mentions import setting
from ranklens.plan import Plan

_CONNECT_SECONDS = 10


@contextmanager
def workers_for(plan: Plan) -> Iterator[None]:
    """A context in which batched work goes to the workers that were asked for."""
    scheduler = plan.origin.scheduler
    with ExitStack() as stack:
        if scheduler:
            stack.enter_context(_cluster(scheduler))
        stack.enter_context(using(Workers(plan.audit.jobs, remote=bool(scheduler))))
        yield


@contextmanager
def _cluster(address: str) -> Iterator[None]:
    from joblib import parallel_config

    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            f"{setting('scheduler')} needs Dask. Install ranklens with its `dask` extra."
        ) from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"{setting('scheduler', address)}: no Dask scheduler answers there ({error}). "
            "Check the address, such as tcp://HOST:8786."
        ) from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        except TimeoutError:
            raise InputError(
                f"{setting('scheduler', address)} has no workers. Start one."
            ) from None
        with parallel_config(backend="dask", client=client):
            yield
