"""The losses that the page needs to rank under other weights."""

import numpy as np
import polars as pl

from ranklens.core.arrays import Floats
from ranklens.engine import Baseline
from ranklens.engine.levers import metric_lever, scenario_lever
from ranklens.engine.traits import traits_of
from ranklens.records.base import Names
from ranklens.sections.sliders.result import MOST_VALUES, Sliders, TraitGroups


def sliders(baseline: Baseline) -> Sliders | None:
    """None unless the score is linear in some weights."""
    by_scenario, by_metric = scenario_lever(baseline), metric_lever(baseline)
    metrics: Names = ()
    metric_weights = [1.0]
    scaled = baseline.pipeline.scaled[baseline.in_play]
    if by_metric and by_metric.linear and not np.isnan(scaled.value).any():
        losses, metrics, metric_weights = scaled, by_metric.labels, by_metric.weights.tolist()
    elif by_scenario and by_scenario.linear:
        losses = by_scenario.terms[:, None]
    else:
        return None
    shown = baseline.order[: MOST_VALUES // losses.value[..., 0].size]
    if len(shown) < 2:
        return None
    losses = losses[..., shown]
    plain = (losses.size == np.abs(losses.value)).all()
    summed = baseline.pipeline.for_order
    return Sliders(
        methods=baseline.names(shown),
        scenarios=tuple(np.array(baseline.bench.scenarios, dtype=object)[baseline.in_play]),
        scenario_weights=baseline.weights[baseline.in_play].tolist(),
        metrics=metrics,
        metric_weights=tuple(metric_weights),
        traits=tuple(
            TraitGroups(
                name=trait.name,
                levels=trait.levels,
                group=trait.group.tolist(),
                ranges=tuple(level for level in trait.levels if level in trait.ranges),
            )
            for trait in traits_of(baseline)
        ),
        losses=losses.value.tolist(),
        sizes=None if plain else _roughly(losses.size).tolist(),
        pool=summed.recipe.pool,
        sign=summed.score_sign,
        offset=0.0 if summed.pool.sign else summed.conventions.offset,
        shift=summed.conventions.shift or 0.0,
        in_logs=summed.pool.in_logs,
    )


def _roughly(sizes: Floats) -> Floats:
    """Two digits of a size are enough to decide ties, and keep the page small."""
    return pl.Series(sizes.ravel()).round_sig_figs(2).to_numpy().reshape(sizes.shape)
