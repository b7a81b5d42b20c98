"""The subject's standing against each method, the order among the leaders, and rank ranges."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from ranklens.checks.judge import judge
from ranklens.checks.study import Study
from ranklens.core.arrays import Floats
from ranklens.core.losses import LEFT_OUT, Losses, difference, ranks
from ranklens.engine import Board
from ranklens.records.base import Names
from ranklens.sections.ordering.compute.own_tests import PairDoubt, own_tests, pair_doubts
from ranklens.sections.ordering.compute.pairs import Pairs, equivalent, failed_checks
from ranklens.sections.ordering.result import ORDER, RANK_RANGES, STANDING


@dataclass(frozen=True)
class Standings:
    standing: pl.DataFrame
    order: pl.DataFrame
    tiers: tuple[Names, ...]
    rank_ranges: pl.DataFrame
    # Why each gap that does not survive every check fails to, by rival.
    doubts: dict[str, PairDoubt]
    noise_assessed: bool

    def tables(self) -> dict[str, pl.DataFrame]:
        """Those that are fields of the audit."""
        return {"standing": self.standing, "order": self.order, "rank_ranges": self.rank_ranges}


def standings(study: Study) -> Standings:
    claim, judgement = study.claim, study.once(judge)
    # A claim that passes needs a lead over each of its rivals, so no correction is due among them.
    passes = claim.true and claim.within == 1 and not claim.tied and judgement.all_pass
    standing, doubts = _standing(study, passes)
    board, leaders = study.board, study.board.leaders
    first, second = np.triu_indices(len(leaders), 1)
    pairs = Pairs(leaders[first], leaders[second])
    survives = ~np.any(list(failed_checks(study, pairs, None).values()), axis=0)
    beats = np.zeros((len(leaders), len(leaders)), dtype=bool)
    beats[first, second] = survives
    cuts = [at for at in range(1, len(leaders)) if beats[:at, at:].all()]
    return Standings(
        standing=standing,
        doubts=doubts,
        noise_assessed=judgement.noise_assessed,
        order=ORDER.of(
            better=board.names(pairs.better[survives]),
            worse=board.names(pairs.worse[survives]),
        ),
        tiers=tuple(map(board.names, np.split(leaders, cuts))),
        rank_ranges=_rank_ranges(study),
    )


def _standing(study: Study, claim_passes: bool) -> tuple[pl.DataFrame, dict[str, PairDoubt]]:
    board, claim, subject = study.board, study.claim, study.claim.subject
    others = board.order[board.order != subject]
    leads = difference(board.scores[others], board.scores[[subject]])
    ahead = leads >= 0
    pairs = Pairs(np.where(ahead, subject, others), np.where(ahead, others, subject))
    # A subject that was picked for winning needs the correction for all pairs.
    families = None
    if board.plan.claim.method is not None:
        families = [np.isin(others, claim.rivals), np.ones(len(others), dtype=bool)]
    fails = failed_checks(study, pairs, families)
    for failing in fails.values() if claim_passes else ():
        failing[np.isin(others, claim.rivals)] = False
    survives = ~np.any(list(fails.values()), axis=0)
    relation = np.select(
        [(leads == 0) | equivalent(study, pairs, families), survives & ahead, ahead, survives],
        ["level", "beats", "leads", "loses"],
        "trails",
    )
    names = board.names(others)
    failed = [[name for name in fails if fails[name][pair]] for pair in range(len(others))]
    kinds = list(study.tests.values())
    low, high, p = own_tests(kinds, subject, study.noise.confidence, others, study.widest_lead)
    standing = STANDING.of(
        rival=names,
        lead=leads,
        relation=relation.tolist(),
        fails=failed,
        low=low,
        high=high,
        p_value=p,
    )
    return standing, dict(zip(names, pair_doubts(study, subject, others, failed), strict=True))


def _rank_ranges(study: Study) -> pl.DataFrame:
    board = study.board
    best = worst = board.ranks
    for challenges in study.single_changes():
        scores = challenges.scores[~np.isnan(challenges.scores.value).any(1)]
        if len(scores.value):
            found = _ranks_after(board, scores)
            best = np.fmin(best, np.fmin.reduce(found))
            worst = np.fmax(worst, np.fmax.reduce(found))
    order = board.order
    low, high = board.holding_ranks(order, best[order], worst[order])
    return RANK_RANGES.of(method=board.names(order), best=low, worst=high)


def _ranks_after(board: Board, scores: Losses) -> Floats:
    """A method that is left out keeps its place, so that those behind it do not all move up."""
    left_out = scores.value == LEFT_OUT
    places = np.where(left_out, np.nan, ranks(scores, "min"))
    for row, method in zip(*np.nonzero(left_out), strict=True):
        place = board.places[method]
        # A method that shares this place still holds it.
        is_shared = (board.places == place).sum() > 1
        places[row] += places[row] >= place + is_shared
    places = np.where(left_out, board.places, places)
    return np.where(left_out, np.nan, ranks(Losses.of(places), board.plan.recipe.ties))
