"""Families of scenarios, by their names, and the winner once each family counts once."""

import re
from dataclasses import dataclass, replace

import numpy as np

from ranklens.core.losses import leading
from ranklens.core.stages.choices import GROUPED
from ranklens.engine import Baseline
from ranklens.engine.inputs import Inputs
from ranklens.engine.pipeline import Pipeline
from ranklens.plan import with_settings
from ranklens.records.base import Names

# A space is no separator, or prompts would be related by their first word. A prefix holds nothing
# that has a meaning in a glob.
_NAME = re.compile(r"(?P<prefix>[^\W_]+)(?:(?P<separator>[-_/:.])(?P<rest>.*))?", re.DOTALL)
_LETTER = re.compile(r"[^\W\d_]")
_FEWEST_MEMBERS, _FEWEST_OUTSIDE = 3, 2

FamilySettings = dict[str, dict[str, str] | str]


@dataclass(frozen=True)
class Family:
    prefix: str
    scenarios: Names
    weight: float
    glob: str


def families_of(baseline: Baseline) -> list[Family]:
    """The heaviest first."""
    bench, counted = baseline.bench, np.flatnonzero(baseline.counted).tolist()
    if bench.plan.data.groups or len(bench.source.keys["scenario"]) > 1:
        return []
    by_prefix: dict[str, dict[int, re.Match[str]]] = {}
    for index in counted:
        if name := _NAME.fullmatch(bench.scenarios[index]):
            by_prefix.setdefault(name["prefix"], {})[index] = name
    found = []
    for prefix, members in by_prefix.items():
        if not _FEWEST_MEMBERS <= len(members) <= len(counted) - _FEWEST_OUTSIDE:
            continue
        names = members.values()
        only_numbered = not any(_LETTER.search(name["rest"] or "") for name in names)
        if not only_numbered:
            # Sorting puts the hyphen first, where it stands for itself.
            separators = "".join(sorted({name["separator"] or "" for name in names}))
            glob = f"{prefix}{separators}*" if len(separators) == 1 else f"{prefix}[{separators}]*"
            weight = float(baseline.weights[list(members)].sum())
            found.append(Family(prefix, tuple(name[0] for name in names), weight, glob))
    return sorted(found, key=lambda family: (-round(family.weight, 12), family.prefix))


def prefix_of(scenario: str) -> str:
    name = _NAME.fullmatch(scenario)
    return name["prefix"] if name else scenario


def counting_once(baseline: Baseline, families: list[Family]) -> FamilySettings:
    """The keywords that make each family a group. A scenario named as its prefix joins it."""
    settings: FamilySettings = {"groups": {each.prefix: each.glob for each in families}}
    # Stated weights would outrank the groups.
    if baseline.plan.recipe.scenario_weights or baseline.plan.scenario_weights:
        settings["scenario_weights"] = GROUPED
    return settings


def winners_under(baseline: Baseline, settings: FamilySettings) -> Names | None:
    """Read as a user's settings would be, so that typing them gives the same."""
    inputs = Inputs(replace(baseline.bench, plan=with_settings(baseline.plan, settings)))
    declared = baseline.pipeline
    grouped = Pipeline(inputs, declared.recipe.but(scenario_weights=GROUPED))
    scores = grouped.given(combined=declared.combined, terms=declared.terms).scores
    return baseline.names(leading(scores)) or None
