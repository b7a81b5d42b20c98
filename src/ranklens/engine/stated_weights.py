"""Turn the plan's weights, which name labels, into vectors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ranklens.benchmark import Benchmark
from ranklens.core.arrays import Floats, divide
from ranklens.core.groups import FLAT, Groups, totals
from ranklens.core.stages.choices import CHOICES, GROUPED
from ranklens.engine.grouping import Nesting, as_groups, find_trait, trait_values
from ranklens.errors import InputError, valid_names
from ranklens.plan import WeightSet
from ranklens.text import phrases
from ranklens.text.labels import as_number, loosely
from ranklens.text.mentions import setting


@dataclass(frozen=True)
class StatedWeights:
    vector: Floats
    # The groups that keep their weight when a label is lost. Flat weights have none.
    groups: Groups = FLAT


def weight_sets(bench: Benchmark, choice: str, nesting: Nesting) -> dict[str, StatedWeights]:
    """Every stated set for this choice, with any column that the plan names as an option."""
    plan = bench.plan
    sets: dict[str, WeightSet] = dict(getattr(plan, choice))
    if nesting:
        sets.setdefault(GROUPED, WeightSet.model_construct(column=_stored_weights(bench, choice)))
    columns = list(bench.traits) if choice == "scenario_weights" else []
    for name in (getattr(plan.recipe, choice), *(getattr(plan.alternatives, choice) or ())):
        if name and name not in sets and name not in CHOICES[choice]:
            if not columns or find_trait(name, bench) is None:
                known = valid_names(name, [*CHOICES[choice], *sets, *columns])
                also = "a column with one value per scenario, " if columns else ""
                raise InputError(
                    f"{setting(choice)}: {name!r} is not an option, a set in the plan, {also}"
                    f"or a file. {known}"
                )
            sets[name] = WeightSet(column=name)
    return {name: _weights(bench, choice, name, stated, nesting) for name, stated in sets.items()}


def _stored_weights(bench: Benchmark, choice: str) -> str | None:
    """The trait that weights the innermost groups as their harness does, if they are its own."""
    groups = bench.plan.data.groups
    if choice != "scenario_weights" or isinstance(groups, Mapping):
        return None
    return bench.source.group_weights.get(find_trait(groups[-1], bench) or "")


def _weights(
    bench: Benchmark, choice: str, name: str, stated: WeightSet, nesting: Nesting
) -> StatedWeights:
    """`values` are the labels' final weights. A column or traits act within the groups."""
    place = f"{choice.replace('_', ' ').capitalize()} {name!r}"
    labels = bench.metrics if choice == "metric_weights" else bench.scenarios
    if stated.groups and not nesting:
        how = "a `group` for its metrics" if choice == "metric_weights" else setting("groups")
        raise InputError(f"{place} weighs groups, but there are none. Add {how}.")
    if stated.values is not None:
        weights = _by_label(place, stated.values, labels, bench.source.left_out)
    elif stated.column is not None:
        weights = _from_column(place, bench, stated.column)
    else:
        factors = [
            _by_label(f"{place}, trait {trait!r}", levels, trait_values(place, bench, trait), None)
            for trait, levels in (stated.traits or {}).items()
        ]
        weights = np.prod([np.ones(len(labels)), *factors], axis=0)
    if nesting and stated.values is None and weights.any():
        weights = _within_groups(place, weights / weights.max(), nesting, stated.groups or {})
    if not weights.any():
        raise InputError(f"{place}: every weight in use is zero. Make at least one positive.")
    weights = weights / weights.max()
    return StatedWeights(np.asarray(weights / weights.sum()), as_groups(nesting))


def _within_groups(
    place: str, weights: Floats, nesting: Nesting, of_groups: Mapping[str, float]
) -> Floats:
    """From the innermost level outwards, give each group its weight and keep its proportions."""
    known = [name for partition in nesting for name in partition.names]
    for name in of_groups:
        if loosely(name) not in map(loosely, known):
            raise InputError(f"{place}: no group is called {name!r}. {valid_names(name, known)}")
    for partition in reversed(nesting):
        spellings = set(map(loosely, partition.names))
        stated = {name: weight for name, weight in of_groups.items() if loosely(name) in spellings}
        wanted = (
            _by_label(place, stated, partition.names, None)
            if stated
            else np.ones(len(partition.names))
        )
        weights = weights * divide(wanted, totals(weights, partition.part), 0.0)[partition.part]
    return weights


def _from_column(place: str, bench: Benchmark, column: str) -> Floats:
    weights = []
    for scenario, text in zip(bench.scenarios, trait_values(place, bench, column), strict=True):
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
