"""Whether the models were given the same test."""

from collections import defaultdict
from collections.abc import Iterable
from typing import TypeVar

from ranklens.errors import Answer, Question
from ranklens.findings import Finding, warning
from ranklens.io.formats.harness.evaluation import Evaluation
from ranklens.plan import Data
from ranklens.text import phrases

_Key = TypeVar("_Key")


def on_conditions(runs: list[Evaluation]) -> list[Finding]:
    findings = []
    rows = (row for run in runs for row in run.rows)
    unlike_shots = _varying(((row["task"], row["scenario"]), row.get("shots")) for row in rows)
    if tasks := phrases.listing(dict.fromkeys(task for task, _ in unlike_shots)):
        message = f"The models saw different numbers of examples (shots) in {tasks}."
        findings.append(warning("shots_differ", message))
    pairs = [(run, task) for run in runs for task in dict.fromkeys(r["task"] for r in run.rows)]
    if tasks := phrases.listing(_varying((t, run.task_versions.get(t)) for run, t in pairs)):
        message = f"The models were run on different versions of {tasks}."
        findings.append(warning("task_versions_differ", message))
    limits = defaultdict(list)
    for run, task in pairs:
        if task in run.limits:
            limits[run.model].append(f"{run.limits[task]} of {task}")
    if limits:
        limited = (f"{model} ({phrases.listing(each, 2)})" for model, each in limits.items())
        message = f"Some runs had a limit on their items: {phrases.listing(limited)}."
        findings.append(warning("run_limited", message))
    if tasks := phrases.listing(dict.fromkeys(task for task, _ in _changed_items(runs))):
        message = f"Items with the same number differ between the logs of {tasks}."
        findings.append(warning("items_differ", message))
    return findings


def on_pairing(runs: list[Evaluation], data: Data) -> list[Question]:
    """Ask before pairing items that have the same number and different contents."""
    if data.replicate or data.replicate_rows or not (changed := _changed_items(runs)):
        return []
    answers = [
        Answer({"replicate_rows": True}, "the items are not paired"),
        Answer({"replicate": ["item"]}, "they are the same items, paired by their numbers"),
    ]
    if _are_reordered(runs):
        answers.insert(0, Answer({"replicate": ["doc_hash"]}, "the items are paired by content"))
    text = (
        f"The logs give different values of doc_hash to {phrases.count(len(changed), 'item')}, "
        f"such as {changed[0][1]!r}. Did the models see the same items?"
    )
    return [Question(text, answers)]


def _changed_items(runs: list[Evaluation]) -> list[tuple[str, str]]:
    rows = (row for run in runs for row in run.rows if "doc_hash" in row)
    return _varying(((row["task"], row["item"]), row["doc_hash"]) for row in rows)


def _are_reordered(runs: list[Evaluation]) -> bool:
    """Whether all logs of a task hold the same items, each once."""
    contents = []
    for run in runs:
        hashes = {row["item"]: row["doc_hash"] for row in run.rows}
        if len(different := frozenset(hashes.values())) < len(hashes):
            return False
        contents.append((run.rows[0]["task"], different))
    return not _varying(contents)


def _varying(pairs: Iterable[tuple[_Key, object]]) -> list[_Key]:
    """The keys that have several values. None is an unknown value."""
    values = defaultdict(set)
    for key, value in pairs:
        if value is not None:
            values[key].add(value)
    return [key for key, different in values.items() if len(different) > 1]
