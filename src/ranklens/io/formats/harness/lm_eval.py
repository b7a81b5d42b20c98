"""The results and the per-item logs of lm-evaluation-harness."""

import json
import re
from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from ranklens.io.formats.documents import Json
from ranklens.io.formats.files import File
from ranklens.io.formats.harness.evaluation import (
    NO_FILTER,
    TIMESTAMP,
    Evaluation,
    aggregates,
    document_at,
    scores,
    stated_revision,
    time_in_name,
)

ITEM_LOG = re.compile(rf"samples_(.+)_({TIMESTAMP.pattern})\.jsonl")
# The arguments that pick other weights under the same name.
_VARIANTS = ("peft", "delta", "subfolder", "gguf_file")
# The options that leave the scores as they are.
_LOGISTICS = ("batch_size", "batch_sizes", "device", "use_cache", "no_cache", "bootstrap_iters")


def results(file: File, path: Path, document: Json) -> Evaluation | None:
    is_ours = {"versions", "configs", "n-shot"} & {*document}
    if not (is_ours and isinstance(document.get("results"), dict)):
        return None
    members = {
        group: [name for name in names if name != group]
        for group, names in (document.get("group_subtasks") or {}).items()
    }
    groups = {*(document.get("groups") or ()), *(name for name in members if members[name])}
    rows, stored = [], []
    for name, entry in document["results"].items():
        if name in groups:
            stored += aggregates(name, entry, _descendants(name, members) - groups)
        else:
            items = _sizes(document, name).get("effective") or entry.get("samples")
            rows += scores(entry, task=name, shots=_shots(document, name), items=items)
    parents = {name: group for group, names in members.items() for name in names}
    return replace(_run(file, document, path.stem, rows), parents=parents, aggregates=stored)


def item_log(file: File, path: Path) -> Evaluation | None:
    if not (named := ITEM_LOG.fullmatch(path.name)):
        return None
    task, stamp = named.groups()
    # The results have the log's timestamp, after `results` or after a name that the user chose.
    beside = sorted(path.parent.glob(f"*_{stamp}.json"))
    document = document_at(beside[0]) if beside else {}
    config = (document.get("configs") or {}).get(task, {})
    # Any other metric, such as perplexity, is not the mean of what is logged for the items.
    not_means = {"doc_id", "target", "perplexity"} | {
        spec.get("metric")
        for spec in config.get("metric_list") or ()
        if spec.get("aggregation", "mean") != "mean"
    }
    items = [json.loads(line) for line in file.content().splitlines() if line.strip()]
    entry = document.get("results", {}).get(task, {})
    named_filters = list(dict.fromkeys(row["filter"] for row in scores(entry)))
    rows = []
    for item, applied in zip(items, _filters(items, named_filters), strict=True):
        # Item 1 of one task has nothing to do with item 1 of another.
        labels = {"task": task, "item": f"{task} {item['doc_id']}", "filter": applied}
        labels |= {"doc_hash": item.get("doc_hash"), "shots": _shots(document, task)}
        rows += [
            labels | {"metric": metric, "value": float(value)}
            for metric, value in item.items()
            if isinstance(value, int | float) and metric not in not_means
        ]
    run = _run(file, document, path.resolve().parent.name.replace("__", "/"), rows)
    keys = {"scenario": "task", "replicate": "item"}
    return replace(run, keys=keys, aggregates=aggregates(task, entry, {task}))


def _filters(items: list[Json], named: list[str]) -> list[str]:
    """Up to 0.4.5 a log names no filter, and has each item once for each filter, in their order."""
    if all("filter" in item for item in items):
        return [item["filter"] for item in items]
    seen: Counter[object] = Counter()
    positions = []
    for item in items:
        positions.append(seen[item["doc_id"]])
        seen[item["doc_id"]] += 1
    n_filters = max(seen.values())
    if len(named) != n_filters:
        named = [f"filter-{k + 1}" for k in range(n_filters)] if n_filters > 1 else [NO_FILTER]
    return [named[position] for position in positions]


def _run(file: File, document: Json, otherwise: str, rows: list[Json]) -> Evaluation:
    """The rows, with what the results say of the run. `otherwise` names a model without a name."""
    config = document.get("config") or {}
    arguments = config.get("model_args") or {}
    if isinstance(arguments, str):
        arguments = dict(pair.strip().partition("=")[::2] for pair in arguments.split(","))
    names = [document.get("model_name"), *map(arguments.get, ("pretrained", "model", "engine"))]
    variants = [stated_revision(arguments.get("revision")), *map(arguments.get, _VARIANTS)]
    tasks = {row["task"] for row in rows}
    options = {key: value for key, value in config.items() if key not in _LOGISTICS}
    options |= {key: document.get(key) for key in ("chat_template", "system_instruction")}
    time = time_in_name(file)
    if isinstance(date := document.get("date"), int | float):
        time = f"{datetime.fromtimestamp(date, UTC):%Y-%m-%dT%H-%M-%S.%f}"
    return Evaluation(
        file=file,
        model=str(next(filter(None, names), otherwise)),
        revision="+".join(map(str, filter(None, variants))),
        rows=rows,
        higher=_higher(document, tasks),
        limits={task: limit for task in sorted(tasks) if (limit := _limit(document, task))},
        task_versions=document.get("versions") or {},
        time=time,
        options=options,
    )


def _descendants(group: str, members: dict[str, list[str]]) -> set[str]:
    found: set[str] = set()
    generation = {group}
    while generation := {name for each in generation for name in members.get(each, ())} - found:
        found |= generation
    return found


def _sizes(document: Json, task: str) -> Json:
    return dict((document.get("n-samples") or {}).get(task, {}))


def _shots(document: Json, task: str) -> object:
    """0.3 has one number for the whole run."""
    for_all = (document.get("config") or {}).get("num_fewshot")
    return (document.get("n-shot") or {}).get(task, for_all)


def _limit(document: Json, task: str) -> str | None:
    if sizes := _sizes(document, task):
        seen, whole = sizes["effective"], sizes["original"]
        return f"{seen:,} of {whole:,} items" if seen < whole else None
    if limit := (document.get("config") or {}).get("limit"):
        return f"{100 * limit:g}% of the items" if limit < 1 else f"at most {limit:,.0f} items"
    return None


def _higher(document: Json, tasks: set[str]) -> set[tuple[str, bool]]:
    stated = set()
    for task in tasks:
        specs = (document.get("configs") or {}).get(task, {}).get("metric_list") or ()
        flags = {str(spec.get("metric")): spec.get("higher_is_better") for spec in specs}
        summary = (document.get("higher_is_better") or {}).get(task) or {}
        flags |= {metric: up for metric, up in summary.items() if up is not None}
        stated |= {(metric, up) for metric, up in flags.items() if isinstance(up, bool)}
    return stated
