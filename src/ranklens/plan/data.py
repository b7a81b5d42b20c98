"""The tables of a plan that say how to read the results."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, field_validator, model_validator

from ranklens.errors import valid_names
from ranklens.settings.kinds import Confidence, Number
from ranklens.settings.tables import DataKeys, MetricKeys

_DIRECTIONS = ("better", "at_most", "at_least")


class PlanTable(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, values: Any) -> Any:
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in values if isinstance(values, Mapping) else ():
            if key not in known:
                raise ValueError(f"{key!r} is not a key here. {valid_names(key, known)}")
        return values


class Data(PlanTable, DataKeys):
    """Where the results are and how their table is laid out."""

    @property
    def cluster_columns(self) -> tuple[str, ...]:
        """`none` states that there are no clusters."""
        named = (self.clusters,) if isinstance(self.clusters, str) else self.clusters or ()
        return () if named == ("none",) else tuple(dict.fromkeys(named))

    @property
    def cluster_column(self) -> str | None:
        """A table has at most one."""
        return next(iter(self.cluster_columns), None)

    @field_validator("sides")
    @classmethod
    def _two_sides(cls, sides: tuple[str, ...]) -> tuple[str, ...]:
        if len(sides) not in (0, 2):
            raise ValueError("a vote has two sides. Name the first column, and then the second")
        return sides

    @field_validator("outcome")
    @classmethod
    def _at_most_three(cls, columns: tuple[str, ...]) -> tuple[str, ...]:
        if len(columns) > 3:
            raise ValueError("name one column, two of scores, or three of a win, a loss and a tie")
        return columns

    @field_validator("test_share")
    @classmethod
    def _only_for_folds(cls, share: float | None, earlier: ValidationInfo) -> float | None:
        stated = earlier.data.get("dependence")
        if share is not None and stated not in (None, "folds"):
            raise ValueError(f"it describes folds, but dependence is {stated}. Remove one of them")
        return share


class MetricPlan(PlanTable, MetricKeys):
    @model_validator(mode="after")
    def _one_direction(self) -> Self:
        if sum(getattr(self, key) is not None for key in _DIRECTIONS) > 1:
            raise ValueError("better, at_most and at_least each say what is best. Keep one.")
        return self


def without_direction(earlier: dict[str, Any], later: dict[str, Any]) -> dict[str, Any]:
    """A metric's earlier settings, without their direction if the later ones state one."""
    replaced = _DIRECTIONS if later.keys() & set(_DIRECTIONS) else ()
    return {key: value for key, value in earlier.items() if key not in replaced}


class Simulation(PlanTable):
    """The columns of each replicate's results. `truth` and `df` may also be numbers."""

    estimate: str | None = None
    truth: str | Number
    se: str | None = None
    variance: str | None = None
    lower: str | None = None
    upper: str | None = None
    p_value: str | None = None
    df: str | Annotated[Number, Field(gt=0)] | None = None
    level: Confidence = 0.95

    @model_validator(mode="after")
    def _usable_columns(self) -> Self:
        if self.se and self.variance:
            raise ValueError("se and variance say the same thing. Keep one.")
        if (self.lower is None) != (self.upper is None):
            raise ValueError("an interval has two ends. Name both lower and upper.")
        if self.estimate is None and (self.se or self.variance or not (self.lower or self.p_value)):
            raise ValueError("estimate is missing. Name its column.")
        return self
