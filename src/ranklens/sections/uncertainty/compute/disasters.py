"""How many units with the worst possible result would undo a lead on a bounded metric."""

import numpy as np

from ranklens.core.arrays import divide
from ranklens.engine import Baseline
from ranklens.engine.table_properties import natural_range
from ranklens.inference.assumptions import Over
from ranklens.inference.pairs import PairTests
from ranklens.tables.study import TableStudy


def disasters_to_undo(study: TableStudy, over: Over, tests: PairTests) -> int | None:
    """Each is a unit of average weight, on which the rivals do as well as they do on average."""
    baseline, claim = study.baseline, study.claim
    worst = _worst_possible_loss(baseline)
    has_units = over == "scenarios" or baseline.bench.n_replicates > 1
    if worst is None or not has_units:
        return None
    leads = tests.gaps[tests.row_of(claim.subject), claim.rivals]
    cost_of_one = worst - baseline.scores.value[claim.rivals]
    needed = tests.plain.n_units * divide(leads, np.maximum(cost_of_one, 0), np.inf)
    enough = np.sort(np.where(leads > 0, needed, 0))[claim.within - 1]
    return max(1, int(np.ceil(enough - 1e-9))) if np.isfinite(enough) else None


def _worst_possible_loss(baseline: Baseline) -> float | None:
    """None unless the score is the plain mean of one metric that has a worst value."""
    declared, metric = baseline.pipeline, baseline.bench.specs[0]
    is_mean = declared.pool.averages_losses and declared.statistics[0].smooth
    if not (declared.unscaled and is_mean) or metric.target is not None:
        return None
    low, high = natural_range(baseline, 0)
    worst = -low if metric.better == "higher" else high
    return worst if np.isfinite(worst) else None
