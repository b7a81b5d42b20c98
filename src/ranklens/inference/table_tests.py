"""The pair tests that an audit of a table uses."""

from ranklens.engine.shared import SharedReadings
from ranklens.inference.assumptions import Over
from ranklens.inference.claims import rows_to_test
from ranklens.inference.estimator import Estimator
from ranklens.inference.pairs import PairTests
from ranklens.inference.shared_results import on_shared_results
from ranklens.inference.table import tests_by


class TableTests:
    def __init__(self, readings: SharedReadings, subject: int) -> None:
        self._readings, self._subject, baseline = readings, subject, readings.baseline
        self._estimator = Estimator(baseline, rows_to_test(baseline, subject))
        # The numbers of shared readings that were tested, and that were wanted.
        self.n_readings: dict[Over, tuple[int, int]] = {}

    def over(self, over: Over) -> PairTests | None:
        tests = tests_by(self._estimator, over)
        if tests and self._readings.needed:
            tests, self.n_readings[over] = on_shared_results(
                tests, self._readings, over, self._subject, self._estimator.cells.run_once
            )
        return tests
