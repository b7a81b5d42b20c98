"""Reading: bytes to a table of text, and a table to a Benchmark."""

from ranklens.io.reader import read_benchmark
from ranklens.io.weights import read_weights

__all__ = ["read_benchmark", "read_weights"]
