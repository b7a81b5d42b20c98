"""The pair tests that an audit of a table uses."""

from ranklens.core.arrays import Ints
from ranklens.engine.shared import Overlaps
from ranklens.inference.assumptions import Over
from ranklens.inference.claims import rows_to_test
from ranklens.inference.estimator import Estimator
from ranklens.inference.pairs import PairTests
from ranklens.inference.shared_results import on_shared_results
from ranklens.inference.table import tests_by


class TableTests:
    def __init__(self, overlaps: Overlaps, subject: int, rows: Ints | None = None) -> None:
        """`rows` are the methods to test against all others, in place of the leaders."""
        self._overlaps, self._subject, experiment = overlaps, subject, overlaps.experiment
        rows = rows_to_test(experiment, subject) if rows is None else rows
        self._estimator = Estimator(experiment, rows)
        # The numbers of overlaps that were tested, and that were wanted.
        self.n_overlaps: dict[Over, tuple[int, int]] = {}

    def over(self, over: Over) -> PairTests | None:
        tests = None if over == "votes" else tests_by(self._estimator, over)
        if tests and self._overlaps.needed:
            tests, self.n_overlaps[over] = on_shared_results(
                tests, self._overlaps, over, self._subject, self._estimator.cells.run_once
            )
        return tests
