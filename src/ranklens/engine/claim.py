"""The sentence under audit. Analyses ask it whether it holds, and never look up the winner."""

from dataclasses import dataclass

import numpy as np

from ranklens.core.arrays import Bools, Floats, Ints
from ranklens.core.losses import LEFT_OUT, Losses, difference, winners
from ranklens.core.stats.search import NOBODY
from ranklens.engine.board import Board
from ranklens.errors import InputError, valid_names
from ranklens.plan.models import ClaimPlan
from ranklens.text.mentions import setting


class EmptyClaim(InputError):
    """Under this ranking, the stated claim says nothing."""


@dataclass(frozen=True)
class Claim:
    """The subject stays ahead of its rivals. It is overturned when `within` are level or ahead.

    If nothing is stated and several methods share first place, the claim is that tie.

    A claim *flips* when its subject and its deciding rival draw level, from either side. So a false
    claim is the mirror image of a true one: `sign`, `needed` and `nearest_first` hold the
    difference, and analyses that use them treat both alike.
    """

    subject: int
    # Best first, under the declared recipe.
    rivals: Ints
    within: int
    # Each rival's loss minus the subject's, under the declared recipe.
    leads: Floats
    # The methods that the claim names, which no analysis removes.
    named: Bools
    stated: bool

    @classmethod
    def of(cls, board: Board) -> "Claim":
        return cls._as_stated(board, board.plan.claim)

    @classmethod
    def or_default(cls, board: Board) -> "Claim":
        """For a ranking alone, which is wanted even where it leaves the claim empty."""
        try:
            return cls.of(board)
        except EmptyClaim:
            return cls._as_stated(board, ClaimPlan())

    @classmethod
    def _as_stated(cls, board: Board, stated: ClaimPlan) -> "Claim":
        order = board.order
        subject = int(order[0]) if stated.method is None else _find(board, "claim", stated.method)
        opponents = [_find(board, "beats", name) for name in stated.beats]
        if subject in opponents:
            raise EmptyClaim(
                f"{board.name(subject)!r} cannot beat itself. Name the method that the claim is "
                f"about with {setting('claim')}, and its rivals with {setting('beats')}."
            )
        rivals = order[np.isin(order, opponents) if opponents else order != subject]
        leads = difference(board.scores[rivals], board.scores[[subject]])
        present_rank = 1 + int((leads <= 0).sum())
        within = stated.within or (present_rank if stated.method and not opponents else 1)
        if within > len(rivals):
            raise EmptyClaim(
                f"The claim that {board.name(subject)!r} is within the top {within} of "
                f"{len(rivals) + 1} methods cannot fail. Give a smaller {setting('within')}, or "
                f"name a rival with {setting('beats')}."
            )
        is_stated = bool(stated.method or stated.beats or stated.within)
        named = np.isin(np.arange(len(order)), [subject, *opponents])
        return cls(
            subject, rivals, within, leads, named if is_stated else board.places == 1, is_stated
        )

    @property
    def closest_rival(self) -> int:
        """The rival that decides: the claim is true while the subject is ahead of this one."""
        return int(self.rivals[self.within - 1])

    @property
    def tied(self) -> bool:
        """Whether that rival is level already, so that no change is needed."""
        return bool(self.leads[self.within - 1] == 0)

    @property
    def trails(self) -> bool:
        """Whether that rival is ahead, so that it is the subject who must draw level."""
        return bool(self.leads[self.within - 1] < 0)

    @property
    def true(self) -> bool:
        return not (self.stated and (self.tied or self.trails))

    @property
    def sign(self) -> int:
        """Turns a gap into a *margin*, which must fall to zero for its rival to count to a flip."""
        return -1 if self.trails else 1

    @property
    def needed(self) -> int:
        """How many margins must be at or below zero at once to flip the claim."""
        return len(self.rivals) - self.within + 1 if self.trails else self.within

    @property
    def nearest_first(self) -> Ints:
        """The rivals, from the smallest margin to the largest."""
        return self.rivals[:: self.sign]

    def gaps(self, scores: Losses) -> Floats:
        """(..., rival): each rival's loss minus the subject's, for scores (..., method)."""
        return difference(scores[..., self.rivals], scores[..., [self.subject]])

    def margins(self, scores: Losses, rivals: Ints) -> Floats:
        """(..., rival), for scores (..., method)."""
        return self.sign * difference(scores[..., rivals], scores[..., [self.subject]])

    def holds(self, scores: Losses) -> Bools:
        if not self.stated:
            return np.asarray((winners(scores) == self.named).all(-1))
        return np.asarray((self.gaps(scores) <= 0).sum(-1) < self.within)

    def can_judge(self, scores: Losses) -> Bools:
        """Scores that some method lacks rank nobody, and with too few rivals no claim can fail."""
        n_rivals = (scores.value[..., self.rivals] != LEFT_OUT).sum(-1)
        has_rivals = (n_rivals >= self.within) | (self.within == 1)
        return np.asarray(has_rivals & ~np.isnan(scores.value).any(-1))

    def flipped(self, scores: Losses) -> Bools:
        """A stated claim that is level already can only flip by becoming true."""
        if self.trails:
            changed = (self.margins(scores, self.rivals) <= 0).sum(-1) >= self.needed
        else:
            changed = self.holds(scores) != self.true
        return np.asarray(changed & self.can_judge(scores))

    def flipped_by(self, scores: Losses, challengers: Ints) -> Ints:
        """For scores (batch, method), the one of these rivals whose place flips it, or NOBODY."""
        if len(challengers) < self.needed:
            return np.full(len(scores.value), NOBODY)
        margins = self.margins(scores, challengers)
        if self.needed == 1:
            deciding = margins.argmin(-1)
        elif self.needed == len(challengers):
            deciding = margins.argmax(-1)
        else:
            deciding = np.argsort(margins, axis=-1, kind="stable")[:, self.needed - 1]
        flipped = margins[np.arange(len(margins)), deciding] <= 0
        return np.where(flipped & ~np.isnan(scores.value).any(-1), challengers[deciding], NOBODY)

    def with_subject(self, methods: Ints) -> Ints:
        """These methods, and after them the subject if it is not among them."""
        return methods if self.subject in methods else np.append(methods, self.subject)


def _find(board: Board, name: str, label: str) -> int:
    methods = board.methods
    if label not in methods:
        known = valid_names(label, methods)
        error = EmptyClaim if label in board.set_aside else InputError
        raise error(f"{setting(name)}: no ranked method is called {label!r}. {known}")
    return methods.index(label)
