"""The search's outcome, in the rows of the input."""

from ranklens.records.base import Caveat
from ranklens.records.caveats import if_cut_down
from ranklens.sections.fewest_votes.result import FewestVotes
from ranklens.votes import fewest
from ranklens.votes.study import VoteStudy


class WholeRows(Caveat):
    """The votes fill their rows, and a condition can name those."""


def fewest_votes(study: VoteStudy) -> FewestVotes:
    board, claim, votes = study.board, study.claim, study.votes
    if claim.tied:
        return FewestVotes(count=0, share=0.0, rival=board.name(claim.closest_rival))
    found, n_rivals = fewest.fewest_votes(study.tally, claim, board.budget)
    cut = if_cut_down("fewest_votes", *n_rivals)
    if found is None:
        return FewestVotes(count=None, share=None, rival=None, caveats=cut)
    count = int(found.counts.sum())
    is_whole = votes.can_name_rows and count == votes.counts[found.rows].sum()
    return FewestVotes(
        count=count,
        share=count / votes.n_votes,
        rival=board.name(found.rival),
        rows=votes.rows[found.rows].tolist(),
        votes_by_row=found.counts.tolist(),
        caveats=(*cut, WholeRows()) if is_whole else cut,
    )
