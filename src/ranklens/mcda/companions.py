"""One ranking, and three analyses that each vary one thing.

All take a matrix (tool, metric) or a tensor (tool, dataset, metric). A tensor is scaled, weighted
and combined within each dataset, and the datasets are then averaged. Ranks are competition ranks.
"""

import numbers
import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ranklens.core.arrays import Floats, Ints, average
from ranklens.core.losses import Losses, ranks
from ranklens.core.options import CannotRun
from ranklens.core.stages.combining import combine, mean_loss, over_present
from ranklens.core.stages.pooling import means_without_each
from ranklens.core.stages.weighting import WEIGHTINGS, derive_weights
from ranklens.core.stats.sampling import acceptability
from ranklens.core.stats.significance import kendall_taus
from ranklens.errors import InputError
from ranklens.mcda.arguments import (
    METHODS,
    Bounds,
    Normalization,
    PerMetric,
    Report,
    checked,
    rules_for,
    scaled_losses,
)


@dataclass(frozen=True, eq=False)
class RunResult(Report):
    """`composite` is 1 minus the rule's loss. `weights` is (metric,), or (dataset, metric)."""

    ranks: Ints
    composite: Floats
    weights: Floats


@dataclass(frozen=True, eq=False)
class SMAAReport(Report):
    """Shares of draws (tool, rank), and each tool's mean winning weights: NaN if it never wins."""

    rank_acceptability_index: Floats
    central_weight_vector: Floats
    n_samples: int
    seed: int


@dataclass(frozen=True, eq=False)
class AggregationAgreementReport(Report):
    """Kendall's tau-b (method, method), ranks (method, tool), and each tool's rank range."""

    methods: tuple[str, ...]
    tau_matrix: Floats
    mean_pairwise_tau: float
    ranks: Ints
    rank_min: Ints
    rank_max: Ints
    dropped_reasons: dict[str, str]


@dataclass(frozen=True, eq=False)
class LeaveOneDatasetOutReport(Report):
    """Row d of `ranks` (dataset, tool) leaves out dataset d. `base_ranks` uses them all."""

    ranks: Ints
    base_ranks: Ints


def _weights(losses: Losses, weights: str | ArrayLike) -> Floats:
    if isinstance(weights, str):
        try:
            return derive_weights(checked("weights", weights, WEIGHTINGS)[0], losses)
        except CannotRun as refusal:
            raise InputError(f"{refusal.reason}. Choose other `weights`.") from None
    stated, n = np.asarray(weights), losses.value.shape[1]
    usable = stated.dtype.kind in "iuf" and stated.shape == (n,) and np.isfinite(stated).all()
    if not usable or (stated < 0).any() or not stated.any():
        raise InputError(
            f"`weights` is {weights!r}. Give a weighting's name, or {n} finite numbers that are "
            "not negative and not all zero."
        )
    return over_present(stated.astype(float), losses)


def _combined(rule: str, losses: Losses, weights: Floats) -> Losses:
    try:
        return combine(rule, losses, weights)
    except CannotRun as refusal:
        raise InputError(f"{refusal.reason}. Use 'saw', or missing='worst' for NaN.") from None


def _pooled(combined: Losses) -> Losses:
    n_datasets = combined.value.shape[-2]
    return combined[..., 0, :] if n_datasets == 1 else mean_loss(combined, np.ones(n_datasets))


def _ranked(scores: Losses) -> Ints:
    if (unscored := np.isnan(scores.value)).any():
        tool = np.argwhere(unscored)[0, -1]
        raise InputError(f"Tool {tool} has no score to rank. Remove it, or pass missing='worst'.")
    return ranks(scores, "min").astype(int)


def run(
    scores: ArrayLike,
    polarity: Sequence[str],
    weights: str | ArrayLike = "equal",
    method: str = "saw",
    normalization: Normalization = None,
    bounds: Bounds = None,
    baselines: PerMetric = None,
    targets: PerMetric = None,
    missing: str = "error",
) -> RunResult:
    """Rank the tools under one weighting (a name, or a number per metric) and one method.

    >>> run([[0.9, 30], [0.7, 20], [0.5, 70]], ["higher_is_better", "lower_is_better"]).composite
    array([0.9 , 0.75, 0.  ])
    """
    (rule,) = rules_for("method", [method])
    scaled = scaled_losses(scores, polarity, normalization, bounds, baselines, targets, missing)
    used = _weights(scaled.complete(), weights)
    pooled = _pooled(_combined(rule, scaled.losses, used))
    return RunResult(_ranked(pooled), 1 - pooled.value, used if scaled.is_tensor else used[0])


