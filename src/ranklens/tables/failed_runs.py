"""What the check of failed runs tries, beyond the other policies."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from ranklens.checks.challenges import Challenges, with_others_left_out
from ranklens.checks.evidence import SelfServingFill
from ranklens.core.arrays import Bools, highest
from ranklens.core.options import CannotRun
from ranklens.core.stages.failures import cells_with_failures
from ranklens.engine import Baseline, Claim
from ranklens.tables.multiverse import Multiverse


def further_challenges(multiverse: Multiverse, changes: list[Challenges]) -> list[Challenges]:
    return [*_among_survivors(multiverse.baseline, changes), *_by_worst_run(multiverse)]


def _among_survivors(baseline: Baseline, changes: list[Challenges]) -> Iterator[Challenges]:
    """A method that never succeeds stops `skip` and `drop`, so try those without it."""
    survivors = np.flatnonzero(~never_succeeded(baseline))
    if len(survivors) == baseline.n_methods:
        return
    without = baseline.pipeline.given(measured=baseline.pipeline.measured.ranking_only(survivors))
    for policies in (each for each in changes if each.kind == "missing"):
        for index in np.flatnonzero(~policies.ran):
            with suppress(CannotRun):
                scores = without.under(missing=policies.labels[index]).complete_scores()
                scores = with_others_left_out(scores, survivors, baseline.n_methods)
                yield Challenges("survivors", (policies.labels[index],), scores[None])


def _by_worst_run(multiverse: Multiverse) -> Iterator[Challenges]:
    """Seeds may be paired by label only. Then blanking one's worst seeds can pay."""
    bench, declared = multiverse.baseline.bench, multiverse.baseline.pipeline
    if not (bench.paired and bench.n_replicates > 1 and bench.failed_runs.any()):
        return
    unpaired = declared.given(measured=replace(declared.measured, paired=False))
    tried = multiverse.options.get("missing", [declared.recipe.missing])
    for pipeline in unpaired.variants({"missing": tried}):
        if pipeline.policy.fills_from == "rivals":
            with suppress(CannotRun):
                yield Challenges("worst_run", (pipeline.recipe.missing,), pipeline.scores[None])


def free_failures(baseline: Baseline) -> dict[str, Bools]:
    """(scenario, metric, method): failed runs that cost a method nothing, by their source."""
    declared = baseline.pipeline
    if declared.policy.fills_from != "rivals":
        return {}
    summaries = baseline.successes.observed
    counts = baseline.counted[:, None] & (declared.metric_shares > 0)
    failed = cells_with_failures(summaries) & counts[..., None]
    succeeded = ~np.isnan(summaries.loss)
    n_rivals = succeeded.sum(-1, keepdims=True) - succeeded
    # A run that is filled from its own replicate takes a rival's value, if there is one.
    by_replicate = (declared.measured.comparable_runs & baseline.bench.paired)[:, None]
    is_worst = summaries.loss == highest(summaries.loss)
    itself = failed & ((is_worst & ~by_replicate) | (n_rivals == 0))
    return {"only rival": failed & ~itself & (n_rivals == 1), "itself": itself}


def self_serving_fills(
    baseline: Baseline, claim: Claim, free: dict[str, Bools]
) -> Iterator[SelfServingFill]:
    bench = baseline.bench
    for method in [claim.subject] if claim.stated else np.flatnonzero(claim.named).tolist():
        for source, cells in free.items():
            if (where := cells[..., method]).any():
                yield SelfServingFill(
                    bench.methods[method],
                    tuple(bench.scenarios[s] for s in np.flatnonzero(where.any(1))),
                    tuple(bench.metrics[k] for k in np.flatnonzero(where.any(0))),
                    source,
                    bool((where & baseline.pipeline.measured.empty[..., method]).any()),
                )


def never_succeeded(baseline: Baseline) -> Bools:
    return np.asarray(np.isnan(baseline.successes.observed.loss[baseline.counted]).all(axis=(0, 1)))
