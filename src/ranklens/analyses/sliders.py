"""The precomputed losses that the report's sliders reweigh, where the score is linear."""

import numpy as np

from ranklens.analyses.levers import metric_lever, scenario_lever
from ranklens.analyses.results import Names, Record
from ranklens.analyses.traits import traits_of
from ranklens.core.stages.pooling import POOLS
from ranklens.engine import Pipeline

# Keeps the page under 5 MB.
_MOST_LOSSES = 60_000


class TraitGroups(Record):
    name: str
    levels: Names
    group: tuple[int, ...]


class Sliders(Record):
    """A method's loss is Σ scenario weight × metric weight × `losses[scenario][metric][method]`.

    It is shown times `sign`, and then exponentiated if `in_logs`. With no `metrics` to move, that
    axis has one entry, the combined loss.
    """

    methods: Names
    scenarios: Names
    scenario_weights: tuple[float, ...]
    metrics: Names
    metric_weights: tuple[float, ...]
    traits: tuple[TraitGroups, ...]
    losses: tuple[tuple[tuple[float, ...], ...], ...]
    # Each loss's size, which decides ties. Null where that is its absolute value.
    sizes: tuple[tuple[tuple[float, ...], ...], ...] | None
    sign: float
    in_logs: bool


def sliders(pipeline: Pipeline) -> Sliders | None:
    by_scenario, by_metric = scenario_lever(pipeline), metric_lever(pipeline)
    metrics: Names = ()
    metric_weights = [1.0]
    scaled = pipeline.declared.scaled[pipeline.in_play]
    if by_metric and by_metric.linear and not np.isnan(scaled.value).any():
        losses, metrics, metric_weights = scaled, by_metric.labels, by_metric.weights.tolist()
    elif by_scenario and by_scenario.linear:
        losses = by_scenario.terms[:, None]
    else:
        return None
    shown = pipeline.order[: _MOST_LOSSES // losses.value[..., 0].size]
    if len(shown) < 2:
        return None
    losses = losses[..., shown]
    plain = (losses.size == np.abs(losses.value)).all()
    return Sliders(
        methods=pipeline.names(shown),
        scenarios=tuple(np.array(pipeline.bench.scenarios, dtype=object)[pipeline.in_play]),
        scenario_weights=pipeline.weights[pipeline.in_play].tolist(),
        metrics=metrics,
        metric_weights=tuple(metric_weights),
        traits=tuple(
            TraitGroups(name=trait.name, levels=trait.levels, group=trait.group.tolist())
            for trait in traits_of(pipeline)
        ),
        losses=losses.value.tolist(),
        sizes=None if plain else np.vectorize(lambda x: float(f"{x:.2g}"))(losses.size).tolist(),
        sign=pipeline.score_sign(pipeline.recipe),
        in_logs=POOLS[pipeline.recipe.pool].in_logs,
    )
