"""The splits of rank variance, and the agreement between scenarios, as a result."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ranklens.core.arrays import Bools, Floats
from ranklens.core.losses import ranks
from ranklens.core.stats.factorial import DEFAULT_RULES, DEFAULT_WEIGHTINGS, FACTORS, rank_factorial
from ranklens.core.stats.significance import kendall_w
from ranklens.core.stats.variance import (
    decompose,
    share_between_groups,
    share_of_last_when_shuffled,
)
from ranklens.engine import Baseline
from ranklens.engine.traits import traits_of
from ranklens.records.base import Caveat
from ranklens.records.caveats import LevelsLeftOut
from ranklens.sections.variance.compute.overall import overall_variance, what_to_resample
from ranklens.sections.variance.compute.shares import named_shares
from ranklens.sections.variance.result import BY_TRAIT, Shares, Variance
from ranklens.tables.study import TableStudy


def variance(study: TableStudy) -> Variance:
    baseline = study.baseline
    caveats: list[Caveat] = []
    over = what_to_resample(baseline)
    overall = overall_variance(study.multiverse, over, caveats)
    by_scenario = _by_scenario(baseline, caveats)
    places = ranks(baseline.pipeline.combined[baseline.in_play])
    complete = ~np.isnan(places).any(1) & (baseline.weights[baseline.in_play] > 0)
    agreement, by_trait = np.nan, []
    if complete.sum() > 1:
        agreement = kendall_w(places[complete])
        by_trait = _by_trait(baseline, places, complete)
    return Variance(
        by_scenario=by_scenario,
        overall=overall,
        resampled=over if overall and "data" in overall.levels else None,
        kendall_w=agreement,
        kendall_w_by_chance=None if np.isnan(agreement) else 1 / complete.sum(),
        by_trait=BY_TRAIT.of_rows(by_trait),
        caveats=tuple(caveats),
    )


def _by_trait(baseline: Baseline, places: Floats, complete: Bools) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = [
        {
            "trait": trait.name,
            "share": share_between_groups(places[complete], trait.group[complete]),
            "by_chance": (len(set(trait.group[complete])) - 1) / (complete.sum() - 1),
        }
        for trait in traits_of(baseline)
    ]
    return sorted(rows, key=lambda row: np.nan_to_num(row["by_chance"] - row["share"]))


def _by_scenario(baseline: Baseline, caveats: list[Caveat]) -> Shares | None:
    if len(baseline.bench.metrics) < 2:
        return None
    playing = np.flatnonzero(baseline.weights)
    grid = rank_factorial(baseline.pipeline.scaled[playing], DEFAULT_WEIGHTINGS, DEFAULT_RULES, {})
    scenarios = [baseline.bench.scenarios[index] for index in playing]
    labels: list[Sequence[str]] = [DEFAULT_WEIGHTINGS, DEFAULT_RULES, scenarios]
    for names, dropped in zip(labels, grid.dropped, strict=True):
        for reason in dict.fromkeys(dropped.values()):
            lost = tuple(names[index] for index in dropped if dropped[index] == reason)
            caveats.append(LevelsLeftOut(lost, reason))
    if not grid.ranks.size:
        return None
    several = grid.ranks.shape[2] > 1
    places = grid.ranks if several else grid.ranks[:, :, 0]
    split = decompose(places)
    noise = None
    if several and split.total.any():
        draws = int(np.clip(5e6 / places[0, 0].size, 5, 200))
        rng = np.random.default_rng(baseline.budget.seed)
        noise = share_of_last_when_shuffled(places, rng, draws)
    levels = dict(zip(FACTORS, places.shape[:-1], strict=False))
    return named_shares(baseline, split, levels, noise_reference=noise)
