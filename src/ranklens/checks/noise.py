"""Is the claim beyond the noise?"""

from ranklens.checks.evidence import CheckResult, Inapplicable, NoiseTests, TiedUnderNoise
from ranklens.checks.study import Study
from ranklens.checks.table import NOISE_CHECKS


def noise_check(study: Study, name: str) -> CheckResult:
    claim, over, tests = study.claim, NOISE_CHECKS[name], study.tests.get(name)
    if tests is None:
        cause = "one_unit" if study.is_sampled(over) else "fixed_design"
        return CheckResult("not_applicable", (Inapplicable(cause, over),))
    if claim.tied or claim.trails:
        return CheckResult("fails", (TiedUnderNoise(over),))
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
