"""Write a commented plan for a results table, with labels from it but none of its values.

What the user stated is written as settings, and defaults as comments: an audit stops to ask where
an unstated choice would decide the winner, and a stated default would switch that off.
"""

import glob
import os
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ranklens.benchmark import Benchmark, UnknownDirection
from ranklens.benchmark.resolved import stated_plan
from ranklens.benchmark.votes import Votes
from ranklens.core.stages.choices import CHOICES, WEIGHT_CHOICES
from ranklens.errors import InputError
from ranklens.plan import MetricPlan, Plan
from ranklens.plan.data import PlanTable
from ranklens.plan.studies import ONLY_FOR_TABLES
from ranklens.plan.writing import Document, as_toml, fixed_folder, with_files_renamed
from ranklens.report import files
from ranklens.settings import SETTINGS
from ranklens.settings.annotations import Flag, Hint, StudyKind
from ranklens.text.mentions import setting
from ranklens.text.phrases import printable

_MOST_LABELS = 12
_MAY_DECIDE = {"table": "missing, scale, pool or dependence", "votes": "clusters or side_advantage"}
_INTRODUCTION = (
    "Settle this plan before you look at the results. An audit records its hash, and every flag "
    "that overrides it. A line that starts with # is not in force. While {} is not stated, an "
    "audit is cautious, or asks, where its default would decide."
)


def write_plan(read: Callable[[dict[str, Any]], Benchmark | Votes], path: Path) -> None:
    """`read` reads the table with more settings."""
    path = files.as_path(path)
    if path.suffix.lower() != ".toml":
        raise InputError(f"{setting('out')}: a plan's name ends in .toml, and {path} does not.")
    if os.path.lexists(path):
        raise InputError(
            f"{path} exists, and a plan is never replaced. Give {setting('out')} a new name."
        )
    undecided: list[str] = []
    try:
        bench = read({})
    except UnknownDirection:
        bench, opposite = read({"better": "lower"}), read({"better": "higher"})
        assert isinstance(bench, Benchmark) and isinstance(opposite, Benchmark)
        undecided = [a.name for a, b in zip(bench.specs, opposite.specs, strict=True) if a != b]
    if bench.plan.origin.sha256 or not bench.plan.data.files or "-" in bench.plan.data.files:
        raise InputError("A plan must name the files that hold the results. Give those as INPUT.")
    document = with_files_renamed(stated_plan(bench), lambda name: _seen_from(path.parent, name))
    for metric in undecided:
        del document["metrics"][metric]["better"]
    try:
        content = "\n".join(_blocks(document, bench)).encode()
    except UnicodeEncodeError as error:
        line = next(line for line in error.object.split("\n") if error.object[error.start] in line)
        raise InputError(f"A plan is UTF-8 text, and {line} is not. Rename that.") from None
    files.write_all({path: content})


def _seen_from(plan_folder: Path, pattern: str) -> str:
    """A path or pattern that was typed in the working folder, as the plan must spell it."""
    if os.path.expanduser(pattern) != pattern:  # noqa: PTH111 (Path's can raise)
        return pattern
    is_literal = os.path.lexists(pattern)
    folder, rest = fixed_folder(pattern)
    # The system follows a link before it follows `..`, so the way must be between real folders.
    way = os.path.realpath(folder)
    with suppress(ValueError):  # No relative path leads to another drive.
        way = os.path.relpath(way, os.path.realpath(plan_folder))
    spelt = Path(way if is_literal else glob.escape(way), rest).as_posix()
    return f"./{spelt}" if spelt.startswith(("~", "-")) else spelt


