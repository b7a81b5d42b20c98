"""Other ways to state a gap: in points if the score is a share, in seconds, and as a ratio."""

import numpy as np

from ranklens.cards import is_duration
from ranklens.core.arrays import Floats, divide
from ranklens.engine import Baseline, Pipeline
from ranklens.engine.table_properties import natural_range
from ranklens.io.formats.timings.dialects import DIRECTIONS


def has_ratio(pipeline: Pipeline) -> bool:
    if pipeline.pool.in_logs:
        return not pipeline.pool.shifted
    metric = pipeline.inputs.specs[0]
    return _in_own_units(pipeline) and metric.better == "lower" and is_duration(metric.name)


def ratio_ends(pipeline: Pipeline, own: Floats, gap_ends: Floats) -> Floats:
    """From the ends (2, ...) of a gap that was tested in logs, which hold `own` score fixed."""
    of_rival = own + pipeline.score_sign * gap_ends
    return np.sort(np.where(of_rival <= 0, np.inf, divide(own, of_rival)), axis=0)


def is_in_seconds(baseline: Baseline) -> bool:
    """A timing tool's own times are read as seconds. The user's counters may be in any unit."""
    is_time = DIRECTIONS.get(baseline.bench.metrics[0]) == "lower"
    return bool(baseline.bench.source.sittings) and is_time and _in_own_units(baseline.pipeline)


def _in_own_units(pipeline: Pipeline) -> bool:
    is_distance = pipeline.inputs.specs[0].target is not None
    return pipeline.unscaled and not is_distance and not pipeline.pool.depends_on_rivals


def points_in_a_unit(baseline: Baseline) -> float | None:
    inputs = baseline.pipeline.inputs
    # A bounded loss, such as the Brier score, is no share of anything.
    may_be_share = inputs.all_higher or inputs.is_rate[0]
    if not (_in_own_units(baseline.pipeline) and may_be_share):
        return None
    low, high = natural_range(baseline, 0)
    return 100 / high if low == 0 and high in (1, 100) else None
