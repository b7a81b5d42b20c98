"""The pair tests that an audit of a table uses."""

from ranklens.core.arrays import Ints
from ranklens.engine.shared import Overlaps
from ranklens.inference.assumptions import Over
from ranklens.inference.claims import rows_to_test
from ranklens.inference.estimator import Estimator
from ranklens.inference.pairs import PairTests
from ranklens.inference.shared_results import OverlapTests
from ranklens.inference.table import tests_by
from ranklens.records.caveats import CutDown, if_cut_down


class TableTests:
    def __init__(self, overlaps: Overlaps, subject: int, rows: Ints | None = None) -> None:
        """`rows` are the methods to test against all others, in place of the leaders."""
        experiment = overlaps.experiment
        self._on_overlaps = OverlapTests(overlaps, subject) if overlaps.needed else None
        rows = rows_to_test(experiment, subject) if rows is None else rows
        self.estimator = Estimator(experiment, rows)
        # What the budget cut from the tests of each noise that was asked for.
        self.cut_down: dict[Over, tuple[CutDown, ...]] = {}

    def over(self, over: Over) -> PairTests | None:
        tests = None if over == "votes" else tests_by(self.estimator, over)
        if tests is None:
            return None
        wanted = self.estimator.experiment.budget.resamples
        tried = tests.plain.resamples[1] or wanted
        self.cut_down[over] = if_cut_down("noise_resamples", tried, wanted, over)
        if self._on_overlaps:
            tests, cut = self._on_overlaps.added_to(tests, over, self.estimator.cells.run_once)
            self.cut_down[over] += cut
        return tests
