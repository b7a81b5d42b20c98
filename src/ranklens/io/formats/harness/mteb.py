"""The results of MTEB: a folder for each model and revision, with a file for each task."""

import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from ranklens.errors import InputError
from ranklens.findings import Finding, info, warning
from ranklens.io.formats.documents import Json
from ranklens.io.formats.files import File
from ranklens.io.formats.harness.evaluation import Evaluation, document_at, scores
from ranklens.io.formats.harness.groups import agree
from ranklens.text import phrases

MODEL_FILE = "model_meta.json"
_KEYS = {"scenario": ("task", "split", "subset"), "metrics": "main_score", "groups": "task"}
# For each task, the main score of each model and revision.
_MainScores = dict[str, dict[tuple[str, str], float]]
# The tasks that MTEB computes from others. Their files do not say so.
_PARTS = {
    "CQADupstackRetrieval": r"CQADupstack[A-Z][a-z]+Retrieval",
    "CQADupstackRetrieval-Fa": r"CQADupstack[A-Z][a-z]+Retrieval-Fa",
    "CQADupstackRetrieval-PL": r"CQADupstack-[A-Z][a-z]+-PL",
    "CQADupstack-NL": r"CQADupstack[A-Z][a-z]+-NL",
    "SynPerChatbotConvSAClassification": r"SynPerChatbotConvSA(?!Classification|Tone)[A-Z][a-z]+",
    "VisualSTS17Eng": r"STS17MultilingualVisualSTS",
    "VisualSTS17Multilingual": r"STS17MultilingualVisualSTS",
    "VisualSTS-b-Eng": r"STSBenchmarkMultilingualVisualSTS",
    "VisualSTS-b-Multilingual": r"STSBenchmarkMultilingualVisualSTS",
}


def results(file: File, path: Path, document: Json) -> Evaluation | None:
    if "mteb_dataset_name" in document and "scores" not in document:
        raise InputError(
            f"{path} was written by MTEB before 1.11, whose files may not say which score is the "
            "main one. Convert it with a current MTEB: "
            "mteb.TaskResult.from_disk(path).to_disk(path)."
        )
    if not {"mteb_version", "scores"} <= document.keys():
        return None
    task, rows = document["task_name"], []
    for split, entries in document["scores"].items():
        for entry in entries:
            rows += scores(entry, task=task, split=split, subset=entry.get("hf_subset", "default"))
    folder, experiment = path.resolve().parent, ""
    if folder.parent.name == "experiments":
        folder, experiment = folder.parent.parent, f" ({folder.name})"
    named = document_at(path.with_name(MODEL_FILE)).get("name")
    model = (named or folder.parent.name.replace("__", "/")) + experiment
    versions = {task: document.get("dataset_revision")}
    return Evaluation(
        file, model, folder.name, rows, {("main_score", True)}, _KEYS, task_versions=versions
    )


def with_revisions_joined(runs: list[Evaluation]) -> tuple[list[Evaluation], list[Finding]]:
    """MTEB files a task under the revision of its day, so a model may lie under several."""
    revisions: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for run in filter(_is_ours, runs):
        revisions[run.model][run.rows[0]["task"]].add(run.revision)
    joined = [
        model
        for model, by_task in revisions.items()
        if max(map(len, by_task.values())) == 1 < len(set().union(*by_task.values()))
    ]
    message = f"The revisions of {phrases.listing(joined)} share no task, and count as one model."
    runs = [replace(run, revision="") if run.model in joined else run for run in runs]
    return runs, [info("revisions_joined", message)] if joined else []


def with_aggregates_once(runs: list[Evaluation]) -> tuple[list[Evaluation], list[Finding]]:
    """Keep an aggregate's parts as one group where they give its score, or else the aggregate."""
    main: _MainScores = defaultdict(dict)
    for run in filter(_is_ours, runs):
        if values := [row["value"] for row in run.rows if row["metric"] == "main_score"]:
            main[run.rows[0]["task"]][run.model, run.revision] = fmean(values)
    parents: dict[str, str] = {}
    dropped, findings = set(), []
    for name, parts in _aggregates(main).items():
        its_parts = phrases.count(len(parts), "part")
        if unexplained := _unexplained(name, parts, main):
            dropped.update(parts)
            message = (
                f"{name} is read without its {its_parts}, which do not give the stored score of "
                f"{phrases.listing(unexplained)}."
            )
            findings.append(warning("stored_score_differs", message))
        else:
            dropped.add(name)
            parents |= dict.fromkeys(parts, name)
            findings.append(info("aggregate_once", f"{name} counts once, through its {its_parts}."))
    keys = _KEYS | {"groups": ("group", "task")} if parents else _KEYS

    def settled(run: Evaluation) -> Evaluation:
        rows = [] if run.rows[0]["task"] in dropped else run.rows
        return replace(run, keys=keys, parents=parents, rows=rows)

    return [settled(run) if _is_ours(run) else run for run in runs], findings


def _aggregates(main: _MainScores) -> dict[str, list[str]]:
    """The known aggregates, and any task that is the mean of those named like it but for a word."""
    longer = defaultdict(list)
    for task in main:
        for word in re.finditer("[A-Z][a-z]+", task):
            longer[task[: word.start()], task[word.end() :]].append(task)
    found = {}
    for (start, end), parts in longer.items():
        name = start + end
        # Scores of zero would prove nothing.
        could_be = len(parts) > 1 and any(main.get(name, {}).values())
        if could_be and not _unexplained(name, parts, main):
            found[name] = parts
    for name, pattern in _PARTS.items():
        if name in main and (parts := [task for task in main if re.fullmatch(pattern, task)]):
            found[name] = parts
    return found


def _unexplained(name: str, parts: list[str], main: _MainScores) -> list[str]:
    """The models whose score on the task is not their mean on the parts."""
    return [
        model[0]
        for model, stored in main[name].items()
        if not all(model in main[part] for part in parts)
        or not agree(stored, fmean(main[part][model] for part in parts))
    ]


def _is_ours(run: Evaluation) -> bool:
    return run.keys is _KEYS
