"""From whatever the caller holds, and their settings, to a Benchmark."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from ranklens.benchmark import Benchmark
from ranklens.benchmark.votes import Votes
from ranklens.checks.table import CHECKS
from ranklens.core.stages.choices import CHOICES, WEIGHT_CHOICES
from ranklens.errors import InputError, valid_names
from ranklens.io import read_benchmark, read_weights
from ranklens.plan import READING_SETTINGS, Plan, WeightSet, load_plan, with_settings
from ranklens.plan.studies import refuse_other_settings
from ranklens.report.spreadsheets import as_cells
from ranklens.sections import SECTIONS
from ranklens.text.labels import public_names
from ranklens.text.mentions import setting


def demo_plan() -> Path:
    """The plan of the bundled simulation study."""
    return Path(__file__).parents[1] / "demo" / "plan.toml"


def read(source: Any, settings: Mapping[str, Any], is_release: bool = False) -> Benchmark | Votes:
    paths = [source] if isinstance(source, str | os.PathLike) else source
    plan = Plan()
    if isinstance(paths, list | tuple) and all(isinstance(p, str | os.PathLike) for p in paths):
        source, plans = None, [Path(p) for p in paths if Path(p).suffix.lower() == ".toml"]
        if plans and len(paths) > 1:
            raise InputError(f"Give {plans[0]} alone, and list the results in its [data] files.")
        if not plans:
            settings = {"files": paths, **settings}
        else:
            plan = load_plan(plans[0])
            if not (plan.data.files or settings.get("files")):
                raise InputError(f'{plans[0]} names no results. Add files = ["..."] under [data].')
    data = read_benchmark(source, _overridden(plan.with_origin(is_release=is_release), settings))
    return data if isinstance(data, Votes) else _with_weight_files(data)


def benchmark_of(
    source: Any, settings: Mapping[str, Any], is_release: bool = False
) -> Benchmark | Votes:
    if not isinstance(source, Benchmark | Votes):
        return read(source, settings, is_release)
    # Votes keep only the columns that were named when they were read.
    fixed = READING_SETTINGS | ({"clusters", "groups"} if isinstance(source, Votes) else set())
    for name in fixed & {name for name, value in settings.items() if value is not None}:
        made = type(source).__name__
        raise InputError(f"{setting(name)} shapes the {made}, so pass it where that is made.")
    plan = _overridden(source.plan, settings)
    refuse_other_settings(plan, "votes" if isinstance(source, Votes) else "table")
    if isinstance(source, Votes):
        return replace(source, plan=plan)
    # A `missing` that is stated only now may bring back scenarios that were left out.
    bench = source.selected_by(plan) if source.unselected else replace(source, plan=plan)
    return _with_weight_files(bench)


def _overridden(plan: Plan, settings: Mapping[str, Any]) -> Plan:
    """A plan's paths start from its folder, so restate the paths that were typed from here."""
    typed = {
        name: os.path.relpath(value, plan.origin.folder)
        for name in ("traits", *WEIGHT_CHOICES)
        if isinstance(value := settings.get(name), str | os.PathLike)
        and plan.origin.folder != Path()
        and not Path(value).is_absolute()
        and (name == "traits" or _is_file(plan, name, os.fspath(value), Path()))
    }
    plan = with_settings(plan, {**settings, **typed})
    for table, key, known in (("audit", "only", SECTIONS), ("checks", "require", CHECKS)):
        place = setting(key) if settings.get(key) is not None else f"The plan's {table}.{key}"
        for name in getattr(getattr(plan, table), key) or ():
            if name not in known:
                raise InputError(f"{place}: {name!r} is not an option. {valid_names(name, known)}")
    return plan


def _is_file(plan: Plan, choice: str, option: str, folder: Path) -> bool:
    named = option in CHOICES[choice] or option in getattr(plan, choice)
    return not named and os.path.isfile(folder / option)  # noqa: PTH113 (any name is safe here)


def _with_weight_files(bench: Benchmark) -> Benchmark:
    """Turn each weights option that names a file into a set, under the file's public name."""
    plan, source = bench.plan, bench.source
    declared = plan.declared_recipe
    files = dict.fromkeys(
        (choice, option)
        for choice in WEIGHT_CHOICES
        for option in (getattr(declared, choice), *(getattr(plan.alternatives, choice) or ()))
        if option not in bench.traits and _is_file(plan, choice, option, plan.origin.folder)
    )
    # Settled first, so that a file among the alternatives does not become the plan's first set.
    # Other scenario weights stay unstated, or the question on a harness's groups would be lost.
    settled = {"metric_weights", *(choice for choice, _ in files)}
    recipe = plan.recipe.but(**{choice: getattr(declared, choice) for choice in settled})
    taken = [*dict(source.inputs), *bench.traits, *plan.metric_weights, *plan.scenario_weights]
    names = public_names([*taken, *(option for _, option in files)])
    for choice, option in files:
        path, name = plan.origin.folder / option, names[option]
        values, sha256 = read_weights(path, plan)
        values = _unguarded(values, {*bench.scenarios, *bench.metrics})
        if getattr(recipe, choice) == option:
            recipe = recipe.but(**{choice: name})
        alternatives = plan.alternatives
        if listed := getattr(alternatives, choice):
            renamed = tuple(name if each == option else each for each in listed)
            alternatives = alternatives.model_copy(update={choice: renamed})
        sets = getattr(plan, choice) | {name: WeightSet.model_construct(values=values)}
        changes = {choice: sets, "recipe": recipe, "alternatives": alternatives}
        plan = plan.model_copy(update=changes)
        inputs, paths = (*source.inputs, (name, sha256)), (*source.paths, str(path.resolve()))
        source = replace(source, inputs=inputs, paths=paths)
    return replace(bench, plan=plan, source=source)


def _unguarded(weights: dict[str, float], labels: set[str]) -> dict[str, float]:
    """A witness's file has each label as is safe for a spreadsheet, such as '=1+1 for =1+1."""
    ordered = sorted(labels)
    written = zip(as_cells(ordered), ordered, strict=True)
    guarded = {cell: label for cell, label in written if cell not in labels}
    return {guarded.get(key, key): weight for key, weight in weights.items()}
