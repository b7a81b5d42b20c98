"""The tables of a plan file, with their validation."""

import math
import numbers
import os
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StrictBool,
    model_validator,
)

from ranklens.core.choices import CHOICES
from ranklens.errors import valid_names

SECTIONS = (
    "weights",
    "scaling",
    "influence",
    "choices",
    "failures",
    "variance",
    "uncertainty",
    "significance",
    "verdict",
)
CHECKS = (
    "weights",
    "scaling",
    "aggregation",
    "failures",
    "scenario_removal",
    "metric_removal",
    "rival_removal",
    "replicate_noise",
    "scenario_sampling",
)


def _finite(value: Any) -> Any:
    if isinstance(value, bool) or not isinstance(value, numbers.Real) or not math.isfinite(value):
        raise ValueError(f"{value!r} is not a finite number. Write one, without quotes.")
    return value


def _as_text(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return str(value) if isinstance(value, numbers.Real) else value


def _as_list(value: Any) -> Any:
    return value if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def _direction(value: Any) -> Any:
    if not isinstance(value, str):
        return _finite(value)
    if value not in ("lower", "higher"):
        raise ValueError(f"{value!r} is no direction. Use lower, higher or a target such as 0.95.")
    return value


def _weights(values: dict[str, float]) -> dict[str, float]:
    for label, weight in values.items():
        if weight < 0:
            raise ValueError(f"the weight of {label!r} is negative ({weight:g}). Use 0 or more.")
    if not any(values.values()):
        raise ValueError("every weight is zero. Make at least one positive.")
    return values


def _rising(anchors: tuple[float, float]) -> tuple[float, float]:
    if anchors[0] >= anchors[1]:
        raise ValueError(
            f"the low anchor {anchors[0]:g} must be below the high one, {anchors[1]:g}. "
            "Give them in rising order, whichever direction is better."
        )
    return anchors


def _one_of(names: Collection[str]) -> AfterValidator:
    def check(value: str) -> str:
        if value not in names:
            raise ValueError(f"{value!r} is not an option. {valid_names(value, names)}")
        return value

    return AfterValidator(check)


Number = Annotated[float, BeforeValidator(_finite)]
Whole = Annotated[int, BeforeValidator(_finite)]
Text = Annotated[str, BeforeValidator(_as_text)]
Texts = Annotated[tuple[Text, ...], BeforeValidator(_as_list)]
Direction = Annotated[Literal["lower", "higher"] | float, BeforeValidator(_direction)]
Weights = Annotated[dict[Text, Number], AfterValidator(_weights)]
Level = Annotated[Number, Field(ge=0.5, lt=1)]
Missing = Annotated[str, _one_of(CHOICES["missing"])]
Summary = Annotated[str, _one_of(CHOICES["summary"])]
Scale = Annotated[str, _one_of(CHOICES["scale"])]
Combine = Annotated[str, _one_of(CHOICES["combine"])]
Pool = Annotated[str, _one_of(CHOICES["pool"])]
Ties = Annotated[str, _one_of(CHOICES["ties"])]
_Listed = BeforeValidator(_as_list)


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, values: Any) -> Any:
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in values if isinstance(values, Mapping) else ():
            if key not in known:
                raise ValueError(f"{key!r} is not a key here. {valid_names(key, known)}")
        return values


class Data(_Table):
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


class MetricPlan(_Table):
    better: Direction | None = None
    anchors: Annotated[tuple[Number, Number], AfterValidator(_rising)] | None = None
    scale: Scale | None = None
    clip: StrictBool = False
    penalty: Number | None = None
    failed: Annotated[tuple[Number, ...], _Listed] = ()


class WeightSet(_Table):
    values: Weights | None = None
    column: str | None = None
    traits: dict[str, Weights] | None = None

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if sum(source is not None for source in (self.values, self.column, self.traits)) != 1:
            raise ValueError("a set of weights needs exactly one of values, column and traits.")
        return self


