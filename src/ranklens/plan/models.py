"""A plan, and its tables that say how to rank and audit."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from ranklens.core.stages.choices import CHOICES, GROUPED, WEIGHT_CHOICES
from ranklens.plan.data import Data, MetricPlan, PlanTable, Simulation
from ranklens.settings import kinds
from ranklens.settings.annotations import Hint
from ranklens.settings.kinds import Listed, Texts, Weights, finite
from ranklens.settings.tables import AuditKeys, CheckKeys, ClaimKeys, RecipeKeys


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


class Recipe(PlanTable, RecipeKeys):
    """One option for every choice. Unset weights mean the plan's first set, if it has one."""

    def but(self, **options: str) -> Self:
        """The same recipe with these options changed."""
        return self.model_copy(update=options)


class Alternatives(PlanTable):
    missing: Annotated[tuple[kinds.Missing, ...], Listed] | None = None
    summary: Annotated[tuple[kinds.Summary, ...], Listed] | None = None
    scale: Annotated[tuple[kinds.Scale, ...], Listed] | None = None
    metric_weights: Texts | None = None
    combine: Annotated[tuple[kinds.Combine, ...], Listed] | None = None
    scenario_weights: Texts | None = None
    pool: Annotated[tuple[kinds.Pool, ...], Listed] | None = None
    ties: Annotated[tuple[kinds.Ties, ...], Listed] | None = None


class Checks(PlanTable, CheckKeys):
    """The `[checks]` table: what a claim must survive."""


class ClaimPlan(PlanTable, ClaimKeys):
    """The `[claim]` table. If it is empty, the claim is that the winner is first."""


class Effort(PlanTable, AuditKeys):
    """The `[audit]` table: how much is computed, and where."""


class Origin(PlanTable):
    """Where a plan came from and what has overridden it since. Never part of the file."""

    folder: Path = Path()
    sha256: str | None = None
    departures: tuple[str, ...] = ()
    # Settings such as --anchors change a metric without selecting it, as [metrics] would.
    adjustments: dict[str, MetricPlan] = {}
    # A file that someone sent must not be able to send data to a cluster.
    scheduler: str | None = None
    # One side of a diff may hold a single method, and lack one that is excluded from the other.
    is_release: bool = False


class Plan(PlanTable):
    version: Annotated[Literal[1], BeforeValidator(finite)] = Field(default=1, alias="schema")
    title: Annotated[str | None, Hint("What is compared")] = None
    rationale: Annotated[str | None, Hint("Why these metrics, scalings and weights")] = None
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
