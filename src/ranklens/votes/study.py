"""Votes as a study: their other analyses, their removals and their pair tests."""

import math
from functools import cached_property

import numpy as np

from ranklens.benchmark.votes import Votes
from ranklens.checks.challenges import Challenges
from ranklens.checks.evidence import Inapplicable
from ranklens.checks.study import Study
from ranklens.checks.table import CHECKS, checks_of
from ranklens.context import Context, context_of_claim, parts_that_follow_the_ranking
from ranklens.core.arrays import Bools, Floats
from ranklens.core.losses import leading
from ranklens.engine import Board, Claim
from ranklens.errors import InputError
from ranklens.inference.assumptions import Over
from ranklens.inference.claims import ClaimTests
from ranklens.inference.pairs import PairTests
from ranklens.records.caveats import CutDown, if_cut_down
from ranklens.records.questions import TIMES_AS_MANY, Consequence, WinnerHasFewResults
from ranklens.text.nouns import cluster_noun
from ranklens.votes import challenges
from ranklens.votes.designs import VoteTests
from ranklens.votes.tally import Tally


def have_few_votes(n_votes: Floats) -> Bools:
    """The methods that would raise a question if they won."""
    return np.asarray(n_votes * TIMES_AS_MANY < np.median(n_votes))


class VoteStudy(Study):
    kind = "votes"

    def __init__(self, votes: Votes, *, only_ranking: bool = False) -> None:
        self.votes, self.tally = votes, Tally(votes)
        for at in np.flatnonzero(self.tally.fit.unknown_controls):
            name = self.tally.control_names[at]
            raise InputError(
                f"The effect of {repr(name) if name else 'the first side'} cannot be estimated. It "
                "follows from who met whom or from another control, or else it decides every vote "
                "that it bears on. Leave it out."
            )
        scores = self.tally.fit.scores(votes.reference)
        board = Board(votes.plan, votes.methods, scores, -scores.value, votes.unranked)
        claim = Claim.or_default(board) if only_ranking else Claim.of(board)
        self.vote_tests = VoteTests(self.tally, board, claim)
        super().__init__(board, claim, ClaimTests(board, claim, self._pair_tests))

    def _pair_tests(self, over: Over) -> PairTests | None:
        return self.vote_tests.pair_tests() if over == "votes" else None

    def cut_from_tests(self, over: Over) -> tuple[CutDown, ...]:
        return if_cut_down("score_tests", *self.vote_tests.n_score_tests)

    @cached_property
    def checks(self) -> list[str]:
        wanted = self.votes.clusters or "cluster_removal" in (self.board.plan.checks.require or ())
        return [
            name
            for name, check in checks_of(self.kind).items()
            if wanted or check.removes != "cluster"
        ]

    @cached_property
    def alternatives(self) -> tuple[list[Challenges], list[challenges.AlternativeDropped]]:
        return challenges.alternatives(self.tally, self.claim)

    @cached_property
    def challenges(self) -> dict[str, list[Challenges]]:
        return {
            "alternatives": self.alternatives[0],
            "cluster_removal": challenges.cluster_removals(self.tally, self.board, self.claim),
            "rival_removal": challenges.rival_removals(self.tally, self.board, self.claim),
        }

    def why_untried(self, check: str) -> Inapplicable:
        axis = CHECKS[check].removes
        if axis is None:
            return Inapplicable("no_other_analysis")
        has_enough = self.challenges[check] or (axis == "method" and self.board.n_methods > 2)
        return Inapplicable("none_removable" if has_enough else "fewer_than_three", axis)

    def context(self) -> Context:
        settings = parts_that_follow_the_ranking(self.board, self.claim)
        if self.board.plan.data.min_results is None and have_few_votes(self.tally.n_votes).any():
            settings["min_results"] = 0
        return context_of_claim(
            self.board,
            self.claim,
            better="higher",
            witness_settings=settings,
            n_votes=self.votes.n_votes,
            cluster_nouns=tuple(dict.fromkeys(map(cluster_noun, self.votes.clusters))),
            provisional=self.board.names(self.tally.fit.provisional),
        )

    def winner_has_few_votes(self) -> WinnerHasFewResults | None:
        board, claim, tally = self.board, self.claim, self.tally
        winner = max(np.flatnonzero(board.places == 1).tolist(), key=tally.n_votes.__getitem__)
        is_in_claim = winner in (claim.subject, *claim.rivals)
        is_settled = board.plan.data.min_results is not None
        if is_settled or not is_in_claim or not have_few_votes(tally.n_votes)[winner]:
            return None
        median, outcomes = float(np.median(tally.n_votes)), {}
        for fewest in (math.ceil(median / TIMES_AS_MANY), 0):
            refit = tally.refit_among(tally.n_votes >= fewest)
            if refit and (not claim.stated or refit.rated[claim.named].all()):
                scores = refit.scores()
                outcomes[fewest] = Consequence(
                    board.names(leading(scores)), bool(claim.holds(scores))
                )
        return WinnerHasFewResults(board.name(winner), int(tally.n_votes[winner]), median, outcomes)
