"""Judge the claim, check by check."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Literal, TypeVar

import numpy as np

from ranklens.checks.challenges import setbacks
from ranklens.checks.evidence import (
    CheckResult,
    Evidence,
    FalseClaim,
    Inapplicable,
    LackOfEvidence,
    OptionsSurvived,
    RemovalsSurvived,
)
from ranklens.checks.noise import noise_check
from ranklens.checks.study import Study
from ranklens.checks.table import CHECKS, NOISE_CHECKS
from ranklens.records.base import Names

Kind = TypeVar("Kind", bound=Evidence)


@dataclass(frozen=True)
class Judgement:
    checks: dict[str, CheckResult]
    # The checks that the plan requires, if it names any.
    named: Names | None
    claim_is_true: bool

    @property
    def of_noise(self) -> list[str]:
        """The checks of noise that ran."""
        return [name for name, check in self.checks.items() if name in NOISE_CHECKS and check.ran]

    @property
    def noise_assessed(self) -> bool:
        return bool(self.of_noise)

    def evidence(self, kind: type[Kind]) -> list[Kind]:
        """What all the checks found of this kind."""
        found = (each for check in self.checks.values() for each in check.evidence)
        return [each for each in found if isinstance(each, kind)]

    def outcome(self, name: str) -> Literal["reversed"] | LackOfEvidence | None:
        """Why a check does not pass. None if it holds, or if nothing is lost by not running it."""
        check = self.checks[name]
        if check.status == "fails":
            return "reversed" if check.reversed else check.lack
        match check.evidence:
            case [Inapplicable("no_failures" | "same_order" | "scored_alone")]:
                # Every change would give the same order, so nothing is unknown.
                return None
            case [Inapplicable(cause)]:
                wanted = cause == "cannot_run" or name in (self.named or ())
                no_noise_check = cause == "one_unit" and not self.noise_assessed
                return "untested" if wanted or no_noise_check else None
        return None

    def is_required(self, name: str) -> bool:
        if self.named is not None:
            return name in self.named
        return self.checks[name].ran or self.outcome(name) is not None

    @property
    def passed(self) -> bool:
        required = filter(self.is_required, self.checks)
        return self.claim_is_true and not any(map(self.outcome, required))

    @property
    def all_pass(self) -> bool:
        """Whether they are required or not."""
        return not any(map(self.outcome, self.checks))


def judge(study: Study) -> Judgement:
    claim, checks = study.claim, {}
    for name in study.checks:
        found = noise_check(study, name) if name in NOISE_CHECKS else _by_challenges(study, name)
        if found.ran and not claim.true:
            # It still says what its challenges would do for the claim.
            found = replace(found, status="fails", evidence=(FalseClaim(), *found.evidence))
        checks[name] = found
    return Judgement(checks, study.board.plan.checks.require, claim.true)


def _by_challenges(study: Study, name: str) -> CheckResult:
    kinds, further = study.challenges[name], study.further_evidence(name)
    against = setbacks(study.board, study.claim, *kinds)
    tried = [(x.kind, x.labels[at]) for x in kinds for at in np.flatnonzero(x.judged(study.claim))]
    survived: list[Evidence] = []
    exhaustive = further.exhaustive
    if tried and CHECKS[name].removes:
        n_tried, wanted = Counter(kind for kind, _ in tried), {x.kind: x.wanted for x in kinds}
        survived = [RemovalsSurvived(kind, n, wanted[kind]) for kind, n in n_tried.items()]
        exhaustive = len(tried) >= sum(x.wanted or len(x.labels) for x in kinds)
    elif tried:
        survived = [OptionsSurvived(tuple(dict.fromkeys(tried)))]
    if against or further.against:
        return CheckResult("fails", (*further.against, *against), exhaustive)
    if survived or further.in_favour:
        return CheckResult("holds", (*further.in_favour, *survived), exhaustive)
    return CheckResult("not_applicable", (study.why_untried(name),))
