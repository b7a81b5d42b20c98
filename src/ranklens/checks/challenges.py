"""The scores under other recipes and after removals, and what they do to the claim."""

from dataclasses import dataclass

import numpy as np

from ranklens.core.arrays import Bools, Ints
from ranklens.core.losses import LEFT_OUT, Losses, leading
from ranklens.engine import Board, Claim
from ranklens.records.base import Caveat, Names
from ranklens.records.caveats import CutDown, if_cut_down


@dataclass(frozen=True)
class Challenges:
    """Changes of one kind: a choice's options, or each scenario, metric or method removed."""

    kind: str
    labels: Names
    # (outcome, method). A row that holds NaN is a change under which the recipe cannot run.
    scores: Losses
    # Each label's row in `scores`, if some share one.
    rows: Ints | None = None
    # How many there would be without a budget, if that is more.
    wanted: int | None = None

    def by_label(self, by_row: Bools) -> Bools:
        return by_row if self.rows is None else by_row[self.rows]

    @property
    def ran(self) -> Bools:
        return self.by_label(np.asarray(~np.isnan(self.scores.value).any(-1)))

    @property
    def cut_down(self) -> tuple[CutDown, ...]:
        return if_cut_down("removals", len(self.labels), self.wanted or 0, self.kind)

    def judged(self, claim: Claim) -> Bools:
        """The changes that could have flipped the claim."""
        return self.by_label(claim.can_judge(self.scores))

    def flipping(self, claim: Claim) -> Bools:
        return self.by_label(claim.flipped(self.scores))

    def winners(self, board: Board) -> list[list[str]]:
        by_row = [list(board.names(first)) for first in leading(self.scores)]
        return by_row if self.rows is None else [by_row[row] for row in self.rows]


def with_others_left_out(scores: Losses, methods: Ints, n_methods: int) -> Losses:
    """The scores of only these methods, as scores of all."""
    value, size = np.full(n_methods, LEFT_OUT), np.zeros(n_methods)
    value[methods], size[methods] = scores.value, scores.size
    return Losses(value, size)


def cannot_run(n_methods: int) -> Losses:
    return Losses.of(np.full(n_methods, np.nan))


@dataclass(frozen=True)
class Setback(Caveat):
    """Changes of one kind that flip the claim in the same way."""

    kind: str
    labels: Names
    # The winners then; or, for a stated claim, the rivals that reach the subject. For a false
    # claim, those that the subject only draws level with, and nobody if it becomes true.
    by: Names
    # Those of them that are strictly ahead.
    ahead: Names
    # Whether the flip is more than a tie.
    reversed: bool


def setbacks(board: Board, claim: Claim, *kinds: Challenges) -> list[Setback]:
    how_it_flips = _how_it_fails if claim.true else _how_it_recovers
    found = []
    for each in kinds:
        alike: dict[tuple[Names, Names, bool], list[str]] = {}
        for index in np.flatnonzero(each.flipping(claim)):
            scores = each.scores[index if each.rows is None else each.rows[index]]
            alike.setdefault(how_it_flips(board, claim, scores), []).append(each.labels[index])
        found += [Setback(each.kind, tuple(labels), *how) for how, labels in alike.items()]
    return found


def _how_it_fails(board: Board, claim: Claim, scores: Losses) -> tuple[Names, Names, bool]:
    if not claim.stated:
        # Tied winners are all the claim's subjects, so it is reversed if any of them falls behind.
        first = leading(scores)
        is_reversed = bool((claim.named & ~first).any())
        return board.names(first), board.names(first) if is_reversed else (), is_reversed
    gaps = claim.gaps(scores)
    by = claim.rivals[(gaps <= 0) & (claim.leads > 0)]
    ahead = by[np.isin(by, claim.rivals[gaps < 0])]
    return board.names(by), board.names(ahead), bool((gaps < 0).sum() >= claim.within)


def _how_it_recovers(board: Board, claim: Claim, scores: Losses) -> tuple[Names, Names, bool]:
    if claim.holds(scores):
        return (), (), True
    return board.names(claim.rivals[claim.gaps(scores) == 0]), (), False
