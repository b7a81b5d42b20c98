"""Other ways to state a gap: in points if the score is a share, and as a ratio."""

from contextlib import suppress

import numpy as np

from ranklens.cards import is_duration
from ranklens.core.arrays import Floats, divide
from ranklens.core.options import CannotRun
from ranklens.engine import Baseline, Experiment, Pipeline
from ranklens.engine.table_properties import natural_range
from ranklens.sections.head_to_head.compute.retest import tested_gap
from ranklens.sections.head_to_head.result import HeadToHead
from ranklens.tables.study import TableStudy


def with_units(found: HeadToHead, study: TableStudy) -> HeadToHead:
    baseline, declared = study.baseline, study.baseline.pipeline
    fields = {"points": _points(baseline)}
    own, other = baseline.shown_scores[[study.claim.subject, study.claim.closest_rival]]
    if has_ratio(declared) and own > 0 and other > 0:
        ends = ratio_ends(declared, np.array(own), _interval_from_logs(found, study))
        fields |= {"ratio": own / other, "ratio_low": ends[0], "ratio_high": ends[1]}
    return HeadToHead.model_validate(dict(found) | fields)


def has_ratio(pipeline: Pipeline) -> bool:
    if pipeline.pool.in_logs:
        return not pipeline.pool.shifted
    metric = pipeline.inputs.specs[0]
    return _in_own_units(pipeline) and metric.better == "lower" and is_duration(metric.name)


def ratio_ends(pipeline: Pipeline, own: Floats, gap_ends: Floats) -> Floats:
    """From the ends (2, ...) of a gap that was tested in logs, which hold `own` score fixed."""
    of_rival = own + pipeline.score_sign * gap_ends
    return np.sort(np.where(of_rival <= 0, np.inf, divide(own, of_rival)), axis=0)


def _interval_from_logs(found: HeadToHead, study: TableStudy) -> Floats:
    """NaN for arithmetic means over several scenarios, whose gap says nothing sure of the ratio."""
    baseline, declared, unknown = study.baseline, study.baseline.pipeline, np.full(2, np.nan)
    if found.low is None or found.high is None:
        return unknown
    if declared.pool.in_logs:
        return np.array([found.low, found.high])
    if baseline.counted.sum() == 1 and not declared.pool.of_runs:
        # In one scenario the geometric mean is the same score.
        with suppress(CannotRun):
            in_logs = declared.under(pool="geometric_mean")
            experiment = Experiment(in_logs, baseline.methods, baseline.precision)
            low, high, _ = tested_gap(experiment, study, found.level)
            # The two scales can disagree on a close call, and the gap's test is the audit's.
            if (low <= 0 <= high) == (found.low <= 0 <= found.high):
                return np.array([low, high])
    return unknown


def _in_own_units(pipeline: Pipeline) -> bool:
    is_distance = pipeline.inputs.specs[0].target is not None
    return pipeline.unscaled and not is_distance and not pipeline.pool.depends_on_rivals


def _points(baseline: Baseline) -> float | None:
    inputs = baseline.pipeline.inputs
    # A bounded loss, such as the Brier score, is no share of anything.
    may_be_share = inputs.all_higher or inputs.is_rate[0]
    if not (_in_own_units(baseline.pipeline) and may_be_share):
        return None
    low, high = natural_range(baseline, 0)
    return 100 / high if low == 0 and high in (1, 100) else None
