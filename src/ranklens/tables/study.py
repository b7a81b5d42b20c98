"""Everything that the checks put a claim or a pair of methods through, check by check."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ranklens.checks.challenges import Challenges, with_others_left_out
from ranklens.core.arrays import Bools, highest
from ranklens.core.options import CannotRun
from ranklens.core.stages.choices import WEIGHT_CHOICES
from ranklens.core.stages.failures import cells_with_failures
from ranklens.engine import Baseline
from ranklens.engine.grouping import Partition
from ranklens.engine.levers import Lever, derived_lever, levers
from ranklens.inference.assumptions import Over
from ranklens.inference.claims import ClaimTests
from ranklens.inference.pairs import PairTests
from ranklens.tables.multiverse import Multiverse

# Every choice belongs to one check.
CHOICES_OF = {
    "weights": WEIGHT_CHOICES,
    "scaling": ("scale",),
    "aggregation": ("summary", "combine", "ties", "pool"),
    "failures": ("missing",),
}
REMOVAL_OF = {
    "scenario_removal": "scenario",
    "group_removal": "group",
    "metric_removal": "metric",
    "rival_removal": "method",
}
NOISE_OF: dict[str, Over] = {"replicate_noise": "replicates", "scenario_sampling": "scenarios"}
FEWEST_TO_REMOVE_FROM = 3


@dataclass(frozen=True)
class Gauntlet:
    multiverse: Multiverse
    removals: dict[str, Challenges]
    noise: ClaimTests

    @property
    def baseline(self) -> Baseline:
        return self.multiverse.baseline

    @cached_property
    def challenges(self) -> dict[str, list[Challenges]]:
        """The other recipes and the removals, for each check that has any."""
        changes = self.multiverse.single_changes()
        found = {
            check: [each for each in changes if each.kind in choices]
            for check, choices in CHOICES_OF.items()
        }
        found["failures"] += [*self._among_survivors(changes), *self._by_worst_run()]
        for check, axis in REMOVAL_OF.items():
            enough = self.n_that_count(axis) >= FEWEST_TO_REMOVE_FROM
            found[check] = [self.removals[axis]] if enough else []
        return found

    @cached_property
    def levers(self) -> list[Lever]:
        derived = derived_lever(self.baseline)
        return [*levers(self.baseline).values(), *([derived] if derived else [])]

    def n_that_count(self, axis: str) -> int:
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

    def is_sampled(self, over: Over) -> bool:
        """A fixed design is no sample of scenarios."""
        return over == "replicates" or self.baseline.plan.data.resample == "scenarios"

    @cached_property
    def tests(self) -> dict[str, PairTests]:
        """For each check of noise that can run."""
        sampled = {check: over for check, over in NOISE_OF.items() if self.is_sampled(over)}
        return {check: tests for check, over in sampled.items() if (tests := self.noise.over(over))}

    def _among_survivors(self, changes: list[Challenges]) -> Iterator[Challenges]:
        """A method that never succeeds stops `skip` and `drop`, so try those without it."""
        baseline = self.baseline
        survivors = np.flatnonzero(~never_succeeded(baseline))
        if len(survivors) == baseline.n_methods:
            return
        without = baseline.pipeline.given(
            measured=baseline.pipeline.measured.ranking_only(survivors)
        )
        for policies in (each for each in changes if each.kind == "missing"):
            for index in np.flatnonzero(~policies.ran):
                with suppress(CannotRun):
                    scores = without.under(missing=policies.labels[index]).complete_scores()
                    scores = with_others_left_out(scores, survivors, baseline.n_methods)
                    yield Challenges("survivors", (policies.labels[index],), scores[None])

    def _by_worst_run(self) -> Iterator[Challenges]:
        """Seeds may be paired by label only. Then blanking one's worst seeds can pay."""
        bench, declared = self.baseline.bench, self.baseline.pipeline
        if not (bench.paired and bench.n_replicates > 1 and bench.failed_runs.any()):
            return
        unpaired = declared.given(measured=replace(declared.measured, paired=False))
        tried = self.multiverse.options.get("missing", [declared.recipe.missing])
        for pipeline in unpaired.variants({"missing": tried}):
            if pipeline.policy.fills_from == "rivals":
                with suppress(CannotRun):
                    yield Challenges("worst_run", (pipeline.recipe.missing,), pipeline.scores[None])

    @cached_property
    def free_failures(self) -> dict[str, Bools]:
        """(scenario, metric, method): failed runs that cost a method nothing, by their source."""
        baseline, declared = self.baseline, self.baseline.pipeline
        if declared.policy.fills_from != "rivals":
            return {}
        summaries = baseline.successes.observed
        counts = baseline.counted[:, None] & (declared.metric_shares > 0)
        failed = cells_with_failures(summaries) & counts[..., None]
        succeeded = ~np.isnan(summaries.loss)
        n_rivals = succeeded.sum(-1, keepdims=True) - succeeded
        # A run that is filled from its own replicate takes a rival's value, if there is one.
        by_replicate = (declared.measured.comparable_runs & baseline.bench.paired)[:, None]
        is_worst = summaries.loss == highest(summaries.loss)
        itself = failed & ((is_worst & ~by_replicate) | (n_rivals == 0))
        return {"only rival": failed & ~itself & (n_rivals == 1), "itself": itself}


def never_succeeded(baseline: Baseline) -> Bools:
    return np.asarray(np.isnan(baseline.successes.observed.loss[baseline.counted]).all(axis=(0, 1)))
