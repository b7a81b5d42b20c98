"""Run chunks on a Dask cluster, sending each large array to it once."""

import hashlib
import io
import pickle
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import cloudpickle
import numpy as np
from distributed import Client, Future, KilledWorker

from ranklens._version import __version__
from ranklens.api.workers import one_blas_thread
from ranklens.core.chunks import Arguments
from ranklens.errors import InputError
from ranklens.text.mentions import setting

_PATIENCE_SECONDS = 10
_LARGE_BYTES = 10_000
# Enough to keep a thread busy, and few enough that finished chunks do not pile up.
_CHUNKS_PER_THREAD = 3


@contextmanager
def connected(address: str) -> Iterator["Cluster"]:
    try:
        client = Client(address, timeout=_PATIENCE_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"{setting('scheduler', address)}: no Dask scheduler answers there ({error}). "
            "Check the address, such as tcp://HOST:8786."
        ) from None
    with client:
        cluster = Cluster(client, setting("scheduler", address))
        cluster.check_workers()
        yield cluster


class Cluster:
    def __init__(self, client: Client, name: str) -> None:
        self._client, self._name = client, name
        # The arrays that the workers have, by their hash.
        self._sent: dict[str, Future] = {}

    def check_workers(self) -> None:
        with self._explaining_failures():
            self._wait_for_a_worker("has no workers. Start one.")
            # A lambda travels as code, so it runs where ranklens cannot be imported.
            versions = self._client.run(
                lambda: import_module("ranklens.api.cluster").__version__, on_error="return"
            )
        for worker, version in versions.items():
            if version != __version__:
                has = f"ranklens {version}" if isinstance(version, str) else "no usable ranklens"
                raise InputError(
                    f"{self._name}: the worker {worker} has {has}. Install {__version__} there."
                )

    def map(self, compute: Callable[..., Any], chunks: Sequence[Arguments]) -> Iterator[Any]:
        with self._explaining_failures():
            pickled, arrays = _without_large_arrays(compute)
            for key in arrays.keys() - self._sent:
                self._sent[key] = self._send(arrays[key])
            shared = self._send(pickled), {key: self._sent[key] for key in arrays}
            most_pending = _CHUNKS_PER_THREAD * sum(self._client.nthreads().values())
            pending: deque[Future] = deque()
            for chunk in chunks:
                # The scheduler unpickles each task, and need not have ranklens.
                task = self._client.submit(
                    lambda *given: import_module("ranklens.api.cluster").run_chunk(*given),
                    *shared,
                    *chunk,
                    pure=False,
                )
                pending.append(task)
                if len(pending) > most_pending:
                    yield self._result(pending.popleft())
            while pending:
                yield self._result(pending.popleft())

    def _send(self, data: object) -> Future:
        """To every worker, so that the loss of one does not lose it."""
        return self._client.scatter([data], broadcast=True, hash=False, timeout=_PATIENCE_SECONDS)[
            0
        ]

    def _result(self, task: Future) -> Any:
        while True:
            try:
                return task.result(timeout=1)
            except TimeoutError:
                self._wait_for_a_worker("has lost all its workers. See their logs.")

    def _wait_for_a_worker(self, otherwise: str) -> None:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not self._client.nthreads():
            if time.monotonic() > deadline:
                raise InputError(f"{self._name} {otherwise}")
            time.sleep(0.1)

    @contextmanager
    def _explaining_failures(self) -> Iterator[None]:
        try:
            yield
        except (CancelledError, KilledWorker, OSError, ImportError) as error:
            cause = f"{type(error).__name__}: {error}".partition("\n")[0]
            raise InputError(
                f"{self._name}: the cluster failed ({cause}). See its workers' logs."
            ) from None


def _without_large_arrays(compute: object) -> tuple[bytes, dict[str, Any]]:
    """A pickle in which hashes stand for the large arrays, and those arrays."""
    arrays = {}

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def persistent_id(self, value: object) -> str | None:
            if type(value) is not np.ndarray or value.nbytes < _LARGE_BYTES:
                return None
            key = hashlib.sha256(pickle.dumps(value)).hexdigest()
            arrays[key] = value
            return key

    file = io.BytesIO()
    Pickler(file).dump(compute)
    return file.getvalue(), arrays


def run_chunk(pickled: bytes, arrays: dict[str, Any], *chunk: object) -> Any:
    """On a worker."""

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, key: str) -> Any:
            return arrays[key]

    with one_blas_thread():
        return Unpickler(io.BytesIO(pickled)).load()(*chunk)
