"""The stages of a ranking. This is the only place that lists them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Self

import numpy as np

from ranklens.core.arrays import Floats
from ranklens.core.losses import Losses
from ranklens.core.options import refuse
from ranklens.core.stages.cells import Counted, Runs, Summaries
from ranklens.core.stages.combining import RULES, combine, over_present
from ranklens.core.stages.draws import Counts
from ranklens.core.stages.failures import POLICIES, Policy
from ranklens.core.stages.measured import Measured
from ranklens.core.stages.pooling import POOLS, Pool, Reading, from_logs
from ranklens.core.stages.scaling import SCALES, Scale, Yardsticks, scale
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
        reads = [name for each in self.stages() for name in each.reads]
        choices = sorted(options, key=reads.index)
        pipeline = self
        for chosen in product(*(options[choice] for choice in choices)):
            pipeline = pipeline.under(**dict(zip(choices, chosen, strict=True)))
            yield pipeline

    # Inputs that an analysis may replace.

    @stage()
    def measured(self) -> Measured:
        return self.inputs.measured

    @stage()
    def penalty(self) -> Floats:
        return self.inputs.penalty

    @stage()
    def anchors(self) -> Floats:
        return self.inputs.anchors

    @stage()
    def replicate_counts(self) -> Counts | None:
        """How often each run is drawn, in a batch of resamples."""
        return None

    @stage()
    def scenario_counts(self) -> Floats | None:
        """How often each scenario is drawn, in a batch of resamples."""
        return None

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

    @stage("scale", "cells", "summaries", "anchors")
    def scaled(self) -> Losses:
        sign, (best, worst) = self.inputs.directions.sign, self.anchors
        yardsticks = Yardsticks(sign, best, worst, self.inputs.clip, self.summaries.references)
        return scale(self.cells, [each.kernel for each in self.scales], yardsticks)

    @stage("metric_weights", "scaled")
    def metric_shares(self) -> Floats:
        """(scenario, metric): the metrics' weights, over those that each scenario has."""
        stated = self.stated_metric_weights
        if stated is None:
            return derive_weights(self.recipe.metric_weights, self.scaled)
        return over_present(stated, self.scaled)

    @stage("combine", "scaled", "metric_shares")
    def combined(self) -> Losses:
        """(scenario, method). Each scenario depends on its own runs alone."""
        return combine(self.recipe.combine, self.scaled, self.metric_shares)

    @stage("scenario_weights", "scenario_counts")
    def scenario_shares(self) -> Floats:
        n = len(self.inputs.bench.scenarios)
        stated = self.inputs.scenario_sets.get(self.recipe.scenario_weights, np.full(n, 1 / n))
        return stated if self.scenario_counts is None else stated * self.scenario_counts

    @stage("ties", "pool", "scale", "combined")
    def terms(self) -> Losses:
        """What the pool takes from each scenario: the loss itself, its rank or its log."""
        return self.pool.terms(self.combined, self.reading)

    @stage("pool", "terms", "scenario_shares")
    def pooled(self) -> Losses:
        """The scores on the scale of the terms, where noise is tested."""
        return self.pool.kernel(self.terms, self.scenario_shares)

    @stage("pooled")
    def scores(self) -> Losses:
        """NaN for a method that has no value where there is weight."""
        return from_logs(self.pooled, self.reading) if self.pool.in_logs else self.pooled

    def complete_scores(self) -> Losses:
        """The scores, if every method has one."""
        if self.policy.drops_scenarios:
            reason = f"{self.recipe.missing} needs a scenario that every method completed"
            refuse(np.isnan(self.cells.value).all(axis=(-3, -2, -1)), "", "missing", reason)
        reason = "a ranking needs a successful run of every method where there is weight"
        refuse(np.isnan(self.scores.value), "m", "missing", reason)
        return replace(self.scores, failed=None)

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
            for metric, is_rate in zip(self.inputs.bench.specs, self.inputs.is_rate, strict=True)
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
        option, n = self.recipe.metric_weights, len(self.inputs.bench.specs)
        if option in self.inputs.metric_sets:
            return self.inputs.metric_sets[option]
        return np.full(n, 1 / n) if n == 1 or WEIGHTINGS[option].kernel is None else None

    @property
    def pool(self) -> Pool:
        return POOLS[self.recipe.pool]

    @property
    def unscaled(self) -> bool:
        """Whether there is one metric, and it keeps its units."""
        return [each.against for each in self.scales] == ["nothing"]

    @property
    def reading(self) -> Reading:
        sign = float(self.inputs.directions.sign[0, 0]) if self.unscaled else 1.0
        return Reading(self.recipe.ties, sign)

    @property
    def score_sign(self) -> float:
        """-1 if the scores are shown as higher-is-better."""
        return self.pool.sign or self.reading.sign

    @property
    def adds_metrics(self) -> bool:
        """Whether a scenario's loss is a weighted sum of its scaled losses."""
        return RULES[self.recipe.combine].linear or len(self.inputs.bench.specs) == 1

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
