"""The library's entry points."""

from ranklens.api.functions import (
    audit,
    choices,
    failures,
    influence,
    init,
    rank,
    scaling,
    significance,
    uncertainty,
    variance,
    weights,
)
from ranklens.api.inputs import demo_plan, read
from ranklens.api.saved import Audit, Ranking
from ranklens.benchmark import Benchmark

__all__ = [
    "Audit",
    "Benchmark",
    "Ranking",
    "audit",
    "choices",
    "demo_plan",
    "failures",
    "influence",
    "init",
    "rank",
    "read",
    "scaling",
    "significance",
    "uncertainty",
    "variance",
    "weights",
]
