"""The gap in each outermost group or scenario, as an audit of that part alone would test it."""

from collections import Counter
from contextlib import suppress

import numpy as np

from ranklens.checks.table import NOISE_CHECKS
from ranklens.core.arrays import Floats, Ints, divide
from ranklens.core.groups import group_means, totals
from ranklens.core.losses import Losses, difference
from ranklens.core.options import CannotRun
from ranklens.core.stages.pooling import from_logs
from ranklens.core.stats.inference import holm
from ranklens.engine import Baseline, Experiment, Pipeline
from ranklens.engine.shared import Overlaps
from ranklens.engine.table_properties import widest_lead
from ranklens.inference.table_tests import TableTests
from ranklens.records.caveats import CutDown
from ranklens.records.columns import labels_at
from ranklens.sections.head_to_head.compute.units import has_ratio, ratio_ends
from ranklens.sections.head_to_head.result import PARTS, HeadToHead, PartsTried
from ranklens.sections.ordering.compute.own_tests import own_tests
from ranklens.tables.study import TableStudy

# The work allowed for the parts' tests, and the least that one of them costs.
_ALLOWANCE, _LEAST_COST = 2e8, 2e6
_ALWAYS_TESTED = 20


def with_parts(found: HeadToHead, study: TableStudy) -> HeadToHead:
    baseline, pipeline = study.baseline, _as_a_mean(study.baseline.pipeline)
    pair = [study.claim.subject, study.claim.closest_rival]
    by, labels, part_of = _partition(baseline)
    weights = totals(baseline.weights, part_of)
    parts = np.flatnonzero(weights > 0)
    scores = _scores(pipeline, baseline.weights, part_of, by == "group")[parts][:, pair]
    gaps, (own, other) = difference(scores[:, 1], scores[:, 0]), pipeline.shown(scores.value).T

    # From the whole table, since a part's small percentages could pass for shares.
    widest = widest_lead(baseline, pipeline)
    tested = np.full((3, len(parts)), np.nan)
    to_test, n_wanted = _affordable(study, np.abs(weights[parts] * gaps), by == "group")
    n_cut_down = 0
    for at in to_test:
        scenarios = np.flatnonzero((part_of == parts[at]) & baseline.counted)
        with suppress(CannotRun):
            experiment = baseline.of_scenarios(scenarios, pipeline.recipe.pool)
            tested[:, at], cut = tested_gap(experiment, study, baseline.plan.checks.level, widest)
            n_cut_down += bool(cut)
    ratios = np.full((3, len(parts)), np.nan)
    if has_ratio(pipeline):
        ratios[0] = np.where(own > 0, divide(own, other), np.nan)
        if pipeline.pool.in_logs:
            ratios[1:] = ratio_ends(pipeline, own, tested[:2])

    def n_items_of(method: str) -> list[int | None]:
        by_scenario = Counter(found.items.filter(only=method)["scenario"])
        counts = totals(np.array([by_scenario[x] for x in baseline.bench.scenarios]), part_of)
        return list(counts[parts].tolist()) if found.shared_items else [None] * len(parts)

    lacks_runs = baseline.lacking[:, :, pair].any(axis=(1, 2, 3)) & baseline.counted
    table = PARTS.of(
        label=labels_at(labels, parts),
        weight=weights[parts],
        gap=gaps,
        **dict(zip(("low", "high", "p_value"), tested, strict=True)),
        # Parts that were not tested count too, since the data picked those that were.
        p_holm=holm(tested[2], len(parts)),
        **dict(zip(("ratio", "ratio_low", "ratio_high"), ratios, strict=True)),
        only_subject=n_items_of(found.subject),
        only_rival=n_items_of(found.rival),
        lacks_runs=totals(1.0 * lacks_runs, part_of)[parts] > 0,
    )
    fields = {"parts": table, "parts_by": by, "parts_pool": pipeline.recipe.pool}
    caveats = (*found.caveats, PartsTried(len(to_test), n_wanted, n_cut_down))
    return found.model_copy(update=fields | {"caveats": caveats})


def tested_gap(
    experiment: Experiment, study: TableStudy, confidence: float, widest: float = np.inf
) -> tuple[Floats, tuple[CutDown, ...]]:
    """The ends of the interval and the p-value, by the study's own tests on this experiment."""
    subject, rivals = study.claim.subject, np.array([study.claim.closest_rival])
    tests = TableTests(Overlaps(experiment), subject, rows=np.array([subject]))
    noises = (NOISE_CHECKS[check] for check in study.tests)
    kinds = {over: found for over in noises if (found := tests.over(over))}
    low_high_p = np.concatenate(own_tests([*kinds.values()], subject, confidence, rivals, widest))
    return low_high_p, tuple(cut for over in kinds for cut in tests.cut_down[over])


def _as_a_mean(declared: Pipeline) -> Pipeline:
    """A median or a rating has no parts, so the nearest mean stands in for it."""
    if declared.pool.linear:
        return declared
    return declared.under(pool="mean_rank" if declared.pool.depends_on_rivals else "mean")


def _partition(baseline: Baseline) -> tuple[str, tuple[str, ...], Ints]:
    """What the parts are, their labels, and each scenario's part."""
    for groups in baseline.pipeline.inputs.scenario_groups:
        if len(set(groups.part[baseline.counted])) > 1:
            return "group", groups.labels, groups.part
    return "scenario", baseline.bench.scenarios, np.arange(len(baseline.weights))


def _scores(pipeline: Pipeline, weights: Floats, part_of: Ints, are_groups: bool) -> Losses:
    """(part, method)."""
    pooled = pipeline.terms
    if are_groups:
        pooled = group_means(pipeline.scenario_groups.fill_gaps(pooled, weights), weights, part_of)
    return from_logs(pooled, pipeline.conventions) if pipeline.pool.in_logs else pooled


def _affordable(study: TableStudy, contributions: Floats, are_groups: bool) -> tuple[Ints, int]:
    """The parts to test, which add most to the gap, and how many there are without a budget."""
    baseline, n_parts = study.baseline, len(contributions)
    # A single scenario shows only the noise between its replicates.
    kinds = [x for name, x in study.tests.items() if are_groups or name == "replicate_noise"]
    if not kinds:
        return np.arange(0), 0
    passes = max(20, *(tests.most_resamples for tests in kinds))
    cost = _LEAST_COST + passes * baseline.pipeline.measured.values.size / n_parts
    if Overlaps(baseline).needed:
        cost *= 1 + baseline.lacking.any(axis=(1, 3)).sum() / n_parts
    n_with_gaps = int((~np.isnan(contributions)).sum())
    n_tested = baseline.budget.affords(n_with_gaps, cost, _ALLOWANCE, _ALWAYS_TESTED)
    return np.argsort(-contributions, kind="stable")[:n_tested], n_with_gaps
