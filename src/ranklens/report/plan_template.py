"""Write a commented plan for a results table, with labels from it but none of its values."""

import json
import os
import re
import textwrap
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from ranklens.benchmark import Benchmark, Metric, UnknownDirection
from ranklens.core.stages.choices import CHOICES, WEIGHT_CHOICES
from ranklens.errors import InputError
from ranklens.mentions import setting
from ranklens.phrases import printable
from ranklens.report.outputs import write_atomically

_MEANINGS = {
    "missing": "What a failed run counts as",
    "summary": "From replicates to a cell",
    "scale": "How metrics are made comparable",
    "metric_weights": "A set above, or",
    "combine": "How metrics are combined in a scenario",
    "scenario_weights": "A set above, a column, or",
    "pool": "How scenarios are pooled",
    "ties": "Ranks of tied methods",
}


def write_plan(read: Callable[[dict[str, Any]], Benchmark], path: Path) -> None:
    """`read` reads the table with more settings."""
    if path.suffix.lower() != ".toml":
        raise InputError(f"{setting('out')}: a plan's name ends in .toml, and {path} does not.")
    if path.exists():
        raise InputError(
            f"{path} exists, and a plan is never replaced. Give {setting('out')} a new name."
        )
    undecided: list[str] = []
    try:
        bench = read({})
    except UnknownDirection:
        bench, opposite = read({"better": "lower"}), read({"better": "higher"})
        undecided = [a.name for a, b in zip(bench.specs, opposite.specs, strict=True) if a != b]
    if bench.plan.origin.sha256 or not bench.plan.data.files or "-" in bench.plan.data.files:
        raise InputError("A plan must name the files that hold the results. Give those as INPUT.")
    write_atomically(path, "\n".join([*_lines(bench, undecided, path.parent), ""]).encode())


def _toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{_key(k)} = {_toml(v)}" for k, v in value.items()) + " }"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_toml, value))}]"
    return json.dumps(
        value, ensure_ascii=isinstance(value, str) and printable(value) != value
    ).replace("\x7f", r"\u007f")


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else _toml(name)


def _comment(text: str) -> list[str]:
    return textwrap.wrap(printable(text), 98, initial_indent="# ", subsequent_indent="# ")


def _lines(bench: Benchmark, undecided: list[str], folder: Path) -> Iterator[str]:
    plan = bench.plan
    yield "# Settle this plan before you look at the results. An audit records its hash, and every"
    yield "# flag that overrides it."
    yield "schema = 1"
    yield f"title = {_toml(plan.title)}" if plan.title else '# title = "What is compared"'
    yield (
        f"rationale = {_toml(plan.rationale)}"
        if plan.rationale
        else '# rationale = "Why these metrics, scalings and weights"'
    )
    yield "\n[data]"
    yield from _comment(f"With these settings the table has {bench.size}.")
    data = plan.data.model_dump(exclude_defaults=True, exclude={"better"})
    data["files"] = [Path(os.path.relpath(each, folder)).as_posix() for each in data["files"]]
    if "traits" in data:
        data["traits"] = Path(os.path.relpath(data["traits"], folder)).as_posix()
    yield from (f"{key} = {_toml(value)}" for key, value in data.items())
    if "resample" not in data:
        yield 'resample = "scenarios" # or "replicates", if the scenarios are a fixed design'
    if plan.simulation:
        yield "\n[simulation]"
        yield from _stated(plan.simulation)
    for metric in bench.specs:
        yield from _metric(metric, metric.name in undecided)
    yield from _weights(bench)
    yield "\n[recipe]"
    for choice, meaning in _MEANINGS.items():
        yield from _comment(f"{meaning}: {', '.join(CHOICES[choice])}")
        option = getattr(plan.declared_recipe, choice)
        # Stating "equal" would silently overrule a set that is added above.
        unset = choice in WEIGHT_CHOICES and option == "equal" and not getattr(plan, choice)
        yield f"{'# ' if unset else ''}{choice} = {_toml(option)}"
    yield "\n[alternatives] # each list replaces the options that an audit tries by default"
    for choice, options in CHOICES.items():
        if usual := [name for name, option in options.items() if option.alternative]:
            listed = getattr(plan.alternatives, choice)
            yield (
                f"# {choice} = {_toml(usual)}" if listed is None else f"{choice} = {_toml(listed)}"
            )
    yield "\n[checks]"
    yield f"min_tilt = {plan.checks.min_tilt} # the winner must survive any smaller tilt"
    yield f"level = {plan.checks.level}"
    if plan.checks.require is None:
        yield '# require = ["weights", "failures"] # for `ranklens check`; by default, all'
    yield from _stated(plan.checks, "min_tilt", "level")
    if effort := _stated(plan.audit):
        yield from ("\n[audit]", *effort)


def _stated(table: BaseModel, *but: str) -> list[str]:
    values = table.model_dump(exclude_defaults=True, exclude=set(but))
    return [f"{key} = {_toml(value)}" for key, value in values.items()]


def _metric(metric: Metric, undecided: bool) -> Iterator[str]:
    yield f"\n[metrics.{_key(metric.name)}]"
    if undecided:
        yield '# better = "lower" # REQUIRED: "lower", "higher", or a target such as 0.95'
    else:
        yield f"better = {_toml(metric.better)}"
    hints = {
        "anchors": "[0, 1] # a fixed low and high, so that rivals do not set the scale",
        "penalty": '0 # what a failed run counts as under missing = "penalty"',
    }
    for name in ("anchors", "penalty", "clip", "failed", "scale"):
        value = getattr(metric, name)
        if value is not None and value is not False and value != ():
            yield f"{name} = {_toml(value)}"
        elif name in hints:
            yield f"# {name} = {hints[name]}"


def _weights(bench: Benchmark) -> Iterator[str]:
    for choice, labels in (
        ("metric_weights", bench.metrics),
        ("scenario_weights", bench.scenarios),
    ):
        sets = getattr(bench.plan, choice)
        for name, stated in sets.items():
            yield f"\n[{choice}.{_key(name)}]"
            yield from _stated(stated)
        if not sets and len(labels) > 1:
            yield f"\n# Without a set, all {choice.removesuffix('_weights')}s count equally."
            yield f"# [{choice}.stated]"
            if len(labels) <= 12 or choice == "metric_weights":
                yield f"# values = {_toml(dict.fromkeys(labels, 1))}"
            else:
                yield '# column = "NAME" # or values = { LABEL = 1 }'
                yield "# or traits = { NAME = { LEVEL = 1 } }"
