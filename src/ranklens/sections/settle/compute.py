"""How many more replicates, scenarios or votes would tell the lead from noise?"""

import math
from dataclasses import dataclass
from typing import get_args

import numpy as np
import polars as pl

from ranklens.checks.study import Study
from ranklens.core.arrays import divide
from ranklens.core.losses import TOLERANCE
from ranklens.core.stats.power import detectable_gap, fewest_units
from ranklens.inference.assumptions import Over
from ranklens.inference.cells import CellNoise
from ranklens.inference.designs import FEWEST_UNITS, SKEW_FACTOR
from ranklens.inference.estimate import Estimate
from ranklens.inference.pairs import PairTests
from ranklens.records.base import Caveat
from ranklens.sections.settle.result import HELPFUL_SCENARIOS, POWER, SampleSize, Settle
from ranklens.tables.study import TableStudy
from ranklens.votes.study import VoteStudy


@dataclass(frozen=True)
class Outlook(Caveat):
    """What one kind of noise leaves to be settled."""

    over: Over
    is_open: bool
    # Set if no number of replicates would settle it, because they are folds of the same data.
    needs_new_data: bool
    # Set if the lead that today's units would find is wider than the score allows.
    out_of_range: bool


@dataclass(frozen=True)
class _PowerCurve:
    """How one estimate's test of one gap would change with the number of units."""

    have: int
    lead: float
    se: float
    df: float
    p: float
    # The share of the variance that no further unit removes, as with repeats of the same folds.
    lasting: float
    # Set if these are so few units that the test allows for skewed noise.
    few: bool

    def detectable(self, n_units: int, alpha: float) -> float:
        se = self.se * math.sqrt(self.lasting + (1 - self.lasting) * self.have / n_units)
        df = self.df * (n_units - 1) / (self.have - 1) if self.have > 1 else self.df
        if self.few and n_units < FEWEST_UNITS:
            alpha /= SKEW_FACTOR
        return detectable_gap(se, max(df, 1), alpha, POWER)

    def need(self, margin: float, alpha: float) -> int | None:
        if self.lead <= margin:
            return None
        if self.se == 0:
            # Only the sign test applies, and each unit halves its p-value.
            halvings = 1 - math.log2(max(self.p, 1e-300))
            return max(2, math.ceil(self.have * math.ceil(1 - math.log2(alpha)) / halvings - 1e-9))
        return fewest_units(
            lambda n: self.detectable(n, alpha) <= self.lead - margin, min(self.have, 2)
        )


def settle(study: Study) -> Settle | None:
    """None if no noise can be measured."""
    sizes: dict[Over, SampleSize] = {}
    outlooks, helps_most = [], HELPFUL_SCENARIOS.of_rows([])
    for over in get_args(Over):
        tests = study.noise.over(over)
        if tests is None or (rival := _deciding_rival(study, tests)) is None:
            continue
        sizes[over], outlook = _sample_size(study, over, tests, rival)
        outlooks.append(outlook)
        more_runs_help = over == "replicates" and outlook.is_open and sizes[over].need
        if more_runs_help and isinstance(study, TableStudy):
            helps_most = _helpful_scenarios(study, rival)
    if not sizes:
        return None
    return Settle(
        replicates=sizes.get("replicates"),
        scenarios=sizes.get("scenarios"),
        votes=sizes.get("votes"),
        helps_most=helps_most,
        caveats=tuple(outlooks),
    )


def _deciding_rival(study: Study, tests: PairTests) -> int | None:
    """Of those that could be tested, the hardest to beat, after any that may be ahead.

    Among open leads that is the smallest in standard errors, which takes the most data. Their
    p-values would not say so, since a further test may have raised them.
    """
    claim = study.claim
    at = tests.row_of(claim.subject), claim.rivals
    leads, untested = tests.gaps[at], tests.untested[at]
    p = np.minimum(study.noise.p_of_leads(tests), study.noise.alpha / 2)
    in_errors = np.where(
        tests.stays_ahead[at], divide(leads, tests.plain.of_gaps.se[at], np.inf), 0.0
    )
    hardest_first = np.lexsort((leads, in_errors, -p * (leads > 0), leads > 0))
    tested = hardest_first[~untested[hardest_first]]
    n_allowed = claim.within - 1 - np.count_nonzero(untested & (leads <= 0))
    return (
        int(claim.rivals[tested[np.clip(n_allowed, 0, len(tested) - 1)]]) if len(tested) else None
    )


