"""The subject's test against each rival alone, without the correction for the other pairs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ranklens.checks.study import Study
from ranklens.core.arrays import Bools, Floats, Ints
from ranklens.inference.assumptions import Assumption
from ranklens.inference.claims import conditions_among
from ranklens.inference.pairs import PairTests
from ranklens.records.base import Names
from ranklens.sections.ordering.compute.pairs import p_apart


@dataclass(frozen=True)
class PairDoubt:
    """If all of these are empty and the pair fails a check, only the correction is to blame."""

    # The checks that the pair fails on its own and under the plain design.
    fails: Names
    untested: bool
    # The other designs under which its gap is not clear.
    unless: tuple[Assumption, ...]


def own_tests(
    kinds: Sequence[PairTests], subject: int, confidence: float, rivals: Ints, widest: float
) -> tuple[Floats, Floats, Floats]:
    """The widest interval of each lead, and the largest p-value. NaN where one test is lacking.

    A t interval knows no bounds, so it is cut to the `widest` lead that the score allows.
    """
    if not kinds:
        unknown = np.full(len(rivals), np.nan)
        return unknown, unknown, unknown
    rows = [(tests, tests.row_of(subject)) for tests in kinds]
    ends = np.array([tests.intervals(row, confidence) for tests, row in rows])[..., rivals]
    ends = ends.clip(-widest, widest)
    p = [np.where(tests.untested[row], np.nan, tests.p[row])[rivals] for tests, row in rows]
    return ends[:, 0].min(0), ends[:, 1].max(0), np.max(p, axis=0)


def pair_doubts(
    study: Study, subject: int, rivals: Ints, failed: list[list[str]]
) -> Iterator[PairDoubt]:
    """`failed` has the checks that each pair fails with the correction."""
    checks = study.board.plan.checks

    def is_open(tests: PairTests) -> Bools:
        p = p_apart(tests, checks.equivalence)[tests.row_of(subject), rivals]
        return np.asarray(p > 1 - checks.level)

    untested = np.zeros(len(rivals), dtype=bool)
    plainly_open: dict[str, Bools] = {}
    open_under: dict[Assumption, Bools] = {}
    for check, tests in study.tests.items():
        lacking = tests.untested[tests.row_of(subject), rivals]
        untested |= lacking
        plainly_open[check] = is_open(tests.under()) & ~lacking
        for design in tests.designs:
            open_under[design] = open_under.get(design, False) | is_open(tests.under([design]))
    for at, names in enumerate(failed):
        yield PairDoubt(
            tuple(name for name in names if name not in plainly_open or plainly_open[name][at]),
            bool(untested[at]),
            conditions_among([design for design, pairs in open_under.items() if pairs[at]]),
        )
