"""Rank tools from arrays of scores, on the same kernels as the engine.

Here a *tool* is what the rest of ranklens calls a method, a *dataset* is a scenario, and a *method*
is a rule that combines metrics.
"""

from ranklens.cards import polarities_for, registry_context
from ranklens.mcda.companions import (
    AggregationAgreementReport,
    LeaveOneDatasetOutReport,
    RunResult,
    SMAAReport,
    aggregation_agreement,
    leave_one_dataset_out,
    run,
    smaa,
)
from ranklens.mcda.sensitivity import RankSensitivityReport, ToolRankSensitivity, rank_sensitivity

__all__ = [
    "AggregationAgreementReport",
    "LeaveOneDatasetOutReport",
    "RankSensitivityReport",
    "RunResult",
    "SMAAReport",
    "ToolRankSensitivity",
    "aggregation_agreement",
    "leave_one_dataset_out",
    "polarities_for",
    "rank_sensitivity",
    "registry_context",
    "run",
    "smaa",
]
