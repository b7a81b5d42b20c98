"""Audit a benchmark ranking: who wins, and what it would take to change that."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ranklens._version import __version__
from ranklens.errors import InputError, OpenQuestions

if TYPE_CHECKING:
    from ranklens import cards, mcda, results
    from ranklens.api import (
        Audit,
        Benchmark,
        Ranking,
        Settings,
        audit,
        choices,
        demo_plan,
        failures,
        influence,
        init,
        rank,
        read,
        scaling,
        significance,
        uncertainty,
        variance,
        weights,
    )

__all__ = [
    "Audit",
    "Benchmark",
    "InputError",
    "OpenQuestions",
    "Ranking",
    "Settings",
    "__version__",
    "audit",
    "cards",
    "choices",
    "demo_plan",
    "failures",
    "influence",
    "init",
    "mcda",
    "rank",
    "read",
    "results",
    "scaling",
    "significance",
    "uncertainty",
    "variance",
    "weights",
]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `ranklens --help` imports no table library.
    if name in ("cards", "mcda", "results"):
        return import_module(f"ranklens.{name}")
    if name in __all__:
        return getattr(import_module("ranklens.api"), name)
    raise AttributeError(f"module 'ranklens' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
