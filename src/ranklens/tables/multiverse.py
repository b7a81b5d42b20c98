"""Which options an audit tries, and every recipe's result on the observed data."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ranklens.checks.challenges import Challenges
from ranklens.core.arrays import Bools, Floats
from ranklens.core.chunks import chunked_map
from ranklens.core.losses import Losses, ranks
from ranklens.core.options import CannotRun, refuse
from ranklens.core.stages.choices import CHOICES
from ranklens.core.stages.failures import empty_cells
from ranklens.core.stages.pooling import POOLS
from ranklens.core.stages.summaries import SUMMARIES
from ranklens.engine import Baseline, Claim, Pipeline
from ranklens.engine.table_properties import table_properties
from ranklens.plan import Recipe
from ranklens.records.base import Names
from ranklens.tables.questions import are_incomparable, scales_would_decide

# Why a choice is not varied.
Cause = Literal[
    "no_failures",
    "few_runs",
    "only_rates",
    "one_cell",
    "one_metric",
    "one_scenario",
    "no_alternatives",
]
# Recipes that agree on these share most of their work, so they stay together in one piece of it.
_EARLY_CHOICES = ("summary", "missing", "scale")
_SCALES_DECIDE = "a few scenarios with far larger values than the others would decide that mean"
_SCALES_PICK = "the scale of each scenario's values would decide which scenarios count"


@dataclass(frozen=True)
class Multiverse:
    """Arrays have one axis for each choice in `options`, whose first option is the declared one."""

    baseline: Baseline
    options: dict[str, Names]
    not_varied: dict[str, Cause]
    # NaN for a recipe that cannot run.
    scores: Losses
    # The scores as they are shown, and -1 where higher is better for those.
    shown: Floats
    signs: Floats
    places: Floats
    refusals: dict[tuple[int, ...], CannotRun]
    # The pools that are refused for unscaled values, because ranklens would question them.
    questioned: Names

    def recipe(self, index: tuple[int, ...]) -> Recipe:
        chosen = zip(self.options.items(), index, strict=True)
        changes = {choice: options[position] for (choice, options), position in chosen}
        return self.baseline.pipeline.recipe.but(**changes)

    @property
    def ran(self) -> Bools:
        return np.asarray(~np.isnan(self.places[..., 0]))

    def single_changes(self) -> list[Challenges]:
        """For each choice that is varied, the recipes that differ in it alone."""
        found = []
        for choice, options in self.options.items():
            along = tuple(slice(1, None) if each == choice else 0 for each in self.options)
            found.append(Challenges(choice, options[1:], self.scores[along]))
        return found


@dataclass(frozen=True)
class _RecipeScores:
    recipe: Recipe
    scores: Losses | CannotRun
    shown: Floats | float = np.nan
    sign: float = np.nan


def index_of(recipe: Recipe, options: Mapping[str, Names]) -> tuple[int, ...]:
    return tuple(listed.index(getattr(recipe, choice)) for choice, listed in options.items())


def ranks_by_recipe(scores: Losses, options: Mapping[str, Names], declared: Recipe) -> Floats:
    """For scores with an axis for each choice in `options`, under each recipe's own tie rule."""
    if "ties" not in options:
        return ranks(scores, declared.ties)
    axis = list(options).index("ties")
    by_rule = [ranks(scores, rule).take(at, axis) for at, rule in enumerate(options["ties"])]
    return np.stack(by_rule, axis)


def run_multiverse(baseline: Baseline, claim: Claim) -> Multiverse:
    options, not_varied = _options_to_try(baseline)
    questioned = _questioned_pools(baseline, claim, options.get("pool", ())[1:])
    early = {choice: listed for choice, listed in options.items() if choice in _EARLY_CHOICES}
    late = {choice: listed for choice, listed in options.items() if choice not in early}
    pieces = []
    for pipeline in baseline.pipeline.variants(early):
        # Computed now, the summaries are shared by the pieces that follow.
        with suppress(CannotRun):
            _ = pipeline.summaries
        pieces.append(pipeline)

    def outcome(pipeline: Pipeline) -> _RecipeScores:
        try:
            reason = _SCALES_DECIDE if pipeline.pool.linear else _SCALES_PICK
            refuse(pipeline.recipe.pool in questioned and pipeline.unscaled, "", "pool", reason)
            scores = pipeline.complete_scores()
            return _RecipeScores(
                pipeline.recipe, scores, pipeline.reported(scores), pipeline.score_sign
            )
        except CannotRun as refusal:
            return _RecipeScores(pipeline.recipe, refusal.with_traceback(None))

    def run(chunk: slice, _: np.random.Generator) -> list[_RecipeScores]:
        return [outcome(each) for piece in pieces[chunk] for each in piece.variants(late)]

    grid = tuple(map(len, options.values()))
    values, sizes, shown = np.full((3, *grid, baseline.n_methods), np.nan)
    signs, refusals = np.full(grid, np.nan), {}
    cost = 20 * baseline.pipeline.cells.value.size
    for part in chunked_map("Running recipes", run, len(pieces), cost):
        for each in part:
            index, scores = index_of(each.recipe, options), each.scores
            shown[index], signs[index] = each.shown, each.sign
            if isinstance(scores, CannotRun):
                refusals[index] = scores
            else:
                values[index], sizes[index] = scores.value, scores.size
    scores = Losses(values, sizes)
    places = ranks_by_recipe(scores, options, baseline.pipeline.recipe)
    return Multiverse(
        baseline, options, not_varied, scores, shown, signs, places, refusals, questioned
    )


