"""The tables of a plan that say how to read the results."""

from typing import Annotated, Literal

from pydantic import (
    AfterValidator,
    Field,
    StrictBool,
    StrictInt,
    StrictStr,
    ValidationInfo,
    field_validator,
)

from ranklens.plan.fields import (
    Direction,
    Level,
    Listed,
    Number,
    PlanTable,
    Scale,
    Text,
    Texts,
    rising,
    summable,
)


class Data(PlanTable):
    """Where the results are and how their table is laid out."""

    files: Texts = ()
    method: Texts = ()
    scenario: Texts = ()
    replicate: Texts = ()
    replicate_rows: StrictBool = False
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
    where: Texts = ()
    ignore_columns: Texts = ()
    exclude_methods: Texts = ()
    keep: Texts = ()
    failed_text: Texts = ()
    traits: Text | None = None
    traits_on: dict[str, str] = {}
    encoding: str | None = None
    decimal: Literal[".", ","] | None = None
    sheet: Text | None = None
    better: Literal["lower", "higher"] | None = None
    references: Texts = ()
    resample: Literal["scenarios", "replicates"] = "scenarios"
    dependence: Literal["independent", "shared", "folds"] | None = None
    test_share: Annotated[Number, Field(gt=0, lt=1)] | None = None

    @field_validator("test_share")
    @classmethod
    def _only_for_folds(cls, share: float | None, earlier: ValidationInfo) -> float | None:
        stated = earlier.data.get("dependence")
        if share is not None and stated not in (None, "folds"):
            raise ValueError(f"it describes folds, but dependence is {stated}. Remove one of them")
        return share


class MetricPlan(PlanTable):
    better: Direction | None = None
    anchors: Annotated[tuple[Number, Number], AfterValidator(rising)] | None = None
    scale: Scale | None = None
    clip: StrictBool = False
    penalty: Annotated[Number, AfterValidator(summable)] | None = None
    failed: Annotated[tuple[Number, ...], Listed] = ()


class Simulation(PlanTable):
    """Columns of raw estimates. `truth` and `df` are a column's name or a number."""

    estimate: str
    truth: str | Number
    se: str | None = None
    df: str | Annotated[Number, Field(gt=0)] | None = None
    level: Level = 0.95
