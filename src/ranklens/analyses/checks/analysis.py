"""The checks, from the results of the other analyses."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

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
    WorstRunFill,
)
from ranklens.core.arrays import highest
from ranklens.core.losses import leading
from ranklens.core.options import CannotRun
from ranklens.core.stages.choices import WEIGHT_CHOICES
from ranklens.core.stages.failures import cells_with_failures
from ranklens.engine import Baseline, Claim
from ranklens.results import Choices, Influence, RankSets, Uncertainty, Weights
from ranklens.results.base import Names

NOISE_CHECKS = ("replicate_noise", "scenario_sampling")


@dataclass(frozen=True)
class Judgement:
    checks: dict[str, Check]
    # The checks that the plan requires, if it names any.
    named: Names | None

    @property
    def noise_assessed(self) -> bool:
        return any(self.checks[name].status != "not_applicable" for name in NOISE_CHECKS)

    def outcome(self, name: str) -> Literal["reversed", "inconclusive", "untested"] | None:
        """Why a check does not pass. None if it holds, or if nothing is lost by not running it."""
        check = self.checks[name]
        if check.status == "fails":
            return "reversed" if check.reversed else "inconclusive"
        match check.evidence:
            case [Inapplicable("no_failures")]:
                # Every way of counting failed runs gives the same ranking, so nothing is unknown.
                return None
            case [Inapplicable(cause)]:
                wanted = cause == "cannot_run" or name in (self.named or ())
                no_noise_check = cause == "one_unit" and not self.noise_assessed
                return "untested" if wanted or no_noise_check else None
        return None

    def is_required(self, name: str) -> bool:
        if self.named is not None:
            return name in self.named
        return self.checks[name].status != "not_applicable" or self.outcome(name) is not None

    @property
    def passed(self) -> bool:
        return not any(self.outcome(name) for name in self.checks if self.is_required(name))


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
        "weights": _weights(baseline, claim, weights, choices),
        "scaling": _alternatives(baseline, claim, choices, "scale"),
        "aggregation": _alternatives(
            baseline, claim, choices, "summary", "combine", "pool", "ties"
        ),
        "failures": _failures(baseline, claim, choices),
        "scenario_removal": _removal(
            baseline, claim, influence, "scenario", int(baseline.counted.sum())
        ),
        "metric_removal": _removal(baseline, claim, influence, "metric", n_metrics),
        "rival_removal": _removal(baseline, claim, influence, "method", baseline.n_methods),
        "replicate_noise": _noise(claim, noise.replicates, "replicates"),
        "scenario_sampling": fixed_design
        if noise.resample == "replicates"
        else _noise(claim, noise.scenarios, "scenarios"),
    }
    return Judgement(checks, baseline.plan.checks.require)


def _alternatives(baseline: Baseline, claim: Claim, choices: Choices, *varied: str) -> Check:
    relevant = pl.col("choice").is_in(varied)
    flips = choices.flips.filter(relevant)
    tried = choices.single_changes.filter(relevant, pl.col("winners").list.len() > 0)
    options = tuple(tried["option"].unique(maintain_order=True))
    causes = choices.not_varied.filter(relevant)["cause"]
    has_alternatives = any(choice in choices.options for choice in varied)
    check = Check.weighing(
        [OtherRecipe(choice, option, tuple(winners)) for choice, option, winners in flips.rows()],
        [OptionsSurvived(options)] if options else [],
        Inapplicable("cannot_run" if has_alternatives else causes[-1], varied[-1]),
    )
    return replace(
        check, reversed=any(_reverses(baseline, claim, each) for each in flips["winners"])
    )


def _reverses(baseline: Baseline, claim: Claim, winners: Sequence[str]) -> bool:
    return baseline.name(claim.subject) not in winners


def _weights(baseline: Baseline, claim: Claim, weights: Weights, choices: Choices) -> Check:
    least = baseline.plan.checks.min_tilt
    against: list[Evidence] = []
    in_favour: list[Evidence] = []
    levers = {"scenario": weights.scenario, "metric": weights.metric}
    for axis, flips in levers.items():
        if flips is None:
            continue
        enough = flips.tilt is None or flips.tilt >= least * (1 - 1e-9)
        tilt = Tilt(axis, flips.tilt, flips.tilt_rival, bool(flips.tilt_exact), flips.exact, enough)
        if enough:
            in_favour.append(tilt)
        else:
            against.append(LevelAlready(axis) if flips.shift == 0 else tilt)
    others = _alternatives(baseline, claim, choices, *WEIGHT_CHOICES)
    check = Check.weighing(
        against + others.evidence_if("fails"),
        in_favour + others.evidence_if("holds"),
        Inapplicable("no_weights"),
    )
    return replace(
        check,
        exhaustive=all(flips.tilt_exact for flips in levers.values() if flips),
        reversed=others.reversed or any(isinstance(each, Tilt) for each in against),
    )


def _failures(baseline: Baseline, claim: Claim, choices: Choices) -> Check:
    others = _alternatives(baseline, claim, choices, "missing")
    flips: list[OtherRecipe | WorstRunFill] = [
        *_flips_among_survivors(baseline, claim, choices),
        *_flips_by_worst_run(baseline, claim, choices),
    ]
    against = (*_self_serving_fills(baseline, claim), *others.evidence_if("fails"), *flips)
    reverses = others.reversed or any(_reverses(baseline, claim, each.winners) for each in flips)
    return Check("fails", against, reversed=reverses) if against else others


def _flips_by_worst_run(
    baseline: Baseline, claim: Claim, choices: Choices
) -> Iterator[WorstRunFill]:
    """Seeds may be paired by label only. Then blanking one's worst seeds can pay under `worst`."""
    declared = baseline.pipeline
    if not (declared.measured.paired and baseline.bench.n_replicates > 1):
        return
    unpaired = declared.given(measured=replace(declared.measured, paired=False))
    tried = choices.options.get("missing", [declared.recipe.missing])
    for pipeline in unpaired.variants({"missing": tried}):
        if pipeline.policy.fills_from == "rivals" and baseline.bench.failed_runs.any():
            with suppress(CannotRun):
                if claim.overturned(pipeline.scores):
                    yield WorstRunFill(baseline.names(leading(pipeline.scores)))


