"""The tests of each pair of methods under every design that may apply, as one."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce

import numpy as np

from ranklens.core.arrays import Bools, Floats, Ints, divide
from ranklens.core.stats.pair_tests import Outcome
from ranklens.inference.assumptions import Assumption
from ranklens.inference.estimate import Estimate, FurtherTest


@dataclass(frozen=True)
class PairTests:
    """Arrays have the axes (row, method). A pair is separated only if it is under every design."""

    rows: Ints
    plain: Estimate
    # The other designs that may apply.
    designs: Mapping[Assumption, Estimate] = field(default_factory=dict)
    # What all of them take for granted or allow for.
    common: tuple[Assumption, ...] = ()
    # Set if the gaps are in logs: the rows' scores as losses, with the shape (row, 1).
    unlogged: Floats | None = None
    # The pairs that have too few results in common for a test.
    too_few_shared: Bools | bool = False
    # Where results are missing: the plain design's test on those that both methods have.
    on_shared: FurtherTest | None = None

    @property
    def gaps(self) -> Floats:
        """Each method's loss minus the row's, which is the row's lead."""
        return self.plain.gaps

    @property
    def estimates(self) -> tuple[Estimate, ...]:
        return (self.plain, *self.designs.values())

    @property
    def most_resamples(self) -> int:
        """The most that any design drew, which sets the cost of more such tests."""
        return max(max(each.resamples[1], each.common_resamples) for each in self.estimates)

    @property
    def assumed(self) -> tuple[Assumption, ...]:
        return tuple(dict.fromkeys((*self.common, *self.designs)))

    def bears_on(self, design: Assumption) -> Bools:
        pairs = design in self.designs and self.designs[design].pairs
        return np.broadcast_to(pairs, self.gaps.shape)

    def assumed_for(self, row: int, method: int) -> tuple[Assumption, ...]:
        """Without the designs that bear only on other pairs."""
        names = [name for name in self.designs if self.bears_on(name)[row, method]]
        if self.on_shared and np.broadcast_to(self.on_shared.pairs, self.gaps.shape)[row, method]:
            names.append("shared_results")
        return tuple(dict.fromkeys((*self.common, *names)))

    @cached_property
    def stays_ahead(self) -> Bools:
        """Where the row is ahead, and stays so on the results that both have."""
        ahead = self.gaps > 0
        return np.asarray(ahead & self.on_shared.against(0.0).above if self.on_shared else ahead)

    @cached_property
    def untested(self) -> Bools:
        """The pairs whose noise nothing shows. Their p-values are 1."""
        return np.asarray(np.isnan(self.plain.of_gaps.se) | self.too_few_shared)

    def under(self, designs: Iterable[Assumption] = ()) -> "PairTests":
        """With all but these designs and the plain one ruled out."""
        return replace(self, designs={name: self.designs[name] for name in designs})

    def against(self, value: Floats | float) -> Outcome:
        return self._against(value) if np.any(value) else self._against_zero

    @property
    def p(self) -> Floats:
        """Two-sided p-values, without any correction for the number of pairs."""
        return self._against_zero.p

    @cached_property
    def se(self) -> Floats:
        """The standard errors of the estimate that gives the largest p-value."""
        se = self.plain.of_gaps.se
        for each in reversed(self.estimates):
            se = np.where(each.against(0.0).p == self.p, each.of_gaps.se, se)
        return se

    def p_beyond(self, margin: float = 0.0) -> Floats:
        """One-sided p-values that the row leads by more than `margin`, in the score's units."""
        return self.against(self.as_tested(margin)).p_above

    def p_behind(self, margin: float = 0.0) -> Floats:
        """One-sided p-values that the row trails by more than `margin`."""
        return self.against(self.as_tested(-margin)).p_below

    def as_tested(self, lead: float) -> Floats | float:
        """A lead in the score's units, on the scale of the gaps."""
        if self.unlogged is None:
            return lead
        ratio = np.maximum(1 + divide(lead, self.unlogged), np.finfo(float).tiny)
        return np.asarray(np.sign(self.unlogged) * np.log(ratio))

    def as_scored(self, gap: float, row: int) -> float:
        """The reverse, for one row."""
        if self.unlogged is None:
            return gap
        score = float(self.unlogged[row, 0])
        return score * math.expm1(min(gap * math.copysign(1, score), 700))

    def intervals(self, row: int, confidence: float) -> tuple[Floats, Floats]:
        """The widest t interval of the row's lead over each method, in the score's units.

        It reaches to zero where the tests do not separate the pair, and is NaN without a test.
        """
        gaps = self.gaps[row]
        reach = np.max([each.of_gaps[row].reach(confidence) for each in self.estimates], axis=0)
        reach = np.where(self.untested[row], np.nan, reach)
        low, high = gaps - reach, gaps + reach
        is_open = self.p[row] > 1 - confidence
        low = np.where(is_open, np.minimum(low, 0), low)
        high = np.where(is_open, np.maximum(high, 0), high)
        scored = np.array([[self.as_scored(gap, row) for gap in ends] for ends in (low, high)])
        return scored[0], scored[1]

    def reach_of_scores(self, confidence: float) -> Floats:
        """Half the width of each method's t interval, by the estimate that makes it widest."""
        return np.asarray(
            np.max([each.of_scores.reach(confidence) for each in self.estimates], axis=0)
        )

    def row_of(self, method: int) -> int:
        return int(np.flatnonzero(self.rows == method)[0])

    @cached_property
    def _against_zero(self) -> Outcome:
        return self._against(0.0)

    def _against(self, value: Floats | float) -> Outcome:
        outcomes = (each.against(value) for each in self.estimates)
        return reduce(lambda one, other: Outcome(one.above, np.maximum(one.p, other.p)), outcomes)
