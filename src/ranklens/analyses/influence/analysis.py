"""Removals, and shares of the lead over the closest rival, as a result."""

import numpy as np
import polars as pl

from ranklens.analyses.caveats import (
    CutDown,
    if_cut_down,
)
from ranklens.analyses.influence import removals
from ranklens.analyses.influence.fewest import fewest_scenarios
from ranklens.analyses.influence.removals import Removal
from ranklens.core.arrays import Floats, Ints, zero_filled
from ranklens.core.losses import Losses, difference, leading
from ranklens.engine import Baseline, Claim
from ranklens.engine.levers import (
    Lever,
    scenario_lever,
)
from ranklens.results.base import Names
from ranklens.results.influence import REMOVALS, SHARES_OF_LEAD, Influence


def influence(baseline: Baseline, claim: Claim) -> Influence:
    bench = baseline.bench
    lever = scenario_lever(baseline) if baseline.counted.sum() > 1 else None
    removed: dict[str, list[Removal]] = {}
    shares = [SHARES_OF_LEAD.of_rows(())]
    cut_down: list[CutDown] = []
    if lever:
        tried, scores = removals.without_each_scenario(lever, claim)
        labels = tuple(lever.labels[index] for index in tried)
        removed["scenario"] = _judged(baseline, claim, labels, scores)
        shares.append(_scenario_shares(lever, claim, tried, scores))
        cut_down += if_cut_down("removals", len(tried), len(lever.labels), "scenario")
    if len(bench.metrics) > 1:
        scores = removals.without_each_metric(baseline)
        removed["metric"] = _judged(baseline, claim, bench.metrics, scores)
        shares.append(_metric_shares(baseline, claim, scores))
    if len(bench.methods) > 2:
        removed["method"], removable = removals.without_each_rival(baseline, claim)
        cut_down += if_cut_down("removals", len(removed["method"]), removable, "method")
    fewest, rival, exact = fewest_scenarios(lever, claim) if lever else (None, None, True)
    return Influence(
        fewest_scenarios=fewest,
        fewest_rival=rival,
        fewest_exact=exact,
        without=REMOVALS.of_rows(
            {
                "axis": axis,
                "label": each.label,
                "winners": list(each.winners),
                "flips": each.overturns,
            }
            for axis, of_axis in removed.items()
            for each in of_axis
        ),
        # There is no lead to share out between methods that are level.
        shares=shares[0] if claim.level else pl.concat(shares),
        cut_down=tuple(each.axis for each in cut_down),
        caveats=tuple(cut_down),
    )


def _judged(baseline: Baseline, claim: Claim, labels: Names, scores: Losses) -> list[Removal]:
    outcomes = zip(labels, leading(scores), claim.overturned(scores).tolist(), strict=True)
    return [
        Removal(label, baseline.names(first), overturns) for label, first, overturns in outcomes
    ]


def _lead(scores: Losses, claim: Claim) -> Floats:
    return scores.value[..., claim.closest_rival] - scores.value[..., claim.subject]


def _lost_without(lead: Floats, weights: Floats, without: Floats) -> Floats:
    """What the others, at their own weight, leave unexplained. It is π d / lead for a mean."""
    return 1 - (1 - weights) * without / (float(lead) or np.nan)


def _table(axis: str, labels: Names, weights: Floats, shares: Floats, exact: bool) -> pl.DataFrame:
    n = len(labels)
    return SHARES_OF_LEAD.of(
        axis=[axis] * n, label=labels, weight=weights, share=shares, exact=[exact] * n
    )


def _scenario_shares(lever: Lever, claim: Claim, tried: Ints, without: Losses) -> pl.DataFrame:
    weights = lever.weights[tried]
    if lever.linear:
        parts = weights * lever.gaps(claim.subject)[:, claim.closest_rival]
        shares = parts / (parts.sum() or np.nan)
    else:
        lead = _lead(lever.baseline.pipeline.pooled, claim)
        shares = _lost_without(lead, weights, _lead(without, claim))
    labels = tuple(lever.labels[index] for index in tried)
    return _table("scenario", labels, weights, shares, lever.linear)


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
        shares = _lost_without(_lead(baseline.scores, claim), weights, _lead(without, claim))
    return _table("metric", baseline.bench.metrics, weights, shares, exact)
