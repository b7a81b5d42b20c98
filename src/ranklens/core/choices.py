"""Every choice and its options, in the order of the pipeline. The first option is the default."""

from collections.abc import Mapping
from typing import Any

from ranklens.core.combining import RULES
from ranklens.core.failures import POLICIES
from ranklens.core.options import Option
from ranklens.core.pooling import POOLS
from ranklens.core.ranks import TIES
from ranklens.core.scaling import SCALES
from ranklens.core.summaries import SUMMARIES
from ranklens.core.weighting import WEIGHTINGS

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