def _blocks(document: Document, data: Benchmark | Votes) -> Iterator[str]:
    """The plan's tables in their order, whichever it has."""
    kind: StudyKind = "votes" if isinstance(data, Votes) else "table"
    top = {key: value for key, value in document.items() if not isinstance(value, Mapping)}
    introduction = _comment(_INTRODUCTION.format(_MAY_DECIDE[kind]))
    yield introduction + as_toml(top) + "".join(_hints(Plan, top, kind))
    for name, content in data.plan:
        stated = document.get(name, {})
        if isinstance(data, Benchmark) and name == "metrics":
            for metric, entry in stated.items():
                bounded = {"better": None} if entry.keys() & {"at_most", "at_least"} else {}
                yield _table((name, metric), entry, _hints(MetricPlan, entry | bounded, kind))
        elif isinstance(data, Benchmark) and name in WEIGHT_CHOICES:
            labels = data.metrics if name == "metric_weights" else data.scenarios
            if stated or len(labels) > 1:
                yield as_toml({name: stated}) if stated else _example_weights(name, labels, data)
        elif isinstance(content, PlanTable) and (kind == "table" or name not in ONLY_FOR_TABLES):
            remarks = [*_remarks(name, stated, data), *_hints(type(content), stated, kind)]
            if remarks or stated:
                yield _table((name,), stated, remarks)


def _table(path: tuple[str, ...], stated: Document, remarks: Iterable[str]) -> str:
    """Remarks come before any inner table, so that a key whose # is removed is in this one."""

    def written(content: Document) -> str:
        for key in reversed(path):
            content = {key: content}
        return as_toml(content)

    inner = {key: value for key, value in stated.items() if isinstance(value, Mapping)}
    own = {key: value for key, value in stated.items() if key not in inner}
    return written(own) + "".join(remarks) + (f"\n{written(inner)}" if inner else "")


def _remarks(table: str, stated: Document, bench: Benchmark | Votes) -> Iterator[str]:
    if table == "data":
        yield _comment(f"With these settings the table has {bench.size}.")
    if table == "recipe" and isinstance(bench, Benchmark):
        for choice, options in CHOICES.items():
            if choice not in stated:
                names, default = list(options), getattr(bench.plan.declared_recipe, choice)
                if _has_groups(choice, bench):
                    names.insert(0, "grouped")
                    default = default if getattr(bench.plan, choice) else "grouped"
                yield _comment(f"{SETTINGS[choice].flag.help} {', '.join(names)}")
                yield _example({choice: default})
    if table == "alternatives":
        yield _comment("Each list replaces the options that an audit tries by default.")
        for choice, options in CHOICES.items():
            usual = [name for name, option in options.items() if option.alternative]
            if usual and choice not in stated:
                yield _example({choice: usual})


def _hints(table: type[PlanTable], stated: Document, kind: StudyKind) -> Iterator[str]:
    for key, field in table.model_fields.items():
        flag = next((each for each in field.metadata if isinstance(each, Flag)), None)
        if key in stated or (flag and kind not in flag.studies):
            continue
        for hint in field.metadata:
            if isinstance(hint, Hint) and kind in hint.studies:
                example = field.default if hint.example is None else hint.example
                yield _example({key: example}, hint.remark or (flag.help if flag else ""))


def _has_groups(choice: str, bench: Benchmark) -> bool:
    if choice == "metric_weights":
        return any(metric.group for metric in bench.specs)
    return choice == "scenario_weights" and bool(bench.plan.data.groups)


def _example_weights(choice: str, labels: tuple[str, ...], bench: Benchmark) -> str:
    noun = choice.removesuffix("_weights")
    if _has_groups(choice, bench):
        heading = _comment(f"Without a set, all groups of {noun}s count equally.")
        return heading + _example({choice: {"stated": {"groups": {"GROUP": 1}}}}, "each group")
    heading = _comment(f"Without a set, all {noun}s count equally.")
    if len(labels) <= _MOST_LABELS or noun == "metric":
        return heading + _example({choice: {"stated": {"values": dict.fromkeys(labels, 1)}}})
    others = "or values = { LABEL = 1 }, or traits = { NAME = { LEVEL = 1 } }"
    return heading + _example({choice: {"stated": {"column": "NAME"}}}, others)


def _example(settings: Document, remark: str = "") -> str:
    """Settings that are in force once the # before them is removed."""
    text = as_toml(settings).rstrip("\n") + (f" # {remark}" if remark else "")
    return "".join(f"# {line}\n" for line in text.split("\n"))


def _comment(text: str) -> str:
    return textwrap.fill(printable(text), 98, initial_indent="# ", subsequent_indent="# ") + "\n"
