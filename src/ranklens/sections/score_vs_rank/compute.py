"""The mean score beside the mean rank, and the scenarios that make them disagree."""

import numpy as np

from ranklens.core.losses import difference, ranks
from ranklens.core.stats.flips import fewest_removals
from ranklens.engine import Baseline
from ranklens.records.base import Names
from ranklens.sections.score_vs_rank.result import SCORE_AND_RANK, ScoreVsRank
from ranklens.tables.questions import are_incomparable
from ranklens.tables.study import TableStudy


def score_vs_rank(study: TableStudy) -> ScoreVsRank | None:
    baseline = study.baseline
    if baseline.counted.sum() < 2:
        return None
    declared, ties = baseline.pipeline, baseline.pipeline.recipe.ties
    score, rank = declared.under(pool="mean").scores, declared.under(pool="mean_rank").scores
    by_score, by_rank = ranks(score, "min"), ranks(rank, "min")
    order = np.lexsort((by_rank, by_score))
    best_rank_from_here = np.minimum.accumulate(by_rank[order][::-1])[::-1]
    overtaken = np.flatnonzero(by_rank[order] > best_rank_from_here)
    pair: Names = ()
    causes: Names = ()
    if len(overtaken):
        later = order[overtaken[0] :]
        ahead, behind = later[0], later[by_rank[later].argmin()]
        pair = baseline.names(np.array([ahead, behind]))
        causes = _causes(baseline, ahead, behind)
    return ScoreVsRank(
        methods=SCORE_AND_RANK.of(
            method=baseline.names(baseline.order),
            mean_score=declared.conventions.reported(score)[baseline.order],
            by_score=ranks(score, ties)[baseline.order],
            mean_rank=rank.value[baseline.order],
            by_rank=ranks(rank, ties)[baseline.order],
        ),
        score_winners=baseline.names(by_score == 1),
        rank_winners=baseline.names(by_rank == 1),
        pair=pair,
        scenarios=causes,
        on_different_scales=are_incomparable(baseline),
    )


def _causes(baseline: Baseline, ahead: int, behind: int) -> Names:
    """The fewest scenarios without which the mean score would not favour `ahead`."""
    pair = baseline.pipeline.combined[:, [ahead, behind]]
    shared = np.flatnonzero(baseline.counted & ~np.isnan(pair.value).any(1))
    pair, weights = pair[shared], baseline.weights[shared]
    gaps = difference(pair[:, 1:], pair[:, :1])
    if len(shared) < 2 or weights @ gaps[:, 0] <= 0:
        return ()
    needed, order = fewest_removals(gaps, pair.size.max(1, keepdims=True), weights)
    removed = order[: 0 if np.isnan(needed[0]) else int(needed[0]), 0]
    return tuple(baseline.bench.scenarios[index] for index in shared[removed])
