"""Turn the plan's weights, which name labels, into vectors."""

from collections.abc import Mapping, Sequence

import numpy as np

from ranklens import phrases
from ranklens.benchmark import Benchmark
from ranklens.core.arrays import Floats
from ranklens.core.stages.choices import CHOICES
from ranklens.errors import InputError, valid_names
from ranklens.labels import as_number, loosely
from ranklens.mentions import setting
from ranklens.plan import Plan, WeightSet


def weight_sets(bench: Benchmark, plan: Plan, choice: str) -> dict[str, Floats]:
    """Every stated set for this choice, with any column that the plan names as an option."""
    sets: dict[str, WeightSet] = dict(getattr(plan, choice))
    columns = list(bench.traits) if choice == "scenario_weights" else []
    for name in (getattr(plan.recipe, choice), *(getattr(plan.alternatives, choice) or ())):
        if name and name not in sets and name not in CHOICES[choice]:
            if _among(name, columns) is None:
                known = valid_names(name, [*CHOICES[choice], *sets, *columns])
                also = "a column with one value per scenario, " if columns else ""
                raise InputError(
                    f"{setting(choice)}: {name!r} is not an option, a set in the plan, {also}"
                    f"or a file. {known}"
                )
            sets[name] = WeightSet(column=name)
    return {name: _vector(bench, choice, name, stated) for name, stated in sets.items()}


def _vector(bench: Benchmark, choice: str, name: str, stated: WeightSet) -> Floats:
    place = f"{choice.replace('_', ' ').capitalize()} {name!r}"
    if stated.values is not None:
        labels = bench.metrics if choice == "metric_weights" else bench.scenarios
        weights = _by_label(place, stated.values, labels, bench.source.left_out)
    elif stated.column is not None:
        weights = _from_column(place, bench, stated.column)
    else:
        factors = [
            _by_label(f"{place}, trait {trait!r}", levels, _trait(place, bench, trait), None)
            for trait, levels in (stated.traits or {}).items()
        ]
        weights = np.prod([np.ones(len(bench.scenarios)), *factors], axis=0)
    if not weights.any():
        raise InputError(f"{place}: every weight in use is zero. Make at least one positive.")
    weights = weights / weights.max()
    return np.asarray(weights / weights.sum())


def _among(name: str, names: Sequence[str]) -> str | None:
    alike = [each for each in names if each.casefold() == name.strip().casefold()]
    return name if name in names else alike[0] if len(alike) == 1 else None


def _trait(place: str, bench: Benchmark, name: str) -> list[str]:
    trait = _among(name, list(bench.traits))
    if trait is None:
        known = valid_names(name, bench.traits) if bench.traits else ""
        raise InputError(f"{place}: {name!r} is no column with one value per scenario. {known}")
    for scenario, level in zip(bench.scenarios, bench.traits[trait], strict=True):
        if level is None:
            raise InputError(f"{place}: scenario {scenario!r} has no {trait!r}. Give it a value.")
    return [str(level) for level in bench.traits[trait]]


def _from_column(place: str, bench: Benchmark, column: str) -> Floats:
    weights = []
    for scenario, text in zip(bench.scenarios, _trait(place, bench, column), strict=True):
        weight = as_number(text)
        if weight is None or weight < 0:
            problem = "not a number" if weight is None else "negative"
            raise InputError(
                f"{place}: {column!r} is {text!r} in scenario {scenario!r}, which is {problem}. "
                "Use numbers of 0 or more."
            )
        weights.append(weight)
    return np.array(weights)


def _by_label(
    place: str, stated: Mapping[str, float], labels: Sequence[str], left_out: frozenset[str] | None
) -> Floats:
    """Match exactly, else numbers by value and text in any case. Every label needs a weight."""
    by_spelling: dict[float | str, list[str]] = {}
    for key in stated:
        by_spelling.setdefault(loosely(key), []).append(key)
    keys = {}
    for label in dict.fromkeys(labels):
        near = by_spelling.get(loosely(label), [])
        if label in stated or len(near) == 1:
            keys[label] = label if label in stated else near[0]
    unused = stated.keys() - keys.values() - (left_out or set())
    uncovered = [label for label in dict.fromkeys(labels) if label not in keys]
    if unused:
        key = next(key for key in stated if key in unused)
        known = valid_names(key, dict.fromkeys(labels))
        raise InputError(f"{place}: {key!r} matches nothing in the data. {known}")
    if uncovered:
        names = phrases.listing(map(repr, uncovered), 6)
        raise InputError(f"{place}: no weight for {names}. Give each one, even if it is 0.")
    return np.array([stated[keys[label]] for label in labels])
