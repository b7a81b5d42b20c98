"""A study: all that claims, checks and standing need to know of the data."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Self, TypeVar

import numpy as np

from ranklens.checks.challenges import Challenges
from ranklens.checks.evidence import Evidence, Inapplicable
from ranklens.checks.table import NOISE_CHECKS
from ranklens.core.arrays import Bools, Ints
from ranklens.engine import Board, Claim
from ranklens.inference.assumptions import Over
from ranklens.inference.claims import ClaimTests
from ranklens.inference.pairs import PairTests
from ranklens.records.caveats import CutDown
from ranklens.settings.annotations import StudyKind

Found = TypeVar("Found")


@dataclass(frozen=True)
class FurtherEvidence:
    against: Sequence[Evidence] = ()
    in_favour: Sequence[Evidence] = ()
    # Unset if it comes from a search, which may have missed something.
    exhaustive: bool = True


class Study(ABC):
    kind: ClassVar[StudyKind]

    def __init__(self, board: Board, claim: Claim, noise: ClaimTests) -> None:
        self.board, self.claim, self.noise = board, claim, noise
        self._found: dict[Callable[[Any], Any], Any] = {}

    @property
    @abstractmethod
    def checks(self) -> Sequence[str]:
        """The ids of those that mean something here."""

    @property
    @abstractmethod
    def challenges(self) -> Mapping[str, list[Challenges]]:
        """The scores under other analyses and after removals, for each check but those of noise."""

    @abstractmethod
    def why_untried(self, check: str) -> Inapplicable:
        """For a check, other than one of noise, that turns out to have nothing to try."""

    @abstractmethod
    def cut_from_tests(self, over: Over) -> tuple[CutDown, ...]:
        """What the budget cut from the tests of this noise, which have been made."""

    def single_changes(self) -> list[Challenges]:
        """Those that the range of each method's ranks is taken over."""
        return [each for kinds in self.challenges.values() for each in kinds]

    def further_evidence(self, check: str) -> FurtherEvidence:
        """What a check finds about the claim, other than by its challenges."""
        return FurtherEvidence()

    def further_failures(self, check: str, better: Ints, worse: Ints) -> Bools:
        """Likewise, the pairs of methods that fail a check."""
        return np.zeros(len(better), dtype=bool)

    @cached_property
    def widest_lead(self) -> float:
        """The most by which two scores can differ."""
        return np.inf

    def is_sampled(self, over: Over) -> bool:
        """Whether a repeat of the study would draw these units afresh."""
        return True

    @cached_property
    def tests(self) -> dict[str, PairTests]:
        """For each check of noise that can run."""
        return {
            check: tests
            for check, over in NOISE_CHECKS.items()
            if check in self.checks and self.is_sampled(over) and (tests := self.noise.over(over))
        }

    @property
    def cut_from_checks(self) -> tuple[CutDown, ...]:
        """The same for all the checks of noise."""
        return tuple(
            cut for check in self.tests for cut in self.cut_from_tests(NOISE_CHECKS[check])
        )

    def once(self, compute: Callable[[Self], Found]) -> Found:
        """For work that several sections share."""
        if compute not in self._found:
            self._found[compute] = compute(self)
        found: Found = self._found[compute]
        return found
