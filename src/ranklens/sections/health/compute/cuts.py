"""The ways in which one trait cuts the scenarios in two."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ranklens.core.arrays import Bools, Floats, Ints
from ranklens.core.groups import totals
from ranklens.engine import Baseline
from ranklens.engine.traits import describing_traits
from ranklens.sections.health.compute.terms import Terms
from ranklens.text.labels import as_number
from ranklens.text.nouns import Nouns

_FEWEST_ON_A_SIDE = 3
_IDENTIFIER = re.compile(r"(.*[ _.-])?(.?id|idx|index|seed)", re.IGNORECASE)


@dataclass(frozen=True)
class Cuts:
    """A cut sets one level against the rest. For a number, it takes the lower levels along."""

    trait: str
    numeric: bool
    levels: list[str]
    # Each scenario's index into `levels`. One past them stands for no value, and is never inside.
    level: Ints
    # The levels whose cut leaves enough on each side.
    usable: Ints
    # Each cluster's level, if none has several.
    unit_level: Ints | None

    def inside(self, cut: int) -> Bools:
        level = self.usable[cut]
        return np.asarray(self.level <= level if self.numeric else self.level == level)

    def sums_inside(self, values: Floats, level: Ints) -> Floats:
        """(cut, ...), from values whose rows have these levels."""
        sums = totals(values, level, axis=0)
        return (sums.cumsum(0) if self.numeric else sums)[self.usable]


def cuts_of(baseline: Baseline, terms: Terms) -> list[Cuts]:
    """For each trait that has a usable cut, by name."""
    traits, scenarios = describing_traits(baseline.bench), terms.scenarios.tolist()
    found = (
        _cuts(name, [traits[name][index] for index in scenarios], terms) for name in sorted(traits)
    )
    return [each for each in found if len(each.usable)]


def _is_a_name(trait: str) -> bool:
    """Whether its numbers are names, as those of `task_id` or `dataset`, and no sizes."""
    noun = Nouns.from_columns({"scenario": [trait]}).scenario
    return trait.casefold() == noun or bool(_IDENTIFIER.fullmatch(trait))


def _cuts(trait: str, texts: Sequence[str | None], terms: Terms) -> Cuts:
    known = sorted({text for text in texts if text is not None})
    numbers = {text: number for text in known if (number := as_number(text)) is not None}
    numeric = len(numbers) == len(known) and not _is_a_name(trait)
    # 1 and 1.0 are one level.
    keys = [numbers[text] for text in known] if numeric else known
    _, spelling, indices = np.unique(keys, return_index=True, return_inverse=True)
    levels, index_of = [known[at] for at in spelling], dict(zip(known, indices, strict=True))
    level = np.array([len(levels) if text is None else index_of[text] for text in texts])

    lowest, highest = np.full(terms.n_units, len(levels)), np.zeros(terms.n_units, dtype=int)
    np.minimum.at(lowest, terms.unit, level)
    np.maximum.at(highest, terms.unit, level)
    uniform = lowest == highest

    def count(of_units: Ints) -> Ints:
        return np.bincount(of_units, minlength=len(levels) + 1)[:-1]

    # The units with some scenario inside, and those with all of them inside.
    if numeric:
        partly, wholly = count(lowest).cumsum(), count(highest).cumsum()
    else:
        partly = count(np.unique(level * terms.n_units + terms.unit) // terms.n_units)
        wholly = count(lowest[uniform])
    usable = np.flatnonzero(np.minimum(partly, terms.n_units - wholly) >= _FEWEST_ON_A_SIDE)
    return Cuts(trait, numeric, levels, level, usable, lowest if uniform.all() else None)
