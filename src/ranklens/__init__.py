"""Audit a benchmark ranking: who wins, and what it would take to change that."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ranklens._version import __version__
from ranklens.errors import InputError, OpenQuestions
from ranklens.sections import ORDINARY as _SECTIONS

if TYPE_CHECKING:
    from ranklens import cards, mcda, results
    from ranklens.api import (
        Audit,
        Benchmark,
        Diff,
        Ranking,
        Settings,
        Votes,
        audit,
        demo_plan,
        diff,
        init,
        rank,
        read,
        uncertainty,
    )
    from ranklens.api.functions import SectionFunction

    # Every section has a function. These lines only tell editors what each gives.
    weights: SectionFunction[results.Weights]
    influence: SectionFunction[results.Influence]
    choices: SectionFunction[results.Choices]
    variance: SectionFunction[results.Variance]
    ordering: SectionFunction[results.Ordering]
    head_to_head: SectionFunction[results.HeadToHead]
    score_vs_rank: SectionFunction[results.ScoreVsRank | None]
    scaling: SectionFunction[results.Scaling | None]
    failures: SectionFunction[results.Failures | None]
    settle: SectionFunction[results.Settle | None]
    significance: SectionFunction[results.Significance | None]
    runs: SectionFunction[results.RunLevel | None]
    health: SectionFunction[results.Health | None]
    fewest_votes: SectionFunction[results.FewestVotes]
    categories: SectionFunction[results.Categories | None]
    refits: SectionFunction[results.Refits]

__all__ = [
    "Audit",
    "Benchmark",
    "Diff",
    "InputError",
    "OpenQuestions",
    "Ranking",
    "Settings",
    "Votes",
    "__version__",
    "audit",
    "cards",
    "demo_plan",
    "diff",
    "init",
    "mcda",
    "rank",
    "read",
    "results",
    "uncertainty",
]
__all__ += [name for name in _SECTIONS if name not in __all__]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `ranklens --help` imports no table library.
    if name in ("cards", "mcda", "results"):
        return import_module(f"ranklens.{name}")
    if name not in __all__:
        raise AttributeError(f"module 'ranklens' has no attribute {name!r}")
    api = import_module("ranklens.api")
    globals()[name] = getattr(api, name) if name in api.__all__ else api.function_of(name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
