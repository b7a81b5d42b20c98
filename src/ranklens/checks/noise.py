"""Is the claim beyond the noise?"""

from ranklens.checks.evidence import CheckResult, Deficit, Inapplicable, NoiseTests, TiedUnderNoise
from ranklens.checks.study import Study
from ranklens.checks.table import NOISE_CHECKS
from ranklens.inference.assumptions import Over
from ranklens.inference.claims import conditions_among
from ranklens.inference.pairs import PairTests


def noise_check(study: Study, name: str) -> CheckResult:
    claim, over, tests = study.claim, NOISE_CHECKS[name], study.tests.get(name)
    if tests is None:
        cause = "one_unit" if study.is_sampled(over) else "fixed_design"
        return CheckResult("not_applicable", (Inapplicable(cause, over),))
    if claim.tied:
        return CheckResult("fails", (TiedUnderNoise(over),))
    if claim.trails:
        return CheckResult("fails", (_deficit(study, over, tests),))
    support, names = study.noise.support(tests), study.board.names
    evidence = NoiseTests(
        over,
        support.assumed,
        support.unless,
        close=names(support.close),
        p_value=support.p_value,
        untested=names(support.untested),
        n_candidates=study.noise.n_candidates,
    )
    if support.outcome == "holds":
        return CheckResult("holds", (evidence,))
    return CheckResult("fails", (evidence,), lack=support.outcome)


def _deficit(study: Study, over: Over, tests: PairTests) -> Deficit:
    """The test that the reverse claim would get, of the deciding rival against the subject."""
    checks, subject, rival = study.board.plan.checks, study.claim.subject, study.claim.closest_rival

    def p_value(each: PairTests) -> float:
        # In logs, the margin is a share of the row's own score, so the rival's row comes first.
        if rival in each.rows:
            one_sided = each.p_beyond(checks.equivalence)[each.row_of(rival), subject]
        else:
            one_sided = each.p_behind(checks.equivalence)[each.row_of(subject), rival]
        return min(1.0, 2 * float(one_sided))

    row, alpha = tests.row_of(subject), 1 - checks.level
    p, assumed = p_value(tests), tests.assumed_for(row, rival)
    if p <= alpha:
        return Deficit(over, "clear", p, assumed)
    if tests.untested[row, rival]:
        return Deficit(over, "untested", p, assumed)
    if (plain_p := p_value(tests.under())) <= alpha:
        failing = [each for each in tests.designs if p_value(tests.under([each])) > alpha]
        return Deficit(over, "conditional", plain_p, assumed, conditions_among(failing))
    return Deficit(over, "inconclusive", p, assumed)
