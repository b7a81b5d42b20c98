"""Rate each category's votes alone."""

from typing import Any

import numpy as np

from ranklens.core.arrays import Ints
from ranklens.core.losses import leading, ranks
from ranklens.records.caveats import if_cut_down
from ranklens.sections.categories.result import LEADERS, Categories
from ranklens.votes.challenges import rows_of
from ranklens.votes.study import VoteStudy

_WORK = 1e9


def categories(study: VoteStudy) -> Categories | None:
    """The largest values of each column come first."""
    votes, found, n_values = study.votes, [], 0
    for column, values in votes.categories.items():
        sizes = np.bincount(values.codes, votes.counts)
        work = study.tally.work_of_a_fit * len(votes.categories)
        n_rated = study.board.budget.affords(len(sizes), work, _WORK, 2)
        largest = np.lexsort((np.array(values.labels), -sizes))[:n_rated]
        for value, rows in zip(largest, rows_of(values, largest), strict=True):
            own = {"column": column, "value": values.labels[value], "votes": int(sizes[value])}
            found.append(own | _leaders(study, rows))
        n_values += len(sizes)
    if not found:
        return None
    cut = if_cut_down("categories", len(found), n_values)
    return Categories(leaders=LEADERS.of_rows(found), caveats=cut)


def _leaders(study: VoteStudy, rows: Ints) -> dict[str, Any]:
    fit, subject = study.tally.refit(study.tally.totals_of(rows)), study.claim.subject
    if fit is None:
        return {"winners": [], "provisional": False, "subject_rank": None}
    first = leading(fit.scores())
    return {
        "winners": list(study.board.names(first)),
        "provisional": bool(fit.provisional[first].any()),
        "subject_rank": float(ranks(fit.scores())[subject]) if fit.rated[subject] else None,
    }
