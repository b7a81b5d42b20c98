"""The library's entry points."""

from ranklens.api.functions import audit, function_of, init, rank, read, uncertainty
from ranklens.api.inputs import demo_plan
from ranklens.api.keywords import Settings
from ranklens.api.releases import diff
from ranklens.api.saved import Audit, Diff, Ranking
from ranklens.benchmark import Benchmark
from ranklens.benchmark.votes import Votes
from ranklens.report import display

display.install()

__all__ = [
    "Audit",
    "Benchmark",
    "Diff",
    "Ranking",
    "Settings",
    "Votes",
    "audit",
    "demo_plan",
    "diff",
    "function_of",
    "init",
    "rank",
    "read",
    "uncertainty",
]