def _questioned_pools(baseline: Baseline, claim: Claim, alternatives: Names) -> Names:
    """What ranklens would not accept as a default is no reasonable alternative, unless listed."""
    if baseline.plan.alternatives.pool is not None:
        return ()
    declared = baseline.pipeline

    def is_questioned(name: str) -> bool:
        if POOLS[name].averages_losses:
            return scales_would_decide(baseline, claim, declared.under(pool=name))
        # A median sorts the scenarios by their units, and then compares only the middle ones. That
        # is no fair test of a recipe which was chosen to avoid those units.
        return declared.pool.ignores_units and not POOLS[name].ignores_units

    return tuple(filter(is_questioned, alternatives)) if are_incomparable(baseline) else ()


def _options_to_try(baseline: Baseline) -> tuple[dict[str, Names], dict[str, Cause]]:
    varied: dict[str, Names] = {}
    not_varied: dict[str, Cause] = {}
    table_is = set(table_properties(baseline))
    for choice, table in CHOICES.items():
        alternatives = getattr(baseline.plan.alternatives, choice)
        if alternatives is None:
            stated_sets = _stated_sets(baseline, choice)
            alternatives = [
                *stated_sets,
                *(name for name, row in table.items() if row.is_tried_in(table_is)),
            ]
        distinct: dict[object, str] = {}
        for option in (getattr(baseline.pipeline.recipe, choice), *alternatives):
            distinct.setdefault(_meaning(baseline, choice, option), option)
        if cause := _why_it_cannot_matter(baseline, choice, list(distinct.values())):
            not_varied[choice] = cause
        elif len(distinct) > 1:
            varied[choice] = tuple(distinct.values())
        elif choice != "ties":
            not_varied[choice] = "no_alternatives"
    return varied, not_varied


def _stated_sets(baseline: Baseline, choice: str) -> list[str]:
    inputs = baseline.pipeline.inputs
    sets = {"metric_weights": inputs.metric_sets, "scenario_weights": inputs.scenario_sets}
    return list(sets.get(choice, ()))


def _meaning(baseline: Baseline, choice: str, option: str) -> object:
    """Equal for two names of the same thing, which must not count twice."""
    pipeline = baseline.pipeline.under(**{choice: option})
    if choice == "missing":
        nothing_to_drop = not empty_cells(baseline.successes.observed).any()
        return pipeline.policy.behaviour(nothing_to_drop)
    if choice == "scale":
        return tuple(pipeline.scale_names)
    if choice == "scenario_weights":
        return pipeline.scenario_shares.tobytes()
    if choice == "metric_weights" and pipeline.stated_metric_weights is not None:
        return pipeline.stated_metric_weights.tobytes()
    return option


def _why_it_cannot_matter(baseline: Baseline, choice: str, options: list[str]) -> Cause | None:
    bench = baseline.bench
    one_metric, one_scenario = len(bench.metrics) == 1, len(bench.scenarios) == 1
    if choice == "missing" and not (bench.failed_runs.any() or baseline.lacking.any()):
        return "no_failures"
    if choice == "summary" and len(options) > 1:
        if bench.n_replicates < sorted(SUMMARIES[name].fewest_runs for name in options)[1]:
            return "few_runs"
        statistics = [baseline.pipeline.under(summary=name).statistics for name in options]
        if all(each == statistics[0] for each in statistics):
            return "only_rates"
    if choice == "scale" and one_metric and one_scenario:
        return "one_cell"
    if choice in ("metric_weights", "combine") and one_metric:
        return "one_metric"
    pools_runs = choice == "pool" and any(POOLS[name].of_runs for name in options)
    if choice in ("scenario_weights", "pool") and one_scenario and not pools_runs:
        return "one_scenario"
    return None
