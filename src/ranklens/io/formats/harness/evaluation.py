"""What one file of a harness says of one model."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ranklens.io.formats.documents import Json
from ranklens.io.formats.files import File

# How harnesses date a file's name.
TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\dT[\d-]+(?:\.\d+)?")
NO_FILTER = "none"


@dataclass(frozen=True)
class Aggregate:
    """A score that the harness computed from those of some tasks."""

    name: str
    metric: str
    filter: str
    value: float
    tasks: frozenset[str]


@dataclass(frozen=True)
class Evaluation:
    file: File
    model: str
    revision: str
    # Each has at least a task, a metric, a filter and a value.
    rows: list[Json]
    # Pairs of a metric and whether higher is better. Tasks may disagree.
    higher: set[tuple[str, bool]]
    # The settings that describe the rows.
    keys: Json = field(default_factory=lambda: {"scenario": "task"})
    # The group that a task or a group is directly in.
    parents: Mapping[str, str] = field(default_factory=dict)
    aggregates: list[Aggregate] = field(default_factory=list)
    # For each task that was cut short, how, as in "2 of 40 items".
    limits: Mapping[str, str] = field(default_factory=dict)
    # For each task, something that changes when its definition or its data do.
    task_versions: Mapping[str, object] = field(default_factory=dict)
    # When it ran, as text that sorts by time. Empty if unknown.
    time: str = ""
    # The options of the run, which a rerun shares.
    options: object = None


def scores(entry: Json, **labels: Any) -> list[Json]:
    """A row for each number. A name may end in a filter, as `acc,none` does."""
    numbers = {key: value for key, value in entry.items() if isinstance(value, int | float)}
    rows = []
    for key, value in numbers.items():
        metric, comma, applied = key.partition(",")
        if not metric.endswith("_stderr") and key not in ("samples", "sample_len"):
            error = numbers.get(f"{metric}_stderr{comma}{applied}")
            score = {"metric": metric, "filter": applied or NO_FILTER, "value": float(value)}
            rows.append(labels | score | {"stderr": error})
    return rows


def aggregates(name: str, entry: Json, tasks: set[str]) -> list[Aggregate]:
    return [
        Aggregate(name, row["metric"], row["filter"], row["value"], frozenset(tasks))
        for row in scores(entry)
    ]


def ancestry(task: str, parents: Mapping[str, str]) -> list[str]:
    """A task's groups, outermost first, and then the task."""
    line = [task]
    while line[0] in parents and parents[line[0]] not in line:
        line.insert(0, parents[line[0]])
    return line


def stated_revision(revision: object) -> str:
    """`main` is what a hub gives when no revision is asked for."""
    return "" if revision in (None, "main") else str(revision)


def time_in_name(file: File) -> str:
    return stamp[0] if (stamp := TIMESTAMP.search(file.base_name)) else ""


def document_at(path: Path) -> Json:
    return dict(json.loads(path.read_bytes())) if path.is_file() else {}
