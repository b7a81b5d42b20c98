"""What a check can find, for or against the claim."""

from dataclasses import dataclass
from typing import Literal

from ranklens.checks.challenges import Setback
from ranklens.inference.assumptions import Assumption, Over
from ranklens.records.base import Names

LackOfEvidence = Literal["inconclusive", "conditional", "untested"]


@dataclass(frozen=True)
class Tilt:
    """The least tilt of one set of weights that flips the claim. None if there is none."""

    axis: str
    factor: float | None
    rival: str | None
    exact: bool
    # Whether the labels to raise are simply those that favour the rival.
    one_sided: bool
    enough: bool


@dataclass(frozen=True)
class AlreadyTied:
    axis: str


@dataclass(frozen=True)
class OptionsSurvived:
    # Each is the kind of a change and its label, such as a choice and its option.
    changes: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class SelfServingFill:
    """A method's failed runs cost it nothing against its rivals."""

    method: str
    scenarios: Names
    metrics: Names
    source: str
    # Whether it has no successful run at all in one of those cells.
    wholly: bool


@dataclass(frozen=True)
class RemovalsSurvived:
    axis: str
    tried: int
    # How many there are, if the budget did not allow them all.
    wanted: int | None = None


@dataclass(frozen=True)
class NoiseTests:
    """The rivals that the tests do not put behind the subject, if the claim is in doubt."""

    over: Over
    assumed: tuple[Assumption, ...]
    # For a conditional lead, the designs under which it is not clear.
    unless: tuple[Assumption, ...]
    close: Names
    # Two-sided, for the rival that decides. None if no rival could be tested.
    p_value: float | None
    # The rivals that no test could be run against.
    untested: Names = ()
    # The methods that the subject was picked from, which the tests allow for.
    n_candidates: int = 2


class FalseClaim:
    """The claim does not hold under the declared recipe."""


@dataclass(frozen=True)
class Deficit:
    """How far the noise lets a false claim's deciding rival lead its subject."""

    over: Over
    outcome: Literal["clear"] | LackOfEvidence
    # Two-sided, for this pair alone. For a conditional lead, under the plain design.
    p_value: float
    assumed: tuple[Assumption, ...]
    # For a conditional lead, the designs under which it is not clear.
    unless: tuple[Assumption, ...] = ()


@dataclass(frozen=True)
class TiedUnderNoise:
    over: str


@dataclass(frozen=True)
class Inapplicable:
    """Why a check has nothing to try. `cause` may also be why a choice is not varied."""

    cause: str
    axis: str = ""


Evidence = (
    Tilt
    | AlreadyTied
    | Setback
    | FalseClaim
    | Deficit
    | OptionsSurvived
    | SelfServingFill
    | RemovalsSurvived
    | NoiseTests
    | TiedUnderNoise
    | Inapplicable
)


@dataclass(frozen=True)
class CheckResult:
    status: Literal["holds", "fails", "not_applicable"]
    # The most telling first.
    evidence: tuple[Evidence, ...]
    # Unset if a search or a budget left some challenges untried.
    exhaustive: bool = True
    # Why it fails, if nothing reverses the claim.
    lack: LackOfEvidence = "inconclusive"

    @property
    def ran(self) -> bool:
        return self.status != "not_applicable"

    @property
    def reversed(self) -> bool:
        """Whether some challenge puts a rival ahead, which is more than a lack of evidence."""
        return self.status == "fails" and any(
            each.reversed if isinstance(each, Setback) else isinstance(each, Tilt | FalseClaim)
            for each in self.evidence
        )
