"""The library's entry points."""

from ranklens.api.functions import audit, function_of, init, rank, read, uncertainty
from ranklens.api.inputs import demo_plan
from ranklens.api.keywords import Settings
from ranklens.api.saved import Audit, Ranking
from ranklens.benchmark import Benchmark
from ranklens.benchmark.votes import Votes
from ranklens.report import display

display.install()

__all__ = [
    "Audit",
    "Benchmark",
    "Ranking",
    "Settings",
    "Votes",
    "audit",
    "demo_plan",
    "function_of",
    "init",
    "rank",
    "read",
    "uncertainty",
]
