"""The ranges of ranks that an audit gives each method, whichever of them it has."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

import polars as pl

from ranklens.report import views
from ranklens.results import AuditRecord, RankingRecord, RankSets
from ranklens.sections.uncertainty.result import LARGE_BOARD
from ranklens.sections.uncertainty.words import source_of_errors
from ranklens.text import phrases
from ranklens.text.nouns import axis_noun

RangeKind = Literal["sets", "own", "spans"]
RANGE_TITLES: dict[RangeKind, str] = {"spans": "Span", "own": "Own ranks", "sets": "Rank set"}


@dataclass(frozen=True)
class Ranges:
    title: str
    meaning: str
    # Each method's best and worst rank. Some ranges cover only the leaders.
    ends: Mapping[str, tuple[float, float]]

    def text(self, method: str) -> str:
        return views.span(*self.ends[method]) if method in self.ends else "–"


def _ends(table: pl.DataFrame, best: str, worst: str) -> dict[str, tuple[float, float]]:
    rows = table.select("method", best, worst).drop_nulls().iter_rows()
    return {method: (low, high) for method, low, high in rows}


def _noise_name(over: str, sets: RankSets) -> str:
    """For a heading: `scenarios`, `replicates`, or for single runs `errors` or `items`."""
    source = source_of_errors(sets) if over == "replicates" else None
    return over if source is None else "items" if source == "sampled_items" else "errors"


def noise_words(over: str, sets: RankSets) -> str:
    name = _noise_name(over, sets)
    return "the reported errors" if name == "errors" else f"the noise between {name}"


def _meaning(over: str, sets: RankSets, kind: RangeKind) -> str:
    if kind == "spans":
        return (
            "A span runs from a method's best to its worst rank in any one scenario. It is a "
            "description: the scenarios are too few for a confidence range."
        )
    holds = "Rank sets hold all true ranks together"
    if kind == "own":
        holds = "Each range holds its own method's true rank"
    return (
        f"{holds} with {phrases.percent(sets.level)} confidence, given {noise_words(over, sets)}."
    )


def plausible_kind(result: RankingRecord, sets: RankSets) -> RangeKind:
    """The ranges to show. Those that hold all together say little on a large board."""
    if len(sets.spans):
        return "spans"
    return "own" if result.shape.methods > LARGE_BOARD and len(sets.own_ranks) else "sets"


def under_noise(over: str, sets: RankSets, kind: RangeKind) -> Ranges:
    table = {"spans": sets.spans, "own": sets.own_ranks, "sets": sets.rank_sets}[kind]
    title = f"{RANGE_TITLES[kind]} ({_noise_name(over, sets)})"
    return Ranges(title, _meaning(over, sets, kind), _ends(table, "low", "high"))


def main_ranges(result: RankingRecord) -> dict[str, Ranges]:
    """Those of the main table: under the plan's own kind of noise, and under other analyses."""
    found = all_ranges(result)
    noise = [
        f"{plausible_kind(result, sets)}_{over}" for over, sets in views.rank_sets(result).items()
    ]
    kinds = {"noise": noise, "changes": ["changes", "recipes"]}
    if noise[:1] == ["spans_scenarios"]:
        # A description leaves room for the ranges over replicates or items.
        kinds = {"noise": noise[1:], "spans": noise[:1], "changes": kinds["changes"]}
    preferred = {kind: [name for name in names if name in found] for kind, names in kinds.items()}
    return {kind: found[names[0]] for kind, names in preferred.items() if names}


def all_ranges(result: RankingRecord) -> dict[str, Ranges]:
    return {name: ranges for name, ranges in _ranges(result) if ranges.ends}


def _ranges(result: RankingRecord) -> Iterator[tuple[str, Ranges]]:
    if not isinstance(result, AuditRecord):
        return
    for over, sets in views.rank_sets(result).items():
        for kind in RANGE_TITLES:
            yield f"{kind}_{over}", under_noise(over, sets, kind)
    meaning = "The best and worst rank after any one change of the recipe, or any one removal."
    yield "changes", Ranges("After one change", meaning, _ends(result.rank_ranges, "best", "worst"))
    if result.choices:
        tried = phrases.count(result.choices.n_recipes, "recipe")
        ends = _ends(result.choices.methods, "best_rank", "worst_rank")
        yield "recipes", Ranges("All recipes", f"The best and worst rank in {tried}.", ends)
    for axis, flips in result.weights.by_axis().items() if result.weights else ():
        noun, ends = axis_noun(axis), _ends(flips.attainable, "best_rank", "worst_rank")
        meaning = f"No {noun} weights give a rank outside this range, other than by a tie."
        yield f"{axis}_weights", Ranges(f"Any {noun} weights", meaning, ends)
