"""The fewest votes whose removal flips the claim: an upper bound, which a refit has verified."""

from dataclasses import dataclass

import numpy as np

from ranklens.core.arrays import Floats, Ints
from ranklens.engine import Budget, Claim
from ranklens.votes.fit import Fit
from ranklens.votes.tally import Tally

_WORK = 4e9
_MOST_REFITS, _USUAL_REFITS = 200, 10
# A batch is this share of the votes that seem needed, since their influence changes on the way.
_BATCH = 0.25


@dataclass(frozen=True)
class Removal:
    rival: int
    # Positions among the rows of the votes, and how many votes go from each.
    rows: Ints
    counts: Ints


class _Kinds:
    """Votes with the same matchup, share and weight have the same influence."""

    def __init__(self, tally: Tally) -> None:
        code = tally.matchup
        for values in (tally.votes.share, tally.weights):
            distinct = np.unique(values)
            code = code * len(distinct) + np.searchsorted(distinct, values)
            code = np.unique(code, return_inverse=True)[1] if len(distinct) > 1 else code
        self.of_row: Ints = code
        self.n_votes: Floats = np.bincount(code, tally.votes.counts) + 0.0
        # One row of each kind.
        self.row = np.zeros(len(self.n_votes), dtype=int)
        self.row[code] = np.arange(len(code))


def fewest_votes(
    tally: Tally, claim: Claim, budget: Budget
) -> tuple[Removal | None, tuple[int, int]]:
    """The least that was found, and against how many of the rivals it was sought."""
    kinds, rivals = _Kinds(tally), claim.rivals[claim.sign * claim.leads > 0]
    n_tried = budget.affords(len(rivals), _USUAL_REFITS * tally.work_of_a_fit, _WORK)
    best: tuple[int, Floats] | None = None
    for rival in _likeliest_first(tally, claim, rivals)[:n_tried]:
        fewer_than = best[1].sum() if best else tally.votes.n_votes
        best = _against(tally, kinds, claim, int(rival), fewer_than) or best
    return best and _as_rows(tally, kinds, *best), (n_tried, len(rivals))


def _likeliest_first(tally: Tally, claim: Claim, rivals: Ints) -> Ints:
    """One vote moves a gap by about its variance."""
    inverse, strength, subject = tally.fit.inverse, tally.fit.strength, claim.subject
    variance = inverse[subject, subject] + inverse[rivals, rivals] - 2 * inverse[subject, rivals]
    return rivals[
        np.argsort(np.abs(strength[rivals] - strength[subject]) / variance, kind="stable")
    ]


def _against(
    tally: Tally, kinds: _Kinds, claim: Claim, rival: int, fewer_than: float
) -> tuple[int, Floats] | None:
    """The rival that decides in the end, and how many votes of each kind go."""
    removed, available = np.zeros(len(kinds.row)), kinds.n_votes.copy()
    current, most_at_once = tally.fit, np.inf
    for _ in range(_MOST_REFITS):
        most = min(most_at_once, fewer_than - 1 - removed.sum())
        batch = _strongest(tally, kinds, claim, current, rival, available, most)
        if not batch.any():
            break
        gone = np.flatnonzero(removed + batch)
        totals = tally.totals - tally.totals_of(kinds.row[gone], counts=(removed + batch)[gone])
        refit = tally.refit(totals, current)
        is_rated = refit is not None and refit.rated[[claim.subject, rival]].all()
        has_flipped = refit is not None and is_rated and bool(claim.flipped(refit.scores()))
        if batch.sum() > 1 and (has_flipped or not is_rated):
            most_at_once = batch.sum() // 2
        elif refit is None or not is_rated:
            available[batch > 0] = 0
        elif has_flipped:
            return int(claim.flipped_by(refit.scores()[None], claim.rivals)[0]), removed + batch
        else:
            current, removed, available = refit, removed + batch, available - batch
            margins = claim.margins(refit.scores(), claim.rivals)
            # Where several must draw level, go on to the nearest that has not.
            if margins[claim.rivals == rival] <= 0:
                rival = int(claim.rivals[np.where(margins > 0, margins, np.inf).argmin()])
    return None


def _strongest(
    tally: Tally, kinds: _Kinds, claim: Claim, fit: Fit, rival: int, available: Floats, most: float
) -> Floats:
    """The next batch: how many votes of each kind."""
    matchup, share = tally.matchup[kinds.row], tally.votes.share[kinds.row]
    effect = claim.sign * tally.effect_on_gap(fit, claim.subject, rival)[matchup]
    influence = effect * tally.weights[kinds.row] * (share - fit.chance[matchup])
    helpful = np.flatnonzero((influence > 1e-14) & (available > 0))
    batch = np.zeros(len(available))
    if len(helpful) and most >= 1:
        order = helpful[np.argsort(-influence[helpful], kind="stable")]
        n_so_far = np.cumsum(available[order])
        closed = np.cumsum((influence * available)[order])
        margin = claim.sign * (fit.strength[claim.subject] - fit.strength[rival])
        needed = np.interp(margin, np.r_[0, closed], np.r_[0, n_so_far])
        size = min(most, max(1, int(_BATCH * needed)))
        batch[order] = np.diff(np.minimum(n_so_far, size), prepend=0)
    return batch


def _as_rows(tally: Tally, kinds: _Kinds, rival: int, removed: Floats) -> Removal:
    """The first votes of each kind."""
    rows = np.flatnonzero(removed[kinds.of_row])
    rows = rows[np.argsort(kinds.of_row[rows], kind="stable")]
    kind, counts = kinds.of_row[rows], tally.votes.counts[rows]
    earlier = np.cumsum(counts) - counts
    earlier_of_kind = earlier - earlier[np.searchsorted(kind, kind)]
    taken = np.clip(removed[kind] - earlier_of_kind, 0, counts).astype(int)
    order = np.argsort(rows[taken > 0])
    return Removal(rival, rows[taken > 0][order], taken[taken > 0][order])
