"""Audit a benchmark ranking: who wins, and what it would take to change that."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ranklens._version import __version__
from ranklens.errors import InputError, OpenQuestions
from ranklens.sections import ORDINARY as _SECTIONS

if TYPE_CHECKING:
    from ranklens import cards, mcda, results
    from ranklens.api.functions import SectionFunction, audit, init, rank, read, uncertainty
    from ranklens.api.inputs import demo_plan
    from ranklens.api.keywords import Settings
    from ranklens.api.releases import diff
    from ranklens.api.saved import Audit, Diff, Ranking
    from ranklens.benchmark import Benchmark
    from ranklens.benchmark.votes import Votes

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
# Each is loaded on first use, so that `ranklens --help` imports no table library.
_MODULES = {
    **dict.fromkeys(["audit", "init", "rank", "read", "uncertainty"], "api.functions"),
    **dict.fromkeys(["Audit", "Diff", "Ranking"], "api.saved"),
    "Benchmark": "benchmark",
    "Settings": "api.keywords",
    "Votes": "benchmark.votes",
    "demo_plan": "api.inputs",
    "diff": "api.releases",
}


def __getattr__(name: str) -> Any:
    if name in ("cards", "mcda", "results"):
        return import_module(f"ranklens.{name}")
    if name in _MODULES:
        globals()[name] = getattr(import_module(f"ranklens.{_MODULES[name]}"), name)
    elif name in _SECTIONS:
        globals()[name] = import_module("ranklens.api.functions").function_of(name)
    else:
        raise AttributeError(f"module 'ranklens' has no attribute {name!r}")
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
