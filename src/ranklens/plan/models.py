"""A plan, and its tables that say how to rank and audit."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, StrictBool, model_validator

from ranklens.core.stages.choices import CHOICES, GROUPED, WEIGHT_CHOICES
from ranklens.plan.data import Data, MetricPlan, Simulation
from ranklens.plan.fields import (
    Combine,
    Level,
    Listed,
    Missing,
    Number,
    PlanTable,
    Pool,
    Scale,
    Summary,
    Text,
    Texts,
    Ties,
    Weights,
    Whole,
    finite,
)


class WeightSet(PlanTable):
    values: Weights | None = None
    column: str | None = None
    traits: dict[str, Weights] | None = None
    groups: Weights | None = None

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        n_sources = sum(source is not None for source in (self.values, self.column, self.traits))
        if n_sources > 1 or not (n_sources or self.groups) or (self.values and self.groups):
            raise ValueError(
                "a set of weights needs exactly one of values, column, traits and groups. "
                "groups may also stand beside a column or traits."
            )
        return self


class Recipe(PlanTable):
    """One option for every choice. Unset weights mean the plan's first set, if it has one."""

    missing: Missing = "worst"
    summary: Summary = "mean"
    scale: Scale = "declared"
    metric_weights: Text = ""
    combine: Combine = "weighted_sum"
    scenario_weights: Text = ""
    pool: Pool = "mean"
    ties: Ties = "average"
    # What the options `fallback` and `shifted_geometric_mean` need.
    fallback: Text | None = None
    shift: Annotated[Number, Field(ge=0)] | None = None

    def but(self, **options: str) -> Self:
        """The same recipe with these options changed."""
        return self.model_copy(update=options)


class Alternatives(PlanTable):
    missing: Annotated[tuple[Missing, ...], Listed] | None = None
    summary: Annotated[tuple[Summary, ...], Listed] | None = None
    scale: Annotated[tuple[Scale, ...], Listed] | None = None
    metric_weights: Texts | None = None
    combine: Annotated[tuple[Combine, ...], Listed] | None = None
    scenario_weights: Texts | None = None
    pool: Annotated[tuple[Pool, ...], Listed] | None = None
    ties: Annotated[tuple[Ties, ...], Listed] | None = None


class Checks(PlanTable):
    min_tilt: Annotated[Number, Field(ge=1)] = 1.5
    level: Level = 0.95
    equivalence: Annotated[Number, Field(ge=0)] = 0.0
    require: Texts | None = None


class ClaimPlan(PlanTable):
    """The `[claim]` table. If it is empty, the claim is that the winner is first."""

    method: Text | None = None
    beats: Texts = ()
    within: Annotated[Whole, Field(ge=1)] | None = None


class Effort(PlanTable):
    """The `[audit]` table: how much is computed, and where."""

    only: Texts = ()
    top: Annotated[Whole, Field(ge=2)] = 30
    resamples: Annotated[Whole, Field(ge=20)] = 1000
    seed: Annotated[Whole, Field(ge=0)] = 0
    full: StrictBool = False
    jobs: Annotated[Whole, Field(ge=1)] | None = None


class Origin(PlanTable):
    """Where a plan came from and what has overridden it since. Never part of the file."""

    folder: Path = Path()
    sha256: str | None = None
    departures: tuple[str, ...] = ()
    # Settings such as --anchors change a metric without selecting it, as [metrics] would.
    adjustments: dict[str, MetricPlan] = {}
    # A file that someone sent must not be able to send data to a cluster.
    scheduler: str | None = None


class Plan(PlanTable):
    version: Annotated[Literal[1], BeforeValidator(finite)] = Field(default=1, alias="schema")
    title: str | None = None
    rationale: str | None = None
    data: Data = Data()
    metrics: dict[str, MetricPlan] = {}
    metric_weights: dict[str, WeightSet] = {}
    scenario_weights: dict[str, WeightSet] = {}
    recipe: Recipe = Recipe()
    alternatives: Alternatives = Alternatives()
    claim: ClaimPlan = ClaimPlan()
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
        grouped = {
            "scenario_weights": self.data.groups,
            "metric_weights": any(metric.group for metric in self.metrics.values()),
        }
        weights = {
            choice: getattr(self.recipe, choice)
            or next(iter(getattr(self, choice)), GROUPED if grouped[choice] else "equal")
            for choice in WEIGHT_CHOICES
        }
        return self.recipe.but(**weights)

    def with_origin(self, **changes: Any) -> "Plan":
        plan = self.model_copy()
        plan._origin = self._origin.model_copy(update=changes)
        return plan

    @model_validator(mode="after")
    def _usable_sets(self) -> Self:
        for choice in WEIGHT_CHOICES:
            for name, stated in getattr(self, choice).items():
                if name in CHOICES[choice]:
                    raise ValueError(f"[{choice}.{name}] has an option's name. Rename the set.")
                if choice == "metric_weights" and not (stated.values or stated.groups):
                    raise ValueError(
                        f"[{choice}.{name}] can only be given by `values` or `groups`."
                    )
        return self
