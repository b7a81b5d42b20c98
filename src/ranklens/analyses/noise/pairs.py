"""Every test that applies to a pair of methods, as one."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ranklens.analyses.noise.bootstrap import Bootstrap
from ranklens.analyses.noise.cells import CellNoise
from ranklens.analyses.noise.dependence import Design, designs
from ranklens.analyses.noise.distances import with_noise_taken_out
from ranklens.analyses.noise.estimate import Estimate, agreed, score_gaps
from ranklens.analyses.noise.jackknife import Jackknife, suits_a_jackknife
from ranklens.analyses.noise.scenarios import over_scenarios
from ranklens.core.arrays import Floats, Ints, divide
from ranklens.core.options import CannotRun
from ranklens.core.stats.inference import surely_within
from ranklens.core.stats.pair_tests import Shifted
from ranklens.engine import Baseline, Claim
from ranklens.engine.sample import ScenarioSample
from ranklens.engine.stand_in import stand_in
from ranklens.results.noise import Assumption, Over

_MOST_PAIRS = 4e6


@dataclass(frozen=True)
class PairTests:
    """Arrays have the axes (row, method). A pair is separated only if every test agrees."""

    rows: Ints
    # Each method's loss minus the row's, which is the row's lead. In logs for a geometric mean.
    gaps: Floats
    estimates: tuple[Estimate, ...]
    assumed: tuple[Assumption, ...]
    # Set if the gaps are in logs: the rows' scores as losses, with the shape (row, 1).
    unlogged: Floats | None = None

    @cached_property
    def p(self) -> Floats:
        """Two-sided p-values, without any correction for the number of pairs."""
        return agreed([each.against(0.0) for each in self.estimates]).p

    @cached_property
    def se(self) -> Floats:
        """The standard errors of the estimate that gives the largest p-value."""
        return np.asarray(np.choose(self._deciding, [each.of_gaps.se for each in self.estimates]))

    @cached_property
    def df(self) -> Floats:
        return np.asarray(np.choose(self._deciding, [each.of_gaps.df for each in self.estimates]))

    def p_beyond(self, margin: float = 0.0) -> Floats:
        """One-sided p-values that the row leads by more than `margin`, in the score's units."""
        value = self.as_tested(margin)
        return np.asarray(np.max([x.against(value).p_above for x in self.estimates], axis=0))

    def p_behind(self, margin: float = 0.0) -> Floats:
        """One-sided p-values that the row trails by more than `margin`."""
        value = self.as_tested(-margin)
        return np.asarray(np.max([x.against(value).p_below for x in self.estimates], axis=0))

    def as_tested(self, lead: float) -> Floats | float:
        """A lead in the score's units, on the scale of the gaps."""
        if self.unlogged is None or lead == 0:
            return lead
        ratio = np.maximum(1 + divide(lead, self.unlogged), np.finfo(float).tiny)
        return np.asarray(np.sign(self.unlogged) * np.log(ratio))

    def as_scored(self, gap: float, row: int) -> float:
        """The reverse, for one row."""
        if self.unlogged is None:
            return gap
        score = float(self.unlogged[row, 0])
        return score * math.expm1(min(math.copysign(gap, score), 700))

    def reach_of_scores(self, level: float) -> Floats:
        """Half the width of each method's t interval, by the estimate that makes it widest."""
        from scipy.special import stdtrit

        errors = (each.of_scores for each in self.estimates)
        return np.asarray(np.max([stdtrit(x.df, (1 + level) / 2) * x.se for x in errors], axis=0))

    def row_of(self, method: int) -> int:
        return int(np.flatnonzero(self.rows == method)[0])

    def if_independent(self) -> "PairTests | None":
        """The tests that would be left if the runs were stated to be independent, if those ran."""
        kept = tuple(x for x in self.estimates if not x.design or x.design.name == "independent")
        return replace(self, estimates=kept) if kept else None

    def with_common_noise(self, over_replicates: "PairTests") -> "PairTests":
        """These tests over scenarios, and one more if all scenarios share their replicates."""
        by_design = {x.design.name: x for x in reversed(over_replicates.estimates) if x.design}
        if "shared" not in by_design:
            return self
        wider = self.estimates[0].with_common_noise(
            by_design["shared"], by_design.get("independent")
        )
        return replace(self, estimates=(*self.estimates, wider), assumed=(*self.assumed, "shared"))

    @cached_property
    def _deciding(self) -> Ints:
        return np.asarray(np.argmax([each.against(0.0).p for each in self.estimates], axis=0))


