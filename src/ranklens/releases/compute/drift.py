"""Timings from a single sitting, whose runs cannot show how much the machine drifts.

A busy machine slows all of a sitting's runs, and their mean most of all. So a slowdown is judged by
the medians, and has to exceed both an allowance and what the sittings' own scatter suggests.
"""

from collections.abc import Iterator
from typing import Any

import polars as pl

from ranklens.records.columns import Columns
from ranklens.releases.compute.cells import SharedCells
from ranklens.releases.result import WORSE

# The allowance grows with the disagreement between a suite's changes. It is capped because a change
# of the code can cause that too.
_LEAST_ALLOWANCE, _MOST_ALLOWANCE = 1.25, 1.4
# About four standard deviations of normal noise.
_MEDIAN_DEVIATIONS = 6
_TIMED = Columns(
    method=str, scenario=str, metric=str, old=float, new=float, slowdown=float, scatter=float
)


def beyond_drift(cells: SharedCells) -> pl.DataFrame:
    """The medians of each result that rests on one sitting in either release.

    The `reason` is null where drift could explain their change.
    """
    plan = cells.new.plan
    timed = _TIMED.of_rows(() if plan.data.dependence == "independent" else _timed_once(cells))
    change = pl.col("slowdown").log()
    deviation = (change - change.median()).abs().median().over("method", "metric")
    allowance = (_MEDIAN_DEVIATIONS * deviation).exp().clip(_LEAST_ALLOWANCE, _MOST_ALLOWANCE)
    is_slower = pl.col("slowdown") > pl.max_horizontal(allowance, "scatter")
    matters = (pl.col("new") - pl.col("old")).abs() > plan.checks.equivalence
    judged = timed.with_columns(reason=pl.when(is_slower & matters).then(pl.lit("slower")))
    return WORSE.of(**judged.with_columns(p_value=None).to_dict())


def _timed_once(cells: SharedCells) -> Iterator[dict[str, Any]]:
    better = {metric.name: metric.better for metric in cells.new.specs}
    methods, scenarios = {*cells.methods}, {*cells.scenarios}
    before, after = cells.old.source.sittings, cells.new.source.sittings
    for key in before.keys() & after.keys():
        (method, scenario, metric), old, new = key, before[key], after[key]
        is_shared = method in methods and scenario in scenarios
        has_ratio = better.get(metric) in ("lower", "higher") and min(old.median, new.median) > 0
        if is_shared and has_ratio and min(old.count, new.count) == 1:
            ratio = new.median / old.median
            yield {
                "method": method,
                "scenario": scenario,
                "metric": metric,
                "old": old.median,
                "new": new.median,
                "slowdown": ratio if better[metric] == "lower" else 1 / ratio,
                "scatter": old.scatter * new.scatter,
            }
