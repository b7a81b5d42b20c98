"""One way of measuring the noise, and the tests that follow from it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ranklens.core.arrays import Floats, Ints
from ranklens.core.losses import difference
from ranklens.core.stats.pair_tests import Outcome, PairTest
from ranklens.engine.pipeline import Pipeline
from ranklens.results.noise import Dependence


@dataclass(frozen=True)
class Estimate:
    """On the scale that is tested, which is logs for a geometric mean."""

    # A pair is separated only if all of these separate it.
    tests: tuple[PairTest, ...]
    # (row, method): each gap's standard error and degrees of freedom.
    se: Floats
    df: Floats
    # The same for each method's own score.
    own_se: Floats
    own_df: Floats
    n_units: int
    # How replicates were taken to depend on each other. None over scenarios.
    dependence: Dependence | None = None
    # Bootstrap resamples used and tried. Zero for a jackknife.
    resamples: tuple[int, int] = (0, 0)
    # (row, method): the skewness of each gap, where it is allowed for.
    skew: Floats | None = None

    def against(self, value: Floats | float) -> Outcome:
        """Test that each true gap equals this value. Tests that point opposite ways give p = 1."""
        if not np.any(value):
            return self._against_zero
        return agreed([test.against(value) for test in self.tests])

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