def pair_tests(baseline: Baseline, over: Over, rows: Ints) -> PairTests | None:
    """Test the methods in `rows` against every method. None if this noise cannot be measured."""
    declared = baseline.pipeline
    if over == "replicates" and declared.pool.of_runs:
        # The tests move cells, not single runs, so they get runs whose mean varies like the score.
        runs = declared.pool.of_runs(declared.scaled_runs, baseline.weights)
        return pair_tests(stand_in(baseline, runs, np.arange(baseline.n_methods)), over, rows)
    cells = CellNoise(baseline)
    found = designs(baseline)
    measure = _over_scenarios if over == "scenarios" else _over_replicates
    estimates, assumed = measure(cells, found, rows)
    if not estimates:
        return None
    sign, pooled = declared.reading.sign, declared.pooled.value[rows, None]
    unlogged = sign * np.exp(sign * pooled) if declared.pool.in_logs else None
    return PairTests(rows, score_gaps(declared, rows), tuple(estimates), tuple(assumed), unlogged)


def _over_scenarios(
    cells: CellNoise, found: list[Design], rows: Ints
) -> tuple[list[Estimate], list[Assumption]]:
    baseline = cells.baseline
    estimate = over_scenarios(baseline, baseline.pipeline, rows)
    if estimate is None:
        return [], []
    clustered = baseline.pipeline.inputs.clusters is not None
    assumed: list[Assumption] = ["sampled_clusters" if clustered else "sampled_scenarios"]
    if ScenarioSample.of(baseline).stratum.any():
        assumed.append("fixed_groups")
    corrected = with_noise_taken_out(cells, max(found, key=lambda design: design.overlap.max()))
    if second := corrected and over_scenarios(baseline, corrected, rows):
        both = replace(estimate, tests=estimate.tests + second.tests)
        return [both], [*assumed, "noisy_distances"]
    return [estimate], assumed


def _over_replicates(
    cells: CellNoise, found: list[Design], rows: Ints
) -> tuple[list[Estimate], list[Assumption]]:
    if not cells.measurable:
        return [], []
    estimates = []
    corrected = None
    for design, estimate in zip(found, _measured(cells, found, rows), strict=True):
        if estimate is None:
            return [], []
        if corrected := with_noise_taken_out(cells, design):
            by = score_gaps(corrected, rows) - score_gaps(cells.baseline.pipeline, rows)
            shifted = tuple(Shifted(test, by) for test in estimate.tests)
            estimate = replace(estimate, tests=estimate.tests + shifted)
        estimates.append(estimate)
    applies: dict[Assumption, object] = {
        **{design.name: cells.has_replicates or design.errors_move_together for design in found},
        "reported_errors": cells.reported.any(),
        "single_runs": cells.borrowed.any(),
        "noisy_distances": corrected,
    }
    return estimates, [name for name, so in applies.items() if so]


def _measured(cells: CellNoise, found: list[Design], rows: Ints) -> list[Estimate | None]:
    if suits_a_jackknife(cells):
        # The bootstrap can leave out the resamples that are refused.
        with suppress(CannotRun):
            jackknife = Jackknife(cells)
            return [jackknife.estimate(design, rows) for design in found]
    bootstrap = Bootstrap(cells)
    return [bootstrap.estimate(design, rows) for design in found]


class Noise:
    """The tests that bear on a claim. Each kind of noise is tested once, on first use.

    `test` stands in for `pair_tests`, for a caller that has more conditions.
    """

    def __init__(
        self,
        baseline: Baseline,
        claim: Claim,
        test: Callable[[Baseline, Over, Ints], PairTests | None] = pair_tests,
    ) -> None:
        self.baseline, self.claim, self.test = baseline, claim, test
        n, budget, order = baseline.n_methods, baseline.budget, baseline.order
        affordable = np.arange(n) < budget.affords(n, n, _MOST_PAIRS, budget.top)
        # Best first: as many leaders as the budget allows, and the subject.
        self.rows: Ints = order[affordable | (order == claim.subject)]
        self._found: dict[Over, PairTests | None] = {}

    def over(self, over: Over) -> PairTests | None:
        if over not in self._found:
            self._found[over] = self._tested(over)
        return self._found[over]

    def _tested(self, over: Over) -> PairTests | None:
        tests = self.test(self.baseline, over, self.rows)
        if tests is None or over == "replicates":
            return tests
        shares_labels = any(design.across_scenarios for design in designs(self.baseline))
        replicates = self.over("replicates") if shares_labels else None
        return tests.with_common_noise(replicates) if replicates else tests

    def p_of_leads(self, tests: PairTests) -> Floats:
        """One-sided p-values that the subject leads each rival by more than `equivalence`."""
        margin, claim = self.baseline.plan.checks.equivalence, self.claim
        return np.asarray(tests.p_beyond(margin)[tests.row_of(claim.subject), claim.rivals])

    def supports_claim(self, tests: PairTests) -> bool:
        return surely_within(
            self.p_of_leads(tests), self.claim.within, self.baseline.plan.checks.level
        )
