"""The plan: the data, the metrics, the recipe and its plausible alternatives."""

from ranklens.plan.data import Data, MetricPlan, Simulation
from ranklens.plan.loading import load_plan
from ranklens.plan.models import Plan, Recipe, WeightSet
from ranklens.plan.settings import (
    READING_SETTINGS,
    check_patterns,
    matches,
    matching,
    with_settings,
)

__all__ = [
    "READING_SETTINGS",
    "Data",
    "MetricPlan",
    "Plan",
    "Recipe",
    "Simulation",
    "WeightSet",
    "check_patterns",
    "load_plan",
    "matches",
    "matching",
    "with_settings",
]