def smaa(
    scores: ArrayLike,
    polarity: Sequence[str],
    n_samples: int = 1000,
    method: str = "saw",
    seed: int | None = None,
    normalization: Normalization = None,
    bounds: Bounds = None,
    baselines: PerMetric = None,
    targets: PerMetric = None,
    missing: str = "error",
) -> SMAAReport:
    """How often each tool takes each rank under flat Dirichlet weights. Ties split their ranks."""
    (rule,) = rules_for("method", [method])
    seed = int(np.random.default_rng().integers(2**63)) if seed is None else seed
    for argument, value, least in (("n_samples", n_samples, 1), ("seed", seed, 0)):
        if not isinstance(value, numbers.Integral) or value < least:
            raise InputError(f"`{argument}` is {value!r}. Give a whole number of {least} or more.")
    losses = scaled_losses(
        scores, polarity, normalization, bounds, baselines, targets, missing
    ).complete()
    n_datasets, n_metrics, n_tools = losses.value.shape

    def score(weights: Floats) -> Losses:
        return _pooled(_combined(rule, losses, weights[:, None, :]))

    _ranked(score(np.ones((1, n_metrics))))
    drawn = acceptability(
        score,
        np.ones(n_metrics),
        n_draws=n_samples,
        n_places=n_tools,
        seed=seed,
        room=losses.value.size + (n_datasets * 2**n_metrics if rule == "comet" else 0),
    )
    return SMAAReport(drawn.places, drawn.central_weights, n_samples, seed)


def aggregation_agreement(
    scores: ArrayLike,
    polarity: Sequence[str],
    weights: str | ArrayLike = "equal",
    methods: Sequence[str] | None = None,
    normalization: Normalization = None,
    bounds: Bounds = None,
    baselines: PerMetric = None,
    targets: PerMetric = None,
    missing: str = "error",
) -> AggregationAgreementReport:
    """How far the methods agree on the order. One that cannot run is dropped, with a warning."""
    methods = METHODS if methods is None else methods
    rules = rules_for("methods", methods)
    if len(set(rules)) < 2:
        raise InputError("Agreement needs at least two different `methods`.")
    losses = scaled_losses(
        scores, polarity, normalization, bounds, baselines, targets, missing
    ).complete()
    used = _weights(losses, weights)
    ranked, reasons = {}, {}
    for name, rule in zip(methods, rules, strict=True):
        try:
            ranked[name] = _ranked(_pooled(combine(rule, losses, used)))
        except CannotRun as refusal:
            reasons[name] = refusal.reason
    if len(ranked) < 2:
        raise InputError(f"Fewer than two methods can run: {'; '.join(reasons.values())}.")
    if reasons:
        warnings.warn(f"Dropped: {'; '.join(reasons.values())}.", stacklevel=2)
    table = np.array(list(ranked.values()))
    taus = np.array([kendall_taus(ranking, table) for ranking in table])
    mean = float(average(taus[np.triu_indices(len(taus), 1)])[0])
    return AggregationAgreementReport(
        tuple(ranked), taus, mean, table, table.min(0), table.max(0), reasons
    )


def leave_one_dataset_out(
    scores: ArrayLike,
    polarity: Sequence[str],
    weights: str | ArrayLike = "equal",
    method: str = "saw",
    normalization: Normalization = None,
    bounds: Bounds = None,
    baselines: PerMetric = None,
    targets: PerMetric = None,
    missing: str = "error",
) -> LeaveOneDatasetOutReport:
    """The pooled ranks without each dataset in turn."""
    (rule,) = rules_for("method", [method])
    losses = scaled_losses(
        scores, polarity, normalization, bounds, baselines, targets, missing
    ).complete()
    if (n_datasets := len(losses.value)) < 2:
        raise InputError(
            "`scores` must be (n_tools, n_datasets, n_metrics), with two datasets or more."
        )
    combined = _combined(rule, losses, _weights(losses, weights))
    without = means_without_each(combined, np.ones(n_datasets))
    return LeaveOneDatasetOutReport(_ranked(without), _ranked(_pooled(combined)))
