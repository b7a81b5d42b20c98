"""A table as a study: its other recipes, removals and tilts, check by check."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from ranklens.checks.challenges import Challenges
from ranklens.checks.evidence import AlreadyTied, Inapplicable, Tilt
from ranklens.checks.study import FurtherEvidence, Study
from ranklens.checks.table import CHECKS, checks_of
from ranklens.core.arrays import Bools, Ints
from ranklens.engine import NOBODY, Baseline, Claim
from ranklens.engine.grouping import Partition
from ranklens.engine.levers import Lever, derived_lever, levers
from ranklens.engine.shared import Overlaps
from ranklens.engine.table_properties import widest_lead
from ranklens.inference.assumptions import Over
from ranklens.inference.claims import ClaimTests
from ranklens.inference.table_tests import TableTests
from ranklens.records.caveats import CutDown
from ranklens.tables import failed_runs
from ranklens.tables.flip_points import Flip
from ranklens.tables.multiverse import Multiverse, run_multiverse
from ranklens.tables.pair_tilts import easily_tilted
from ranklens.tables.removals import removals, scenarios_affected
from ranklens.tables.same_order import without_same_order
from ranklens.tables.tilt import tilt

_FEWEST_TO_REMOVE_FROM = 3


class TableStudy(Study):
    kind = "table"

    def __init__(self, baseline: Baseline, claim: Claim) -> None:
        self.baseline, self.overlaps = baseline, Overlaps(baseline)
        self.table_tests = TableTests(self.overlaps, claim.subject)
        super().__init__(baseline, claim, ClaimTests(baseline, claim, self.table_tests.over))

    @cached_property
    def checks(self) -> list[str]:
        required = self.baseline.plan.checks.require or ()
        has_groups = self.baseline.pipeline.inputs.scenario_groups
        return [
            name
            for name, check in checks_of(self.kind).items()
            if check.removes != "group" or has_groups or name in required
        ]

    @cached_property
    def multiverse(self) -> Multiverse:
        return run_multiverse(self.baseline, self.claim)

    @cached_property
    def removals(self) -> dict[str, Challenges]:
        return removals(self.baseline, self.claim, self._scenarios_affected)

    @cached_property
    def stated_levers(self) -> dict[str, Lever]:
        return levers(self.baseline)

    @cached_property
    def derived_lever(self) -> Lever | None:
        return derived_lever(self.baseline)

    @property
    def levers(self) -> list[Lever]:
        return [*self.stated_levers.values(), *filter(None, [self.derived_lever])]

    @cached_property
    def least_tilts(self) -> dict[str, tuple[Flip, bool]]:
        """By the lever's axis: the least tilt that flips the claim, and whether that is exact."""
        return {lever.axis: tilt(lever, self.claim) for lever in self.levers}

    @cached_property
    def challenges(self) -> dict[str, list[Challenges]]:
        changes, found = self.multiverse.single_changes(), {}
        for name, check in checks_of(self.kind).items():
            if check.choices:
                kinds = (each for each in changes if each.kind in check.choices)
                telling = (without_same_order(self.baseline, each) for each in kinds)
                found[name] = [each for each in telling if each.labels]
            elif check.removes:
                is_moot = self._why_no_removal(check.removes)
                found[name] = [] if is_moot else [self.removals[check.removes]]
        found["failures"] += failed_runs.further_challenges(self.multiverse, changes)
        # Without any weights to move, every option ranks alike, and surviving them shows nothing.
        return found if self.levers else found | {"weights": []}

    def why_untried(self, check: str) -> Inapplicable:
        row, had_some = CHECKS[check], bool(self.challenges[check])
        if check == "weights":
            return Inapplicable("no_weights")
        if row.removes:
            return Inapplicable(self._why_no_removal(row.removes) or "none_removable", row.removes)
        choice = row.choices[-1]
        if not had_some and self.multiverse.options.keys() & row.choices:
            return Inapplicable("same_order", choice)
        return Inapplicable(
            "cannot_run" if had_some else self.multiverse.not_varied[choice], choice
        )

    def cut_from_tests(self, over: Over) -> tuple[CutDown, ...]:
        return self.table_tests.cut_down[over]

    def single_changes(self) -> list[Challenges]:
        """Every removal counts, also on an axis that is too short for its check."""
        recipes = (
            self.challenges[name] for name, check in checks_of(self.kind).items() if check.choices
        )
        return [*(each for kinds in recipes for each in kinds), *self.removals.values()]

    def further_evidence(self, check: str) -> FurtherEvidence:
        claim = self.claim
        if check == "weights":
            tilts = list(self._tilts())
            too_small = [x for x in tilts if not x.enough]
            against = [AlreadyTied(x.axis) if claim.tied else x for x in too_small]
            return FurtherEvidence(against, tilts, all(x.exact for x in tilts))
        if check == "failures" and claim.true:
            fills = failed_runs.self_serving_fills(self.baseline, claim, self._free_failures)
            return FurtherEvidence(list(fills))
        return FurtherEvidence()

    def further_failures(self, check: str, better: Ints, worse: Ints) -> Bools:
        fails, claim = super().further_failures(check, better, worse), self.claim
        if check == "weights":
            for lever in self.levers:
                fails |= easily_tilted(lever, better, worse)
            if claim.within == 1 and not claim.tied:
                # The claim's own search goes further than the one that all pairs get.
                names = (x.rival for x in self._tilts() if x.rival and not x.enough)
                known = [self.baseline.methods.index(name) for name in names]
                fails |= (better == claim.subject) & np.isin(worse, known)
        if check == "failures":
            for cells in self._free_failures.values():
                fails |= cells[..., better].any(axis=(0, 1))
        return fails

    @cached_property
    def widest_lead(self) -> float:
        return widest_lead(self.baseline, self.baseline.pipeline)

    def is_sampled(self, over: Over) -> bool:
        """A fixed design is no sample of scenarios."""
        return over == "replicates" or self.baseline.plan.data.resample == "scenarios"

    @cached_property
    def _free_failures(self) -> dict[str, Bools]:
        return failed_runs.free_failures(self.baseline)

    def _tilts(self) -> Iterator[Tilt]:
        """For each set of weights that a tilt could change."""
        baseline, claim = self.baseline, self.claim
        least = baseline.plan.checks.min_tilt * (1 - 1e-9)
        for lever in self.levers:
            if lever.can_tilt or claim.tied:
                flip, exact = self.least_tilts[lever.axis]
                factor = flip.amount if np.isfinite(flip.amount or np.nan) else None
                rival = None if flip.rival == NOBODY else baseline.name(flip.rival)
                one_sided = lever.linear and claim.needed == 1
                enough = not factor or factor >= least
                yield Tilt(lever.axis, factor, rival, exact, one_sided, enough)

    def _why_no_removal(self, axis: str) -> str | None:
        if self._n_that_count(axis) < _FEWEST_TO_REMOVE_FROM:
            return "fewer_than_three"
        if axis == "method" and not self._rivals_can_matter():
            return "scored_alone"
        return None

    def _rivals_can_matter(self) -> bool:
        """Whether removing a rival could flip the claim. A false one may come true without one."""
        if not self.claim.true or self.baseline.pipeline.for_order.pool.depends_on_rivals:
            return True
        return bool(self._scenarios_affected[:, ~self.claim.named].any())

    @cached_property
    def _scenarios_affected(self) -> Bools:
        return scenarios_affected(self.baseline)

    def _n_that_count(self, axis: str) -> int:
        baseline, stated = self.baseline, self.baseline.pipeline.stated_metric_weights
        n_metrics = len(baseline.bench.metrics) if stated is None else np.count_nonzero(stated)
        inputs = baseline.pipeline.inputs

        def n_parts(parts: Partition) -> int:
            return len(set(parts.part[baseline.counted]))

        sizes = {
            "scenario": n_parts(inputs.clusters) if inputs.clusters else baseline.counted.sum(),
            "group": n_parts(inputs.scenario_groups[-1]) if inputs.scenario_groups else 0,
            "metric": n_metrics,
            "method": baseline.n_methods,
        }
        return int(sizes[axis])
