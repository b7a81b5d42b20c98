"""One way of measuring the noise, and the tests that follow from it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ranklens.core.arrays import Floats, Ints
from ranklens.core.losses import difference
from ranklens.core.stats.pair_tests import Outcome, PairTest, TTest
from ranklens.core.stats.standard_errors import StandardErrors
from ranklens.engine.pipeline import Pipeline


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
    # From two methods to what each scenario's replicates add to the error of their gap.
    errors_by_scenario: Callable[[int, int], Floats] | None = None
    # Bootstrap resamples used and tried. Zero for a jackknife.
    resamples: tuple[int, int] = (0, 0)
    # From a bootstrap: the gaps' errors if close cells were tied, which ranks cannot flatten.
    if_tied: StandardErrors | None = None

    def against(self, value: Floats | float) -> Outcome:
        """Test that each true gap equals this value. Tests that point opposite ways give p = 1."""
        if not np.any(value):
            return self._against_zero
        return agreed([test.against(value) for test in self.tests])

    def requiring(self, *tests: PairTest | None) -> "Estimate":
        """The same, where those of these tests that could be run must agree too."""
        further = tuple(test for test in tests if test is not None)
        return replace(self, tests=(self, *further)) if further else self

    def with_common_noise(self, shared: "Estimate", independent: "Estimate | None") -> "Estimate":
        """Over scenarios, plus the noise that shared replicates add to all of them alike.

        Comparing scenarios cannot show that noise. It is what the `shared` estimate has beyond the
        `independent` one, or all of it if the labels are stated to be shared. Few labels show it
        only roughly, so the `shared` test itself must agree too.
        """
        of_gaps, of_scores = shared.if_tied or shared.of_gaps, shared.of_scores
        if independent:
            of_gaps = of_gaps.beyond(independent.if_tied or independent.of_gaps)
            of_scores = of_scores.beyond(independent.of_scores)
        of_gaps, of_scores = of_gaps + self.of_gaps, of_scores + self.of_scores
        return replace(
            self,
            tests=(self, TTest(self.gaps, of_gaps.se, of_gaps.df), shared),
            of_gaps=of_gaps,
            of_scores=of_scores,
            has_common_noise=True,
        )

    @cached_property
    def _against_zero(self) -> Outcome:
        return agreed([test.against(0.0) for test in self.tests])


def agreed(outcomes: list[Outcome]) -> Outcome:
    """The largest p-value where all point the same way, and 1 elsewhere."""
    above, p = outcomes[0]
    for other in outcomes[1:]:
        p = np.where(other.above == above, np.maximum(p, other.p), 1.0)
    return Outcome(above, p)


def score_gaps(pipeline: Pipeline, rows: Ints) -> Floats:
    """(row, method): each method's loss minus each row's."""
    return difference(pipeline.pooled[None, :], pipeline.pooled[rows, None])


def complete_rows(scores: Floats) -> Floats:
    """The resamples in which every method has a score."""
    return np.asarray(scores[~np.isnan(scores).any(1)])


def bootstrap_deviations(scores: Floats) -> Floats:
    """From two or more resamples of the scores. Their squares add up to each score's variance."""
    # Subtracting a resample first leaves exact zeros where nothing varies.
    scores = scores - scores[0]
    return np.asarray((scores - scores.mean(0)) / np.sqrt(len(scores) - 1))
