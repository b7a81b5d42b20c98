"""The results of lighteval, where a task is named like `name:subset|shots`.

Older versions put a suite in front, as in `lighteval|piqa|0`.
"""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from ranklens.io.formats.documents import Json
from ranklens.io.formats.files import File
from ranklens.io.formats.harness.evaluation import (
    Evaluation,
    aggregates,
    scores,
    stated_revision,
    time_in_name,
)


def results(file: File, path: Path, document: Json) -> Evaluation | None:
    if "config_general" not in document or not isinstance(document.get("results"), dict):
        return None
    general, configs = document["config_general"], document.get("config_tasks") or {}
    entries = {task: entry for task, entry in document["results"].items() if task != "all"}
    rows, stored, limits = [], [], {}
    for task, entry in entries.items():
        name, _, shots = _without_suite(task).partition("|")
        group, _, subset = name.partition(":")
        if subset == "_average":
            before, _, after = task.partition("_average")
            parts = {each for each in entries if each.startswith(before) and each.endswith(after)}
            parts = {*parts, *entries.keys() & {before.removesuffix(":") + after}} - {task}
            stored += aggregates(task, entry, parts)
            continue
        config = configs.get(task) or configs.get(task.rpartition("|")[0]) or {}
        # A count that was not taken is written as -1.
        seen, whole = (config.get(f"{kind}_num_docs", -1) for kind in ("effective", "original"))
        items = seen if seen > 0 else None
        if most := general.get("max_samples"):
            items = min(items, most) if items else None
            if not items or items < whole:
                limits[task] = (
                    f"{items:,} of {whole:,} items" if items else f"at most {most:,} items"
                )
        n_shots = int(shots) if shots.isdecimal() else None
        rows += scores(entry, task=task, group=group, shots=n_shots, items=items)
    model = general.get("model_config") or {}
    hashes = {
        task: summary.get("hashes", {}).get("hash_examples")
        for task, summary in (document.get("summary_tasks") or {}).items()
        if task not in limits
    }
    return Evaluation(
        file=file,
        model=general.get("model_name") or path.stem,
        revision=stated_revision(model.get("revision", general.get("model_sha"))),
        rows=rows,
        higher=_higher(configs),
        aggregates=stored,
        limits=limits,
        task_versions=hashes,
        time=time_in_name(file),
        options=(model, general.get("max_samples")),
    )


def with_one_spelling(runs: list[Evaluation]) -> list[Evaluation]:
    """Drop a task's suite where another file has the task without one, and no other suite has."""
    spellings = defaultdict(set)
    for task in {row["task"] for run in runs for row in run.rows}:
        spellings[_without_suite(task)].add(task)
    short = {
        task: name
        for name, tasks in spellings.items()
        if name in tasks and len(tasks) == 2
        for task in tasks
    }
    if not short:
        return runs
    return [
        replace(
            run,
            rows=[row | {"task": short.get(row["task"], row["task"])} for row in run.rows],
            limits={short.get(task, task): limit for task, limit in run.limits.items()},
            aggregates=[
                replace(each, tasks=frozenset(short.get(task, task) for task in each.tasks))
                for each in run.aggregates
            ],
        )
        for run in runs
    ]


def _without_suite(task: str) -> str:
    return "|".join(task.split("|")[-2:])


def _higher(configs: Json) -> set[tuple[str, bool]]:
    stated = set()
    for config in configs.values():
        for spec in config.get("metrics") or config.get("metric") or ():
            if isinstance(spec, dict):
                flag = spec.get("higher_is_better")
                flags = flag if isinstance(flag, dict) else {str(spec.get("metric_name")): flag}
                stated |= {(metric, up) for metric, up in flags.items() if isinstance(up, bool)}
    return stated
