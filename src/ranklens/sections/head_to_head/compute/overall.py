"""The whole gap, from what any study offers."""

import numpy as np

from ranklens.checks.study import Study
from ranklens.checks.table import NOISE_CHECKS
from ranklens.sections.head_to_head.result import HeadToHead
from ranklens.sections.ordering.compute.own_tests import own_tests


def overall(study: Study) -> HeadToHead:
    board, claim, confidence = study.board, study.claim, study.noise.confidence
    kinds, rival = list(study.tests.values()), claim.closest_rival
    low, high, p = own_tests(kinds, claim.subject, confidence, np.array([rival]), study.widest_lead)
    return HeadToHead(
        subject=board.name(claim.subject),
        rival=board.name(rival),
        sole_rival=len(claim.rivals) == 1,
        gap=claim.leads[claim.within - 1] + 0.0,
        low=low[0],
        high=high[0],
        p_value=p[0],
        level=confidence,
        noise=tuple(NOISE_CHECKS[check] for check in study.tests),
    )
