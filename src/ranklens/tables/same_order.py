"""Options that order the methods as the declared one does, whatever the values.

Surviving one of them is no evidence, since it could not have failed a check. They stay in the
multiverse, where they can matter together with another change.
"""

import numpy as np

from ranklens.checks.challenges import Challenges
from ranklens.core.arrays import Bools, partly_missing
from ranklens.core.losses import ranks
from ranklens.core.stages.combining import RULES
from ranklens.engine import Baseline, Pipeline


def without_same_order(baseline: Baseline, changes: Challenges) -> Challenges:
    """From the single changes of one choice."""
    kept = [
        at
        for at, option in enumerate(changes.labels)
        # Rounding can tie what the mathematics keeps apart, and then that is still reported.
        if not np.array_equal(ranks(changes.scores[at], "min"), baseline.places)
        or not _keeps_order(baseline, changes.kind, option)
    ]
    labels = tuple(changes.labels[at] for at in kept)
    return Challenges(changes.kind, labels, changes.scores[np.array(kept, dtype=int)])


def _keeps_order(baseline: Baseline, choice: str, option: str) -> bool:
    declared = baseline.pipeline
    other = declared.under(**{choice: option})
    one_scenario = baseline.counted.sum() == 1
    if choice == "scale":
        if _scales_to_ranks(declared) and _scales_to_ranks(other):
            # These differ only in their origin and unit.
            return declared.linear_in_metrics and not (
                declared.pool.in_logs or declared.pool.of_runs
            )
        # Without clipping, a scaling keeps the order within each scenario and metric.
        return not (declared.clips or other.clips) and _uses_only_order(declared, one_scenario)
    if choice == "pool":
        if one_scenario:
            return not (declared.pool.of_runs or other.pool.of_runs)
        return _orders_by_mean_rank(declared) and _orders_by_mean_rank(other)
    if choice == "combine" and one_scenario and baseline.n_methods == 2:
        # With equal weights, every rule then counts the metrics that each of the two wins.
        weights = declared.stated_metric_weights
        if weights is not None and np.ptp(weights) == 0 and _scales_to_ranks(declared):
            return True
    # A tie rule may have no tie to apply to, and a scenario with one metric nothing to weigh.
    has_one_metric = _is_one_in_each_scenario(np.asarray(declared.measured.succeeded.any((2, 3))))
    if choice == "ties" or (choice in ("metric_weights", "combine") and has_one_metric):
        return np.allclose(declared.terms.value, other.terms.value, atol=0, equal_nan=True)
    return False


def _one_metric_counts(pipeline: Pipeline) -> bool:
    """In each scenario, where it need not be the same one."""
    return pipeline.adds_metrics and _is_one_in_each_scenario(pipeline.metric_shares > 0)


def _is_one_in_each_scenario(metrics: Bools) -> bool:
    return bool(metrics.sum(-1).max() == 1)


def _uses_only_order(pipeline: Pipeline, one_scenario: bool) -> bool:
    if _one_metric_counts(pipeline):
        return pipeline.pool.depends_on_rivals or (one_scenario and not pipeline.pool.of_runs)
    has_stated_weights = pipeline.stated_metric_weights is not None
    return has_stated_weights and RULES[pipeline.recipe.combine].uses_only_ranks


def _scales_to_ranks(pipeline: Pipeline) -> bool:
    """Two methods that are scaled by each other keep nothing but which is ahead."""
    are_two = pipeline.measured.n_ranked == 2
    if len(set(pipeline.scale_names)) > 1:
        return False
    scale = pipeline.scales[0]
    are_references = scale.against == "references" and {*pipeline.measured.references} == {0, 1}
    by_each_other = scale.depends_on != "nobody" or are_references
    return scale.against == "ranks" or (are_two and by_each_other)


def _orders_by_mean_rank(pipeline: Pipeline) -> bool:
    if partly_missing(pipeline.combined.value).any():
        return False
    pool = pipeline.for_order.pool
    if pool.depends_on_rivals:
        shares_ties = pipeline.for_order.recipe.ties == "average"
        return pipeline.measured.n_ranked == 2 or (pool.linear and shares_ties)
    return pool.averages_losses and _one_metric_counts(pipeline) and _scales_to_ranks(pipeline)
