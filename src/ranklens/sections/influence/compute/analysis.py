"""Removals, and shares of the lead over the closest rival, as a result."""

import numpy as np
import polars as pl

from ranklens.checks.challenges import Challenges, setbacks
from ranklens.core.arrays import Floats, zero_filled
from ranklens.core.losses import LEFT_OUT, Losses, difference
from ranklens.engine import Baseline, Claim
from ranklens.engine.levers import Lever, removal_lever
from ranklens.records.base import Names
from ranklens.records.caveats import if_cut_down
from ranklens.sections.influence.compute.fewest import fewest_scenarios
from ranklens.sections.influence.result import REMOVALS, SHARES_OF_LEAD, Influence
from ranklens.tables.removals import scenario_units


def influence(baseline: Baseline, claim: Claim, removed: dict[str, Challenges]) -> Influence:
    lever = scenario_units(baseline)
    shares = [SHARES_OF_LEAD.of_rows(())]
    has_a_lead = not claim.tied
    if lever and has_a_lead:
        shares.append(_scenario_shares(lever, claim, removed["scenario"]))
    if has_a_lead and (by_group := _group_lever(baseline)):
        shares.append(_scenario_shares(by_group, claim, removed["group"]))
    if "metric" in removed and has_a_lead:
        shares.append(_metric_shares(baseline, claim, removed["metric"].scores))
    cut_down = [
        caveat
        for each in removed.values()
        for caveat in if_cut_down("removals", len(each.labels), each.wanted or 0, each.kind)
    ]
    without = [_outcomes(baseline, claim, each) for each in removed.values()]
    fewest, rival, exact = fewest_scenarios(lever, claim) if lever else (None, None, True)
    if fewest and (clusters := baseline.pipeline.inputs.clusters):
        # The fewest clusters hold the fewest scenarios only if none is smaller than they are.
        sizes = np.bincount(clusters.part)
        exact &= len(_scenarios_in(baseline, fewest)) <= len(fewest) * int(sizes.min())
    return Influence(
        fewest_scenarios=fewest and _scenarios_in(baseline, fewest),
        fewest_rival=rival,
        fewest_exact=exact,
        without=pl.concat([REMOVALS.of_rows(()), *without]),
        shares=pl.concat(shares),
        cut_down=tuple(each.axis for each in cut_down),
        caveats=(
            *cut_down,
            *(x for each in removed.values() for x in setbacks(baseline, claim, each)),
        ),
    )


def _group_lever(baseline: Baseline) -> Lever | None:
    """Of nested groups, the outermost."""
    partitions = baseline.pipeline.inputs.scenario_groups
    return removal_lever(baseline, partitions[0]) if partitions else None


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


def _lead(scores: Losses, claim: Claim) -> Floats:
    value = np.where(scores.value == LEFT_OUT, np.nan, scores.value)
    return value[..., claim.closest_rival] - value[..., claim.subject]


def _lost_without(lead: Floats, weights: Floats, without: Floats) -> Floats:
    """What the others, at their own weight, leave unexplained. It is π d / lead for a mean."""
    return 1 - (1 - weights) * without / (float(lead) or np.nan)


def _table(axis: str, labels: Names, weights: Floats, shares: Floats, exact: bool) -> pl.DataFrame:
    n = len(labels)
    return SHARES_OF_LEAD.of(
        axis=[axis] * n, label=labels, weight=weights, share=shares, exact=[exact] * n
    )


def _scenario_shares(lever: Lever, claim: Claim, removed: Challenges) -> pl.DataFrame:
    position = {label: index for index, label in enumerate(lever.labels)}
    # The removals of groups cover every level, and the lever only one.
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
        without = _lead(removed.scores[rows], claim)
        shares = _lost_without(_lead(declared.pooled, claim), weights, without)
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
        shares = _lost_without(
            _lead(declared.for_order.scores, claim), weights, _lead(without, claim)
        )
    return _table("metric", baseline.bench.metrics, weights, shares, exact)
