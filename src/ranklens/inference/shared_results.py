"""While `missing` is unstated, a pair must also be separated on the results that both have."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ranklens.core.arrays import Bools, Floats, Ints
from ranklens.core.stats.pair_tests import Outcome
from ranklens.engine.shared import Overlaps
from ranklens.inference.assumptions import Assumption, Over
from ranklens.inference.estimate import Estimate, FurtherTest
from ranklens.inference.pairs import PairTests
from ranklens.inference.table import pair_tests

# The work allowed for the subject's own pairs, and for all pairs. One overlap costs at least this.
_FOR_THE_SUBJECT, _FOR_ALL, _LEAST_COST = 3e9, 2e8, 1e6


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


def on_shared_results(
    tests: PairTests, overlaps: Overlaps, over: Over, subject: int, run_once: Bools
) -> tuple[PairTests, tuple[int, int]]:
    """The tests with that further demand, and the numbers of overlaps tested and wanted."""
    rows, incomplete = tests.rows, overlaps.incomplete
    needs_overlap = incomplete[rows, None] | incomplete
    needs_overlap[np.arange(len(rows)), rows] = False
    if over == "replicates":
        # One shared run shows no noise. If nothing was filled, the test that borrows it stands.
        filled = overlaps.experiment.has_failures
        needs_overlap &= ~(run_once | run_once[rows, None]) | filled | filled[rows, None]
    wanted = _wanted(tests, overlaps, needs_overlap, subject)
    chosen = list(_affordable(tests, overlaps, wanted, subject))
    pieces: list[_Piece] = []
    too_few = np.zeros(needs_overlap.shape, dtype=bool)
    for first, second in chosen:
        of_rows, classes = overlaps.classes[rows, None], overlaps.classes
        pairs = needs_overlap & (np.minimum(of_rows, classes) == first)
        pairs &= np.maximum(of_rows, classes) == second
        too_few |= pairs
        pieces += _pieces(overlaps, over, rows, pairs, first, second)
    for piece in pieces:
        too_few[piece.whole] = piece.tests.untested[piece.here]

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
    both = replace(tests, plain=plain, designs=designs, too_few_shared=too_few, on_shared=on_shared)
    return both, (len(chosen), len(wanted))


def _wanted(
    tests: PairTests, overlaps: Overlaps, needs_overlap: Bools, subject: int
) -> list[tuple[int, int]]:
    """The pairs of classes to test: the subject's first, and then the best-placed."""
    order, classes = overlaps.experiment.order, overlaps.classes
    subject_first = np.argsort(tests.rows != subject, kind="stable")
    row, rival = np.nonzero(needs_overlap[np.ix_(subject_first, order)])
    both = np.sort([classes[tests.rows[subject_first[row]]], classes[order[rival]]], axis=0)
    _, firsts = np.unique(both[0] * len(classes) + both[1], return_index=True)
    return [(first, second) for first, second in both.T[np.sort(firsts)].tolist()]


def _affordable(
    tests: PairTests, overlaps: Overlaps, wanted: list[tuple[int, int]], subject: int
) -> Iterator[tuple[int, int]]:
    experiment, spent = overlaps.experiment, 0.0
    n_runs = experiment.pipeline.measured.values[:, :, 0].size
    pooling, n_resamples = experiment.pipeline.repooling_cost, tests.plain.resamples[1]
    per_method = n_runs * max(20, n_resamples)
    n_poolings = 1 + 2 * n_resamples * len(tests.estimates)
    per_overlap = _LEAST_COST + (n_poolings * pooling.work if pooling.steep else 0)
    for first, second in wanted:
        spent += per_overlap + per_method * len(overlaps.members(first, second))
        own = overlaps.classes[subject] in (first, second)
        if spent > (_FOR_THE_SUBJECT if own else _FOR_ALL) and not experiment.budget.full:
            return
        yield first, second


def _pieces(
    overlaps: Overlaps, over: Over, rows: Ints, pairs: Bools, first: int, second: int
) -> Iterator[_Piece]:
    """Each of the `pairs` has a method of the smaller class, so testing those is enough."""
    overlap = overlaps.of(first, second)
    if overlap is None:
        return
    of_classes = (np.flatnonzero(overlaps.classes == each) for each in (first, second))
    tested = np.sort(min(*of_classes, rows[pairs.any(1)], key=len))
    if (tests := pair_tests(overlap.experiment, over, overlap.index(tested))) is None:
        return
    row, method = np.nonzero(pairs)
    is_tested = np.isin(rows[row], tested)
    for mirrored, chosen in ((False, is_tested), (True, ~is_tested)):
        pair = rows[row[chosen]], method[chosen]
        own, other = pair[::-1] if mirrored else pair
        here = np.searchsorted(tested, own), overlap.index(other)
        yield _Piece(tests, here, (row[chosen], method[chosen]), mirrored)