class Recipe(_Table):
    """One option for every choice. Unset weights mean the plan's first set, else `equal`."""

    missing: Missing = "worst"
    summary: Summary = "mean"
    scale: Scale = "declared"
    metric_weights: Text = ""
    combine: Combine = "weighted_sum"
    scenario_weights: Text = ""
    pool: Pool = "mean"
    ties: Ties = "average"

    def but(self, **options: str) -> Self:
        """The same recipe with these options changed."""
        return self.model_copy(update=options)


class Alternatives(_Table):
    missing: Annotated[tuple[Missing, ...], _Listed] | None = None
    summary: Annotated[tuple[Summary, ...], _Listed] | None = None
    scale: Annotated[tuple[Scale, ...], _Listed] | None = None
    metric_weights: Texts | None = None
    combine: Annotated[tuple[Combine, ...], _Listed] | None = None
    scenario_weights: Texts | None = None
    pool: Annotated[tuple[Pool, ...], _Listed] | None = None
    ties: Annotated[tuple[Ties, ...], _Listed] | None = None


class Checks(_Table):
    min_tilt: Annotated[Number, Field(ge=1)] = 1.5
    level: Level = 0.95
    equivalence: Annotated[Number, Field(ge=0)] = 0.0
    require: Annotated[tuple[Annotated[str, _one_of(CHECKS)], ...], _Listed] | None = None


class Effort(_Table):
    """The `[audit]` table: how much is computed, and where."""

    only: Annotated[tuple[Annotated[str, _one_of(SECTIONS)], ...], _Listed] = ()
    top: Annotated[Whole, Field(ge=2)] = 30
    resamples: Annotated[Whole, Field(ge=20)] = 1000
    seed: Annotated[Whole, Field(ge=0)] = 0
    full: StrictBool = False
    jobs: Annotated[Whole, Field(ge=1)] | None = None


class Simulation(_Table):
    """Columns of raw estimates. `truth` and `df` are a column's name or a number."""

    estimate: str
    truth: str | Number
    se: str | None = None
    df: str | Annotated[Number, Field(gt=0)] | None = None
    level: Level = 0.95


class Origin(_Table):
    """Where a plan came from and what has overridden it since. Never part of the file."""

    folder: Path = Path()
    sha256: str | None = None
    departures: tuple[str, ...] = ()
    # Settings such as --anchors change a metric without selecting it, as [metrics] would.
    adjustments: dict[str, MetricPlan] = {}
    # A file that someone sent must not be able to send data to a cluster.
    scheduler: str | None = None


class Plan(_Table):
    version: Annotated[Literal[1], BeforeValidator(_finite)] = Field(default=1, alias="schema")
    title: str | None = None
    rationale: str | None = None
    data: Data = Data()
    metrics: dict[str, MetricPlan] = {}
    metric_weights: dict[str, WeightSet] = {}
    scenario_weights: dict[str, WeightSet] = {}
    recipe: Recipe = Recipe()
    alternatives: Alternatives = Alternatives()
    checks: Checks = Checks()
    audit: Effort = Effort()
    simulation: Simulation | None = None
    _origin: Origin = Origin()

    @property
    def origin(self) -> Origin:
        return self._origin

    @property
    def declared_recipe(self) -> Recipe:
        """The recipe, with weights that it leaves unset settled."""
        weights = {
            choice: getattr(self.recipe, choice) or next(iter(getattr(self, choice)), "equal")
            for choice in ("metric_weights", "scenario_weights")
        }
        return self.recipe.but(**weights)

    def with_origin(self, **changes: Any) -> "Plan":
        plan = self.model_copy()
        plan._origin = self._origin.model_copy(update=changes)
        return plan

    @model_validator(mode="after")
    def _usable_sets(self) -> Self:
        for choice in ("metric_weights", "scenario_weights"):
            for name, stated in getattr(self, choice).items():
                if name in CHOICES[choice]:
                    raise ValueError(f"[{choice}.{name}] has an option's name. Rename the set.")
                if choice == "metric_weights" and stated.values is None:
                    raise ValueError(f"[{choice}.{name}] can only be given by `values`.")
        return self
