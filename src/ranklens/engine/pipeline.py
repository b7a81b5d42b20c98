"""The stages of a ranking. This is the only place that lists them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Self

import numpy as np

from ranklens.core.arrays import Floats, Ints, partly_missing
from ranklens.core.chunks import Cost
from ranklens.core.groups import FLAT, Groups
from ranklens.core.losses import Losses, zeroed
from ranklens.core.options import refuse
from ranklens.core.stages.cells import Counted, Runs, Summaries
from ranklens.core.stages.combining import RULES, combine, over_present
from ranklens.core.stages.draws import Counts, spelt_out
from ranklens.core.stages.elo import ScenarioRanks
from ranklens.core.stages.failures import POLICIES, Policy
from ranklens.core.stages.iqm import RunTerms
from ranklens.core.stages.measured import Measured
from ranklens.core.stages.pooling import POOLS, Conventions, Pool, from_logs
from ranklens.core.stages.scaling import SCALES, Scale, ScaleParameters, scale, scale_runs
from ranklens.core.stages.summaries import MEAN, OF_MEASURES, SUMMARIES, Statistic
from ranklens.core.stages.weighting import WEIGHTINGS, derive_weights
from ranklens.engine.inputs import Inputs
from ranklens.engine.stages import Staged, stage
from ranklens.plan import Recipe

# For each choice that is varied, the options to try.
Options = Mapping[str, Sequence[str]]


class Pipeline(Staged):
    """One recipe on one benchmark. Reading a stage computes it, or raises `CannotRun`.

    An analysis asks "what if?" in one of two ways, and only the stages that are affected run again:

        pipeline.under(pool="median").scores
        pipeline.given(scenario_shares=other_weights).scores

    Arrays end in the axes (scenario, metric, method). Any axes before those are a batch.
    """

    def __init__(self, inputs: Inputs, recipe: Recipe) -> None:
        super().__init__()
        self.inputs, self.recipe = inputs, recipe

    def under(self, **options: str) -> Self:
        """A copy with these options in the recipe."""
        changed = {c: option for c, option in options.items() if option != getattr(self.recipe, c)}
        other = self._forgetting(changed)
        other.recipe = self.recipe.but(**changed)
        return other

    def variants(self, options: Options) -> Iterator[Self]:
        """Every combination of the options. Each reuses what the one before it has computed."""
        reads = [name for each in self.stages().values() for name in each.reads]
        choices = sorted(options, key=reads.index)
        pipeline = self
        for chosen in product(*(options[choice] for choice in choices)):
            pipeline = pipeline.under(**dict(zip(choices, chosen, strict=True)))
            yield pipeline

    @property
    def in_own_units(self) -> Self:
        """For one metric: a copy in which a scenario's loss is its cell's."""
        return self.under(scale="none", metric_weights="equal", combine="weighted_sum")

    # Inputs that an analysis may replace.

    @stage()
    def measured(self) -> Measured:
        return self.inputs.measured

    @stage()
    def penalty(self) -> Floats:
        return self.inputs.penalty

    @stage("measured")
    def anchors(self) -> Floats:
        return self.measured.anchors

    @stage()
    def replicate_counts(self) -> Counts | None:
        """How often each run is drawn, in a batch of resamples."""
        return None

    @stage()
    def scenario_counts(self) -> Floats | None:
        """How often each scenario is drawn, in a batch of resamples."""
        return None

    @stage()
    def scenarios(self) -> Ints | slice:
        """The scenarios that are pooled. Weights for the later stages cover only these."""
        return slice(None)

    # The stages, in order.

    @stage("missing", "measured", "penalty")
    def counted(self) -> Counted:
        return self.policy.kernel(self.measured, self.penalty)

    @stage("summary", "counted")
    def runs(self) -> Runs:
        return Runs(self.counted, self.statistics)

    @stage("runs", "replicate_counts")
    def summaries(self) -> Summaries:
        counts = self.replicate_counts
        return self.runs.observed if counts is None else self.runs.resampled(counts)

    @stage("missing", "summaries", "penalty")
    def cells(self) -> Losses:
        return self.policy.finish(self.summaries, self.penalty)

    @stage("summaries", "anchors")
    def scale_parameters(self) -> ScaleParameters:
        sign, (best, worst) = self.inputs.directions.sign, self.anchors
        references, all_higher = self.summaries.references, self.inputs.all_higher
        return ScaleParameters(
            sign, best, worst, self.inputs.clip, references, as_scores=all_higher
        )

    @stage("scale", "cells", "scale_parameters")
    def scaled(self) -> Losses:
        return scale(self.cells, [each.kernel for each in self.scales], self.scale_parameters)

    @stage("metric_weights", "scaled")
    def metric_shares(self) -> Floats:
        """(scenario, metric): the metrics' weights, over those that each scenario has."""
        stated = self.stated_metric_weights
        if stated is None:
            return derive_weights(self.recipe.metric_weights, self.scaled)
        present = ~np.isnan(self.scaled.value).all(-1)
        return over_present(self.metric_groups.share_out(stated, present), self.scaled)

    @stage("combine", "scaled", "metric_shares")
    def combined(self) -> Losses:
        """(scenario, method). Each scenario depends on its own runs alone."""
        scaled, shares = self.scaled, self.metric_shares
        if self.adds_metrics and self.metric_groups.partitions:
            scaled = replace(self.metric_groups.fill_gaps(scaled, shares), failed=scaled.failed)
        return combine(self.recipe.combine, scaled, shares)

    @stage(
        "scale", "runs", "cells", "scale_parameters", "combined", "replicate_counts", "scenarios"
    )
    def scaled_runs(self) -> RunTerms:
        """The combined losses with the single runs behind them. Few pools ask for this."""
        one_metric = self.measured.comparable_runs.tolist() == [True]
        refuse(not one_metric, "", "pool", "pooling runs needs one metric, without a target")
        n_ranked, combined = self.measured.n_ranked, self.combined
        losses = self.inputs.directions.sign * np.moveaxis(self.runs.values[:, :, :n_ranked], -1, 0)
        # The replicates lead, in front of any batch axes.
        losses = losses[:, *(None,) * (combined.value.ndim - 2)]
        runs = scale_runs(Losses.of(losses), self.cells, self.scales[0], self.scale_parameters)
        value, size = (
            np.moveaxis(x[..., self.scenarios, 0, :], 0, -1) for x in (runs.value, runs.size)
        )
        combined = combined[..., self.scenarios, :]
        counts = ~np.isnan(value) & ~np.isnan(combined.value)[..., None]
        drawn = self.replicate_counts
        times = 1.0 if drawn is None else spelt_out(drawn)[:, :, :n_ranked]
        return RunTerms(
            combined.value, combined.size, runs=Losses(value, size), counts=counts * times
        )

    @stage("ties", "pool", "scale", "combined", "scaled_runs", "scenarios")
    def terms(self) -> Losses:
        """What the pool takes from each scenario: its loss, rank, log or runs."""
        if self.pool.of_runs:
            return self.scaled_runs
        return self.pool.terms(self.combined[..., self.scenarios, :], self.conventions)

    @stage("scenario_weights", "scenario_counts", "scenarios")
    def scenario_shares(self) -> Floats:
        n = len(self.inputs.bench.scenarios)
        stated = self.inputs.scenario_sets.get(self.recipe.scenario_weights)
        shares = (np.full(n, 1 / n) if stated is None else stated.vector)[self.scenarios]
        return shares if self.scenario_counts is None else shares * self.scenario_counts

    @stage("scenario_weights", "scenario_shares", "combined", "scenarios")
    def effective_shares(self) -> Floats:
        """A scenario that nobody has leaves its weight in its group."""
        if not self.scenario_groups.partitions:
            return self.scenario_shares
        in_play = ~np.isnan(self.combined.value[..., self.scenarios, :]).all(-1)
        return self.scenario_groups.share_out(self.scenario_shares, in_play)

    @stage("pool", "terms", "effective_shares")
    def pooled(self) -> Losses:
        """The scores on the scale of the terms, where noise is tested."""
        terms, shares = self.terms, self.effective_shares
        if self.pool.linear:
            terms = self.scenario_groups.fill_gaps(terms, shares)
        return self.pool.kernel(terms, shares)

    @stage("pooled")
    def scores(self) -> Losses:
        """NaN for a method that has no value where there is weight."""
        return from_logs(self.pooled, self.conventions) if self.pool.in_logs else self.pooled

    def shown(self, scores: Floats) -> Floats:
        """Scores as people read them, which may be higher-is-better, and never -0."""
        return 0.0 + self.pool.sign * scores if self.pool.sign else self.conventions.shown(scores)

    def reported(self, scores: Losses) -> Floats:
        """As shown, and exactly zero where they tie with it."""
        return zeroed(self.shown(scores.value), scores.size)

    @property
    def pooling_cost(self) -> Cost:
        """What it takes to pool the terms under one more set of weights."""
        terms = self.terms
        *_, n_scenarios, n_methods = terms.value.shape
        if isinstance(terms, RunTerms):
            n_scenarios *= terms.runs.value.shape[-1]
        if self.pool.linear and not np.isnan(terms.value).any():
            return Cost.of_a_product(n_scenarios, n_methods)
        return self._cost_of_pool(n_scenarios, n_methods)

    @property
    def repooling_cost(self) -> Cost:
        """What it takes to pool other losses, whose terms must be made anew."""
        shape = self.combined.value.shape[-2:]
        return self._cost_of_pool(*shape) + Cost(self.pool.cost_of_terms(*shape), room=0)

    def _cost_of_pool(self, n_scenarios: int, n_methods: int) -> Cost:
        cost, terms = self.pool.cost(n_scenarios, n_methods), self.terms
        slowness = terms.slowness if isinstance(terms, ScenarioRanks) else 1
        return replace(cost, work=slowness * cost.work)

    @property
    def for_order(self) -> Self:
        """A recipe that orders the methods as this one does, and is linear if any is."""
        same_order = self.pool.ordered_like
        if same_order is None or partly_missing(self.combined.value).any():
            return self
        return self.under(**same_order)

    def complete_scores(self) -> Losses:
        """The scores, if every method has one."""
        if self.policy.drops_scenarios:
            reason = f"{self.recipe.missing} needs a scenario that every method completed"
            refuse(np.isnan(self.cells.value).all(axis=(-3, -2, -1)), "", "missing", reason)
        reason = "a ranking needs a successful run of every method where there is weight"
        refuse(np.isnan(self.scores.value), "m", "missing", reason)
        return Losses(self.scores.value, self.scores.size)

    # What the recipe's options are like, from their rows.

    @property
    def policy(self) -> Policy:
        return POLICIES[self.recipe.missing]

    @property
    def statistics(self) -> list[Statistic]:
        """Each metric's statistic."""
        summary = SUMMARIES[self.recipe.summary]
        for_rates = MEAN if summary.hides_rates else summary
        return [
            OF_MEASURES[metric.statistic] if metric.statistic else for_rates if is_rate else summary
            for metric, is_rate in zip(self.inputs.specs, self.inputs.is_rate, strict=True)
        ]

    @property
    def scale_names(self) -> list[str]:
        return self.inputs.scale_names(self.recipe.scale)

    @property
    def scales(self) -> list[Scale]:
        return [SCALES[name] for name in self.scale_names]

    @property
    def stated_metric_weights(self) -> Floats | None:
        """None if they are derived from the scores."""
        option, n = self.recipe.metric_weights, len(self.inputs.specs)
        if option in self.inputs.metric_sets:
            return self.inputs.metric_sets[option].vector
        return np.full(n, 1 / n) if n == 1 or WEIGHTINGS[option].kernel is None else None

    @property
    def metric_groups(self) -> Groups:
        stated = self.inputs.metric_sets.get(self.recipe.metric_weights)
        return stated.groups if stated else FLAT

    @property
    def scenario_groups(self) -> Groups:
        stated = self.inputs.scenario_sets.get(self.recipe.scenario_weights)
        if stated is None or not stated.groups.partitions:
            return FLAT
        return stated.groups.of_labels(np.arange(len(stated.vector))[self.scenarios])

    @property
    def pool(self) -> Pool:
        return POOLS[self.recipe.pool]

    @property
    def unscaled(self) -> bool:
        """Whether there is one metric, and it keeps its units."""
        return [each.against for each in self.scales] == ["nothing"]

    @property
    def clips(self) -> bool:
        return bool(self.inputs.clip.any()) and not self.unscaled

    @property
    def conventions(self) -> Conventions:
        """Scores are higher-is-better if every metric is, whether they are scaled or not."""
        higher = self.inputs.all_higher
        return Conventions(
            ties=self.recipe.ties,
            sign=-1.0 if higher else 1.0,
            offset=1.0 if higher and not self.unscaled else 0.0,
            shift=self.recipe.shift if self.pool.shifted else None,
            reference=self.measured.ranked_reference,
        )

    @property
    def score_sign(self) -> float:
        """-1 if the scores are shown as higher-is-better."""
        return self.pool.sign or self.conventions.sign

    @property
    def adds_metrics(self) -> bool:
        """Whether a scenario's loss is a weighted sum of its scaled losses."""
        return RULES[self.recipe.combine].linear or len(self.inputs.specs) == 1

    @property
    def linear_in_metrics(self) -> bool:
        """Whether it is such a sum, with weights that no score moves."""
        return self.adds_metrics and self.stated_metric_weights is not None

    @property
    def depends_on_rivals(self) -> bool:
        """Whether a method's score can change with the other methods, beyond their fills."""
        by_scale = any(each.depends_on != "nobody" for each in self.scales)
        return by_scale or not self.linear_in_metrics or self.pool.depends_on_rivals

    @property
    def adds_cells(self) -> bool:
        """Whether a score is one weighted sum of all the scaled losses."""
        return self.adds_metrics and self.pool.averages_losses
