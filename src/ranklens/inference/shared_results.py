"""While `missing` is unstated, a pair must also be separated on the results that both have."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from ranklens.core.arrays import Bools, Floats, Ints
from ranklens.core.stats.pair_tests import Outcome
from ranklens.engine.shared import Overlaps
from ranklens.inference.assumptions import Assumption, Over
from ranklens.inference.estimate import Estimate, FurtherTest
from ranklens.inference.estimator import Estimator
from ranklens.inference.pairs import PairTests
from ranklens.inference.table import tests_by
from ranklens.records.caveats import CutDown, if_cut_down

# The work allowed for the subject's own pairs, and for all pairs. One overlap costs at least this.
_FOR_THE_SUBJECT, _FOR_ALL, _LEAST_COST = 3e9, 2e8, 1e6
# An untested pair is never separated, so resamples are given up long before pairs are.
_FOR_RESAMPLES, _FEWEST_RESAMPLES = 4e8, 200
# Two classes of methods, which have one overlap.
Classes = tuple[int, int]


@dataclass(frozen=True)
class _Piece:
    """An overlap's tests, and which of their entries are which entries of the whole."""

    tests: PairTests
    here: tuple[Ints, Ints]
    whole: tuple[Ints, Ints]
    # Set if its rows are the methods of the whole, so that its gaps have the other sign.
    mirrored: bool

    def against(self, value: Floats | float, design: Assumption | None) -> Outcome:
        if isinstance(value, np.ndarray):
            by_entry = np.zeros(self.tests.gaps.shape)
            by_entry[self.here] = value[self.whole[0], 0]
            value = by_entry
        estimate = self.tests.designs.get(design, self.tests.plain) if design else self.tests.plain
        found = estimate.against(-value if self.mirrored else value)
        return Outcome(found.above[self.here] != self.mirrored, found.p[self.here])


@dataclass(frozen=True)
class _OnSharedResults:
    """The pieces as one test, under one design. A pair that is in none is never separated."""

    gaps: Floats
    pieces: list[_Piece]
    design: Assumption | None

    def against(self, value: Floats | float) -> Outcome:
        above, p = self.gaps > value, np.ones(self.gaps.shape)
        for piece in self.pieces:
            found = piece.against(value, self.design)
            above[piece.whole], p[piece.whole] = found.above, found.p
        return Outcome(above, p)


