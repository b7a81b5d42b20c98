"""What the lead rests on: removals, the fewest that flip the claim, and shares of the lead."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from ranklens.checks.challenges import Challenges, setbacks
from ranklens.core.arrays import Floats, Ints, zero_filled
from ranklens.core.chunks import chunked_map
from ranklens.core.losses import LEFT_OUT, Losses, difference
from ranklens.core.stats.flips import fewest_removals
from ranklens.engine import NOBODY, Baseline, Claim
from ranklens.engine.levers import Lever, removal_lever
from ranklens.records.base import Caveat, Names
from ranklens.records.caveats import if_cut_down
from ranklens.sections.influence.result import REMOVALS, SHARES_OF_LEAD, Influence
from ranklens.tables.flip_points import affordable_paths, search_paths
from ranklens.tables.removals import scenario_units
from ranklens.tables.study import TableStudy

_ALL_SUBSETS_UP_TO = 12


def influence(study: TableStudy) -> Influence:
    baseline, claim, removed = study.baseline, study.claim, study.removals
    lever = scenario_units(baseline)
    caveats: list[Caveat] = []
    fewest, rival, exact = _fewest(lever, claim, caveats) if lever else (None, None, True)
    scenarios = fewest and _scenarios_in(baseline, fewest)
    if fewest and scenarios and (clusters := baseline.pipeline.inputs.clusters):
        # The fewest clusters hold the fewest scenarios only if none is smaller than they are.
        exact &= len(scenarios) <= len(fewest) * int(np.bincount(clusters.part).min())
    without = (_outcomes(baseline, claim, each) for each in removed.values())
    shares = () if claim.tied else _shares(study, lever)
    cut_down = [cut for each in removed.values() for cut in each.cut_down]
    return Influence(
        fewest_scenarios=scenarios,
        fewest_rival=rival,
        fewest_exact=exact,
        without=pl.concat([REMOVALS.of_rows(()), *without]),
        shares=pl.concat([SHARES_OF_LEAD.of_rows(()), *shares]),
        cut_down=tuple(each.axis for each in cut_down),
        caveats=(*caveats, *cut_down, *setbacks(baseline, claim, *removed.values())),
    )


def _scenarios_in(baseline: Baseline, units: Names) -> Names:
    clusters = baseline.pipeline.inputs.clusters
    if clusters is None:
        return units
    members = zip(baseline.bench.scenarios, clusters.part, baseline.counted, strict=True)
    return tuple(
        name for name, part, counts in members if counts and clusters.labels[part] in units
    )


def _outcomes(baseline: Baseline, claim: Claim, removed: Challenges) -> pl.DataFrame:
    """Without the removals that leave the claim too few rivals to fail."""
    return REMOVALS.of(
        axis=[removed.kind] * len(removed.labels),
        label=removed.labels,
        winners=removed.winners(baseline),
        flips=removed.flipping(claim),
    ).filter(removed.judged(claim) | ~removed.ran)


def _shares(study: TableStudy, by_scenario: Lever | None) -> Iterator[pl.DataFrame]:
    """Of nested groups, only the outermost have shares."""
    baseline, claim, removed = study.baseline, study.claim, study.removals
    if by_scenario:
        yield _scenario_shares(by_scenario, claim, removed["scenario"])
    partitions = baseline.pipeline.inputs.scenario_groups
    if partitions and (by_group := removal_lever(baseline, partitions[0])):
        yield _scenario_shares(by_group, claim, removed["group"])
    if "metric" in removed:
        yield _metric_shares(baseline, claim, removed["metric"].scores)


def _lead(scores: Losses, claim: Claim) -> Floats:
    value = np.where(scores.value == LEFT_OUT, np.nan, scores.value)
    return value[..., claim.closest_rival] - value[..., claim.subject]


def _lost_without(claim: Claim, scores: Losses, weights: Floats, without: Losses) -> Floats:
    """What the others, at their own weight, leave unexplained. It is π d / lead for a mean."""
    return 1 - (1 - weights) * _lead(without, claim) / (float(_lead(scores, claim)) or np.nan)


def _table(axis: str, labels: Names, weights: Floats, shares: Floats, exact: bool) -> pl.DataFrame:
    n = len(labels)
    return SHARES_OF_LEAD.of(
        axis=[axis] * n, label=labels, weight=weights, share=shares, exact=[exact] * n
    )


def _scenario_shares(lever: Lever, claim: Claim, removed: Challenges) -> pl.DataFrame:
    position = {label: index for index, label in enumerate(lever.labels)}
    # The removals of groups cover every partition, and the lever only one.
    rows = [row for row, label in enumerate(removed.labels) if label in position]
    labels = tuple(removed.labels[row] for row in rows)
    tried = [position[label] for label in labels]
    weights = lever.weights[tried]
    # With groups, removal is not linear although the score is.
    declared = lever.baseline.pipeline.for_order
    exact = (
        declared.pool.linear and not np.isnan(declared.terms.value[lever.baseline.in_play]).any()
    )
    if exact:
        gaps = lever.gaps(claim.subject)[:, claim.closest_rival]
        shares = weights * gaps[tried] / ((lever.weights * gaps).sum() or np.nan)
    else:
        shares = _lost_without(claim, declared.pooled, weights, removed.scores[rows])
    return _table(removed.kind, labels, weights, shares, exact)


def _metric_shares(baseline: Baseline, claim: Claim, without: Losses) -> pl.DataFrame:
    declared = baseline.pipeline
    cell_weights = baseline.weights[:, None] * declared.metric_shares
    weights = cell_weights.sum(0)
    gaps = difference(
        declared.scaled[..., claim.closest_rival], declared.scaled[..., claim.subject]
    )
    exact = declared.adds_cells and not (np.isnan(gaps) & (cell_weights > 0)).any()
    if exact:
        parts = (cell_weights * zero_filled(gaps)).sum(0)
        shares = parts / (parts.sum() or np.nan)
    else:
        shares = _lost_without(claim, declared.for_order.scores, weights, without)
    return _table("metric", baseline.bench.metrics, weights, shares, exact)


def _fewest(
    lever: Lever, claim: Claim, caveats: list[Caveat]
) -> tuple[Names | None, str | None, bool]:
    """The scenarios, the rival that draws level, and whether no fewer would do."""
    baseline, rivals = lever.baseline, lever.challengers(claim)
    if claim.tied:
        return (), baseline.name(claim.closest_rival), True
    if len(rivals) < claim.needed:
        return None, None, True
    counted = np.flatnonzero(lever.weights)
    gaps = lever.margins(claim, rivals)[counted]
    sizes = lever.gap_sizes(claim.subject, rivals)[counted]
    needed, order = fewest_removals(gaps, zero_filled(sizes) * (gaps != 0), lever.weights[counted])
    all_subsets = len(counted) <= _ALL_SUBSETS_UP_TO and lever.cost.work << len(counted) <= 3e8
    options: list[tuple[Ints, Any]]
    by_formula = lever.linear and claim.needed == 1
    if by_formula:
        options = [
            (counted[order[: int(n), column]], rival)
            for column, (n, rival) in enumerate(zip(needed, rivals, strict=True))
            if not np.isnan(n)
        ]
    elif all_subsets:
        options = _flipping_subsets(lever, claim, counted)
    else:
        ways = lever.margins_to_overcome(claim)[counted, : baseline.budget.top]
        support = lever.weights[counted, None] * ways
        orders = counted[np.argsort(-support.T, kind="stable")]
        n_tried = affordable_paths(lever, len(orders))
        caveats += if_cut_down("fewest_scenarios", n_tried, len(orders))
        options = _flipping_prefixes(lever, claim, orders[:n_tried])
    exact = by_formula or all_subsets
    if not options:
        return None, None, exact
    removed, rival = min(options, key=lambda option: len(option[0]))
    return tuple(lever.labels[index] for index in removed), baseline.bench.methods[rival], exact


def _flipping_subsets(lever: Lever, claim: Claim, counted: Ints) -> list[tuple[Ints, Any]]:
    rival_under = lever.flips(claim)

    def smallest(chunk: slice, _: np.random.Generator) -> list[tuple[Ints, Any]]:
        subsets = np.arange(chunk.start, chunk.stop)[:, None] + 1
        removed = np.zeros((len(subsets), len(lever.labels)), dtype=bool)
        removed[:, counted] = (subsets >> np.arange(len(counted))) & 1
        rivals = rival_under(np.where(removed, 0.0, lever.weights))
        flipping = np.flatnonzero(rivals != NOBODY)
        best = flipping[np.argsort(removed[flipping].sum(1), kind="stable")[:1]]
        return [(np.flatnonzero(removed[row]), rivals[row]) for row in best]

    parts = chunked_map(
        "Removing sets of scenarios", smallest, 2 ** len(counted) - 2, lever.cost.room
    )
    return [option for part in parts for option in part]


def _flipping_prefixes(lever: Lever, claim: Claim, orders: Ints) -> list[tuple[Ints, Any]]:
    turn = np.zeros((len(orders), len(lever.labels)))
    np.put_along_axis(turn, orders, np.arange(orders.shape[1]), 1)

    def n_removed(t: Any) -> Any:
        return np.ceil(t * (orders.shape[1] - 1)).astype(int)

    def weights_at(paths: Ints, t: Floats) -> Floats:
        return np.where(turn[paths] < n_removed(t)[:, None], 0.0, lever.weights)

    found, rivals = search_paths(lever, claim, len(orders), weights_at)
    hit = np.flatnonzero(~np.isnan(found))
    return [(orders[path, : n_removed(found[path])], rivals[path]) for path in hit]
