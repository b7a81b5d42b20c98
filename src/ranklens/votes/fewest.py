"""The fewest votes whose removal flips the claim: an upper bound, which a refit has verified."""

from dataclasses import dataclass
from itertools import count

import numpy as np

from ranklens.core.arrays import Floats, Ints
from ranklens.core.groups import renumbered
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


class FewestSearch:
    """Votes of one kind have the same matchup, share and weight, and so the same influence."""

    def __init__(self, tally: Tally, claim: Claim, budget: Budget) -> None:
        self._tally, self._claim, self._budget = tally, claim, budget
        kind = tally.matchup
        for values in (tally.votes.share, tally.weights):
            distinct = np.unique(values)
            if len(distinct) > 1:
                kind = renumbered(kind * len(distinct) + np.searchsorted(distinct, values))
        self._kind_of_row = kind
        self._row_of_kind = np.zeros(kind.max() + 1, dtype=int)
        self._row_of_kind[kind] = np.arange(len(kind))
        self.rivals = _likeliest_first(tally, claim, claim.rivals[claim.sign * claim.leads > 0])
        self.n_tried = budget.affords(len(self.rivals), _USUAL_REFITS * tally.work_of_a_fit, _WORK)
        # Set once the search against some rival has run out of refits.
        self.stopped_early = False

    def fewest(self) -> Removal | None:
        best = None
        for rival in self.rivals[: self.n_tried].tolist():
            fewer_than = best[1].sum() if best else self._tally.votes.n_votes
            best = self._against(rival, fewer_than) or best
        return best and self._as_rows(*best)

    def _against(self, rival: int, fewer_than: float) -> tuple[int, Floats] | None:
        """The rival that decides in the end, and how many votes of each kind go."""
        tally, claim = self._tally, self._claim
        available = np.bincount(self._kind_of_row, tally.votes.counts) + 0.0
        removed, current, most_at_once = np.zeros(len(available)), tally.fit, np.inf
        # A ranking of the votes that are left is refused if one of these has no rating.
        needed = claim.named.copy()
        if tally.votes.reference is not None:
            needed[tally.votes.reference] = True
        for _ in count() if self._budget.full else range(_MOST_REFITS):
            most = min(most_at_once, fewer_than - 1 - removed.sum())
            batch = self._strongest(current, rival, available, most)
            if not batch.any():
                return None
            gone = np.flatnonzero(removed + batch)
            part = tally.totals_of(self._row_of_kind[gone], counts=(removed + batch)[gone])
            refit = tally.refit(tally.totals - part, current)
            if refit and not (refit.rates(needed) and refit.rated[rival]):
                refit = None
            if batch.sum() > 1 and (refit is None or claim.flipped(refit.scores())):
                most_at_once = batch.sum() // 2
            elif refit is None:
                available[batch > 0] = 0
            elif claim.flipped(refit.scores()):
                return int(claim.flipped_by(refit.scores()[None], claim.rivals)[0]), removed + batch
            else:
                current, removed, available = refit, removed + batch, available - batch
                margins = claim.margins(refit.scores(), claim.rivals)
                # Where several must draw level, go on to the nearest that has not.
                if margins[claim.rivals == rival] <= 0:
                    rival = int(claim.rivals[np.where(margins > 0, margins, np.inf).argmin()])
        self.stopped_early = True
        return None

    def _strongest(self, fit: Fit, rival: int, available: Floats, most: float) -> Floats:
        """The next batch: how many votes of each kind."""
        tally, claim, rows = self._tally, self._claim, self._row_of_kind
        matchup = tally.matchup[rows]
        effect = claim.sign * tally.effect_on_gap(fit, claim.subject, rival)[matchup]
        influence = effect * tally.weights[rows] * (tally.votes.share[rows] - fit.chance[matchup])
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

    def _as_rows(self, rival: int, removed: Floats) -> Removal:
        """The first votes of each kind."""
        rows = np.flatnonzero(removed[self._kind_of_row])
        rows = rows[np.argsort(self._kind_of_row[rows], kind="stable")]
        kind, counts = self._kind_of_row[rows], self._tally.votes.counts[rows]
        earlier = np.cumsum(counts) - counts
        earlier_of_kind = earlier - earlier[np.searchsorted(kind, kind)]
        taken = np.clip(removed[kind] - earlier_of_kind, 0, counts).astype(int)
        order = np.argsort(rows[taken > 0])
        return Removal(rival, rows[taken > 0][order], taken[taken > 0][order])


def _likeliest_first(tally: Tally, claim: Claim, rivals: Ints) -> Ints:
    """One vote moves a gap by about its variance."""
    inverse, strength, subject = tally.fit.inverse, tally.fit.strength, claim.subject
    variance = inverse[subject, subject] + inverse[rivals, rivals] - 2 * inverse[subject, rivals]
    return rivals[
        np.argsort(np.abs(strength[rivals] - strength[subject]) / variance, kind="stable")
    ]