def _n_units(study: Study, over: Over, tests: PairTests, rival: int) -> int:
    if isinstance(study, VoteStudy):
        return study.votes.n_votes
    if isinstance(study, TableStudy) and over == "replicates":
        baseline = study.baseline
        n_runs = CellNoise(baseline).n_runs[baseline.counted][:, [study.claim.subject, rival]]
        return max(1, int(np.median(n_runs.min(1))))
    return tests.plain.n_units


def _sample_size(
    study: Study, over: Over, tests: PairTests, rival: int
) -> tuple[SampleSize, Outlook]:
    checks = study.board.plan.checks
    row, alpha = tests.row_of(study.claim.subject), study.noise.alpha / study.claim.within
    have = _n_units(study, over, tests, rival)
    # Noise that all scenarios have in common falls with more replicates, and is counted there.
    others = (x for name, x in tests.designs.items() if name != "skewed_noise")
    estimates = [tests.plain, *(x for x in others if not x.has_common_noise)]
    # Nothing can be said of a design under which the pair cannot be tested.
    estimates = [x for x in estimates if not np.isnan(x.of_gaps.se[row, rival])]
    few = bool(tests.bears_on("skewed_noise")[row, rival])
    curves = [_curve(study, estimate, (row, rival), have, few) for estimate in estimates]
    margin = float(np.broadcast_to(tests.as_tested(checks.equivalence), tests.gaps.shape)[row, 0])
    needs = [need for curve in curves if (need := curve.need(margin, alpha)) is not None]
    reachable = len(needs) == len(curves) and bool(tests.stays_ahead[row, rival])
    beyond_margin = max(curve.detectable(have, alpha) for curve in curves)
    detectable = tests.as_scored(margin + beyond_margin, row) if beyond_margin > 0 else None
    out_of_range = (detectable or 0) > study.widest_lead
    size = SampleSize(
        rival=study.board.name(rival),
        have=have,
        need=max(needs) if reachable else None,
        detectable=None if out_of_range else detectable,
    )
    by_folds = all(each.lead > margin for each in curves) and any(each.lasting for each in curves)
    is_open = study.noise.support(tests).outcome in ("conditional", "inconclusive")
    return size, Outlook(over, is_open, by_folds and len(needs) < len(curves), out_of_range)


def _curve(
    study: Study, estimate: Estimate, at: tuple[int, int], have: int, few: bool
) -> _PowerCurve:
    overlap = have * estimate.overlap
    tested = study.baseline.pipeline.pooled if isinstance(study, TableStudy) else study.board.scores
    size = tested.size[[study.claim.subject, at[1]]].max()
    return _PowerCurve(
        have=have,
        lead=float(estimate.gaps[at]),
        se=0.0 if estimate.of_gaps.se[at] <= TOLERANCE * size else float(estimate.of_gaps.se[at]),
        df=float(estimate.of_gaps.df[at]),
        p=float(estimate.against(0.0).p[at]),
        lasting=overlap / (1 + overlap),
        few=few,
    )


def _helpful_scenarios(study: TableStudy, rival: int) -> pl.DataFrame:
    baseline, subject = study.baseline, study.claim.subject
    if baseline.counted.sum() < 2:
        return HELPFUL_SCENARIOS.of_rows([])
    errors = study.table_tests.estimator.errors_by_scenario(subject, rival)
    n_runs = CellNoise(baseline).n_runs[:, [subject, rival]].min(1)
    # One more run takes a variance from v to v n / (n + 1).
    gains = divide(errors, errors.max(), 0.0) ** 2 / (n_runs + 1)
    best = np.argsort(-gains, kind="stable")[: min(baseline.budget.top, np.count_nonzero(gains))]
    return HELPFUL_SCENARIOS.of(
        scenario=[baseline.bench.scenarios[index] for index in best],
        share=divide(gains[best], gains.sum()),
    )
