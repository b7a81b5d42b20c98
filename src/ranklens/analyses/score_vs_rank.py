"""The mean score beside the mean rank, and the scenarios that make them disagree."""

from typing import Annotated

import numpy as np

from ranklens import phrases
from ranklens.analyses.results import Names, Result, Table, columns
from ranklens.core.losses import difference, ranks
from ranklens.core.stats.flips import fewest_removals
from ranklens.engine import Pipeline


class ScoreVsRank(Result):
    methods: Annotated[
        Table, columns(method=str, mean_score=float, by_score=float, mean_rank=float, by_rank=float)
    ]
    score_winners: Names
    rank_winners: Names
    # The best-placed pair that the two order differently; the mean score prefers the first.
    pair: Names
    scenarios: Names


def score_vs_rank(pipeline: Pipeline) -> ScoreVsRank | None:
    if (pipeline.weights > 0).sum() < 2:
        return None
    recipe, combined = pipeline.recipe, pipeline.declared.combined
    score, rank = (pipeline.pool(recipe.but(pool=pool), combined) for pool in ("mean", "mean_rank"))
    by_score, by_rank = ranks(score, "min"), ranks(rank, "min")
    order = np.lexsort((by_rank, by_score))
    best_rank_from_here = np.minimum.accumulate(by_rank[order][::-1])[::-1]
    overtaken = np.flatnonzero(by_rank[order] > best_rank_from_here)
    first = [phrases.listing(pipeline.names(places == 1)) for places in (by_score, by_rank)]
    agree = bool(((by_score == 1) == (by_rank == 1)).all())
    statements = [
        f"The mean score and the mean rank both put {first[0]} first."
        if agree
        else f"The mean score puts {first[0]} first, but the mean rank puts {first[1]} first."
    ]
    pair: Names = ()
    causes: Names = ()
    if len(overtaken):
        later = order[overtaken[0] :]
        ahead, behind = later[0], later[by_rank[later].argmin()]
        pair = pipeline.names(np.array([ahead, behind]))
        causes = _causes(pipeline, ahead, behind)
    if causes:
        statements.append(
            f"{'Further down, the two disagree. ' if agree else ''}Because of the size of its lead "
            f"in {phrases.named('scenario', causes)}, {pair[0]} has a better mean score than "
            f"{pair[1]}, which has the better mean rank."
        )
    return ScoreVsRank.model_validate(
        {
            "methods": {
                "method": pipeline.names(pipeline.order),
                "mean_score": pipeline.reading(recipe).sign * score.value[pipeline.order],
                "by_score": ranks(score, recipe.ties)[pipeline.order],
                "mean_rank": rank.value[pipeline.order],
                "by_rank": ranks(rank, recipe.ties)[pipeline.order],
            },
            "score_winners": pipeline.names(by_score == 1),
            "rank_winners": pipeline.names(by_rank == 1),
            "pair": pair,
            "scenarios": causes,
            "statements": statements,
        }
    )


def _causes(pipeline: Pipeline, ahead: int, behind: int) -> Names:
    """The fewest scenarios without which the mean score would not favour `ahead`."""
    pair = pipeline.declared.combined[:, [ahead, behind]]
    shared = np.flatnonzero((pipeline.weights > 0) & ~np.isnan(pair.value).any(1))
    pair, weights = pair[shared], pipeline.weights[shared]
    gaps = difference(pair[:, 1:], pair[:, :1])
    if len(shared) < 2 or weights @ gaps[:, 0] <= 0:
        return ()
    needed, order = fewest_removals(gaps, pair.size.max(1, keepdims=True), weights)
    removed = order[: 0 if np.isnan(needed[0]) else int(needed[0]), 0]
    return tuple(pipeline.bench.scenarios[index] for index in shared[removed])
