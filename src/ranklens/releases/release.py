"""One of the two releases, once it has been read and ranked."""

from dataclasses import dataclass

from ranklens.benchmark import Benchmark
from ranklens.benchmark.votes import Votes
from ranklens.checks.study import Study
from ranklens.context import Context
from ranklens.engine import Board
from ranklens.findings import Finding
from ranklens.records.base import Names
from ranklens.sections.ranking.result import Better


@dataclass(frozen=True)
class Release:
    data: Benchmark | Votes
    board: Board
    better: Better
    findings: tuple[Finding, ...]
    recipe_words: Names = ()
    # A single method has no rival, and so no claim to study.
    study: Study | None = None
    context: Context | None = None
    # False if a default decides who is first on the board.
    is_settled: bool = True
