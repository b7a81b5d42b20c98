"""Run every recipe in a product of options, computing each shared stage once."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from ranklens.core.arrays import Floats
from ranklens.core.losses import Losses
from ranklens.core.options import CannotRun
from ranklens.core.stages.combining import combine
from ranklens.engine.pipeline import Pipeline, require_scores
from ranklens.plan import Recipe

Levels = Mapping[str, tuple[str, ...]]


def recipe_scores(
    pipeline: Pipeline,
    levels: Levels,
    *,
    replicate_counts: Floats | None = None,
    scenario_counts: Floats | None = None,
) -> Iterator[tuple[Recipe, Losses | CannotRun]]:
    """Each recipe with its scores, or with the refusal that stopped it.

    A choice that `levels` omits keeps its declared option. With counts, scores are batched by
    resample.
    """

    def summarise(recipe: Recipe, _: None) -> Any:
        runs = pipeline.runs(recipe.summary)
        return runs.observed if replicate_counts is None else runs.resampled(replicate_counts)

    def weigh_scenarios(recipe: Recipe, combined: Losses) -> Any:
        weights = pipeline.scenario_weights(recipe)
        return combined, weights if scenario_counts is None else weights * scenario_counts

    stages: list[tuple[str, Callable[[Recipe, Any], Any]]] = [
        ("summary", summarise),
        ("missing", lambda recipe, cells: (pipeline.fill(recipe, cells), cells.references)),
        ("scale", lambda recipe, filled: pipeline.scale(recipe, *filled)),
        (
            "metric_weights",
            lambda recipe, scaled: (scaled, pipeline.metric_weights(recipe, scaled)),
        ),
        ("combine", lambda recipe, weighted: combine(recipe.combine, *weighted)),
        ("scenario_weights", weigh_scenarios),
        ("ties", lambda _, weighted: weighted),
        ("pool", lambda recipe, weighted: require_scores(pipeline.pool(recipe, *weighted))),
    ]

    def walk(depth: int, recipe: Recipe, state: Any) -> Iterator[tuple[Recipe, Any]]:
        if depth == len(stages):
            yield recipe, state
            return
        choice, stage = stages[depth]
        for option in levels.get(choice, (getattr(recipe, choice),)):
            chosen = recipe.but(**{choice: option})
            try:
                outcome = state if isinstance(state, CannotRun) else stage(chosen, state)
            except CannotRun as refusal:
                outcome = refusal.with_traceback(None)
            yield from walk(depth + 1, chosen, outcome)

    return walk(0, pipeline.recipe, None)
