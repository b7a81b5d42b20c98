"""What the checks find for a claim that is false as declared."""

from dataclasses import replace
from typing import Literal

from ranklens.checks.evidence import CheckResult, Deficit, FalseClaim
from ranklens.checks.study import Study
from ranklens.checks.table import NOISE_CHECKS
from ranklens.engine import Claim
from ranklens.inference.claims import conditions_among
from ranklens.inference.pairs import PairTests


def of_a_false_claim(study: Study, name: str, check: CheckResult) -> CheckResult:
    """Every check that applies fails, and says what its challenges would do for the claim."""
    if check.status == "not_applicable":
        return check
    found = check.evidence
    if name in NOISE_CHECKS and study.claim.trails:
        found = (_deficit(study, study.claim, name),)
    return replace(check, status="fails", evidence=(FalseClaim(), *found))


def _deficit(study: Study, claim: Claim, name: str) -> Deficit:
    """The test that the reverse claim would get, of the deciding rival against the subject."""
    tests, checks = study.tests[name], study.board.plan.checks
    subject, rival = claim.subject, claim.closest_rival

    def p_value(each: PairTests) -> float:
        # In logs, the margin is a share of the row's own score, so the rival's row comes first.
        if rival in each.rows:
            one_sided = each.p_beyond(checks.equivalence)[each.row_of(rival), subject]
        else:
            one_sided = each.p_behind(checks.equivalence)[each.row_of(subject), rival]
        return min(1.0, 2 * float(one_sided))

    def is_clear(each: PairTests) -> bool:
        return p_value(each) <= 1 - checks.level

    row = tests.row_of(subject)
    outcome: Literal["clear", "conditional", "inconclusive", "untested"] = "inconclusive"
    if is_clear(tests):
        outcome = "clear"
    elif tests.untested[row, rival]:
        outcome = "untested"
    elif is_clear(tests.under()):
        outcome = "conditional"
    is_conditional = outcome == "conditional"
    failing = [each for each in tests.designs if not is_clear(tests.under([each]))]
    return Deficit(
        over=NOISE_CHECKS[name],
        outcome=outcome,
        p_value=p_value(tests.under() if is_conditional else tests),
        assumed=tests.assumed_for(row, rival),
        unless=conditions_among(failing) if is_conditional else (),
    )
