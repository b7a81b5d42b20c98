"""Rank sets, intervals and the subject's tests, as a result."""

from typing import Any, cast

import numpy as np

from ranklens.checks.study import Study
from ranklens.core.stats.inference import could_be_first, of_rivals, own_ranks, rank_sets
from ranklens.inference.assumptions import Over
from ranklens.inference.designs import DESIGNS, INDEPENDENT
from ranklens.inference.pairs import PairTests
from ranklens.records.caveats import if_cut_down
from ranklens.sections.uncertainty.compute.tables import of_a_table
from ranklens.sections.uncertainty.result import (
    INTERVALS,
    RANK_SETS,
    RIVAL_TESTS,
    RankSets,
    Uncertainty,
)
from ranklens.tables.study import TableStudy
from ranklens.votes.noise import MOST_FOR_JACKKNIFE
from ranklens.votes.study import VoteStudy


def uncertainty(study: Study) -> Uncertainty:
    return Uncertainty(
        resample="votes" if study.kind == "votes" else study.board.plan.data.resample,
        replicates=over_units(study, "replicates"),
        scenarios=over_units(study, "scenarios"),
        votes=over_units(study, "votes"),
    )


def over_units(study: Study, over: Over) -> RankSets | None:
    """None if this kind of noise cannot be measured."""
    tests = study.noise.over(over)
    if tests is None:
        return None
    board, claim, rows = study.board, study.claim, tests.rows
    level, methods = board.plan.checks.level, board.names(rows)
    low, high = board.holding_ranks(rows, *rank_sets(tests.gaps, tests.p, rows, level))
    p_ahead, p_behind = (of_rivals(p, rows) for p in (tests.p_beyond(), tests.p_behind()))
    own_low, own_high = board.holding_ranks(rows, *own_ranks(p_ahead, p_behind, level))
    # Holm's last steps can part a pair that a method's own tests do not.
    own_low, own_high = np.maximum(own_low, low), np.minimum(own_high, high)
    of_subject = np.s_[tests.row_of(claim.subject), claim.rivals]
    if isinstance(study, TableStudy):
        own = of_a_table(study, over, tests, own_high - own_low + 1)
    else:
        own = _of_votes(cast(VoteStudy, study), tests)
    own["caveats"] += if_cut_down("rank_sets", len(rows), board.n_methods, over)
    support = study.noise.support(tests)
    return RankSets(
        level=level,
        units=tests.plain.n_units,
        rank_sets=RANK_SETS.of(method=methods, low=low, high=high),
        own_ranks=RANK_SETS.of(method=methods, low=own_low, high=own_high),
        possible_winners=board.names(rows[could_be_first(p_behind, level)]),
        winner_tests=RIVAL_TESTS.of(
            rival=board.names(claim.rivals),
            lead=tests.gaps[of_subject],
            se=tests.se[of_subject],
            p_value=tests.p[of_subject],
        ),
        assumed=tests.assumed,
        holds_unless=support.unless,
        holds_if_independent={DESIGNS[name].ruled_out_by for name in support.unless}
        == {INDEPENDENT},
        **own,
    )


def _of_votes(study: VoteStudy, tests: PairTests) -> dict[str, Any]:
    board, order = study.board, study.board.order
    rating, reach = board.shown_scores[order], study.vote_tests.reach_of_ratings()[order]
    has_jackknife = study.vote_tests.plain.clusters and tests.plain.n_units <= MOST_FOR_JACKKNIFE
    return {
        "estimator": "jackknife" if has_jackknife else "sandwich",
        "intervals": INTERVALS.of(
            method=board.names(order), score=rating, low=rating - reach, high=rating + reach
        ),
        "caveats": if_cut_down("score_tests", *study.vote_tests.n_score_tests),
    }
