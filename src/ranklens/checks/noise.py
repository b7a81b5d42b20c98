"""Is the claim beyond the noise?"""

from ranklens.checks.evidence import Check, Inapplicable, NoiseTests, TiedUnderNoise
from ranklens.engine import Claim
from ranklens.sections.uncertainty.result import Uncertainty
from ranklens.tables.study import NOISE_OF, Gauntlet


def noise_check(gauntlet: Gauntlet, claim: Claim, noise: Uncertainty, name: str) -> Check:
    over, tests = NOISE_OF[name], gauntlet.tests.get(name)
    if tests is None:
        cause = "one_unit" if gauntlet.is_sampled(over) else "fixed_design"
        return Check("not_applicable", (Inapplicable(cause, over),))
    if claim.level or claim.trails:
        return Check("fails", (TiedUnderNoise(over),))
    support, names = gauntlet.noise.support(tests), gauntlet.baseline.names
    evidence = NoiseTests(
        over,
        getattr(noise, over),
        close=names(support.close),
        p_value=support.p_value,
        untested=names(support.untested),
        n_candidates=gauntlet.noise.n_candidates,
    )
    if support.outcome == "holds":
        return Check("holds", (evidence,))
    return Check("fails", (evidence,), lack=support.outcome)
