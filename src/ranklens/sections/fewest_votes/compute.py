"""The search's outcome, in the rows of the input."""

from dataclasses import dataclass

from ranklens.records.base import Caveat
from ranklens.records.caveats import if_cut_down
from ranklens.sections.fewest_votes.result import FewestVotes
from ranklens.votes.fewest import FewestSearch, Removal
from ranklens.votes.study import VoteStudy, have_few_votes


class StoppedEarly(Caveat):
    """The search against some rival ran out of refits."""


@dataclass(frozen=True)
class Witness(Caveat):
    """What it takes to leave the votes out."""

    fills_rows: bool
    can_name_rows: bool
    # Those that keep the same methods on the board, although some then have fewer votes.
    settings: dict[str, object]


def fewest_votes(study: VoteStudy) -> FewestVotes:
    board, claim, votes = study.board, study.claim, study.votes
    if claim.tied:
        return FewestVotes(count=0, share=0.0, rival=board.name(claim.closest_rival))
    search = FewestSearch(study.tally, claim, board.budget)
    found = search.fewest()
    caveats: tuple[Caveat, ...] = if_cut_down("fewest_votes", search.n_tried, len(search.rivals))
    if search.stopped_early:
        caveats += (StoppedEarly(),)
    if found is None:
        return FewestVotes(count=None, share=None, rival=None, caveats=caveats)
    count = int(found.counts.sum())
    fills_rows = count == votes.counts[found.rows].sum()
    return FewestVotes(
        count=count,
        share=count / votes.n_votes,
        rival=board.name(found.rival),
        rows=votes.rows[found.rows].tolist(),
        votes_by_row=found.counts.tolist(),
        caveats=(*caveats, Witness(fills_rows, votes.can_name_rows, _same_methods(study, found))),
    )


def _same_methods(study: VoteStudy, found: Removal) -> dict[str, object]:
    tally, votes = study.tally, study.votes
    if votes.plan.data.min_results:
        set_aside = {"exclude_methods": votes.unranked} if votes.unranked else {}
        return {"min_results": 0, **set_aside}
    gone = tally.summed(found.counts + 0.0, found.rows)
    left = tally.n_votes - tally.matchups.by_method(gone, gone)
    may_be_asked = votes.plan.data.min_results is None and have_few_votes(left[left > 0]).any()
    return {"min_results": 0} if may_be_asked else {}
