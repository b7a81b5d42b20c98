"""The ratings, the controls and each pair's record, as a result."""

import numpy as np
import polars as pl

from ranklens.core.stages.bradley_terry import POINTS_PER_LOG
from ranklens.records.base import Caveat
from ranklens.records.columns import labels_at
from ranklens.sections.ranking.result import RANKING, RankingRecord, Shape
from ranklens.sections.ratings.result import (
    CONTROLS,
    PAIR_RECORDS,
    RATINGS,
    SIDE,
    Effect,
    LocalDegrees,
    RestOnFewClusters,
    n_with_records,
)
from ranklens.votes.study import VoteStudy


def ratings(study: VoteStudy) -> RankingRecord:
    board, votes, order = study.board, study.votes, study.board.order
    names, rating = board.names(order), board.shown_scores[order]
    reach, (wins, ties) = study.vote_tests.reach_of_ratings()[order], study.tally.records
    thin = board.names(order[study.vote_tests.rest_on_few_clusters()[order]])
    caveats: list[Caveat] = [RestOnFewClusters(thin)] if thin else []
    if any(each.noise.has_local_df for each in study.vote_tests.every_design):
        caveats.append(LocalDegrees())
    return RankingRecord(
        kind="votes",
        title=board.plan.title,
        rationale=board.plan.rationale,
        shape=Shape(methods=board.n_methods, votes=votes.n_votes),
        reading=votes.source.description,
        better="higher",
        ranking=RANKING.of(method=names, score=rating, rank=board.ranks[order]),
        winners=board.names(board.places == 1),
        level=board.plan.checks.level,
        ratings=RATINGS.of(
            method=names,
            rating=rating,
            low=rating - reach,
            high=rating + reach,
            votes=study.tally.n_votes[order].astype(int),
            provisional=study.tally.fit.provisional[order],
            wins=wins.sum(1)[order].astype(int),
            losses=wins.sum(0)[order].astype(int),
            ties=ties.sum(1)[order].astype(int),
        ),
        controls=_controls(study),
        side_advantage=_suspected_advantage(study),
        pair_records=_pair_records(study),
        findings=votes.source.findings,
        caveats=tuple(caveats),
    )


def _controls(study: VoteStudy) -> pl.DataFrame:
    tally = study.tally
    at = np.arange(study.board.n_methods, tally.matchups.n_parameters)
    points = tally.fit.parameters[at] * POINTS_PER_LOG / tally.control_sizes
    reach = study.vote_tests.reach(at) / tally.control_sizes
    names = [name or SIDE for name in tally.control_names]
    return CONTROLS.of(name=names, points=points, low=points - reach, high=points + reach)


def _suspected_advantage(study: VoteStudy) -> Effect | None:
    fit = study.tally.fit_with_side
    if fit is None or fit.unknown_controls.any():
        return None
    points = float(fit.parameters[-1] * POINTS_PER_LOG)
    reach = float(study.vote_tests.reach(len(fit.parameters) - 1))
    return Effect(points=points, low=points - reach, high=points + reach)


def _pair_records(study: VoteStudy) -> pl.DataFrame:
    board, order = study.board, study.board.order
    wins, ties = (each[np.ix_(order, order)].astype(int) for each in study.tally.records)
    met = np.triu(wins + wins.T + ties, 1)[: n_with_records(board.n_methods)]
    (better, worse), names = np.nonzero(met), board.names(order)
    return PAIR_RECORDS.of(
        method=labels_at(names, better),
        rival=labels_at(names, worse),
        wins=wins[better, worse],
        losses=wins[worse, better],
        ties=ties[better, worse],
    )
