"""The pair tests of votes, under the plain design and every other that may apply."""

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
from ranklens.votes.noise import ZERO, VoteNoise
from ranklens.votes.tally import Tally

_WORK_OF_SCORE_TESTS = 2e8
# With fewer, an interval is over 1.4 times as wide as its error alone would make it.
_FEW_DEGREES = 4


class VoteDesign:
    def __init__(self, noise: VoteNoise, clusters: list[Grouping]) -> None:
        self.noise, self.clusters = noise, clusters
        # In log-odds. See `noise` for the axes.
        self.errors = noise.errors(clusters)

    def between(self, ones: Ints | int, others: Ints | int) -> StandardErrors:
        """The errors of these differences of parameters, in points."""
        se, df = self.errors.se[ones, others], self.errors.df[ones, others]
        return StandardErrors(se * POINTS_PER_LOG, df)


class VoteTests:
    def __init__(self, tally: Tally, board: Board, claim: Claim) -> None:
        self.tally, self.board, self.claim = tally, board, claim
        votes, self._methods = tally.votes, np.arange(board.n_methods)
        columns = list(votes.clusters.values())
        self._stated, self._suspected = (columns, []) if votes.plan.data.clusters else ([], columns)
        self._origin = ZERO if votes.reference is None else votes.reference

    @cached_property
    def plain(self) -> VoteDesign:
        return VoteDesign(VoteNoise(self.tally, self.tally.fit), self._stated)

    @cached_property
    def designs(self) -> dict[Assumption, VoteDesign]:
        """Those besides the plain one."""
        found: dict[Assumption, VoteDesign] = {}
        if self._suspected:
            found["clustered_votes"] = VoteDesign(self.plain.noise, self._suspected)
        if self.tally.fit_with_side:
            noise = VoteNoise(self.tally, self.tally.fit_with_side)
            found["first_side"] = VoteDesign(noise, self._stated)
            if self._suspected:
                found["first_side_in_clusters"] = VoteDesign(noise, self._suspected)
        return found

    @property
    def every_design(self) -> tuple[VoteDesign, ...]:
        return self.plain, *self.designs.values()

    def reach(self, parameters: Ints | int, origin: int = ZERO) -> Floats:
        """Half the width of the widest interval of any design with these parameters, in points."""
        reaches = [
            each.between(parameters, origin).reach(self.board.plan.checks.level)
            for each in self.every_design
            if np.all(parameters < each.noise.fit.matchups.n_parameters)
        ]
        return np.asarray(np.max(reaches, axis=0))

    def reach_of_ratings(self) -> Floats:
        return self.reach(self._methods, self._origin)

    def rest_on_few_clusters(self) -> Bools:
        """The ratings with few degrees of freedom, and far fewer than is usual on this board."""
        design = self.designs.get("clustered_votes", self.plain)
        errors = design.between(self._methods, self._origin)
        has_few = errors.df < min(_FEW_DEGREES, float(np.median(errors.df)) / 2)
        return np.asarray(has_few & (errors.se > 0) & bool(design.clusters))

    def pair_tests(self) -> PairTests:
        rows = rows_to_test(self.board, self.claim.subject)
        designs = {name: self._estimate(design, rows) for name, design in self.designs.items()}
        common: Assumption = "stated_clusters" if self._stated else "independent_votes"
        return PairTests(rows, self._estimate(self.plain, rows), designs, (common,))

    @property
    def n_score_tests(self) -> tuple[int, int]:
        """The numbers of pairs that get the score test, and that are due it."""
        n_due, work = len(self._pairs_with_few_votes), self.tally.work_of_a_fit
        return self.board.budget.affords(n_due, work, _WORK_OF_SCORE_TESTS), n_due

    @cached_property
    def _pairs_with_few_votes(self) -> Ints:
        """Those of the methods that the claim names come first, and then the leaders'."""
        if self._stated or self.tally.votes.is_weighted:
            return np.empty((0, 2), dtype=int)
        order = self.board.order[np.argsort(~self.claim.named[self.board.order], kind="stable")]
        has_few = self.tally.n_votes[order] < FEW_VOTES
        return np.asarray(order[np.argwhere(np.triu(has_few | has_few[:, None], 1))])

    def _estimate(self, design: VoteDesign, rows: Ints) -> Estimate:
        se, df = design.errors.se.copy(), design.errors.df
        n_score_tests = 0 if design.clusters else self.n_score_tests[0]
        for one, other in self._pairs_with_few_votes[:n_score_tests]:
            error = error_by_score_test(design.noise, one, other, se[one, other])
            se[one, other] = se[other, one] = error
        pairs = np.ix_(rows, self._methods)
        of_gaps = StandardErrors(se[pairs] * POINTS_PER_LOG, df[pairs])
        n_clusters = (len(each.labels) for each in design.clusters)
        return Estimate(
            tests=(TTest(_gaps(design.noise.fit, rows), of_gaps.se, of_gaps.df),),
            gaps=_gaps(self.tally.fit, rows),
            of_gaps=of_gaps,
            of_scores=design.between(self._methods, self._origin),
            n_units=min(n_clusters, default=self.tally.votes.n_votes),
        )


def _gaps(fit: Fit, rows: Ints) -> Floats:
    scores = fit.scores()
    return difference(scores[None, :], scores[rows, None])
