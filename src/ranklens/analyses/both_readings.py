"""Tests that separate a pair only if the declared reading and their shared reading both do."""

from collections.abc import Iterator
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
    # Set if its rows are the methods of the whole, so that its gaps have the other sign.
    mirrored: bool

    def against(self, value: Floats | float) -> Outcome:
        if isinstance(value, np.ndarray):
            by_entry = np.zeros(self.tests.gaps.shape)
            by_entry[self.here] = value[self.whole[0], 0]
            value = by_entry
        value = -value if self.mirrored else value
        above, p = agreed([each.against(value) for each in self.tests.estimates])
        return Outcome(above[self.here] != self.mirrored, p[self.here])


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
            above[piece.whole], p[piece.whole] = piece.against(value)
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
            for piece in self._pieces(over, rows, needs_reading, first, second)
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

    def _pieces(
        self, over: Over, rows: Ints, needs_reading: Bools, first: int, second: int
    ) -> Iterator[_Piece]:
        """Each pair has a method of the smaller class, so testing those is enough."""
        reading, classes = self.readings.of(first, second), self.readings.classes
        if reading is None:
            return
        own_rows = np.flatnonzero(np.isin(classes[rows], (first, second)))
        candidates = (
            *(np.flatnonzero(classes == each) for each in (first, second)),
            rows[own_rows],
        )
        tested = np.sort(min(candidates, key=len))
        if (tests := pair_tests(reading.baseline, over, reading.index(tested))) is None:
            return
        other_class = first + second - classes[rows[own_rows]]
        at, method = np.nonzero(needs_reading[own_rows] & (classes == other_class[:, None]))
        row = own_rows[at]
        is_tested = np.isin(rows[row], tested)
        for mirrored, chosen in ((False, is_tested), (True, ~is_tested)):
            pair = rows[row[chosen]], method[chosen]
            own, other = pair[::-1] if mirrored else pair
            here = np.searchsorted(tested, own), reading.index(other)
            yield _Piece(tests, here, (row[chosen], method[chosen]), mirrored)
