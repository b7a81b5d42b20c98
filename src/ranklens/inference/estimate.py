"""One way of measuring the noise, and the tests that follow from it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from ranklens.core.arrays import Bools, Floats
from ranklens.core.stats.pair_tests import Outcome, PairTest, TTest
from ranklens.core.stats.standard_errors import StandardErrors
from ranklens.inference.assumptions import Assumption


@dataclass(frozen=True)
class FurtherTest:
    """A test that must agree with an estimate's own."""

    test: PairTest
    # The pairs that it bears on.
    pairs: Bools | bool = True
    # What is added to every gap, and the factor on every p-value.
    shift: Floats | float = 0.0
    factor: float = 1.0
    # A test on another scale can tell only the "direction". One that leaves the direction to
    # another tells only whether a gap is beyond a "margin".
    tells: Literal["both", "direction", "margin"] = "both"

    def against(self, value: Floats | float) -> Outcome:
        found = self.test.against(0.0 if self.tells == "direction" else value - self.shift)
        if self.tells == "margin" and not np.any(value):
            return Outcome(found.above, np.zeros(found.p.shape))
        return Outcome(found.above, np.minimum(self.factor * found.p, 1))


@dataclass(frozen=True)
class Estimate:
    """On the scale that is tested, which is logs for a geometric mean."""

    # A pair is separated only if all of these separate it.
    tests: tuple[PairTest, ...]
    # (row, method)
    gaps: Floats
    of_gaps: StandardErrors
    # (method,)
    of_scores: StandardErrors
    n_units: int
    # For folds, the size of a test set over its training set's.
    overlap: float = 0.0
    # Set if it includes noise from the replicates, which more scenarios would not lessen.
    has_common_noise: bool = False
    # The resamples that were drawn to measure that noise.
    common_resamples: int = 0
    # Bootstrap resamples used and tried. Zero for a jackknife.
    resamples: tuple[int, int] = (0, 0)
    # From a bootstrap: the gaps' errors if close cells were tied, which ranks cannot flatten.
    of_gaps_under_null: StandardErrors | None = None
    # The biases that some of its tests guard against.
    allows_for: tuple[Assumption, ...] = ()
    # The pairs that its design bears on. The others have the plain design's test.
    pairs: Bools | bool = True

    def against(self, value: Floats | float) -> Outcome:
        """Test that each true gap equals this value."""
        return self._against(value) if np.any(value) else self._against_zero

    def requiring(self, *tests: PairTest | None) -> "Estimate":
        """With these tests too. None stands for one that could not be made."""
        return replace(self, tests=(*self.tests, *filter(None, tests)))

    def allowing_for(self, bias: Assumption, *tests: PairTest | None) -> "Estimate":
        """The same, and it names the bias if any of them could be made."""
        named = (bias,) if any(tests) else ()
        return replace(self.requiring(*tests), allows_for=(*self.allows_for, *named))

    def with_common_noise(self, shared: "Estimate", independent: "Estimate | None") -> "Estimate":
        """Over scenarios, plus the noise that shared replicates add to all of them alike.

        Comparing scenarios cannot show that noise. It is what the `shared` estimate has beyond the
        `independent` one, or all of it if the labels are stated to be shared. Few labels show it
        only roughly, so the `shared` test itself must agree too.

        The scenarios cannot have counted more independent noise than they show in all, so no more
        is taken off. Otherwise the result could hang on the difference of two large, rough errors.
        """
        of_gaps, of_scores = shared.of_gaps_under_null or shared.of_gaps, shared.of_scores
        if independent:
            apart = independent.of_gaps_under_null or independent.of_gaps
            of_gaps = of_gaps.beyond(np.minimum(apart.se, self.of_gaps.se))
            of_scores = of_scores.beyond(np.minimum(independent.of_scores.se, self.of_scores.se))
        of_gaps, of_scores = of_gaps + self.of_gaps, of_scores + self.of_scores
        tests = (*self.tests, TTest(self.gaps, of_gaps.se, of_gaps.df), shared)
        return replace(
            self,
            tests=tests,
            of_gaps=of_gaps,
            of_scores=of_scores,
            has_common_noise=True,
            common_resamples=shared.resamples[1],
        )

    @cached_property
    def _against_zero(self) -> Outcome:
        return self._against(0.0)

    def _against(self, value: Floats | float) -> Outcome:
        above, p = self.gaps > value, np.zeros(self.gaps.shape)
        for test in self.tests:
            found = test.against(value)
            pairs = test.pairs if isinstance(test, FurtherTest) else True
            # A test that has the gap on the other side gives p = 1.
            np.maximum(p, np.where(found.above == above, found.p, 1.0), out=p, where=pairs)
        return Outcome(above, p)
