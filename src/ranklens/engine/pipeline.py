"""The stages of a ranking. Every analysis reruns some of them with something changed."""

from dataclasses import dataclass, replace

import numpy as np

from ranklens.benchmark import Benchmark, Metric
from ranklens.core.arrays import Bools, Floats, Ints
from ranklens.core.losses import Losses, ranks
from ranklens.core.options import CannotRun, refuse
from ranklens.core.stages.cells import Directions, Runs, Summaries
from ranklens.core.stages.combining import combine, over_present
from ranklens.core.stages.failures import POLICIES
from ranklens.core.stages.pooling import POOLS, Reading, pool
from ranklens.core.stages.scaling import SCALES, Yardsticks, scale
from ranklens.core.stages.weighting import derive_weights
from ranklens.engine.stated_weights import weight_sets
from ranklens.errors import InputError
from ranklens.mentions import setting
from ranklens.plan import Recipe

_EXAMPLES = {
    "anchors": {"METRIC": ["LOW", "HIGH"]},
    "references": ["METHOD"],
    "penalty": {"METRIC": "VALUE"},
}


@dataclass(frozen=True)
class Stages:
    """One recipe's result at every stage."""

    summaries: Summaries
    cells: Losses
    scaled: Losses
    metric_weights: Floats
    combined: Losses
    scores: Losses


