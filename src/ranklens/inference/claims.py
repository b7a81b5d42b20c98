"""What the pair tests say about a claim."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np

from ranklens.core.arrays import Floats, Ints
from ranklens.core.stats.inference import surely_within
from ranklens.engine import Board, Claim
from ranklens.inference.assumptions import Assumption, Over
from ranklens.inference.designs import DESIGNS
from ranklens.inference.pairs import PairTests

_MOST_PAIRS = 4e6


def rows_to_test(board: Board, subject: int) -> Ints:
    """Best first: as many leaders as the budget allows, and the subject."""
    n, budget, order = board.n_methods, board.budget, board.order
    affordable = np.arange(n) < budget.affords(n, n, _MOST_PAIRS, budget.top)
    return np.asarray(order[affordable | (order == subject)])


@dataclass(frozen=True)
class Support:
    """How far one kind of noise lets the claim stand."""

    outcome: Literal["holds", "conditional", "inconclusive", "untested"]
    # The rivals that keep it from holding, best first, apart from those that could not be tested.
    close: Ints
    untested: Ints
    # Two-sided, for the rival that decides. For a conditional claim, under the plain design.
    # None if no rival could be tested.
    p_value: float | None
    # What the test against that rival assumed or allowed for.
    assumed: tuple[Assumption, ...]
    # For a conditional claim, the designs under which it is not clear.
    unless: tuple[Assumption, ...] = ()


class ClaimTests:
    """The tests that bear on a claim. Each kind of noise is tested once, on first use."""

    def __init__(
        self, board: Board, claim: Claim, test: Callable[[Over], PairTests | None]
    ) -> None:
        """`test` gives None for noise that cannot be measured. Its rows include the subject."""
        self.board, self.claim, self.over = board, claim, cache(test)

    @property
    def n_candidates(self) -> int:
        """The methods that the subject was picked from, each of which had its chance to be lucky.

        A two-sided test allows for two. That is enough for a lead over all the others,
        whose luck counts against it, but not for a lead over only some.
        """
        claim, board = self.claim, self.board
        if board.plan.claim.method is not None:
            return 2
        not_listed = board.n_methods - len(claim.rivals)
        return max(2, not_listed) if claim.within == 1 else not_listed + claim.within

    @property
    def alpha(self) -> float:
        """The error rate of each two-sided test."""
        return (1 - self.board.plan.checks.level) * 2 / self.n_candidates

    @property
    def confidence(self) -> float:
        """That of an interval which leaves out zero just where such a test finds a lead."""
        return self.board.plan.checks.level if self.n_candidates == 2 else 1 - self.alpha

    def p_of_leads(self, tests: PairTests) -> Floats:
        """One-sided p-values that the subject leads each rival by more than `equivalence`."""
        margin, claim = self.board.plan.checks.equivalence, self.claim
        return np.asarray(tests.p_beyond(margin)[tests.row_of(claim.subject), claim.rivals])

    def support(self, tests: PairTests) -> Support:
        claim, nobody = self.claim, self.claim.rivals[:0]
        row, p = tests.row_of(claim.subject), self.p_of_leads(tests)

        def deciding(p: Floats, at: int | None = None) -> tuple[float, tuple[Assumption, ...]]:
            at = int(np.argsort(p)[-claim.within]) if at is None else at
            return min(1.0, 2 * float(p[at])), tests.assumed_for(row, claim.rivals[at])

        if self._suffice(p):
            return Support("holds", nobody, nobody, *deciding(p))
        untested = tests.untested[row, claim.rivals] & (claim.leads > 0)
        if untested.all():
            return Support("untested", nobody, claim.rivals, None, tests.common)

        def where_tested(designs: list[Assumption]) -> Floats:
            return np.where(untested, 0.0, self.p_of_leads(tests.under(designs)))

        # From here on, the rivals that could not be tested are taken as beaten.
        p, plain, unknown = np.where(untested, 0.0, p), where_tested([]), claim.rivals[untested]
        if self._suffice(p):
            return Support("untested", nobody, unknown, *deciding(p))
        close = self._close(p)
        if not self._suffice(plain):
            return Support("inconclusive", claim.rivals[close], unknown, *deciding(p, close[0]))
        failing = [name for name in tests.designs if not self._suffice(where_tested([name]))]
        # With `within` above 1, it may take several designs together to leave it open.
        unless = conditions_among(failing or list(tests.designs))
        return Support("conditional", claim.rivals[close], unknown, *deciding(plain), unless)

    def _suffice(self, p: Floats) -> bool:
        return surely_within(p, self.claim.within, 1 - self.alpha)

    def _close(self, p: Floats) -> Ints:
        """Positions among the rivals. Those that are ahead count only if nobody else is close."""
        behind = self.claim.leads > 0
        if not behind.any():
            return np.argsort(-p, kind="stable")[:1]
        # The claim's own correction can leave it in doubt although each rival alone is behind.
        return np.flatnonzero(behind & (p >= min(self.alpha / 2, p[behind].max())))


def conditions_among(failing: list[Assumption]) -> tuple[Assumption, ...]:
    """Without the designs that go away with another of these."""
    return tuple(name for name in failing if DESIGNS[name].variant_of not in failing)
