"""How far each scenario agrees with the others, and each metric with each other one."""

from math import factorial

import numpy as np
import polars as pl

from ranklens.core.arrays import Bools, Floats, n_present
from ranklens.core.losses import Losses, ranks
from ranklens.core.stages.pooling import means_without_each
from ranklens.core.stats.correlation import p_of_opposition, pooled_correlations, spearman
from ranklens.core.stats.inference import holm
from ranklens.engine import Baseline
from ranklens.records.columns import labels_at
from ranklens.sections.health.compute.terms import Terms
from ranklens.sections.health.result import AGREEMENT, FEWEST_METHODS, METRIC_PAIRS

_AGAINST = -0.7
# Of two scenarios that disagree, neither is the odd one.
_FEWEST_SCENARIOS = 3


def scenario_agreement(baseline: Baseline, terms: Terms) -> pl.DataFrame:
    if len(terms.scenarios) < _FEWEST_SCENARIOS or baseline.n_methods < FEWEST_METHODS:
        return AGREEMENT.of_rows(())
    both = terms.losses, means_without_each(terms.losses, terms.weights)
    gaps = np.isnan(both[0].value) | np.isnan(both[1].value)
    own, others = (ranks(Losses(np.where(gaps, np.nan, x.value), x.size)) for x in both)
    rho = np.where((~gaps).sum(-1) >= FEWEST_METHODS, spearman(own, others), np.nan).round(12)
    against = _against(own, others, rho, (1 - baseline.plan.checks.level) / 2)
    labels = labels_at(baseline.bench.scenarios, terms.scenarios)
    table = AGREEMENT.of(scenario=labels, rho=rho, against=against)
    return table.drop_nulls("rho").sort("rho", "scenario")


def _against(own: Floats, others: Floats, rho: Floats, alpha: float) -> Bools:
    n_tests, p = int((~np.isnan(rho)).sum()), np.ones(len(rho))
    # With few methods and many scenarios, not even a perfect reversal would be significant.
    if n_tests / factorial(own.shape[1]) <= alpha:
        for scenario in np.flatnonzero(rho <= _AGAINST):
            p[scenario] = p_of_opposition(own[scenario], others[scenario])
    return holm(p, n_tests) <= alpha


def metric_agreement(baseline: Baseline, weighted: Bools) -> pl.DataFrame:
    """On measured cells alone, since a failure that is filled is the worst on every metric."""
    if weighted.sum() < 2 or baseline.n_methods < FEWEST_METHODS:
        return METRIC_PAIRS.of_rows(())
    measured = baseline.successes.observed
    places = ranks(Losses(measured.loss, measured.size)[baseline.counted][:, weighted])
    n = n_present(places)
    # As shares, so that scenarios with different numbers of methods are on one scale.
    shares = np.where(n >= FEWEST_METHODS, places / (n + 1) - 0.5, np.nan)
    rho = pooled_correlations(shares.swapaxes(0, 1).reshape(weighted.sum(), -1)).round(12)
    a, b = np.triu_indices(len(rho), 1)
    names = [baseline.bench.metrics[index] for index in np.flatnonzero(weighted)]
    table = METRIC_PAIRS.of(a=labels_at(names, a), b=labels_at(names, b), rho=rho[a, b])
    return table.drop_nulls("rho").sort("rho", descending=True, maintain_order=True)
