"""Every choice and its options. The first option is the default."""

from collections.abc import Mapping
from typing import Any

from ranklens.core.losses import TIES
from ranklens.core.options import Option
from ranklens.core.stages.combining import RULES
from ranklens.core.stages.failures import POLICIES
from ranklens.core.stages.pooling import POOLS
from ranklens.core.stages.scaling import SCALES
from ranklens.core.stages.summaries import SUMMARIES
from ranklens.core.stages.weighting import WEIGHTINGS

CHOICES: Mapping[str, Mapping[str, Option[Any]]] = {
    "missing": POLICIES,
    "summary": SUMMARIES,
    "scale": {"declared": Option(None, "each metric scaled as the plan declares"), **SCALES},
    "metric_weights": WEIGHTINGS,
    "combine": RULES,
    "scenario_weights": {"equal": Option(None, "equal weights", alternative=True)},
    "pool": POOLS,
    "ties": TIES,
}
# These also take the name of a set of stated weights.
WEIGHT_CHOICES = ("metric_weights", "scenario_weights")
# The set that gives each group the same weight. It exists wherever there are groups.
GROUPED = "grouped"
