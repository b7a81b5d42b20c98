"""One model that was run on a task more than once."""

from collections import defaultdict
from dataclasses import replace

from ranklens.errors import Answer, InputError, Question
from ranklens.findings import Finding, info, warning
from ranklens.io.formats.harness.evaluation import Evaluation
from ranklens.plan import Data
from ranklens.text import phrases
from ranklens.text.mentions import setting

# A task with its number of shots, and the evaluations of one model that have it, in order of time.
_Rerun = tuple[tuple[str, object], list[Evaluation]]


def latest_only(runs: list[Evaluation]) -> tuple[list[Evaluation], list[Finding]]:
    if not (reruns := _reruns(runs)):
        return runs, []
    outdated = defaultdict(set)
    for task, each in reruns:
        if not _has_a_last(each):
            raise InputError(
                f"{setting('latest', True)}: {_files(each)} do not say which ran last. Leave out "
                "all but one."
            )
        for run in each[:-1]:
            outdated[run.file.name].add(task)
    kept = []
    for run in runs:
        gone = outdated.get(run.file.name, set())
        rows = [row for row in run.rows if (row["task"], row.get("shots")) not in gone]
        stored = [each for each in run.aggregates if not each.tasks & {task for task, _ in gone}]
        kept.append(replace(run, rows=rows, aggregates=stored))
    message = f"Later runs replace results in {phrases.listing(outdated)}."
    findings = [info("latest_runs", message)]
    if changed := dict.fromkeys(each[0].model for _, each in reruns if not _are_alike(each)):
        message = (
            f"The last runs of {phrases.listing(changed)} had other options than earlier ones."
        )
        findings.append(warning("rerun_differs", message))
    return kept, findings


def on_reruns(runs: list[Evaluation], data: Data) -> list[Question]:
    """Ask about dated reruns, unless the plan tells them apart. Others are any repeated rows."""
    by_item = "replicate" in runs[0].keys
    if data.method or data.scenario or (not by_item and (data.replicate or data.replicate_rows)):
        return []
    reruns = _reruns(runs)
    if not reruns or not all(_has_a_last(each) for _, each in reruns):
        return []
    unlike = [rerun for rerun in reruns if not _are_alike(rerun[1])]
    (task, _), each = (unlike or reruns)[0]
    text = f"{each[0].model} was run on {task} more than once, in {_files(each)}."
    answers = [
        Answer({"latest": True}, "the last run of each task counts"),
        Answer({"method": ["model", "file"]}, "each file is a method of its own"),
    ]
    return [Question(text + " Their options differ." * bool(unlike), answers, likely=not unlike)]


def _reruns(runs: list[Evaluation]) -> list[_Rerun]:
    found = defaultdict(list)
    for run in sorted(runs, key=lambda run: run.time):
        for task in dict.fromkeys((row["task"], row.get("shots")) for row in run.rows):
            found[task, run.model, tuple(run.file.fields.values())].append(run)
    return [(key[0], each) for key, each in found.items() if len(each) > 1]


def _has_a_last(runs: list[Evaluation]) -> bool:
    return bool(runs[0].time) and runs[-2].time < runs[-1].time


def _are_alike(runs: list[Evaluation]) -> bool:
    return all(run.options == runs[0].options for run in runs)


def _files(runs: list[Evaluation]) -> str:
    return phrases.listing(run.file.name for run in runs)
