"""A change to the whole process, which several threads may need at once."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from threading import Lock


def shared(
    change: Callable[[], AbstractContextManager[object]],
) -> Callable[[], AbstractContextManager[None]]:
    """A context in which the first to enter makes the change, and the last to leave undoes it."""
    lock, made, n_users = Lock(), ExitStack(), 0

    @contextmanager
    def context() -> Iterator[None]:
        nonlocal n_users
        with lock:
            if not n_users:
                made.enter_context(change())
            n_users += 1
        try:
            yield
        finally:
            with lock:
                n_users -= 1
                if not n_users:
                    made.close()

    return context
