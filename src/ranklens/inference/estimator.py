"""A table's noise over replicates and over scenarios, under one design at a time."""

from contextlib import suppress
from dataclasses import replace
from functools import cached_property

import numpy as np

from ranklens.core.arrays import Floats, Ints
from ranklens.core.options import CannotRun
from ranklens.core.stats.pair_tests import Floor, pair_gaps
from ranklens.engine import Experiment
from ranklens.engine.sample import ScenarioSample
from ranklens.inference.assumptions import Over
from ranklens.inference.bootstrap import Bootstrap
from ranklens.inference.cells import CellNoise
from ranklens.inference.dependence import Dependence
from ranklens.inference.distances import with_noise_taken_out
from ranklens.inference.estimate import Estimate, FurtherTest
from ranklens.inference.jackknife import Jackknife, suits_a_jackknife
from ranklens.inference.scenarios import over_cut_scenarios, over_scenarios
from ranklens.inference.unequal_counts import Cut, cuts


class Estimator:
    """For the methods in `rows` against every method. It gives None where nothing shows noise."""

    def __init__(self, experiment: Experiment, rows: Ints) -> None:
        self.experiment, self.rows = experiment, rows
        self.stated = Dependence.stated(experiment)

    def plain(self, over: Over) -> Estimate | None:
        """Under what the plan states, taking all else as harmless."""
        return self._plain_over_replicates if over == "replicates" else self._plain_over_scenarios

    def with_shared_labels(self, over: Over) -> Estimate | None:
        shared = self._shared_over_replicates
        if over == "replicates" or shared is None:
            return shared
        independent = None if self.stated.shared_labels else self._plain_over_replicates
        sampled = self.sampled_scenarios
        return sampled and sampled.with_common_noise(shared, independent)

    def over_replicates(self, dependence: Dependence) -> Estimate | None:
        estimate = self._resampled(dependence) if self.cells.measurable else None
        if estimate is None:
            return None
        overlap = np.broadcast_to(dependence.overlap[:, 0], self.experiment.weights.shape)
        estimate = replace(estimate, overlap=float(self.cells.experiment.weights @ overlap))
        estimate = estimate.requiring(self._sign_test)
        if corrected := with_noise_taken_out(self.cells, dependence):
            shift = pair_gaps(corrected.pooled, self.rows) - estimate.gaps
            estimate = estimate.allowing_for("noisy_distances", FurtherTest(estimate, shift=shift))
        on_cuts = [self._on_equal_counts(estimate, cut) for cut in self._cuts]
        return estimate.allowing_for("unequal_counts", *on_cuts)

    def over_scenarios(self, sample: ScenarioSample) -> Estimate | None:
        declared, rows, budget = self.experiment.pipeline, self.rows, self.experiment.budget
        estimate = over_scenarios(sample, declared, rows, budget)
        if estimate is None:
            return None
        on_cuts = [
            over_cut_scenarios(sample, declared, rows, budget, cut)
            or self._on_equal_counts(estimate, cut)
            for cut in self._cuts
        ]
        dependence = Dependence.within_scenarios(self.experiment)
        if corrected := with_noise_taken_out(self.cells, dependence):
            on_distances = over_scenarios(sample, corrected, rows, budget)
            estimate = estimate.allowing_for("noisy_distances", on_distances)
        if without := sample.without_lone_units():
            estimate = estimate.requiring(over_scenarios(without, declared, rows, budget))
        return estimate.allowing_for("unequal_counts", *on_cuts)

    def errors_by_scenario(self, first: int, second: int) -> Floats:
        """What each scenario's replicates add to the error of a gap, under the plain design."""
        plain = self._plain_over_replicates
        resampler = self._bootstrap if plain and plain.resamples[1] else self._jackknife
        dependence = Dependence(shared_labels=True) if self.stated.shared_labels else self.stated
        return resampler.errors_by_scenario(dependence, first, second)

    @cached_property
    def cells(self) -> CellNoise:
        experiment, declared = self.experiment, self.experiment.pipeline
        if declared.pool.of_runs:
            # The tests move cells, not single runs, so they get runs whose mean varies likewise.
            runs = declared.pool.of_runs(declared.scaled_runs, experiment.weights)
            experiment = experiment.of_losses(runs, np.arange(experiment.n_methods))
        return CellNoise(experiment)

    @cached_property
    def sample(self) -> ScenarioSample:
        return ScenarioSample.of(self.experiment)

    @cached_property
    def sampled_scenarios(self) -> Estimate | None:
        return self.over_scenarios(self.sample)

    @cached_property
    def _cuts(self) -> list[Cut]:
        return cuts(self.experiment, self.rows)

    @cached_property
    def _plain_over_replicates(self) -> Estimate | None:
        if self.stated.shared_labels:
            return self._shared_over_replicates
        return self.over_replicates(self.stated)

    @cached_property
    def _plain_over_scenarios(self) -> Estimate | None:
        with_labels = self.stated.shared_labels and self.with_shared_labels("scenarios")
        return with_labels or self.sampled_scenarios

    @cached_property
    def _shared_over_replicates(self) -> Estimate | None:
        return self.over_replicates(Dependence(shared_labels=True))

    @cached_property
    def _sign_test(self) -> Floor | None:
        return self.cells.sign_test(self.rows)

    @cached_property
    def _jackknife(self) -> Jackknife:
        return Jackknife(self.cells)

    @cached_property
    def _bootstrap(self) -> Bootstrap:
        return Bootstrap(self.cells)

    def _resampled(self, dependence: Dependence) -> Estimate | None:
        if suits_a_jackknife(self.cells):
            # The bootstrap can leave out the resamples that are refused.
            with suppress(CannotRun):
                return self._jackknife.estimate(dependence, self.rows)
        return self._bootstrap.estimate(dependence, self.rows)

    def _on_equal_counts(self, estimate: Estimate, cut: Cut) -> FurtherTest | None:
        """The gap between the cut cells, with the error of the uncut ones."""
        scores = cut.averaged(self.experiment.pipeline, "pooled")
        if scores is None:
            return None
        return FurtherTest(estimate, cut.pairs, pair_gaps(scores, self.rows) - estimate.gaps)
