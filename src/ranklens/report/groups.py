"""Groups of scenarios and of metrics, as the tables, the files and the page show them."""

from collections.abc import Mapping
from dataclasses import dataclass

import polars as pl

from ranklens.report import failures
from ranklens.results import AuditRecord, RankingRecord


@dataclass(frozen=True)
class Witness:
    """Weights at which a rival draws level, in the form that the weight flags take."""

    # "scenario" or "metric", also where it was their groups that moved.
    noun: str
    rival: str
    weights: Mapping[str, float]


def declared_weights(result: RankingRecord, noun: str) -> dict[str, float]:
    if noun == "scenario":
        return dict(result.scenario_weights)
    return {metric.name: metric.weight or 0.0 for metric in result.metrics}


def group_of(result: RankingRecord, noun: str) -> dict[str, str]:
    """Each scenario's or metric's outermost group. It is empty if there are no groups."""
    if noun == "metric":
        grouped = any(metric.group for metric in result.metrics)
        return {metric.name: metric.group or metric.name for metric in result.metrics if grouped}
    if not result.groups:
        return {}
    partition = result.groups[0]
    return {
        s: partition.labels[at]
        for s, at in zip(result.scenario_weights, partition.group, strict=True)
    }


def are_several(result: RankingRecord) -> bool:
    """Whether at least two groups of scenarios have weight."""
    return bool(result.groups) and sum(weight > 0 for weight in result.groups[0].weights) > 1


def witnesses(result: RankingRecord) -> dict[str, Witness]:
    """By the axis of `Weights.by_axis`."""
    if not isinstance(result, AuditRecord) or not result.weights:
        return {}
    found = {}
    for axis, flips in result.weights.by_axis().items():
        noun = "metric" if axis.startswith("metric") else "scenario"
        if flips.witness and flips.rival:
            weights = flips.witness if axis == noun else _shared_out(result, noun, flips.witness)
            found[axis] = Witness(noun, flips.rival, weights)
    return found


def _shared_out(
    result: RankingRecord, noun: str, of_groups: Mapping[str, float]
) -> dict[str, float]:
    """The members of a group keep their proportions, or share equally if they have no weight."""
    declared, group = declared_weights(result, noun), group_of(result, noun)
    in_play = set(scored_scenarios(result) if noun == "scenario" else declared)
    members: dict[str, list[str]] = {}
    for label in filter(in_play.__contains__, declared):
        members.setdefault(group[label], []).append(label)
    weights = dict.fromkeys(declared, 0.0)
    for name, labels in members.items():
        total = sum(declared[label] for label in labels)
        for label in labels:
            within = declared[label] / total if total else 1 / len(labels)
            weights[label] = of_groups[name] * within
    return weights


def scored_scenarios(result: RankingRecord) -> list[str]:
    """Those in which some method has a score."""
    return result.scenarios.drop_nulls("score")["scenario"].unique(maintain_order=True).to_list()


def group_scores(result: RankingRecord) -> pl.DataFrame:
    """`by_group`, with whether each mean has `failed` runs behind it."""
    group = pl.col("scenario").replace_strict(group_of(result, "scenario"), return_dtype=pl.String)
    failing = failures.that_count(result).with_columns(group=group)
    return failures.with_failed(result.by_group, failing, "group")
