"""A harness's groups, whose stored scores show how to weight the tasks and test our reading."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from statistics import fmean

from ranklens.findings import Finding, info, warning
from ranklens.io.formats.documents import Json
from ranklens.io.formats.harness.evaluation import Aggregate, Evaluation, ancestry
from ranklens.text import phrases

# For each trait that holds groups, the trait that weights the tasks within them.
WEIGHTS = {"group": "group_weight", "subgroup": "subgroup_weight"}
# A stored score, with the model that has it and that model's score on each of its tasks.
_Stored = tuple[str, Aggregate, dict[str, float]]


def agree(stored: float, computed: float) -> bool:
    """Within the rounding of a file."""
    return math.isclose(stored, computed, rel_tol=1e-5, abs_tol=1e-5)


def with_groups(
    runs: list[Evaluation], metrics: Collection[str]
) -> tuple[list[Evaluation], list[Finding]]:
    """Give every file's rows the same groups and weights, whichever file named them."""
    sizes: dict[str, float] = {}
    for row in (row for run in runs for row in run.rows if row.get("items")):
        sizes[row["task"]] = max(row["items"], sizes.get(row["task"], 0))
    stored = defaultdict(list)
    for run in runs:
        for each in _stored(run, metrics):
            stored[each[1].name].append(each)
    by_size = [
        name for name in stored if _misses(stored[name], sizes) < _misses(stored[name], None)
    ]
    tasks = dict.fromkeys(row["task"] for run in runs for row in run.rows)
    labels = _labels(tasks, {k: v for run in runs for k, v in run.parents.items()}, by_size, sizes)
    findings = []
    if by_size:
        message = (
            f"When tasks are grouped, those of {phrases.listing(by_size)} are weighted by their "
            "numbers of items, as in the stored scores."
        )
        findings.append(info("weighted_by_size", message))
    for name, scores in stored.items():
        findings += _on_stored(name, scores, sizes if name in by_size else None, labels)
    runs = [replace(run, rows=[row | labels[row["task"]] for row in run.rows]) for run in runs]
    return runs, findings


def _stored(run: Evaluation, metrics: Collection[str]) -> Iterator[_Stored]:
    values = defaultdict(list)
    for row in run.rows if run.aggregates else ():
        if row["metric"] in metrics:
            values[row["metric"].partition(",")[0], row["filter"], row["task"]].append(row["value"])
    scored = {key[:2] for key in values}
    for each in run.aggregates:
        keys = ((each.metric, each.filter, task) for task in sorted(each.tasks))
        parts = {key[2]: fmean(values[key]) for key in keys if key in values}
        is_unexplained = not each.tasks and (each.metric, each.filter) in scored
        if math.isfinite(each.value) and (parts or is_unexplained):
            yield run.model, each, parts


def _mean(parts: Mapping[str, float], weights: Mapping[str, float] | None) -> float:
    """NaN without a part, or without a part's weight."""
    if not parts:
        return math.nan
    return fmean(
        parts.values(), None if weights is None else [weights.get(t, math.nan) for t in parts]
    )


def _misses(scores: list[_Stored], weights: Mapping[str, float] | None) -> int:
    """How many of the stored scores these weights do not give."""
    return sum(not agree(each.value, _mean(parts, weights)) for _, each, parts in scores)


def _labels(
    tasks: Collection[str],
    parents: Mapping[str, str],
    by_size: Collection[str],
    sizes: Mapping[str, float],
) -> dict[str, Json]:
    lines = {task: ancestry(task, parents) for task in tasks}
    partitions = {"group": {task: line[0] for task, line in lines.items()}} if parents else {}
    if any(len(line) > 2 for line in lines.values()):
        partitions["subgroup"] = {
            t: line[1] if len(line) > 2 else line[0] for t, line in lines.items()
        }
    labels: dict[str, Json] = {task: {} for task in tasks}
    for partition, groups in partitions.items():
        is_weighted = any(group in by_size for group in groups.values())
        for task, group in groups.items():
            labels[task][partition] = group
            if is_weighted:
                labels[task][WEIGHTS[partition]] = sizes.get(task, 1) if group in by_size else 1
    return labels


def _on_stored(
    name: str,
    scores: list[_Stored],
    weights: Mapping[str, float] | None,
    labels: Mapping[str, Json],
) -> list[Finding]:
    is_a_label = any(name in each.values() for each in labels.values())
    for model, each, parts in scores:
        # A task that is in two groups has only one of them as its trait.
        ours = {t: v for t, v in parts.items() if not is_a_label or name in labels[t].values()}
        if not agree(each.value, computed := _mean(ours, weights)):
            found = f"its parts give {computed:.6g}" if ours else "does not say what it is made of"
            message = (
                f"The harness stored {each.value:.6g} as the {each.metric} of {model} on {name}, "
                f"but {found}. The stored score is not used."
            )
            return [warning("stored_score_differs", message)]
    return []
