"""Judge the claim, check by check."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ranklens.checks.challenges import Setback, setbacks
from ranklens.checks.evidence import (
    Check,
    Inapplicable,
    LackOfEvidence,
    LevelAlready,
    OptionsSurvived,
    RemovalsSurvived,
    SelfServingFill,
    Tilt,
)
from ranklens.checks.false_claim import of_a_false_claim
from ranklens.checks.noise import noise_check
from ranklens.engine import Claim
from ranklens.records.base import Names
from ranklens.sections.uncertainty.result import Uncertainty
from ranklens.sections.weights.result import Weights
from ranklens.tables.study import CHOICES_OF, FEWEST_TO_REMOVE_FROM, NOISE_OF, REMOVAL_OF, Gauntlet


@dataclass(frozen=True)
class Judgement:
    checks: dict[str, Check]
    # The checks that the plan requires, if it names any.
    named: Names | None
    claim_is_true: bool

    @property
    def noise_assessed(self) -> bool:
        return any(self.checks[name].status != "not_applicable" for name in NOISE_OF)

    def outcome(self, name: str) -> Literal["reversed"] | LackOfEvidence | None:
        """Why a check does not pass. None if it holds, or if nothing is lost by not running it."""
        check = self.checks[name]
        if check.status == "fails":
            return "reversed" if check.reversed else check.lack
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
    def tilt_rivals(self) -> Names:
        """Those that too small a tilt brings level with the subject."""
        tilts = (each for each in self.checks["weights"].evidence if isinstance(each, Tilt))
        return tuple(each.rival for each in tilts if each.rival and not each.enough)

    @property
    def passed(self) -> bool:
        required = filter(self.is_required, self.checks)
        return self.claim_is_true and not any(map(self.outcome, required))


def judge(gauntlet: Gauntlet, claim: Claim, weights: Weights, noise: Uncertainty) -> Judgement:
    checks = {
        "weights": _weights(gauntlet, claim, weights),
        "scaling": _recipes(gauntlet, claim, "scaling"),
        "aggregation": _recipes(gauntlet, claim, "aggregation"),
        "failures": _failures(gauntlet, claim),
        **{name: _removal(gauntlet, claim, name) for name in REMOVAL_OF},
        **{name: noise_check(gauntlet, claim, noise, name) for name in NOISE_OF},
    }
    required = gauntlet.baseline.plan.checks.require
    if not gauntlet.baseline.pipeline.inputs.scenario_groups and "group_removal" not in (
        required or ()
    ):
        del checks["group_removal"]
    if not claim.true:
        checks = {
            name: of_a_false_claim(gauntlet, claim, name, check) for name, check in checks.items()
        }
    return Judgement(checks, required, claim.true)


def _setbacks(gauntlet: Gauntlet, claim: Claim, name: str) -> list[Setback]:
    kinds = gauntlet.challenges[name]
    return [each for kind in kinds for each in setbacks(gauntlet.baseline, claim, kind)]


def _options_tried(gauntlet: Gauntlet, claim: Claim, name: str) -> list[OptionsSurvived]:
    kinds = gauntlet.challenges[name]
    tried = dict.fromkeys(
        kind.labels[index] for kind in kinds for index in np.flatnonzero(kind.judged(claim))
    )
    return [OptionsSurvived(tuple(tried))] if tried else []


def _recipes(gauntlet: Gauntlet, claim: Claim, name: str) -> Check:
    choice = CHOICES_OF[name][-1]
    cause = "cannot_run" if gauntlet.challenges[name] else gauntlet.multiverse.not_varied[choice]
    return Check.weighing(
        _setbacks(gauntlet, claim, name),
        _options_tried(gauntlet, claim, name),
        Inapplicable(cause, choice),
    )


def _weights(gauntlet: Gauntlet, claim: Claim, weights: Weights) -> Check:
    tilts = list(_tilts(gauntlet, claim, weights))
    too_small = [
        LevelAlready(tilt.axis) if claim.level else tilt for tilt in tilts if not tilt.enough
    ]
    # Without any weights to move, every option ranks alike, and surviving them shows nothing.
    options = _options_tried(gauntlet, claim, "weights") if gauntlet.levers else []
    check = Check.weighing(
        [*too_small, *_setbacks(gauntlet, claim, "weights")],
        [*tilts, *options],
        Inapplicable("no_weights"),
    )
    return replace(check, exhaustive=all(tilt.exact for tilt in tilts))


def _tilts(gauntlet: Gauntlet, claim: Claim, weights: Weights) -> Iterator[Tilt]:
    """For each set of weights that a tilt could change."""
    found = {
        axis: (flips.tilt, flips.tilt_rival, bool(flips.tilt_exact))
        for axis, flips in weights.by_axis().items()
    }
    if derived := weights.derived:
        found["metric"] = derived.tilt, derived.rival, derived.exact
    least = gauntlet.baseline.plan.checks.min_tilt * (1 - 1e-9)
    for lever in gauntlet.levers:
        if lever.can_tilt or claim.level:
            factor, rival, exact = found[lever.axis]
            one_sided = lever.linear and claim.needed == 1
            yield Tilt(lever.axis, factor, rival, exact, one_sided, not factor or factor >= least)


def _failures(gauntlet: Gauntlet, claim: Claim) -> Check:
    check = _recipes(gauntlet, claim, "failures")
    if claim.true and (fills := tuple(_self_serving_fills(gauntlet, claim))):
        return Check("fails", (*fills, *(check.evidence if check.status == "fails" else ())))
    return check


def _self_serving_fills(gauntlet: Gauntlet, claim: Claim) -> Iterator[SelfServingFill]:
    bench = gauntlet.baseline.bench
    for method in [claim.subject] if claim.stated else np.flatnonzero(claim.named).tolist():
        for source, cells in gauntlet.free_failures.items():
            if (where := cells[..., method]).any():
                yield SelfServingFill(
                    bench.methods[method],
                    tuple(bench.scenarios[s] for s in np.flatnonzero(where.any(1))),
                    tuple(bench.metrics[k] for k in np.flatnonzero(where.any(0))),
                    source,
                    bool((where & gauntlet.baseline.pipeline.measured.empty[..., method]).any()),
                )


def _removal(gauntlet: Gauntlet, claim: Claim, name: str) -> Check:
    axis = REMOVAL_OF[name]
    if gauntlet.n_that_count(axis) < FEWEST_TO_REMOVE_FROM:
        return Check("not_applicable", (Inapplicable("fewer_than_three", axis),))
    (removed,) = gauntlet.challenges[name]
    tried = int(removed.judged(claim).sum())
    check = Check.weighing(
        _setbacks(gauntlet, claim, name),
        [RemovalsSurvived(removed.kind, tried)] if tried else [],
        Inapplicable("none_removable", axis),
    )
    return replace(check, exhaustive=tried >= (removed.wanted or len(removed.labels)))
