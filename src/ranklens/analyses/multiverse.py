"""Which options an audit tries, and every recipe's result on the observed data."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from ranklens.core.arrays import Bools, Floats
from ranklens.core.chunks import chunked_map
from ranklens.core.losses import Losses, ranks
from ranklens.core.options import CannotRun
from ranklens.core.stages.choices import CHOICES
from ranklens.engine import Levels, Pipeline, recipe_scores
from ranklens.plan import Recipe


@dataclass(frozen=True)
class Multiverse:
    """Arrays have one axis per choice in `levels`, whose first option is the declared one."""

    pipeline: Pipeline
    levels: Levels
    # The choices that are not varied, with the reason.
    fixed: dict[str, str]
    scores: Floats
    places: Floats
    winning: Bools
    refusals: dict[tuple[int, ...], CannotRun]

    def recipe(self, index: tuple[int, ...]) -> Recipe:
        options = {c: o[i] for (c, o), i in zip(self.levels.items(), index, strict=True)}
        return self.pipeline.recipe.but(**options)

    @property
    def ran(self) -> Bools:
        return np.asarray(~np.isnan(self.scores[..., 0]))


def index_of(recipe: Recipe, levels: Levels) -> tuple[int, ...]:
    return tuple(options.index(getattr(recipe, choice)) for choice, options in levels.items())


def run_multiverse(pipeline: Pipeline) -> Multiverse:
    levels, fixed = _levels(pipeline)
    shape = (*map(len, levels.values()), len(pipeline.order))
    scores, places, winning = np.full(shape, np.nan), np.full(shape, np.nan), np.zeros(shape, bool)
    refusals = {}
    # Recipes that share their early stages stay together in one piece of work.
    early: list[str] = [choice for choice in ("summary", "missing", "scale") if choice in levels]
    pieces = list(product(*(levels[choice] for choice in early)))
    for summary in levels.get("summary", ()):
        pipeline.runs(summary)

    def run(chunk: slice, _: np.random.Generator) -> list[tuple[Recipe, Losses | CannotRun]]:
        pinned = ({c: (o,) for c, o in zip(early, piece, strict=True)} for piece in pieces[chunk])
        return [each for pins in pinned for each in recipe_scores(pipeline, {**levels, **pins})]

    for part in chunked_map(
        "Running recipes", run, len(pieces), 20 * pipeline.declared.cells.value.size
    ):
        for recipe, outcome in part:
            index = index_of(recipe, levels)
            if isinstance(outcome, CannotRun):
                refusals[index] = outcome
                continue
            scores[index] = pipeline.score_sign(recipe) * outcome.value
            places[index] = ranks(outcome, recipe.ties)
            winning[index] = places[index] == places[index].min()
    return Multiverse(pipeline, levels, fixed, scores, places, winning, refusals)


def _levels(pipeline: Pipeline) -> tuple[dict[str, tuple[str, ...]], dict[str, str]]:
    levels, fixed = {}, {}
    for choice, table in CHOICES.items():
        listed = getattr(pipeline.plan.alternatives, choice)
        usual = [name for name, option in table.items() if option.alternative]
        if choice.endswith("_weights"):
            usual = [*getattr(pipeline.plan, choice), *usual]
        options = (getattr(pipeline.recipe, choice), *(usual if listed is None else listed))
        distinct: dict[object, str] = {}
        for option in options:
            distinct.setdefault(_meaning(pipeline, choice, option), option)
        if reason := _why_it_cannot_matter(pipeline, choice):
            fixed[choice] = reason
        elif len(distinct) > 1:
            levels[choice] = tuple(distinct.values())
        elif choice != "ties":
            fixed[choice] = "no other option is listed"
    return levels, fixed


def _meaning(pipeline: Pipeline, choice: str, option: str) -> object:
    """Equal for two names of the same thing, which must not count twice."""
    recipe = pipeline.recipe.but(**{choice: option})
    if choice == "scale":
        return tuple(pipeline.scales(option))
    if choice == "scenario_weights":
        return pipeline.scenario_weights(recipe).tobytes()
    if (
        choice == "metric_weights"
        and (stated := pipeline.stated_metric_weights(recipe)) is not None
    ):
        return stated.tobytes()
    return option


def _why_it_cannot_matter(pipeline: Pipeline, choice: str) -> str | None:
    bench = pipeline.bench
    one_metric, one_scenario = len(bench.metrics) == 1, len(bench.scenarios) == 1
    if choice == "missing" and not bench.failed_runs.any():
        return "no run failed"
    if choice == "summary" and bench.n_replicates < 3:
        return "no cell has three runs, so a median is a mean"
    if choice == "summary" and "median" not in pipeline.statistics("median"):
        return "every metric is a rate or a simulation measure"
    if choice == "scale" and one_metric and one_scenario:
        return "there is one metric in one scenario"
    if choice in ("metric_weights", "combine") and one_metric:
        return "there is one metric"
    if choice in ("scenario_weights", "pool") and one_scenario:
        return "there is one scenario"
    return None
