"""What a check can find, for or against the claim."""

from dataclasses import dataclass
from typing import Literal

from ranklens.results.base import Names


@dataclass(frozen=True)
class Tilt:
    """The least tilt of one set of weights that flips the claim. None if there is none."""

    axis: str
    factor: float | None
    rival: str | None
    exact: bool
    linear: bool
    enough: bool


@dataclass(frozen=True)
class LevelAlready:
    axis: str


@dataclass(frozen=True)
class OtherRecipe:
    """One change overturns the claim, perhaps only `without` methods that never succeeded."""

    choice: str
    option: str
    winners: Names
    without: Names = ()


@dataclass(frozen=True)
class WorstRunFill:
    """The claim is overturned if failed runs take the scenario's worst run, on any replicate."""

    winners: Names


@dataclass(frozen=True)
class OptionsSurvived:
    options: Names


@dataclass(frozen=True)
class SelfServingFill:
    """A method's failed runs cost it nothing against its rivals."""

    method: str
    scenarios: Names
    metrics: Names
    source: Literal["itself", "only rival"]


@dataclass(frozen=True)
class Removals:
    """Of those `tried`, how many overturn the claim, and the first that does."""

    axis: str
    tried: int
    overturning: int
    label: str | None = None
    winners: Names = ()


@dataclass(frozen=True)
class NoiseTests:
    """The rivals that the tests do not separate from the subject, and the deciding p-value."""

    over: str
    close: Names
    p_value: float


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
    | LevelAlready
    | OtherRecipe
    | WorstRunFill
    | OptionsSurvived
    | SelfServingFill
    | Removals
    | NoiseTests
    | TiedUnderNoise
    | Inapplicable
)


@dataclass(frozen=True)
class Check:
    status: Literal["holds", "fails", "not_applicable"]
    # The most telling first.
    evidence: tuple[Evidence, ...]
    # Unset if a search or a budget left some challenges untried.
    exhaustive: bool = True
    # Set if some challenge puts a rival strictly ahead, which is more than a lack of evidence.
    reversed: bool = False

    @classmethod
    def weighing(
        cls, against: list[Evidence], in_favour: list[Evidence], otherwise: Inapplicable
    ) -> "Check":
        if against:
            return cls("fails", tuple(against))
        return cls("holds", tuple(in_favour)) if in_favour else cls("not_applicable", (otherwise,))

    def evidence_if(self, status: str) -> list[Evidence]:
        return list(self.evidence) if self.status == status else []