class OverlapTests:
    """Adds that demand to a table's tests. Both kinds of noise use the same resamples."""

    def __init__(self, overlaps: Overlaps, subject: int) -> None:
        self._overlaps, self._subject = overlaps, subject
        self._estimators: dict[Hashable, Estimator] = {}

    def added_to(
        self, tests: PairTests, over: Over, run_once: Bools
    ) -> tuple[PairTests, tuple[CutDown, ...]]:
        """The tests with the further demand, and what the budget cut from it."""
        overlaps, rows = self._overlaps, tests.rows
        needs_overlap = overlaps.incomplete[rows, None] | overlaps.incomplete
        needs_overlap[np.arange(len(rows)), rows] = False
        if over == "replicates":
            # One shared run shows no noise. If nothing was filled, the test that borrows it stands.
            filled = overlaps.experiment.has_failures
            needs_overlap &= ~(run_once | run_once[rows, None]) | filled | filled[rows, None]
        wanted = self._wanted(rows, needs_overlap)
        n_resamples = self._affordable_resamples(tests, wanted)
        chosen = list(self._affordable(tests, wanted, n_resamples))
        pieces: list[_Piece] = []
        too_few = np.zeros(needs_overlap.shape, dtype=bool)
        of_rows, of_rivals = overlaps.classes[rows, None], overlaps.classes
        for first, second in chosen:
            pairs = needs_overlap & (np.minimum(of_rows, of_rivals) == first)
            pairs &= np.maximum(of_rows, of_rivals) == second
            too_few |= pairs
            pieces += self._pieces(over, rows, pairs, (first, second), n_resamples)
        for piece in pieces:
            too_few[piece.whole] = piece.tests.untested[piece.here]
        all_resamples = overlaps.experiment.budget.resamples
        cut = (
            *if_cut_down("overlaps", len(chosen), len(wanted), over),
            *if_cut_down("overlap_resamples", n_resamples, all_resamples, over),
        )
        return replace(_requiring(tests, pieces, needs_overlap), too_few_shared=too_few), cut

    def _wanted(self, rows: Ints, needs_overlap: Bools) -> list[Classes]:
        """The pairs of classes to test: the subject's first, and then the best-placed."""
        order, classes = self._overlaps.experiment.order, self._overlaps.classes
        subject_first = np.argsort(rows != self._subject, kind="stable")
        row, rival = np.nonzero(needs_overlap[np.ix_(subject_first, order)])
        both = np.sort([classes[rows[subject_first[row]]], classes[order[rival]]], axis=0)
        _, firsts = np.unique(both[0] * len(classes) + both[1], return_index=True)
        return [(first, second) for first, second in both.T[np.sort(firsts)].tolist()]

    def _has_the_subject(self, classes: Classes) -> bool:
        return self._overlaps.classes[self._subject] in classes

    def _work(self, classes: Classes, n_resamples: int) -> float:
        """Of testing one overlap. Each resample is pooled twice under about two designs."""
        experiment = self._overlaps.experiment
        runs, pooling = experiment.pipeline.runs, experiment.pipeline.repooling_cost
        share = len(self._overlaps.members(*classes)) / experiment.n_methods
        of_runs = share * (20 * runs.values.size + 3 * n_resamples * runs.resampling_cost)
        of_pooling = (1 + 4 * n_resamples) * pooling.work if pooling.steep else 0
        return _LEAST_COST + of_runs + of_pooling

    def _affordable_resamples(self, tests: PairTests, wanted: list[Classes]) -> int:
        """For each overlap. The subject's own share one allowance."""
        budget = self._overlaps.experiment.budget
        own = list(filter(self._has_the_subject, wanted))
        if not (own and tests.most_resamples):
            return budget.resamples
        each = len(own) * (self._work(own[0], 1) - self._work(own[0], 0))
        return budget.affords(budget.resamples, each, _FOR_RESAMPLES, _FEWEST_RESAMPLES)

    def _affordable(
        self, tests: PairTests, wanted: list[Classes], n_resamples: int
    ) -> Iterator[Classes]:
        spent = 0.0
        for classes in wanted:
            spent += self._work(classes, min(n_resamples, tests.most_resamples))
            allowance = _FOR_THE_SUBJECT if self._has_the_subject(classes) else _FOR_ALL
            if spent > allowance and not self._overlaps.experiment.budget.full:
                return
            yield classes

    def _pieces(
        self, over: Over, rows: Ints, pairs: Bools, classes: Classes, n_resamples: int
    ) -> Iterator[_Piece]:
        """Each of the `pairs` has a method of the smaller class, so testing those is enough."""
        overlap = self._overlaps.of(*classes)
        if overlap is None:
            return
        of_classes = (np.flatnonzero(self._overlaps.classes == each) for each in classes)
        tested = np.sort(min(*of_classes, rows[pairs.any(1)], key=len))
        overlap.experiment.budget = replace(overlap.experiment.budget, most_resamples=n_resamples)
        key = classes, n_resamples, *tested
        estimator = self._estimators.pop(key, Estimator(overlap.experiment, overlap.index(tested)))
        tests = tests_by(estimator, over)
        if tests and tests.most_resamples and overlap.experiment.n_replicates > 1:
            # Only resampled runs are worth the memory.
            self._estimators[key] = estimator
        if tests is None:
            return
        row, method = np.nonzero(pairs)
        is_tested = np.isin(rows[row], tested)
        for mirrored, chosen in ((False, is_tested), (True, ~is_tested)):
            pair = rows[row[chosen]], method[chosen]
            own, other = pair[::-1] if mirrored else pair
            here = np.searchsorted(tested, own), overlap.index(other)
            yield _Piece(tests, here, (row[chosen], method[chosen]), mirrored)


def _requiring(tests: PairTests, pieces: list[_Piece], needs_overlap: Bools) -> PairTests:
    """Under each design, the pieces must separate those pairs too."""

    def demand(design: Assumption | None) -> FurtherTest:
        return FurtherTest(_OnSharedResults(tests.gaps, pieces, design), needs_overlap)

    def under(design: Assumption) -> Estimate:
        pairs = tests.bears_on(design).copy()
        for piece in pieces:
            pairs[piece.whole] |= piece.tests.bears_on(design)[piece.here]
        estimate = tests.designs.get(design, tests.plain)
        return replace(estimate.requiring(demand(design)), pairs=pairs)

    names = [*tests.designs, *(name for piece in pieces for name in piece.tests.designs)]
    designs = {name: under(name) for name in dict.fromkeys(names)}
    on_shared = demand(None)
    plain = tests.plain.requiring(on_shared)
    return replace(tests, plain=plain, designs=designs, on_shared=on_shared)