def _flips_among_survivors(
    baseline: Baseline, claim: Claim, choices: Choices
) -> Iterator[OtherRecipe]:
    """A method that never succeeds stops `skip` and `drop`, so try those without it."""
    summaries = baseline.successes.observed
    alive = np.asarray(~np.isnan(summaries.loss[baseline.counted]).all(axis=(0, 1)))
    if alive.all():
        return
    survivors = np.flatnonzero(alive)
    without = baseline.pipeline.given(measured=baseline.pipeline.measured.ranking_only(survivors))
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
    summaries = baseline.successes.observed
    loss = summaries.loss
    counts = baseline.counted[:, None] & (declared.metric_shares > 0)
    succeeded = ~np.isnan(loss)
    for method in np.flatnonzero(claim.first):
        failed = cells_with_failures(summaries)[..., method] & counts
        # A fill can come from the method itself only where it is not paired with others' runs.
        by_replicate = declared.measured.comparable_runs & bench.paired
        itself = failed & ~by_replicate & (loss[..., method] == highest(loss)[..., 0])
        itself |= failed & succeeded[..., method] & (succeeded.sum(-1) == 1)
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


def _removal(
    baseline: Baseline, claim: Claim, influence: Influence, axis: str, n_that_count: int
) -> Check:
    removals = removals_of(influence, axis)
    if n_that_count < 3 or not removals.tried:
        cause = "fewer_than_three" if n_that_count < 3 else "none_removable"
        return Check("not_applicable", (Inapplicable(cause, axis),))
    exhaustive = axis not in influence.cut_down
    flipping = influence.without.filter("flips", axis=axis)["winners"]
    reverses = any(_reverses(baseline, claim, winners) for winners in flipping)
    return Check("fails" if removals.overturning else "holds", (removals,), exhaustive, reverses)


def _noise(claim: Claim, sets: RankSets | None, over: str) -> Check:
    if sets is None:
        return Check("not_applicable", (Inapplicable("one_unit", over),))
    if claim.level:
        return Check("fails", (TiedUnderNoise(over),))
    close = sets.winner_tests.filter(pl.col("p_value") > 1 - sets.level)
    if close.is_empty():
        return Check("holds", (NoiseTests(over, (), max(sets.winner_tests["p_value"])),))
    return Check("fails", (NoiseTests(over, tuple(close["rival"]), close["p_value"][0]),))
