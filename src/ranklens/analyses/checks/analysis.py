"""The checks, from the results of the other analyses."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from ranklens.analyses.checks.evidence import (
    Check,
    Evidence,
    Inapplicable,
    LevelAlready,
    NoiseTests,
    OptionsSurvived,
    OtherRecipe,
    Removals,
    SelfServingFill,
    TiedUnderNoise,
    Tilt,
)
from ranklens.core.arrays import highest
from ranklens.core.losses import leading
from ranklens.core.options import CannotRun
from ranklens.core.stages.choices import WEIGHT_CHOICES
from ranklens.core.stages.failures import cells_with_failures
from ranklens.engine import Baseline, Claim
from ranklens.results import Choices, Influence, RankSets, Uncertainty, Weights


@dataclass(frozen=True)
class Judgement:
    checks: dict[str, Check]
    required: frozenset[str]

    @property
    def passed(self) -> bool:
        return not any(self.checks[name].status == "fails" for name in self.required)


def judge(
    baseline: Baseline,
    claim: Claim,
    weights: Weights,
    influence: Influence,
    choices: Choices,
    noise: Uncertainty,
) -> Judgement:
    stated = baseline.pipeline.stated_metric_weights
    n_metrics = len(baseline.bench.metrics) if stated is None else int(np.count_nonzero(stated))
    fixed_design = Check("not_applicable", (Inapplicable("fixed_design"),))
    checks = {
        "weights": _weights(baseline, weights, choices),
        "scaling": _alternatives(choices, "scale"),
        "aggregation": _alternatives(choices, "summary", "combine", "pool"),
        "failures": _failures(baseline, claim, choices),
        "scenario_removal": _removal(influence, "scenario", int(baseline.counted.sum())),
        "metric_removal": _removal(influence, "metric", n_metrics),
        "rival_removal": _removal(influence, "method", baseline.n_methods),
        "replicate_noise": _noise(claim, noise.replicates, "replicates"),
        "scenario_sampling": fixed_design
        if noise.resample == "replicates"
        else _noise(claim, noise.scenarios, "scenarios"),
    }
    required = baseline.plan.checks.require
    applicable = [name for name, check in checks.items() if check.status != "not_applicable"]
    return Judgement(checks, frozenset(applicable if required is None else required))


def _alternatives(choices: Choices, *varied: str) -> Check:
    relevant = pl.col("choice").is_in(varied)
    flips = choices.flips.filter(relevant).iter_rows()
    tried = choices.single_changes.filter(relevant, pl.col("winners").list.len() > 0)
    options = tuple(tried["option"].unique(maintain_order=True))
    causes = choices.not_varied.filter(relevant)["cause"]
    return Check.weighing(
        [OtherRecipe(choice, option, tuple(winners)) for choice, option, winners in flips],
        [OptionsSurvived(options)] if options else [],
        Inapplicable(causes[-1] if len(causes) == len(varied) else "cannot_run", varied[-1]),
    )


def _weights(baseline: Baseline, weights: Weights, choices: Choices) -> Check:
    least = baseline.plan.checks.min_tilt
    against: list[Evidence] = []
    in_favour: list[Evidence] = []
    levers = {"scenario": weights.scenario, "metric": weights.metric}
    for axis, flips in levers.items():
        if flips is None:
            continue
        enough = flips.tilt is None or flips.tilt >= least * (1 - 1e-9)
        tilt = Tilt(axis, flips.tilt, flips.tilt_rival, flips.exact, enough)
        if enough:
            in_favour.append(tilt)
        else:
            against.append(LevelAlready(axis) if flips.shift == 0 else tilt)
    others = _alternatives(choices, *WEIGHT_CHOICES)
    check = Check.weighing(
        against + others.evidence_if("fails"),
        in_favour + others.evidence_if("holds"),
        Inapplicable("no_weights"),
    )
    return replace(check, exhaustive=all(flips.exact for flips in levers.values() if flips))


def _failures(baseline: Baseline, claim: Claim, choices: Choices) -> Check:
    others = _alternatives(choices, "missing")
    against = (
        *_self_serving_fills(baseline, claim),
        *others.evidence_if("fails"),
        *_flips_among_survivors(baseline, claim, choices),
    )
    return Check("fails", against) if against else others


def _flips_among_survivors(
    baseline: Baseline, claim: Claim, choices: Choices
) -> Iterator[Evidence]:
    """A method that never succeeds stops `skip` and `drop`, so try those without it."""
    summaries = baseline.pipeline.summaries
    alive = np.asarray(~np.isnan(summaries.loss[baseline.counted]).all(axis=(0, 1)))
    if alive.all():
        return
    survivors = np.flatnonzero(alive)
    without = baseline.pipeline.given(summaries=summaries.of_methods(survivors))
    refused = choices.single_changes.filter(pl.col("winners").list.len() == 0, choice="missing")
    for option in refused["option"]:
        with suppress(CannotRun):
            scores = without.under(missing=option).complete_scores()
            if not alive[claim.first].all() or claim.among(survivors).overturned(scores):
                winners = baseline.names(survivors[leading(scores)])
                yield OtherRecipe("missing", option, winners, without=baseline.names(~alive))


def _self_serving_fills(baseline: Baseline, claim: Claim) -> Iterator[Evidence]:
    declared, bench = baseline.pipeline, baseline.bench
    if declared.policy.fills_from != "rivals":
        return
    loss = declared.summaries.loss
    counts = baseline.counted[:, None] & (declared.metric_shares > 0)
    succeeded = ~np.isnan(loss)
    for method in np.flatnonzero(claim.first):
        failed = cells_with_failures(declared.summaries)[..., method] & counts
        itself = failed & (loss[..., method] == highest(loss)[..., 0])
        lone = failed & ~itself & (succeeded.sum(-1) - succeeded[..., method] == 1)
        for where in filter(np.any, (lone, itself)):
            yield SelfServingFill(
                baseline.name(method),
                tuple(bench.scenarios[s] for s in np.flatnonzero(where.any(1))),
                tuple(bench.metrics[k] for k in np.flatnonzero(where.any(0))),
                "itself" if where is itself else "only rival",
            )


def removals_of(influence: Influence, axis: str) -> Removals:
    tried = influence.without.filter(pl.col("winners").list.len() > 0, axis=axis)
    flipping = tried.filter("flips")
    if flipping.is_empty():
        return Removals(axis, len(tried), 0)
    first = flipping.row(0, named=True)
    return Removals(axis, len(tried), len(flipping), first["label"], tuple(first["winners"]))


def _removal(influence: Influence, axis: str, n_that_count: int) -> Check:
    removals = removals_of(influence, axis)
    if n_that_count < 3 or not removals.tried:
        cause = "fewer_than_three" if n_that_count < 3 else "none_removable"
        return Check("not_applicable", (Inapplicable(cause, axis),))
    exhaustive = axis not in influence.cut_down
    return Check("fails" if removals.overturning else "holds", (removals,), exhaustive)


def _noise(claim: Claim, sets: RankSets | None, over: str) -> Check:
    if sets is None:
        return Check("not_applicable", (Inapplicable("one_unit", over),))
    if claim.level:
        return Check("fails", (TiedUnderNoise(over),))
    close = sets.winner_tests.filter(pl.col("p_value") > 1 - sets.level)
    if close.is_empty():
        return Check("holds", (NoiseTests(over, (), max(sets.winner_tests["p_value"])),))
    return Check("fails", (NoiseTests(over, tuple(close["rival"]), close["p_value"][0]),))
