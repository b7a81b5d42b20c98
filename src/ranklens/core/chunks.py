"""The one chunked, seeded map that all batched work goes through.

Chunks and their seeds depend on the work alone, so results do not depend on the workers.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from dataclasses import dataclass
from enum import IntEnum, unique
from typing import Any, TypeVar

import numpy as np

from ranklens.scoped import set_to

Part = TypeVar("Part")
Arguments = tuple[slice, np.random.Generator]

# Array elements in one chunk: small enough for the cache, large enough to hide Python's overhead.
CHUNK_ELEMENTS = 1_000_000

# glibc hands freed arrays back to the system, to be faulted in again, until it has seen a large
# one freed. This untouched block is that one, and about halves the time of batched work.
np.empty(30_000_000, dtype=np.uint8)


@unique
class Stream(IntEnum):
    """Independent streams of draws from one seed. A new one takes any unused number.

    Changing a number changes published results.
    """

    NO_DRAWS = 0
    WEIGHT_SAMPLES = 1
    SCENARIO_RESAMPLES = 0x097704E5
    REPLICATE_RESAMPLES = 0x8CF77FDC
    NOISE_BY_SCENARIO = 0xF45F9E9A
    RUN_SUBSAMPLES = 0x80D3D228
    RECIPE_RESAMPLES = 0xB15808D3
    WEIGHT_PROBES = 0x1DDCD3A2
    PAIR_TILTS = 0x4387253E


@dataclass(frozen=True)
class Cost:
    """Of one item, in array elements: the work that budgets count, and the room in a chunk."""

    work: int
    room: int
    # Set if the work is hundreds of passes over the table, as for a pool that compares all pairs.
    steep: bool = False

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(self.work + other.work, max(self.room, other.room), self.steep or other.steep)

    def least(self, usual: int) -> int:
        """How many items to do even beyond the budget: the usual number, or a fifth of it."""
        return max(1, usual // 5) if self.steep else usual

    @classmethod
    def of(cls, elements: int) -> "Cost":
        return cls(elements, elements)

    @classmethod
    def of_a_product(cls, n_rows: int, n_columns: int) -> "Cost":
        """Weights times a matrix, which the items of a chunk share."""
        return cls(n_rows * n_columns, min(n_rows * n_columns, 4 * (n_rows + n_columns)))


@dataclass(frozen=True)
class Workers:
    jobs: int = 1
    # Runs a function on each chunk's arguments on a cluster, and gives the results in order.
    remote: Callable[[Callable[..., Any], Sequence[Arguments]], Iterator[Any]] | None = None


_WORKERS: ContextVar[Workers | None] = ContextVar("workers", default=None)
_PROGRESS: ContextVar[Callable[[str, int, int], None] | None] = ContextVar("progress", default=None)


def using(workers: Workers) -> Any:
    """A context in which chunks run on these workers. Outside one, they run in turn."""
    return set_to(_WORKERS, workers)


def reporting(progress: Callable[[str, int, int], None]) -> Any:
    """A context in which `progress(task, done, total)` is called after every chunk."""
    return set_to(_PROGRESS, progress)


def chunked_map(
    task: str,
    compute: Callable[[slice, np.random.Generator], Part],
    n_items: int,
    elements_per_item: int,
    seed: int = 0,
    stream: Stream = Stream.NO_DRAWS,
) -> Iterator[Part]:
    """`compute(items, rng)` for each chunk of items, in order. `task` only labels the progress."""
    step = max(1, CHUNK_ELEMENTS // max(1, elements_per_item))
    chunks = [slice(start, min(start + step, n_items)) for start in range(0, n_items, step)]
    seeds = np.random.SeedSequence([seed, stream]).spawn(len(chunks))
    arguments = list(zip(chunks, map(np.random.default_rng, seeds), strict=True))
    workers, progress = _WORKERS.get(), _PROGRESS.get()
    if workers and workers.remote:
        parts = workers.remote(compute, arguments)
    elif workers and workers.jobs != 1 and len(chunks) > 1:
        parts = _on_threads(compute, arguments, workers.jobs)
    else:
        parts = (compute(*each) for each in arguments)
    if progress:
        progress(task, 0, n_items)
    for chunk, part in zip(chunks, parts, strict=True):
        if progress:
            progress(task, chunk.stop, n_items)
        yield part


def _on_threads(
    compute: Callable[[slice, np.random.Generator], Part], arguments: Sequence[Arguments], jobs: int
) -> Iterator[Part]:
    threads = ThreadPoolExecutor(jobs)
    try:
        yield from threads.map(lambda each: compute(*each), arguments)
    finally:
        # After an error or Ctrl-C, nobody waits for the other chunks.
        threads.shutdown(wait=False, cancel_futures=True)
