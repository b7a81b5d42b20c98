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
    model_sheet,
    on_other_files,
)
from ranklens.io.formats.files import File
from ranklens.io.formats.inspect_logs.archive import read_archive
from ranklens.io.formats.inspect_logs.log import Log, is_log, parse_log
from ranklens.io.table import Implied, Sheet, Table
from ranklens.plan import Plan
from ranklens.text import phrases

_MARK = re.compile(rb'"task_id"\s*:')
# What Inspect writes beside the logs of a set.
_MANIFESTS = ("logs.json", "listing.json", "eval-set.json")


def read_inspect(files: Sequence[File], plan: Plan) -> Table | None:
    """None if there are no logs."""
    if not (logs := [log for file in files if (log := _log(file, plan))]):
        return None
    known = {log.file.name for log in logs} | {f.name for f in files if f.base_name in _MANIFESTS}
    findings = on_other_files(files, known, "Inspect")
    logs = _without_retried(logs, findings)
    logs = _without_reruns(_with_task_arguments(logs), plan, findings)
    if not (plan.data.replicate_rows or plan.data.replicate):
        _refuse_different_items(logs)
    findings += _on_runs(logs)
    by_task = defaultdict(list)
    for log in logs:
        by_task[log.task].append(log)
    names = {task: _renamed_scores(each, plan) for task, each in by_task.items()}
    sheets = [_sheet(log, by_task[log.task], names[log.task]) for log in logs]
    directions = {x: "higher" for log in logs for x in log.accuracies if x not in names[log.task]}
    method = logs[0].file.method_field or "model"
    settings = {"method": method, "scenario": "task", "value_column": "value"}
    if not plan.data.replicate_rows:
        settings["replicate"] = "item"
    return Table.of(sheets, Implied(settings, directions, findings))


def _log(file: File, plan: Plan) -> Log | None:
    with as_written_by("Inspect", file):
        if file.base_name.lower().endswith(".eval"):
            return parse_log(file, read_archive(file.name, file.content()))
        document = marked_document(file, _MARK, plan.data)
        return parse_log(file, document) if document and is_log(document) else None


def _without_retried(logs: list[Log], findings: list[Finding]) -> list[Log]:
    """A retry writes a whole new log, and leaves the one that stopped."""
    last: dict[str, tuple[bool, float]] = {}
    for log in logs:
        attempt = (log.finished, log.created)
        last[log.task_id] = max(attempt, last.get(log.task_id, attempt))
    stopped = [log for log in logs if not log.finished]
    retried = [log.file.name for log in stopped if last[log.task_id] > (False, log.created)]
    if retried:
        message = f"Not read, since they stopped and were retried: {phrases.listing(retried)}."
        findings.append(info("files_not_read", message))
    return [log for log in logs if log.file.name not in retried]


def _with_task_arguments(logs: list[Log]) -> list[Log]:
    """A task that was run with different arguments is several tasks."""
    values = defaultdict(set)
    for log in logs:
        for name, value in log.arguments.items():
            values[log.task, name].add(repr(value))
    renamed = []
    for log in logs:
        varying = [f"{k}={v}" for k, v in log.arguments.items() if len(values[log.task, k]) > 1]
        task = f"{log.task} ({', '.join(varying)})" if varying else log.task
        renamed.append(replace(log, task=task))
    return renamed


def _without_reruns(logs: list[Log], plan: Plan, findings: list[Finding]) -> list[Log]:
    data = plan.data
    if "file" in (*data.method, *data.scenario, *data.replicate) and not data.latest:
        return logs
    runs: dict[tuple[str, ...], list[Log]] = defaultdict(list)
    for log in sorted(logs, key=lambda log: log.created):
        runs[log.model, log.task, *log.file.fields.values()].append(log)
    reruns = [each for each in runs.values() if len(each) > 1]
    unlike = [each for each in reruns if any(log.options != each[0].options for log in each)]
    tied = [each for each in reruns if each[-2].created == each[-1].created]
    if tied or (reruns and not data.latest):
        *_, earlier, later = (tied or unlike or reruns)[0]
        text = (
            f"{earlier.file.name} and {later.file.name} both hold {later.model!r} on "
            f"{later.task!r}. Leave one out. If they are different methods, give each a folder, "
            "and name the files like '{method}/*.eval'."
        )
        answers = [] if tied else [Answer({"latest": True}, "the last run of each task counts")]
        raise asking([Question(text, answers, likely=not unlike)])
    if outdated := [log.file.name for each in reruns for log in each[:-1]]:
        findings.append(info("latest_runs", f"Later runs replace {phrases.listing(outdated)}."))
    return [log for log in logs if log.file.name not in outdated]


def _refuse_different_items(logs: list[Log]) -> None:
    """Inspect numbers samples that have no id by their place, which a shuffle changes."""
    first: dict[tuple[str, str], tuple[str, str]] = {}
    for log in logs:
        for label, item in log.items.items():
            if item.prompt is None:
                continue
            other, prompt = first.setdefault((log.task, label), (log.file.name, item.prompt))
            if prompt != item.prompt:
                text = (
                    f"Sample {label!r} of {log.task!r} has one input in {other} and another in "
                    f"{log.file.name}, so the samples cannot be paired by their ids."
                )
                unpaired = Answer({"replicate_rows": True}, "each log's samples count unpaired")
                by_id = Answer({"replicate": ["item"]}, "they are the same samples, reworded")
                raise asking([Question(text, [unpaired, by_id])])


def _on_runs(logs: list[Log]) -> Iterator[Finding]:
    if stopped := [log.file.name for log in logs if not log.finished]:
        message = f"Stopped early: {phrases.listing(stopped)}. Samples not run count as failed."
        yield warning("run_stopped", message)
    limited = [
        f"{log.model} saw {len(log.items):,} of {log.dataset_size:,} samples of {log.task}"
        for log in logs
        if len(log.items) < log.dataset_size
    ]
    if limited:
        yield warning("run_limited", f"Some runs were limited: {_first_few(limited)}.")
    if differences := [text for log in logs for text in _unlike_stored(log)]:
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


def _renamed_scores(same_task: list[Log], plan: Plan) -> dict[str, str]:
    """Tasks grade with different scorers, and the one that gives the accuracy lines them up."""
    accuracies = {name for log in same_task for name in log.accuracies}
    is_renamed = len(accuracies) == 1 and not accuracies & plan.metrics.keys()
    return dict.fromkeys(accuracies, "accuracy") if is_renamed else {}


def _sheet(log: Log, same_task: list[Log], names: dict[str, str]) -> Sheet:
    # Where every sample errored, only the other logs tell what was to be scored.
    scores = log.scores or list(dict.fromkeys(name for each in same_task for name in each.scores))
    if not log.items or not scores:
        cause = "was run without scores or samples in its log" if log.finished else "did not finish"
        raise InputError(
            f"{log.file.name} holds no scored samples: it {cause}. Run it again, or leave it out."
        )
    rows = []
    for label, item in log.items.items():
        for score in scores:
            value = None if item.errored else item.mean(score)
            # Item 1 of one task has nothing to do with item 1 of another.
            labels = (log.task, f"{log.task} {label}", names.get(score, score))
            rows.append((*labels, None if value is None else str(value)))
    schema = dict.fromkeys(("task", "item", "metric", "value"), pl.String)
    cells = pl.DataFrame(rows, schema, orient="row")
    numbers = pl.int_range(len(cells), eager=True) // len(scores) + 1
    return model_sheet(log.file, log.model, cells, numbers, "sample")
