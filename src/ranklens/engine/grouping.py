"""Groups of scenarios and of metrics, and clusters of scenarios, from the plan and the traits."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import translate

import numpy as np

from ranklens.benchmark import Benchmark
from ranklens.core.arrays import Ints
from ranklens.core.groups import Groups
from ranklens.errors import InputError, valid_names
from ranklens.text.mentions import setting


@dataclass(frozen=True)
class Partition:
    """One way of dividing scenarios or metrics into parts."""

    name: str
    # Each part's own name, which may recur under different parents, and its full name.
    names: tuple[str, ...]
    labels: tuple[str, ...]
    # The part that each scenario or metric is in.
    part: Ints

    @classmethod
    def of(cls, name: str, paths: Sequence[tuple[str, ...]]) -> "Partition":
        """From each member's path of names, outermost first."""
        numbers = {path: number for number, path in enumerate(dict.fromkeys(paths))}
        part = np.array([numbers[path] for path in paths])
        return cls(name, tuple(path[-1] for path in numbers), tuple(map(" / ".join, numbers)), part)

    def of_members(self, members: Ints) -> "Partition":
        return replace(self, part=self.part[members])


Nesting = tuple[Partition, ...]


def as_groups(nesting: Nesting) -> Groups:
    return Groups(tuple(partition.part for partition in nesting))


def scenario_groups(bench: Benchmark) -> Nesting:
    stated = bench.plan.data.groups
    if isinstance(stated, Mapping):
        return (_by_globs(bench, stated),) if stated else ()
    columns = [trait_values(setting("groups"), bench, name) for name in stated]
    return tuple(
        Partition.of(name, list(zip(*columns[: depth + 1], strict=True)))
        for depth, name in enumerate(stated)
    )


def _by_globs(bench: Benchmark, globs: Mapping[str, Sequence[str]]) -> Partition:
    """A scenario that matches no glob is a group of its own."""
    group_of: dict[str, str] = {}
    for name, patterns in globs.items():
        for pattern in patterns:
            fits = re.compile(translate(pattern)).match
            matching = [s for s in bench.scenarios if s == pattern or fits(s)]
            if not matching and not any(map(fits, bench.source.left_out)):
                known = valid_names(pattern, bench.scenarios)
                raise InputError(f"{setting('groups')}: {pattern!r} matches no scenario. {known}")
            for scenario in matching:
                if group_of.setdefault(scenario, name) != name:
                    raise InputError(
                        f"{setting('groups')}: scenario {scenario!r} is in both "
                        f"{group_of[scenario]!r} and {name!r}. Make the globs narrower."
                    )
    return Partition.of("group", [(group_of.get(each, each),) for each in bench.scenarios])


def metric_groups(bench: Benchmark) -> Nesting:
    """A metric without a group is a group of its own."""
    if not any(metric.group for metric in bench.specs):
        return ()
    return (Partition.of("group", [(metric.group or metric.name,) for metric in bench.specs]),)


def clusters(bench: Benchmark) -> Partition | None:
    name = bench.plan.data.cluster_column
    if name is None:
        return None
    return Partition.of(name, [(each,) for each in trait_values(setting("clusters"), bench, name)])


def find_trait(name: str, bench: Benchmark) -> str | None:
    """The trait of this name, in any case if that leaves no doubt."""
    alike = [each for each in bench.traits if each.casefold() == name.strip().casefold()]
    return name if name in bench.traits else alike[0] if len(alike) == 1 else None


def trait_values(place: str, bench: Benchmark, name: str) -> list[str]:
    """Every scenario's value. `place` begins the error if there is no such trait or value."""
    trait = find_trait(name, bench)
    if trait is None:
        known = valid_names(name, bench.traits) if bench.traits else ""
        raise InputError(f"{place}: {name!r} is no column with one value per scenario. {known}")
    for scenario, level in zip(bench.scenarios, bench.traits[trait], strict=True):
        if level is None:
            raise InputError(f"{place}: scenario {scenario!r} has no {trait!r}. Give it a value.")
    return [str(level) for level in bench.traits[trait]]
