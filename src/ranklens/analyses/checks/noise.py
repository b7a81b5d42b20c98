"""Is the claim beyond the noise?"""

import numpy as np

from ranklens.analyses.checks.evidence import Check, Inapplicable, NoiseTests, TiedUnderNoise
from ranklens.analyses.checks.gauntlet import NOISE_OF, Gauntlet
from ranklens.engine import Claim
from ranklens.results import Uncertainty


def noise_check(gauntlet: Gauntlet, claim: Claim, noise: Uncertainty, name: str) -> Check:
    over, tests = NOISE_OF[name], gauntlet.tests.get(name)
    if tests is None:
        cause = "one_unit" if gauntlet.is_sampled(over) else "fixed_design"
        return Check("not_applicable", (Inapplicable(cause, over),))
    if claim.level or claim.trails:
        return Check("fails", (TiedUnderNoise(over),))
    baseline, p = gauntlet.baseline, gauntlet.noise.p_of_leads(tests)
    if gauntlet.noise.supports_claim(tests):
        deciding = min(1.0, 2 * np.sort(p)[-claim.within])
        return Check("holds", (NoiseTests(over, getattr(noise, over), (), deciding),))
    behind = claim.leads > 0
    # The claim's own correction can leave it in doubt although each rival alone is behind.
    threshold = min((1 - baseline.plan.checks.level) / 2, p[behind].max())
    close = np.flatnonzero(behind & (p >= threshold))
    names = baseline.names(claim.rivals[close])
    return Check(
        "fails", (NoiseTests(over, getattr(noise, over), names, min(1.0, 2 * p[close[0]])),)
    )
