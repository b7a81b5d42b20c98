"""The audit's own pair test, on a part of its table or on another scale."""

import numpy as np

from ranklens.checks.study import Study
from ranklens.checks.table import NOISE_CHECKS
from ranklens.engine import Experiment
from ranklens.engine.shared import Overlaps
from ranklens.inference.table_tests import TableTests
from ranklens.sections.ordering.compute.own_tests import own_tests


def tested_gap(
    experiment: Experiment, study: Study, level: float, widest: float = np.inf
) -> tuple[float, float, float]:
    """The ends of the interval and the p-value, under each noise that the study tests."""
    subject, rival = study.claim.subject, study.claim.closest_rival
    tests = TableTests(Overlaps(experiment), subject, rows=np.array([subject]))
    kinds = (tests.over(NOISE_CHECKS[check]) for check in study.tests)
    low, high, p = own_tests(list(filter(None, kinds)), subject, level, np.array([rival]), widest)
    return float(low[0]), float(high[0]), float(p[0])
