"""Inspect's logs, as tables with one score of one item in each row."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean

import polars as pl

from ranklens.errors import Answer, InputError, Question, asking
from ranklens.findings import Finding, info, warning
from ranklens.io.formats.documents import (
    as_written_by,
    marked_document,
    method_field,
    on_other_files,
)
from ranklens.io.formats.files import File, hashed, with_fields
from ranklens.io.formats.inspect_logs.archive import read_archive
from ranklens.io.formats.inspect_logs.log import Log, is_log, parse_log
from ranklens.io.table import Sheet
from ranklens.plan import Plan
from ranklens.text import phrases

_MARK = re.compile(rb'"task_id"\s*:')
# What Inspect writes beside the logs of a set.
_MANIFESTS = ("logs.json", "listing.json", "eval-set.json")
Logs = list[tuple[File, Log]]


def read_inspect(files: Sequence[File], plan: Plan) -> list[Sheet]:
    """A sheet for each log. None, if there are no logs."""
    if not (logs := [(file, log) for file in files if (log := _log(file, plan))]):
        return []
    known = {file.name for file, _ in logs} | {f.name for f in files if f.base_name in _MANIFESTS}
    findings = on_other_files(files, known, "Inspect")
    logs = _without_retried(logs, findings)
    logs = _without_reruns(_with_task_arguments(logs), plan, findings)
    if not (plan.data.replicate_rows or plan.data.replicate):
        _refuse_different_items(logs)
    findings += _on_runs(logs)
    by_task = defaultdict(list)
    for _, log in logs:
        by_task[log.task].append(log)
    sheets = [_sheet(file, log, by_task[log.task], plan) for file, log in logs]
    return [replace(sheets[0], findings=tuple(findings)), *sheets[1:]]


def _log(file: File, plan: Plan) -> Log | None:
    with as_written_by("Inspect", file):
        if file.base_name.lower().endswith(".eval"):
            return parse_log(read_archive(file.name, file.content()))
        document = marked_document(file, _MARK, plan.data)
        return parse_log(document) if document and is_log(document) else None


def _without_retried(logs: Logs, findings: list[Finding]) -> Logs:
    """A retry writes a whole new log, and leaves the one that stopped."""
    last: dict[str, tuple[bool, float]] = {}
    for _, log in logs:
        attempt = (log.finished, log.created)
        last[log.task_id] = max(attempt, last.get(log.task_id, attempt))
    retried = [
        file.name for file, log in logs if not log.finished and last[log.task_id] > (0, log.created)
    ]
    if retried:
        message = f"Not read, since they stopped and were retried: {phrases.listing(retried)}."
        findings.append(info("files_not_read", message))
    return [(file, log) for file, log in logs if file.name not in retried]


def _with_task_arguments(logs: Logs) -> Logs:
    """A task that was run with different arguments is several tasks."""
    values = defaultdict(set)
    for _, log in logs:
        for name, value in log.arguments.items():
            values[log.task, name].add(repr(value))
    renamed = []
    for file, log in logs:
        varying = [f"{k}={v}" for k, v in log.arguments.items() if len(values[log.task, k]) > 1]
        task = f"{log.task} ({', '.join(varying)})" if varying else log.task
        renamed.append((file, replace(log, task=task)))
    return renamed


def _without_reruns(logs: Logs, plan: Plan, findings: list[Finding]) -> Logs:
    data = plan.data
    if "file" in (*data.method, *data.scenario, *data.replicate) and not data.latest:
        return logs
    runs: dict[tuple[str, ...], Logs] = defaultdict(list)
    for file, log in sorted(logs, key=lambda each: each[1].created):
        runs[log.model, log.task, *file.fields.values()].append((file, log))
    reruns = [each for each in runs.values() if len(each) > 1]
    unlike = [each for each in reruns if any(log.options != each[0][1].options for _, log in each)]
    tied = [each for each in reruns if each[-2][1].created == each[-1][1].created]
    if tied or (reruns and not data.latest):
        *_, (earlier, _), (later, log) = (tied or unlike or reruns)[0]
        text = (
            f"{earlier.name} and {later.name} both hold {log.model!r} on {log.task!r}. Leave one "
            "out. If they are different methods, give each a folder, and name the files like "
            "'{method}/*.eval'."
        )
        answers = [] if tied else [Answer({"latest": True}, "the last run of each task counts")]
        raise asking([Question(text, answers, likely=not unlike)])
    if outdated := [file.name for each in reruns for file, _ in each[:-1]]:
        findings.append(info("latest_runs", f"Later runs replace {phrases.listing(outdated)}."))
    return [(file, log) for file, log in logs if file.name not in outdated]


def _refuse_different_items(logs: Logs) -> None:
    """Inspect numbers samples that have no id by their place, which a shuffle changes."""
    first: dict[tuple[str, str], tuple[str, str]] = {}
    for file, log in logs:
        for label, item in log.items.items():
            if item.prompt is None:
                continue
            other, prompt = first.setdefault((log.task, label), (file.name, item.prompt))
            if prompt != item.prompt:
                text = (
                    f"Sample {label!r} of {log.task!r} has one input in {other} and another in "
                    f"{file.name}, so the samples cannot be paired by their ids."
                )
                unpaired = Answer({"replicate_rows": True}, "each log's samples count unpaired")
                by_id = Answer({"replicate": ["item"]}, "they are the same samples, reworded")
                raise asking([Question(text, [unpaired, by_id])])


def _on_runs(logs: Logs) -> Iterator[Finding]:
    if stopped := [file.name for file, log in logs if not log.finished]:
        message = f"Stopped early: {phrases.listing(stopped)}. Samples not run count as failed."
        yield warning("run_stopped", message)
    limited = [
        f"{log.model} saw {len(log.items):,} of {log.dataset_size:,} samples of {log.task}"
        for _, log in logs
        if len(log.items) < log.dataset_size
    ]
    if limited:
        yield warning("run_limited", f"Some runs were limited: {_first_few(limited)}.")
    if differences := [text for _, log in logs for text in _unlike_stored(log)]:
        message = (
            f"The mean over samples and epochs is not Inspect's own score for "
            f"{_first_few(differences)}. The task may reduce epochs or value grades otherwise."
        )
        yield warning("stored_score_differs", message)


def _first_few(clauses: list[str]) -> str:
    more = f"; and {len(clauses) - 3} more" if len(clauses) > 3 else ""
    return "; ".join(clauses[:3]) + more


def _unlike_stored(log: Log) -> Iterator[str]:
    for score, stored in log.stored.items():
        means = [item.mean(score) for item in log.items.values()]
        numbers = [mean for mean in means if isinstance(mean, float)]
        if numbers and not math.isclose(fmean(numbers), stored, abs_tol=1e-6, rel_tol=1e-6):
            yield f"{log.model} on {log.task} ({score}: {fmean(numbers):.4g}, not {stored:.4g})"


def _sheet(file: File, log: Log, same_task: list[Log], plan: Plan) -> Sheet:
    # Where every sample errored, only the other logs tell what was to be scored.
    scores = log.scores or list(dict.fromkeys(name for each in same_task for name in each.scores))
    if not log.items or not scores:
        cause = "was run without scores or samples in its log" if log.finished else "did not finish"
        raise InputError(
            f"{file.name} holds no scored samples: it {cause}. Run it again, or leave it out."
        )
    # Tasks grade with different scorers, and the one that gives the accuracy lines them up.
    accuracies = {name for each in same_task for name in each.accuracies}
    is_renamed = len(accuracies) == 1 and not accuracies & plan.metrics.keys()
    names = dict.fromkeys(accuracies, "accuracy") if is_renamed else {}
    rows = []
    for label, item in log.items.items():
        for score in scores:
            value = None if item.errored else item.mean(score)
            # Item 1 of one task has nothing to do with item 1 of another.
            labels = (log.task, f"{log.task} {label}", names.get(score, score))
            rows.append((*labels, None if value is None else str(value)))
    schema = dict.fromkeys(("task", "item", "metric", "value"), pl.String)
    cells = pl.DataFrame(rows, schema, orient="row")
    if (method := method_field(file.fields)) is None:
        cells = cells.select(pl.lit(log.model).alias("model"), pl.all())
    implied = {"method": method or "model", "scenario": "task", "value_column": "value"}
    if not plan.data.replicate_rows:
        implied["replicate"] = "item"
    numbers = pl.int_range(len(cells), eager=True) // len(scores) + 1
    sheet = Sheet(file.name, cells, numbers, "sample", file=file.name, implied=implied)
    directions = dict.fromkeys(accuracies - names.keys(), "higher")
    sheet = replace(sheet, sha256=hashed(file.content()), directions=directions)
    return with_fields(sheet, file.fields)
