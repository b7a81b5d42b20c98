"""Tests over replicates for any recipe, by rerunning it on resamples.

A pair's p-value comes from how often its order reverses. If it never does, a t test can go
lower. Ranks and observed ranges flatten the noise of a method that happens to lie at an extreme,
so that test takes its standard error from resamples in which cells that are too close to tell
apart are centred on a tie.
"""

from dataclasses import replace
from functools import cached_property

import numpy as np

from ranklens.core.arrays import Floats, Ints, lowest, satterthwaite, zero_filled
from ranklens.core.chunks import Stream, chunked_map
from ranklens.core.options import where_possible
from ranklens.core.stages.cells import Summaries
from ranklens.core.stages.draws import Counts
from ranklens.core.stats.pair_tests import (
    ReversalTest,
    TTest,
    never_varies,
    pair_errors,
    pair_gaps,
    sign_test,
)
from ranklens.core.stats.resampling import (
    CellBootstrap,
    bootstrap_counts,
    bootstrap_deviations,
    complete_resamples,
    drawn_together,
    middle,
    with_few_resamples,
)
from ranklens.core.stats.standard_errors import StandardErrors
from ranklens.inference.cells import CellNoise
from ranklens.inference.dependence import Dependence
from ranklens.inference.estimate import Estimate


