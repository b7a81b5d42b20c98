"""Group the scenarios in play by the levels of each trait."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ranklens.benchmark import Benchmark
from ranklens.core.arrays import Ints
from ranklens.engine.baseline import Baseline
from ranklens.text import phrases
from ranklens.text.labels import as_number

MOST_NUMERIC_LEVELS = 6
MOST_TEXT_LEVELS = 20


@dataclass(frozen=True)
class Trait:
    name: str
    levels: tuple[str, ...]
    # Each scenario's index into `levels`.
    group: Ints
    # The levels that are ranges of numbers, such as `≤ 20`, and not values.
    ranges: frozenset[str]


def describing_traits(bench: Benchmark) -> dict[str, tuple[str | None, ...]]:
    """All but the columns that hold an anchor, a penalty or a count."""
    used = {x for each in bench.specs for x in (each.penalty, *(each.anchors or ()))}
    used |= {bench.plan.data.items, bench.plan.data.runs}
    return {name: values for name, values in bench.traits.items() if name not in used}


def traits_of(baseline: Baseline) -> list[Trait]:
    """Those that form groups. A constant, a second name, an anchor or a count forms none."""
    traits = []
    for name, values in describing_traits(baseline.bench).items():
        texts = [values[index] for index in np.flatnonzero(baseline.in_play)]
        labels, order, ranges = _levels(texts)
        used = set(labels)
        levels = tuple(level for level in order if level in used)
        names_scenarios = len(levels) == len(labels) > MOST_NUMERIC_LEVELS
        if 2 <= len(levels) <= MOST_TEXT_LEVELS and not names_scenarios:
            index = {level: position for position, level in enumerate(levels)}
            group = np.array([index[label] for label in labels])
            traits.append(Trait(name, levels, group, ranges))
    return traits


def _levels(texts: Sequence[str | None]) -> tuple[list[str], list[str], frozenset[str]]:
    """Each scenario's level, the levels in order, and those that are ranges."""
    known = [text for text in texts if text is not None]
    numbers = {text: as_number(text) for text in known}
    values = {text: number for text, number in numbers.items() if number is not None}
    level_of = {text: text for text in known}
    ranges: frozenset[str] = frozenset()
    if known and len(values) == len(numbers):
        rising = dict(sorted(values.items(), key=lambda item: item[1]))
        if len(set(values.values())) <= MOST_NUMERIC_LEVELS:
            level_of = {text: _rounded(value, values.values()) for text, value in rising.items()}
        else:
            level_of = _binned(rising, known)
            ranges = frozenset(level_of.values())
    order = list(dict.fromkeys([*level_of.values(), "unknown"]))[: MOST_TEXT_LEVELS + 2]
    return ["unknown" if text is None else level_of[text] for text in texts], order, ranges


def _binned(values: dict[str, float], known: list[str]) -> dict[str, str]:
    n_bins = 4 if len(known) >= 24 else 2
    sample = [values[text] for text in known]
    cuts = np.unique(np.quantile(sample, np.arange(1, n_bins) / n_bins, method="lower"))
    ends = [_rounded(cut, sample) for cut in cuts]
    names = [f"≤ {ends[0]}", *(f"in ({a}, {b}]" for a, b in pairwise(ends)), f"> {ends[-1]}"]
    return {text: names[np.searchsorted(cuts, value)] for text, value in values.items()}


def _rounded(value: float, among: Iterable[float]) -> str:
    """As it was typed, unless it never ends, as a third does not."""
    typed = phrases.number(value, 12)
    return (
        typed
        if float(f"{value:.9g}") == value
        else phrases.number(value, phrases.digits_apart(among, 3))
    )
