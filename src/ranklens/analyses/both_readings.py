"""Tests that separate a pair only if the declared reading and their shared reading both do."""

from dataclasses import dataclass, replace

import numpy as np

from ranklens.analyses.caveats import CutDown, if_cut_down
from ranklens.analyses.noise.estimate import agreed
from ranklens.analyses.noise.pairs import PairTests, pair_tests
from ranklens.core.arrays import Bools, Floats, Ints
from ranklens.core.stats.pair_tests import Outcome
from ranklens.engine import Baseline, Claim
from ranklens.engine.shared import SharedReadings
from ranklens.results.noise import Over

# The work allowed for the subject's own pairs, and for all pairs. One reading costs at least this.
_FOR_THE_SUBJECT, _FOR_ALL, _LEAST_COST = 3e9, 2e8, 1e6


@dataclass(frozen=True)
class _Piece:
    """A shared reading's tests, and which of their entries are which entries of the whole."""

    tests: PairTests
    here: tuple[Ints, Ints]
    whole: tuple[Ints, Ints]
    # For each of its rows, the row of the whole.
    rows: Ints


@dataclass(frozen=True)
class _OnSharedResults:
    """One more test of each pair. A pair that needs a reading and has none is never separated."""

    declared: PairTests
    needs_reading: Bools
    pieces: list[_Piece]

    def against(self, value: Floats | float) -> Outcome:
        above, p = self.declared.estimates[0].against(value)
        above, p = above.copy(), np.where(self.needs_reading, 1.0, p)
        for piece in self.pieces:
            own_value = value[piece.rows] if isinstance(value, np.ndarray) else value
            shared = agreed([each.against(own_value) for each in piece.tests.estimates])
            above[piece.whole], p[piece.whole] = shared.above[piece.here], shared.p[piece.here]
        return Outcome(above, p)


class BothReadings:
    """Stands in for `pair_tests`."""

    def __init__(self, readings: SharedReadings, claim: Claim) -> None:
        self.readings, self.claim = readings, claim
        self.cut_down: list[CutDown] = []

    def __call__(self, baseline: Baseline, over: Over, rows: Ints) -> PairTests | None:
        tests = pair_tests(baseline, over, rows)
        if tests is None or not self.readings.needed:
            return tests
        incomplete = self.readings.incomplete
        needs_reading = (incomplete[rows, None] | incomplete) & (
            rows[:, None] != np.arange(len(incomplete))
        )
        pieces = [
            piece
            for first, second in self._affordable(tests, over, needs_reading)
            if (piece := self._piece(over, rows, needs_reading, first, second))
        ]
        shared = _OnSharedResults(tests, needs_reading, pieces)
        estimates = tuple(replace(each, tests=(*each.tests, shared)) for each in tests.estimates)
        return replace(tests, estimates=estimates)

    def _affordable(
        self, tests: PairTests, over: Over, needs_reading: Bools
    ) -> list[tuple[int, int]]:
        """The pairs of classes to test: the subject's first, and then the best-placed."""
        baseline, classes = self.readings.baseline, self.readings.classes
        subject_first = np.argsort(tests.rows != self.claim.subject, kind="stable")
        row, rival = np.nonzero(needs_reading[np.ix_(subject_first, baseline.order)])
        both = np.sort(
            [classes[tests.rows[subject_first[row]]], classes[baseline.order[rival]]], axis=0
        )
        _, firsts = np.unique(both[0] * len(classes) + both[1], return_index=True)
        wanted = both.T[np.sort(firsts)].tolist()
        per_method = baseline.bench.runs[0].size * max(20, tests.estimates[0].resamples[1])
        chosen, spent = [], 0.0
        for first, second in wanted:
            spent += _LEAST_COST + per_method * len(self.readings.members(first, second))
            own = classes[self.claim.subject] in (first, second)
            if spent > (_FOR_THE_SUBJECT if own else _FOR_ALL) and not baseline.budget.full:
                break
            chosen.append((first, second))
        self.cut_down += if_cut_down("shared_readings", len(chosen), len(wanted), over)
        return chosen

    def _piece(
        self, over: Over, rows: Ints, needs_reading: Bools, first: int, second: int
    ) -> _Piece | None:
        reading, classes = self.readings.of(first, second), self.readings.classes
        if reading is None:
            return None
        own_rows = np.flatnonzero(np.isin(classes[rows], (first, second)))
        tests = pair_tests(reading.baseline, over, reading.index(rows[own_rows]))
        if tests is None:
            return None
        other_class = first + second - classes[rows[own_rows]]
        row, method = np.nonzero(needs_reading[own_rows] & (classes == other_class[:, None]))
        return _Piece(tests, (row, reading.index(method)), (own_rows[row], method), own_rows)
