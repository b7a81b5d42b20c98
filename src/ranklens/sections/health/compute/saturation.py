"""Scenarios that the best methods have all but solved."""

import numpy as np

from ranklens.cards import find_card
from ranklens.core.arrays import Bools, Floats
from ranklens.engine import Baseline
from ranklens.records.base import Names
from ranklens.sections.health.result import NEAR_THE_BEST
from ranklens.text.nouns import Nouns

_BEST, _FEWEST_METHODS = 3, 4
# Rounding may take a share just past 1, and a value just past the threshold.
_SLACK, _ROUNDING = 1e-4, 1e-9


def saturation(baseline: Baseline, weighted: Bools) -> tuple[Names, Names]:
    """The scenarios that are saturated on every metric with a natural range, and those metrics."""
    bench = baseline.bench
    if Nouns.from_columns(bench.source.keys).scenarios_are_items:
        return (), ()
    judged, unsolved = (np.zeros(len(bench.scenarios), dtype=bool) for _ in range(2))
    metrics = []
    for metric in np.flatnonzero(weighted).tolist():
        shortfalls = _shortfalls(baseline, metric)
        if shortfalls is None:
            continue
        enough = baseline.counted & ((~np.isnan(shortfalls)).sum(-1) >= _FEWEST_METHODS)
        enough &= ~_single_items(baseline, metric)
        if enough.any():
            metrics.append(bench.metrics[metric])
            judged |= enough
            unsolved |= enough & ((shortfalls <= NEAR_THE_BEST + _ROUNDING).sum(-1) < _BEST)
    saturated = (bench.scenarios[index] for index in np.flatnonzero(judged & ~unsolved))
    return tuple(saturated), tuple(metrics)


def _shortfalls(baseline: Baseline, metric: int) -> Floats | None:
    """(scenario, method): how far each cell is from the best end, as a share of the range."""
    spec = baseline.bench.specs[metric]
    # A harness's filter follows a comma.
    card = find_card(spec.name.partition(",")[0])
    if card is None or card.low is None or card.high is None or card.better != spec.better:
        return None
    values = baseline.successes.raw[:, metric, : baseline.n_methods]
    if card.high == 1 and (baseline.plan.data.percent == "all" or (values > 1 + _SLACK).any()):
        values = values / 100
    shares = (values - card.low) / (card.high - card.low)
    if ((shares < -_SLACK) | (shares > 1 + _SLACK)).any():
        # Then the card describes something else of that name.
        return None
    return 1 - shares if card.better == "higher" else shares


def _single_items(baseline: Baseline, metric: int) -> Bools:
    """The scenarios that hold one answer of each method, right or wrong."""
    one_run = baseline.successes.n[:, metric].max(-1) == 1
    return np.asarray(one_run & baseline.pipeline.inputs.is_rate[metric])
