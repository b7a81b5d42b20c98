"""The tables of a plan that say how to read the results."""

from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    Field,
    StrictBool,
    StrictInt,
    StrictStr,
    ValidationInfo,
    field_validator,
    model_validator,
)

from ranklens.plan.fields import (
    Direction,
    Level,
    Listed,
    Number,
    NumberOrName,
    PlanTable,
    Scale,
    Text,
    Texts,
    rising,
    summable,
)

_DIRECTIONS = ("better", "at_most", "at_least")


class Data(PlanTable):
    """Where the results are and how their table is laid out."""

    files: Texts = ()
    method: Texts = ()
    scenario: Texts = ()
    replicate: Texts = ()
    replicate_rows: StrictBool = False
    latest: StrictBool = False
    filters: Texts = ()
    wide: Literal["methods", "scenarios", "replicates", "metrics"] | None = None
    metric_column: Text | None = None
    value_column: Text | None = None
    split: str | None = None
    columns: Texts = ()
    pairs: Literal["mean", "first", "second"] | None = None
    percent: Literal["mixed", "all"] | None = None
    se: Text | None = None
    spread: Literal["se", "sd", "ci95"] | None = None
    runs: Annotated[StrictInt, Field(ge=1)] | StrictStr | None = None
    items: Annotated[StrictInt, Field(ge=1)] | StrictStr | None = None
    where: Texts = ()
    ignore_columns: Texts = ()
    exclude_methods: Texts = ()
    min_results: Annotated[Number, Field(ge=0)] | None = None
    keep: Texts = ()
    failed_text: Texts = ()
    failed_where: Texts = ()
    traits: Text | None = None
    traits_on: dict[str, str] = {}
    encoding: str | None = None
    decimal: Literal[".", ","] | None = None
    sheet: Text | None = None
    better: Literal["lower", "higher"] | None = None
    references: Texts = ()
    groups: Annotated[dict[Text, Texts] | Texts, Field(union_mode="left_to_right")] = ()
    clusters: Text | None = None
    resample: Literal["scenarios", "replicates"] = "scenarios"
    dependence: Literal["independent", "shared", "folds"] | None = None
    test_share: Annotated[Number, Field(gt=0, lt=1)] | None = None

    @property
    def cluster_column(self) -> str | None:
        """`none` states that there are no clusters."""
        return None if self.clusters == "none" else self.clusters

    @field_validator("test_share")
    @classmethod
    def _only_for_folds(cls, share: float | None, earlier: ValidationInfo) -> float | None:
        stated = earlier.data.get("dependence")
        if share is not None and stated not in (None, "folds"):
            raise ValueError(f"it describes folds, but dependence is {stated}. Remove one of them")
        return share


class MetricPlan(PlanTable):
    better: Direction | None = None
    at_most: Number | None = None
    at_least: Number | None = None
    group: Text | None = None
    # Each end is a number, a column with one value per scenario, or a method.
    anchors: Annotated[tuple[NumberOrName, NumberOrName], AfterValidator(rising)] | None = None
    scale: Scale | None = None
    clip: StrictBool = False
    penalty: Annotated[NumberOrName, AfterValidator(summable)] | None = None
    failed: Annotated[tuple[Number, ...], Listed] = ()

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
    level: Level = 0.95

    @model_validator(mode="after")
    def _usable_columns(self) -> Self:
        if self.se and self.variance:
            raise ValueError("se and variance say the same thing. Keep one.")
        if (self.lower is None) != (self.upper is None):
            raise ValueError("an interval has two ends. Name both lower and upper.")
        if self.estimate is None and (self.se or self.variance or not (self.lower or self.p_value)):
            raise ValueError("estimate is missing. Name its column.")
        return self
