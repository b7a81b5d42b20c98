"""What one Inspect log says of one model on one task."""

import math
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from statistics import fmean
from typing import Any

from ranklens.io.formats.documents import Json
from ranklens.io.formats.files import File

_GRADES = {"C": 1.0, "P": 0.5, "I": 0.0, "N": 0.0}
_WORDS = {"yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}
# An archive's summaries keep only the start of a long input.
_COMPARED_CHARACTERS = 1000


@dataclass
class Item:
    """A sample, with its epochs."""

    prompt: str | None = None
    errored: bool = False
    # Text stands for a score that is no number.
    scores: dict[str, list[float | str]] = field(default_factory=lambda: defaultdict(list))

    def mean(self, score: str) -> float | str | None:
        epochs = self.scores.get(score, [])
        numbers = [value for value in epochs if isinstance(value, float)]
        text = next((value for value in epochs if isinstance(value, str)), None)
        return text or (fmean(numbers) if numbers else None)


@dataclass(frozen=True)
class Log:
    file: File
    model: str
    task: str
    arguments: Json
    # How the model was set up and prompted.
    options: tuple[Any, ...]
    # A retry keeps this.
    task_id: str
    created: float
    finished: bool
    items: dict[str, Item]
    dataset_size: int
    # Inspect's own mean of each score, and the scores that it calls an accuracy.
    stored: dict[str, float]
    accuracies: frozenset[str]

    @property
    def scores(self) -> list[str]:
        return list(dict.fromkeys(name for item in self.items.values() for name in item.scores))


def is_log(document: Json) -> bool:
    spec = document.get("eval")
    return isinstance(spec, dict) and {"task", "task_id", "model"} <= spec.keys()


def parse_log(file: File, document: Json) -> Log:
    spec, dataset = document["eval"], document["eval"].get("dataset") or {}
    # A sample that was run again is logged again, and the later entry counts.
    samples = {(str(each["id"]), each["epoch"]): each for each in document.get("samples") or ()}
    items: dict[str, Item] = defaultdict(Item)
    for (label, _), sample in samples.items():
        item = items[label]
        item.prompt = _text(sample["input"])[:_COMPARED_CHARACTERS]
        item.errored |= sample.get("error") is not None
        for scorer, score in (sample.get("scores") or {}).items():
            for name, value in _parts(scorer, score.get("value")).items():
                if (number := _number(value)) is not None:
                    item.scores[name].append(number)
    finished = document.get("status") == "success"
    if items and not finished:
        for label in dataset.get("sample_ids") or ():
            items.setdefault(str(label), Item())
    stored, accuracies = {}, set()
    for entry in (document.get("results") or {}).get("scores") or ():
        scorer, metrics = entry["scorer"], entry["metrics"]
        name = scorer if entry["name"] == scorer else f"{scorer}.{entry['name']}"
        if mean := metrics.get("accuracy") or metrics.get("mean"):
            stored[name] = math.nan if mean["value"] is None else float(mean["value"])
        if "accuracy" in metrics:
            accuracies.add(name)
    return Log(
        file=file,
        model=str(spec["model"]),
        task=str(spec["task"]),
        arguments=dict(spec.get("task_args") or {}),
        options=(document.get("plan"), spec.get("model_generate_config"), spec.get("model_args")),
        task_id=str(spec["task_id"]),
        created=datetime.fromisoformat(spec["created"]).timestamp(),
        finished=finished,
        items=dict(items),
        dataset_size=int(dataset.get("samples") or 0),
        stored=stored,
        accuracies=frozenset(accuracies),
    )


def _text(content: str | list[Json]) -> str:
    """The words of an input, which is a text or messages, themselves a text or parts."""
    if isinstance(content, str):
        return content
    # A summary has the text "(Image)" in place of an image.
    return "".join(
        _text(part["content"])
        if "content" in part
        else part.get("text", f"({part['type'].capitalize()})")
        for part in content
    )


def _parts(scorer: str, value: Any) -> Json:
    if isinstance(value, dict):
        return {f"{scorer}.{key}": part for key, part in value.items()}
    return {scorer: value}


def _number(value: Any) -> float | str | None:
    """Inspect's value of a score, and None if it is unscored. Other text is never taken as 0."""
    if isinstance(value, list):
        return "a list"
    if isinstance(value, str):
        value = _GRADES.get(value, _WORDS.get(value.lower(), value))
        with suppress(ValueError):
            value = float(value)
    if value is None or isinstance(value, str):
        return value
    return None if math.isnan(value) else float(value)