class Bootstrap:
    def __init__(self, cells: CellNoise) -> None:
        self.cells, self.experiment = cells, cells.experiment
        self._runs = runs = self.experiment.pipeline.runs
        self._cost = runs.resampling_cost
        self._by_cell = CellBootstrap(cells.units)
        self._per_cell = np.maximum(runs.n[..., : self.experiment.n_methods], 2)

    def estimate(self, dependence: Dependence, rows: Ints) -> Estimate | None:
        """None if the recipe refuses nearly every resample."""
        cells, experiment = self.cells, self.experiment
        declared, budget = experiment.pipeline, experiment.budget
        pooling = declared.repooling_cost
        # Each resample is pooled twice, under each of about two designs.
        work = self._cost + (4 * pooling.work if pooling.steep else 0)
        tried = budget.affords_resamples(work, 8e8, pooling.least(200))
        plain, centred, moved = self._resampled_scores(dependence, tried)
        if (used := min(len(plain), len(centred))) < 2:
            return None
        if dependence.shared_labels:
            own_df = cells.n_labels - 1
        elif declared.pool.picks_scenarios:
            own_df = np.median(cells.df[experiment.counted], axis=0)
        else:
            own_df = satterthwaite(experiment.weights[:, None] * moved, cells.df)
        if tried < budget.resamples:
            own_df = with_few_resamples(own_df, used)
        deviations = bootstrap_deviations(plain)
        se, df = pair_errors(deviations, rows), np.minimum(own_df[rows, None], own_df)
        units = cells.n_runs * experiment.counted[:, None]
        # Reported errors are no units to count, and they do vary even where the ranks do not.
        reported = np.asarray(cells.reported[..., : experiment.n_methods].any(axis=(0, 1)))
        under_null = pair_errors(bootstrap_deviations(centred), rows)
        constant = never_varies(np.minimum(se, under_null), declared.pooled, rows)
        constant &= ~(reported | reported[rows, None])
        t_test = TTest(
            pair_gaps(declared.pooled, rows),
            np.maximum(se, under_null),
            df,
            least_p=sign_test(constant, declared.terms, units, rows),
        )
        return Estimate(
            tests=(ReversalTest(plain, declared.pooled.size, rows, t_test),),
            gaps=t_test.gaps,
            of_gaps=StandardErrors(se, df),
            of_scores=StandardErrors(np.hypot.reduce(deviations, axis=0), own_df),
            n_units=cells.n_units,
            resamples=(used, tried),
            of_gaps_under_null=StandardErrors(t_test.se, df),
        )

    def _resampled_scores(self, dependence: Dependence, n: int) -> tuple[Floats, Floats, Floats]:
        """As drawn, and with close cells centred on a tie. Also how far those moved each loss."""
        observed, seed = self._runs.observed.loss, self.experiment.budget.seed
        to_ties = drawn_together(observed, self._inseparable_within(dependence)) - observed

        def both(chunk: slice, rng: np.random.Generator) -> tuple[Floats, Floats, Floats]:
            drawn = self._drawn(dependence, rng, chunk.stop - chunk.start)
            plain, _ = self._rerun(drawn)
            return plain, *self._rerun(replace(drawn, loss=drawn.loss + to_ties))

        parts = chunked_map(
            "Resampling replicates", both, n, self._cost, seed, Stream.REPLICATE_RESAMPLES
        )
        plain, centred, moved = zip(*parts, strict=True)
        return np.vstack(plain), np.vstack(centred), np.sum(moved, axis=0)

    def errors_by_scenario(self, dependence: Dependence, first: int, second: int) -> Floats:
        """What each scenario adds to the standard error of one pair's gap, in proportion."""
        declared, budget = self.experiment.pipeline, self.experiment.budget

        def gaps(chunk: slice, rng: np.random.Generator) -> Floats:
            drawn = self._kept_positive(self._drawn(dependence, rng, chunk.stop - chunk.start))

            def of(kept: Ints) -> Floats:
                terms = declared.given(summaries=drawn[kept]).terms.value
                return zero_filled(terms[..., first] - terms[..., second])

            found = where_possible(of, "batch", len(drawn.loss))[0]
            return np.empty((0, len(self.experiment.weights))) if found is None else found

        n = min(budget.resamples, 200)
        chunks = chunked_map(
            "Gauging scenarios", gaps, n, self._cost, budget.seed, Stream.NOISE_BY_SCENARIO
        )
        drawn = np.vstack(list(chunks))
        if len(drawn) < 2:
            return np.zeros(len(self.experiment.weights))
        return np.asarray(self.experiment.weights * np.hypot.reduce(bootstrap_deviations(drawn)))

    def _drawn(
        self, dependence: Dependence, rng: np.random.Generator, n_resamples: int
    ) -> Summaries:
        """The cells as they might be in reruns of the whole benchmark."""
        cells, runs, units = self.cells, self._runs, self.cells.units
        counts: Counts
        if dependence.shared_labels:
            counts = bootstrap_counts(rng, np.asarray(units.any(0))[None], n_resamples)
            counts = np.broadcast_to(counts, (n_resamples, *units.shape))
        else:
            counts = self._by_cell.counts(rng, n_resamples)
        drawn, observed, n = runs.resampled(counts), runs.observed.loss, self._per_cell
        # A bootstrap understates the variance of a mean of n runs by (n - 1) / n.
        widening = np.sqrt(n / (n - 1)) * dependence.widening(cells.n_runs)[:, None]
        drawn = replace(drawn, loss=observed + (drawn.loss - observed) * widening)
        errors = cells.beyond_runs(dependence)
        if not errors.any():
            return drawn
        n_scenarios, _, n_methods = errors.shape
        normal = rng.standard_normal((n_resamples, n_scenarios, 1, n_methods))
        if not dependence.errors_move_together:
            apart = rng.standard_normal((n_resamples, *errors.shape))
            normal = np.where(cells.reported > 0, apart, normal)
        return cells.moved(drawn, errors * normal)

    def _rerun(self, drawn: Summaries) -> tuple[Floats, Floats]:
        """The scores, and how far each scenario's losses moved in all."""
        declared, drawn = self.experiment.pipeline, self._kept_positive(drawn)

        def of(kept: Ints) -> tuple[Floats, Floats]:
            again = declared.given(summaries=drawn[kept])
            moved = np.abs(zero_filled(again.combined.value - declared.combined.value)).sum(0)
            return complete_resamples(again.pooled.value), moved

        nothing = np.empty((0, self.experiment.n_methods)), np.zeros(self.cells.df.shape)
        return where_possible(of, "batch", len(drawn.loss))[0] or nothing

    def _kept_positive(self, drawn: Summaries) -> Summaries:
        """Widened or added noise must not take a value to zero where the recipe takes its log."""
        declared = self.experiment.pipeline
        positive = np.array([[declared.pool.in_logs or x.needs_positive] for x in declared.scales])
        if not positive.any():
            return drawn
        sign, observed = declared.inputs.directions.sign, self._runs.observed
        floor = lowest(sign * np.concatenate([observed.loss, observed.references], -1)) / 4

        def floored(loss: Floats) -> Floats:
            return np.where(positive & (floor > 0), sign * np.maximum(sign * loss, floor), loss)

        return replace(drawn, loss=floored(drawn.loss), references=floored(drawn.references))

    def _inseparable_within(self, dependence: Dependence) -> Floats:
        """How far another cell can lie from each and still pass for equal, among all pairs."""
        from scipy.special import stdtrit

        cells, declared, n = self.cells, self.experiment.pipeline, self.experiment.n_methods
        of_runs = self._unshared_errors * dependence.widening(cells.n_runs)[:, None]
        se = np.hypot(of_runs, cells.beyond_runs(dependence)[..., :n]) * np.sqrt(2 * n / (n - 1))
        # Moving a noisy outlier in would shrink an observed range, and so magnify all other noise.
        by_range = any(scale.against == "spread" for scale in declared.scales)
        typical = middle(se)
        se = typical if by_range and not declared.pool.depends_on_rivals else np.fmax(se, typical)
        tail = (1 - self.experiment.plan.checks.level) / (n * (n - 1))
        df, place = np.unique(cells.df.ravel(), return_inverse=True)
        return np.asarray(stdtrit(df, 1 - tail)[place].reshape(-1, 1, n) * se)

    @cached_property
    def _unshared_errors(self) -> Floats:
        """The noise of each cell that its rivals do not share.

        It comes from a jackknife of the means, so that no seed decides who is drawn together.
        """
        declared, n = self.experiment.pipeline, self._per_cell
        runs = declared.under(summary="mean").runs

        def unshared(chunk: slice, _: np.random.Generator) -> Floats:
            changes = runs.leaving_out(chunk).loss - runs.observed.loss
            return np.asarray(np.hypot.reduce(zero_filled(changes - middle(changes)), axis=0))

        parts = chunked_map("Gauging noise", unshared, runs.values.shape[-1], runs.n.size)
        noisiness = [[statistic.noisiness] for statistic in declared.statistics]
        return np.asarray(np.hypot.reduce(list(parts), axis=0) * np.sqrt((n - 1) / n) * noisiness)
