"""Where lm-evaluation-harness, lighteval and MTEB each keep their scores."""

import json
import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

ITEM_LOG = re.compile(r"samples_(.+)_(\d{4}-\d\d-\d\dT[\d.-]+)\.jsonl")
MTEB_MODEL = "model_meta.json"
_Json = dict[str, Any]


@dataclass(frozen=True)
class Evaluation:
    """What one file says of one model. Each row has at least a task, a metric and a value."""

    model: str
    version: str
    rows: list[_Json]
    directions: dict[str, str]
    # The settings that describe the rows.
    keys: _Json = field(default_factory=lambda: {"scenario": "task"})


def evaluation(path: Path, content: bytes) -> Evaluation | None:
    """None if no harness wrote the file."""
    if named := ITEM_LOG.fullmatch(path.name):
        items = [json.loads(line) for line in content.splitlines() if line.strip()]
        return _item_log(path, named[1], items, _beside(path, f"results_{named[2]}.json"))
    if not isinstance(document := json.loads(content), dict):
        return None
    if "mteb_version" in document and "scores" in document:
        return _mteb(path, document)
    if not isinstance(document.get("results"), dict):
        return None
    if "config_general" in document:
        return _lighteval(path, document)
    return _lm_eval(path, document) if {"versions", "configs", "n-shot"} & {*document} else None


def _beside(path: Path, name: str) -> _Json:
    other = path.with_name(name)
    return dict(json.loads(other.read_bytes())) if other.is_file() else {}


def _scores(entry: _Json, **labels: Any) -> list[_Json]:
    """A row for each number. A name may end in a filter, as `acc,none` does."""
    numbers = {key: value for key, value in entry.items() if isinstance(value, int | float)}
    filters = Counter(key.partition(",")[0] for key in numbers)
    rows = []
    for key, value in numbers.items():
        metric, comma, applied = key.partition(",")
        if not metric.endswith("_stderr") and key not in ("samples", "sample_len"):
            name = metric if filters[metric] == 1 or applied == "none" else key
            error = numbers.get(f"{metric}_stderr{comma}{applied}")
            rows.append(labels | {"metric": name, "value": float(value), "stderr": error})
    return rows


def _directions(rows: list[_Json], higher: dict[Any, Any]) -> dict[str, str]:
    stated = {row["metric"]: higher.get(row["metric"].partition(",")[0]) for row in rows}
    return {
        name: "higher" if up else "lower" for name, up in stated.items() if isinstance(up, bool)
    }


def _lm_eval(path: Path, document: _Json) -> Evaluation:
    subtasks = document.get("group_subtasks") or {}
    parents = {task: group for group, tasks in subtasks.items() for task in tasks if task != group}
    averages = {*parents.values(), *(document.get("groups") or ())}
    rows = []
    for task, entry in document["results"].items():
        if task in averages:
            continue
        line = [task]
        while line[0] in parents and parents[line[0]] not in line:
            line.insert(0, parents[line[0]])
        labels = {"group": line[0]} if parents else {}
        if parents.keys() & averages:
            labels["subgroup"] = line[1] if len(line) > 2 else line[0]
        rows += _scores(entry, task=task, **labels, shots=document.get("n-shot", {}).get(task))
    return Evaluation(*_model(document, path.stem), rows, _directions(rows, _higher(document)))


def _metrics(document: _Json) -> list[_Json]:
    configs = (document.get("configs") or {}).values()
    return [spec for config in configs for spec in config.get("metric_list") or ()]


def _higher(document: _Json) -> dict[Any, Any]:
    higher = {spec.get("metric"): spec.get("higher_is_better") for spec in _metrics(document)}
    for stated in (document.get("higher_is_better") or {}).values():
        higher |= {metric: up for metric, up in stated.items() if up is not None}
    return higher


def _model(document: _Json, otherwise: str) -> tuple[str, str]:
    """The name and version of the model that lm-evaluation-harness ran."""
    arguments = (document.get("config") or {}).get("model_args") or {}
    if isinstance(arguments, str):
        arguments = dict(pair.strip().partition("=")[::2] for pair in arguments.split(","))
    names = [document.get("model_name"), *map(arguments.get, ("pretrained", "model", "engine"))]
    version = "+".join(str(arguments[key]) for key in ("revision", "peft") if arguments.get(key))
    return str(next(filter(None, names), otherwise)), version


def _item_log(path: Path, task: str, items: list[_Json], results: _Json) -> Evaluation:
    # Any other metric, such as perplexity, is not the mean of what is logged for the items.
    not_means = {
        s.get("metric") for s in _metrics(results) if s.get("aggregation", "mean") != "mean"
    }
    not_means |= {"doc_id", "perplexity"}
    several = len({item.get("filter") for item in items}) > 1
    rows = []
    for item in items:
        applied = item["filter"] if several else "none"
        # Item 1 of one task has nothing to do with item 1 of another.
        labels = {"task": task, "item": f"{task} {item['doc_id']}"}
        for metric, value in item.items():
            if isinstance(value, int | float) and metric not in not_means:
                name = metric if applied == "none" else f"{metric},{applied}"
                rows.append(labels | {"metric": name, "value": float(value)})
    model = _model(results, path.resolve().parent.name.replace("__", "/"))
    keys = {"scenario": "task", "replicate": "item"}
    return Evaluation(*model, rows, _directions(rows, _higher(results)), keys)


def _lighteval(path: Path, document: _Json) -> Evaluation:
    """A task is named like `suite|name:subset|shots`."""
    rows = []
    for task, entry in document["results"].items():
        group, _, subset = task.split("|")[-2:][0].partition(":")
        if task != "all" and subset != "_average":
            rows += _scores(entry, task=task, group=group)
    higher: _Json = {}
    for config in (document.get("config_tasks") or {}).values():
        for spec in config.get("metrics") or config.get("metric") or ():
            if isinstance(spec, dict):
                up = spec.get("higher_is_better")
                higher |= up if isinstance(up, dict) else {str(spec.get("metric_name")): up}
    general = document["config_general"]
    model, version = general.get("model_name") or path.stem, general.get("model_sha") or ""
    return Evaluation(model, version, rows, _directions(rows, higher))


def _mteb(path: Path, document: _Json) -> Evaluation:
    """The folders are the model's name and its revision."""
    rows = []
    for split, entries in document["scores"].items():
        for entry in entries:
            subset = entry.get("hf_subset", "default")
            rows += _scores(entry, task=document["task_name"], split=split, subset=subset)
    folder = path.resolve().parent
    model = _beside(path, MTEB_MODEL).get("name") or folder.parent.name.replace("__", "/")
    keys = {"scenario": ("task", "split", "subset"), "metrics": "main_score", "groups": "task"}
    return Evaluation(model, folder.name, rows, {"main_score": "higher"}, keys)
