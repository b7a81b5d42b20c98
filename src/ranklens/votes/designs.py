"""The pair tests of votes, under the plain design and every other that may apply."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ranklens.benchmark.votes import Grouping
from ranklens.core.arrays import Bools, Floats, Ints
from ranklens.core.losses import difference
from ranklens.core.stages.bradley_terry import POINTS_PER_LOG
from ranklens.core.stats.pair_tests import TTest
from ranklens.core.stats.standard_errors import StandardErrors
from ranklens.engine import Board, Claim
from ranklens.inference.assumptions import Assumption
from ranklens.inference.claims import rows_to_test
from ranklens.inference.estimate import Estimate
from ranklens.inference.pairs import PairTests
from ranklens.votes.few_votes import FEW_VOTES, error_by_score_test
from ranklens.votes.fit import Fit
from ranklens.votes.noise import VoteNoise
from ranklens.votes.tally import Tally

_WORK_OF_SCORE_TESTS = 2e8
# With fewer, an interval is over 1.4 times as wide as its error alone would make it.
_FEW_DEGREES = 4


@dataclass(frozen=True)
class VoteDesign:
    noise: VoteNoise
    clusters: list[Grouping]

    @cached_property
    def errors(self) -> StandardErrors:
        """In points. See `noise` for the axes."""
        found = self.noise.errors(self.clusters)
        return StandardErrors(found.se * POINTS_PER_LOG, found.df)


class VoteTests:
    def __init__(self, tally: Tally, board: Board, claim: Claim) -> None:
        self.tally, self.board, self.claim = tally, board, claim
        votes = tally.votes
        self._noise, columns = VoteNoise(tally, tally.fit), list(votes.clusters.values())
        self._stated, self._suspected = (columns, []) if votes.plan.data.clusters else ([], columns)
        self.plain = VoteDesign(self._noise, self._stated)
        # The numbers of pairs that got the score test, and that were due it.
        self.n_score_tests = (0, 0)

    @cached_property
    def designs(self) -> dict[Assumption, VoteDesign]:
        """Those besides the plain one."""
        found: dict[Assumption, VoteDesign] = {}
        if self._suspected:
            found["clustered_votes"] = VoteDesign(self._noise, self._suspected)
        if self.tally.votes.plan.recipe.side_advantage is None and self.tally.fit_with_side:
            noise = VoteNoise(self.tally, self.tally.fit_with_side)
            found["first_side"] = VoteDesign(noise, self._stated)
            if self._suspected:
                found["first_side_in_clusters"] = VoteDesign(noise, self._suspected)
        return found

    def reach(self, parameters: Ints, origin: int = -1) -> Floats:
        """Half the width of the widest interval that any design gives, in points."""
        level = self.board.plan.checks.level
        errors = (each.errors for each in (self.plain, *self.designs.values()))
        reaches = [_of(each, parameters, origin).reach(level) for each in errors]
        return np.asarray(np.max(reaches, axis=0))

    def reach_of_ratings(self) -> Floats:
        return self.reach(np.arange(self.board.n_methods), self._origin)

    def rest_on_few_clusters(self) -> Bools:
        """The ratings with few degrees of freedom, and far fewer than is usual on this board."""
        methods = np.arange(self.board.n_methods)
        clustered = [each for each in (self.plain, *self.designs.values()) if each.clusters]
        if not clustered:
            return np.zeros(len(methods), dtype=bool)
        errors = _of(clustered[0].errors, methods, self._origin)
        has_few = errors.df < min(_FEW_DEGREES, float(np.median(errors.df)) / 2)
        return np.asarray(has_few & (errors.se > 0))

    def reach_of_side(self) -> float:
        """The same for the first side's advantage, where that is only suspected."""
        errors = (x.errors for x in self.designs.values() if x.noise is not self._noise)
        level = self.board.plan.checks.level
        return float(np.max([_of(each, np.array([-2]), -1).reach(level) for each in errors]))

    def pair_tests(self) -> PairTests:
        rows = rows_to_test(self.board, self.claim.subject)
        designs = {name: self._estimate(design, rows) for name, design in self.designs.items()}
        common: Assumption = "stated_clusters" if self._stated else "independent_votes"
        return PairTests(rows, self._estimate(self.plain, rows), designs, (common,))

    @property
    def _origin(self) -> int:
        reference = self.tally.votes.reference
        return -1 if reference is None else reference

    def _estimate(self, design: VoteDesign, rows: Ints) -> Estimate:
        votes, methods = self.tally.votes, np.arange(self.board.n_methods)
        se = design.errors.se
        if not design.clusters and not votes.is_weighted:
            se = self._with_score_tests(design)
        of_gaps = _of(StandardErrors(se, design.errors.df), rows[:, None], methods)
        return Estimate(
            tests=(TTest(_gaps(design.noise.fit, rows), of_gaps.se, of_gaps.df),),
            gaps=_gaps(self.tally.fit, rows),
            of_gaps=of_gaps,
            of_scores=_of(design.errors, methods, self._origin),
            n_units=min((len(each.labels) for each in design.clusters), default=votes.n_votes),
        )

    def _with_score_tests(self, design: VoteDesign) -> Floats:
        """The pairs of the methods that the claim names come first, and then the leaders'."""
        board, se = self.board, design.errors.se.copy()
        order = board.order[np.argsort(~self.claim.named[board.order], kind="stable")]
        has_few = self.tally.n_votes[order] < FEW_VOTES
        pairs = order[np.argwhere(np.triu(has_few | has_few[:, None], 1))]
        n_tested = board.budget.affords(len(pairs), self.tally.work_of_a_fit, _WORK_OF_SCORE_TESTS)
        for one, other in pairs[:n_tested]:
            error = error_by_score_test(design.noise, one, other, se[one, other] / POINTS_PER_LOG)
            se[one, other] = se[other, one] = error * POINTS_PER_LOG
        self.n_score_tests = n_tested, len(pairs)
        return se


def _of(errors: StandardErrors, ones: Ints, others: Ints | int) -> StandardErrors:
    return StandardErrors(errors.se[ones, others], errors.df[ones, others])


def _gaps(fit: Fit, rows: Ints) -> Floats:
    scores = fit.scores()
    return difference(scores[None, :], scores[rows, None])
