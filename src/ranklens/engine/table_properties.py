"""What a table is like, as far as that decides which alternatives and questions are reasonable."""

from collections.abc import Iterator

import numpy as np

from ranklens.cards import find_card
from ranklens.core.arrays import Floats
from ranklens.core.losses import Losses
from ranklens.core.options import TableProperty
from ranklens.core.stats.resampling import middle
from ranklens.engine.baseline import Baseline
from ranklens.engine.pipeline import Pipeline

_FAR_APART = 10


def table_properties(baseline: Baseline) -> Iterator[TableProperty]:
    declared = baseline.pipeline
    if baseline.bench.paired and baseline.bench.runs.shape[-1] > 1:
        yield "paired_replicates"
    if declared.inputs.penalties_suffice:
        yield "penalties"
    if declared.recipe.fallback is not None:
        yield "fallback"
    if any(metric.target is not None for metric in baseline.bench.specs):
        yield "target"
    losses = declared.combined.value[baseline.counted]
    known = losses[~np.isnan(losses)]
    if ((known == known.min()) | (known == known.max())).all() and len(losses) > 2:
        yield "two_valued"
    if (declared.conventions.shown(known) > 0).all() and on_different_scales(baseline):
        yield "positive_on_different_scales"


def raw_cells(baseline: Baseline) -> Floats:
    """(scenario, method): the first metric as it was measured, in the scenarios that count."""
    return baseline.successes.raw[baseline.counted, 0, : baseline.n_methods]


def magnitudes(baseline: Baseline) -> Floats:
    """The typical size of a value in each scenario that counts."""
    return middle(np.abs(raw_cells(baseline)))[:, 0]


def on_different_scales(baseline: Baseline) -> bool:
    """Whether values are unscaled, and the largest scenario dwarfs a quarter of the others."""
    if not baseline.pipeline.unscaled:
        return False
    rising = np.sort(magnitudes(baseline))
    quartile = rising[(len(rising) - 1) // 4]
    return bool(rising[-1] / _FAR_APART > quartile)


def could_differ_in_scale(baseline: Baseline) -> bool:
    """Whether they would be on different scales if only some of the scenarios counted."""
    if not baseline.pipeline.unscaled:
        return False
    sizes = middle(np.abs(baseline.successes.raw[:, 0, : baseline.n_methods]))[:, 0]
    return bool(np.nanmax(sizes) / _FAR_APART > np.nanmin(sizes))


def natural_range(baseline: Baseline, metric: int) -> tuple[float, float]:
    """The ends of a rate's or a card's range that the values respect. The others are infinite."""
    card, values = find_card(baseline.bench.metrics[metric]), baseline.bench.values[:, :, metric]
    if baseline.pipeline.inputs.is_rate[metric]:
        return 0.0, 1.0
    low, high = -np.inf, np.inf
    if card and card.low is not None and np.nanmin(values) >= card.low:
        low = card.low
    if card and card.high is not None:
        # A share may be given as a percentage.
        high = next((x for x in (card.high, 100 * card.high) if np.nanmax(values) <= x), np.inf)
    return low, high


def widest_lead(baseline: Baseline, pipeline: Pipeline) -> float:
    """The most by which two of the pipeline's scores can differ. Infinite if they are unbounded."""
    if pipeline.pool.depends_on_rivals:
        in_one_order = np.indices(pipeline.combined.value.shape, dtype=float)[1]
        return float(np.ptp(pipeline.given(combined=Losses.of(in_one_order)).scores.value))
    if pipeline.unscaled:
        low, high = natural_range(baseline, 0)
        # A penalty may lie outside the metric's range.
        losses = np.append(pipeline.cells.value, pipeline.conventions.sign * np.array([low, high]))
        return float(np.nanmax(losses) - np.nanmin(losses))
    is_bounded = all(x.depends_on == "extremes" or x.against == "ranks" for x in pipeline.scales)
    return 1.0 if is_bounded and pipeline.adds_metrics else np.inf
