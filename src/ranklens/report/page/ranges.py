"""The ranges of ranks that an audit gives each method, whichever of them it has."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import polars as pl

from ranklens.report import views
from ranklens.results import AuditRecord, RankingRecord
from ranklens.text import phrases
from ranklens.text.nouns import axis_noun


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


def main_ranges(result: RankingRecord) -> dict[str, Ranges]:
    """Those of the main table: under the plan's own kind of noise, and under other analyses."""
    found = all_ranges(result)
    noise = [
        f"{views.plausible_ranks(result, sets)[1]}_{over}"
        for over, sets in views.rank_sets(result).items()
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
        tables: dict[views.RangeKind, pl.DataFrame] = {
            "spans": sets.spans,
            "own": sets.own_ranks,
            "sets": sets.rank_sets,
        }
        for kind, table in tables.items():
            title = f"{views.RANGE_TITLES[kind]} ({views.noise_name(over, sets)})"
            meaning = views.range_meaning(over, sets, kind)
            yield f"{kind}_{over}", Ranges(title, meaning, _ends(table, "low", "high"))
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