class Pipeline:
    """A Benchmark and its plan as arrays, with the declared recipe already run."""

    def __init__(self, bench: Benchmark) -> None:
        self.bench = bench
        self.plan = plan = bench.plan
        self.metric_sets = weight_sets(bench, plan, "metric_weights")
        self.scenario_sets = weight_sets(bench, plan, "scenario_weights")
        self.recipe = plan.declared_recipe
        specs = bench.specs
        self.directions = Directions(
            _column([-1 if metric.better == "higher" else 1 for metric in specs]),
            _column([metric.target for metric in specs]),
        )
        self.penalty = self.directions.loss(_column([metric.penalty for metric in specs]))
        self.anchors = np.array([_anchors_as_losses(metric) for metric in specs]).T[..., None]
        self._runs: dict[str, Runs] = {}
        try:
            self.declared = self.run(self.recipe)
        except CannotRun as refusal:
            remedy = f"Choose another {setting(refusal.choice)}."
            if refusal.lacks:
                remedy = f"Add {setting(refusal.lacks, _EXAMPLES[refusal.lacks])}."
            raise InputError(f"The recipe cannot run: {self.explain(refusal)}. {remedy}") from None
        self.places = ranks(self.declared.scores, "min")
        self.order: Ints = np.argsort(self.places, kind="stable")
        self.winning: Bools = self.places == 1
        self.tied = bool(self.winning.sum() > 1)
        # Scenarios that `drop` removed, or that have only metrics of weight zero, are not in play.
        self.in_play: Bools = np.asarray(~np.isnan(self.declared.combined.value).all(-1))
        weights = self.scenario_weights(self.recipe) * self.in_play
        self.weights: Floats = weights / weights.sum()

    def statistics(self, summary: str) -> list[str]:
        """Each metric's statistic. The median of zeros and ones would hide the rate."""
        binary = [False] * len(self.bench.specs)
        if summary == "median":
            values = self.bench.values
            binary = list(((values == 0) | (values == 1) | np.isnan(values)).all(axis=(0, 1, 3)))
        return [
            metric.statistic or ("mean" if is_binary else summary)
            for metric, is_binary in zip(self.bench.specs, binary, strict=True)
        ]

    def runs(self, summary: str) -> Runs:
        if summary not in self._runs:
            bench = self.bench
            self._runs[summary] = Runs(
                np.ascontiguousarray(bench.runs.transpose(1, 2, 0, 3)),
                bench.recorded.transpose(1, 2, 0, 3),
                self.directions,
                self.statistics(summary),
                len(bench.methods),
                bench.reference_rows,
            )
        return self._runs[summary]

    def scales(self, option: str) -> list[str]:
        """Each metric's scaling under this option."""
        specs = self.bench.specs
        if option != "declared":
            return [option] * len(specs)
        unstated = "none" if len(specs) == 1 else "min_max"
        return [
            metric.scale
            if metric.scale and metric.scale != "declared"
            else ("anchors" if metric.anchors else unstated)
            for metric in specs
        ]

    def reading(self, recipe: Recipe) -> Reading:
        unscaled = self.scales(recipe.scale) == ["none"]
        return Reading(recipe.ties, float(self.directions.sign[0, 0]) if unscaled else 1.0)

    def score_sign(self, recipe: Recipe) -> float:
        """-1 if this recipe's scores are shown as higher-is-better."""
        return POOLS[recipe.pool].sign or self.reading(recipe).sign

    def fill(self, recipe: Recipe, summaries: Summaries, penalty: Floats | None = None) -> Losses:
        return POLICIES[recipe.missing].kernel(
            summaries, self.penalty if penalty is None else penalty
        )

    def scale(
        self, recipe: Recipe, cells: Losses, references: Floats, anchors: Floats | None = None
    ) -> Losses:
        best, worst = self.anchors if anchors is None else anchors
        clip = np.array([[metric.clip] for metric in self.bench.specs])
        kernels = [SCALES[name].kernel for name in self.scales(recipe.scale)]
        return scale(
            cells, kernels, Yardsticks(self.directions.sign, best, worst, clip, references)
        )

    def stated_metric_weights(self, recipe: Recipe) -> Floats | None:
        """None if they are derived from the scores."""
        n = len(self.bench.specs)
        equal = np.full(n, 1 / n) if recipe.metric_weights == "equal" or n == 1 else None
        return self.metric_sets.get(recipe.metric_weights, equal)

    @property
    def sums_metrics(self) -> bool:
        """Whether the declared recipe adds up scaled losses, with weights that no score moves."""
        stated = self.stated_metric_weights(self.recipe)
        return stated is not None and (self.recipe.combine == "weighted_sum" or len(stated) == 1)

    def metric_weights(self, recipe: Recipe, scaled: Losses) -> Floats:
        stated = self.stated_metric_weights(recipe)
        if stated is None:
            return derive_weights(recipe.metric_weights, scaled)
        return over_present(stated, scaled)

    def scenario_weights(self, recipe: Recipe) -> Floats:
        n = len(self.bench.scenarios)
        return self.scenario_sets.get(recipe.scenario_weights, np.full(n, 1 / n))

    def pool(self, recipe: Recipe, combined: Losses, weights: Floats | None = None) -> Losses:
        """Scores, with NaN for a method that has no value where there is weight."""
        weights = self.scenario_weights(recipe) if weights is None else weights
        return pool(recipe.pool, combined, weights, self.reading(recipe))

    def combined(self, recipe: Recipe, scaled: Losses) -> Losses:
        return combine(recipe.combine, scaled, self.metric_weights(recipe, scaled))

    def per_scenario(self, recipe: Recipe, summaries: Summaries) -> Losses:
        """Every stage before pooling. Each scenario depends on its own summaries alone."""
        cells = self.fill(recipe, summaries)
        return self.combined(recipe, self.scale(recipe, cells, summaries.references))

    def run(self, recipe: Recipe) -> Stages:
        summaries = self.runs(recipe.summary).observed
        unmeasured = np.isnan(summaries.loss).all(axis=(0, 2))
        refuse(unmeasured, "k", "replicate", "a standard deviation needs two runs in a cell")
        cells = self.fill(recipe, summaries)
        scaled = self.scale(recipe, cells, summaries.references)
        weights = self.metric_weights(recipe, scaled)
        combined = combine(recipe.combine, scaled, weights)
        scores = require_scores(self.pool(recipe, combined))
        return Stages(summaries, cells, scaled, weights, combined, scores)

    def explain(self, refusal: CannotRun) -> str:
        """The reason, and the first place that breaks it."""
        bench = self.bench
        named = {
            "m": ("method", bench.methods),
            "s": ("scenario", bench.scenarios),
            "k": ("metric", bench.metrics),
        }
        first = np.argwhere(refusal.where)[0][refusal.where.ndim - len(refusal.axes) :]
        at = dict(zip(refusal.axes, first, strict=True))
        place = ", ".join(
            f"{noun} {labels[at[axis]]!r}" for axis, (noun, labels) in named.items() if axis in at
        )
        return f"{refusal.reason}, which fails for {place}" if place else refusal.reason

    def names(self, methods: Bools | Ints) -> tuple[str, ...]:
        """The labels of a mask or of indices."""
        indices = np.flatnonzero(methods) if methods.dtype == bool else methods
        return tuple(self.bench.methods[index] for index in indices)

    @property
    def leaders(self) -> Ints:
        """The methods that pairwise listings cover, best first."""
        return self.order[: self.plan.audit.top]

    def affordable(self, wanted: int, each: float, budget: float, least: int = 1) -> int:
        """How many of the wanted items, costing `each`, an audit takes on unless `full` is set."""
        return wanted if self.plan.audit.full else min(wanted, max(least, int(budget / each)))


def require_scores(scores: Losses) -> Losses:
    reason = "a ranking needs a successful run of every method where there is weight"
    refuse(np.isnan(scores.value), "m", "missing", reason)
    return replace(scores, failed=None)


def _column(values: list[float | None]) -> Floats:
    return np.array(values, dtype=float)[:, None]


def _anchors_as_losses(metric: Metric) -> tuple[float, float]:
    """The best and the worst. A target's anchors are distances from it."""
    low, high = metric.anchors or (np.nan, np.nan)
    return (-high, -low) if metric.better == "higher" else (low, high)
