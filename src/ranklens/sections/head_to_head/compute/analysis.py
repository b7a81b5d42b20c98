"""The whole gap, with what a table adds to it: other units, and the items that differ."""

from contextlib import suppress
from typing import Any

import numpy as np

from ranklens.benchmark.pairing import partners
from ranklens.checks.study import Study
from ranklens.core.arrays import Floats
from ranklens.core.options import CannotRun
from ranklens.engine import Baseline, Claim, Experiment
from ranklens.records.columns import labels_at
from ranklens.sections.head_to_head.compute.overall import overall
from ranklens.sections.head_to_head.compute.parts import tested_gap, with_parts
from ranklens.sections.head_to_head.compute.units import (
    has_ratio,
    is_in_seconds,
    points_in_a_unit,
    ratio_ends,
)
from ranklens.sections.head_to_head.result import ITEMS, HeadToHead
from ranklens.tables.study import TableStudy


def whole_gap(study: Study) -> HeadToHead:
    """All that a headline needs, which leaves out the costly parts."""
    found = overall(study)
    if not isinstance(study, TableStudy):
        return found
    baseline, declared = study.baseline, study.baseline.pipeline
    fields = {"points": points_in_a_unit(baseline), "in_seconds": is_in_seconds(baseline)}
    own, other = baseline.shown_scores[[study.claim.subject, study.claim.closest_rival]]
    if has_ratio(declared) and own > 0 and other > 0:
        ends = ratio_ends(declared, np.array(own), _interval_from_logs(found, study))
        fields |= {"ratio": own / other, "ratio_low": ends[0], "ratio_high": ends[1]}
    return HeadToHead.model_validate(dict(found) | fields)


def head_to_head(study: Study) -> HeadToHead:
    found = study.once(whole_gap).model_copy(update={"caveats": study.cut_from_checks})
    if not isinstance(study, TableStudy):
        return found
    return with_parts(found.model_copy(update=_items(study.baseline, study.claim)), study)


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
            (low, high, _), _ = tested_gap(experiment, study, found.level)
            # The two scales can disagree on a close call, and the gap's test is the audit's.
            if (low <= 0 <= high) == (found.low <= 0 <= found.high):
                return np.array([low, high])
    return unknown


def _items(baseline: Baseline, claim: Claim) -> dict[str, Any]:
    """Of paired items that score 0 or 1, those that only one of the two methods has right.

    Without replicates, each scenario is an item. A failed run is neither right nor wrong, so an
    item that one method lacks is left out.
    """
    inputs, measured, bench = baseline.pipeline.inputs, baseline.pipeline.measured, baseline.bench
    one_metric = measured.comparable_runs.tolist() == [True]
    is_paired = measured.paired or baseline.n_replicates == 1
    if not (one_metric and is_paired and inputs.is_rate[0]):
        return {}
    pair = np.array([claim.subject, claim.closest_rival])
    runs = measured.values[:, 0, pair]
    compared = baseline.counted & partners(measured.recorded[:, 0, pair])[:, 0, 1]
    shared = ~np.isnan(runs).any(1) & compared[:, None]
    if not shared.any():
        return {}
    own, other = (runs == (1 if inputs.all_higher else 0)).swapaxes(0, 1)
    scenarios, positions = np.nonzero(shared & (own != other))
    is_rivals = other[scenarios, positions]
    return {
        "items": ITEMS.of(
            scenario=labels_at(bench.scenarios, scenarios),
            item=list(map(bench.run_label, scenarios.tolist(), positions.tolist())),
            only=labels_at(baseline.names(pair), 1 * is_rivals),
        ),
        "shared_items": int(shared.sum()),
        "only_subject": int((~is_rivals).sum()),
        "only_rival": int(is_rivals.sum()),
    }
