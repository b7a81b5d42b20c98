"""The labelled, validated, immutable scores."""

from ranklens.benchmark.metrics import Metric, UnknownDirection
from ranklens.benchmark.scores import Benchmark, Sittings, Source, check_size

__all__ = ["Benchmark", "Metric", "Sittings", "Source", "UnknownDirection", "check_size"]
