"""From cells to scaled losses, within each scenario and metric: (..., scenario, metric, method).

Higher-is-better metrics arrive negated, so each formula is written once.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ranklens.core.arrays import (
    LARGEST_VALUE,
    Bools,
    Floats,
    average,
    divide,
    highest,
    lowest,
    n_present,
)
from ranklens.core.losses import Losses, difference, ranks, snapped
from ranklens.core.options import CannotRun, Option, refuse


@dataclass(frozen=True)
class ScaleParameters:
    """What the scalings measure against. Metrics are the last axis but one, as in the cells."""

    sign: Floats
    # The anchors that map to 0 and to 1, as losses. NaN where none is stated.
    best: Floats
    worst: Floats
    clip: Bools
    references: Floats
    # Set if 1 - L is what is shown, because higher is better for every metric.
    as_scores: bool = False

    def of_metrics(self, metrics: Bools) -> "ScaleParameters":
        arrays = ("sign", "best", "worst", "clip", "references")
        return replace(self, **{name: getattr(self, name)[..., metrics, :] for name in arrays})


ScaleKernel = Callable[[Losses, ScaleParameters], Losses]


@dataclass(frozen=True)
class Scale(Option[ScaleKernel]):
    # Which rivals can change a method's scaled loss.
    depends_on: Literal["nobody", "extremes", "everyone"] = "nobody"
    needs_positive: bool = False
    # What a value is measured against. "nothing" keeps its units, and "ranks" only its order.
    against: Literal["nothing", "anchors", "references", "one reference", "spread", "ranks"] = (
        "spread"
    )
    # For a scaling that follows the rivals: how single runs are scaled, given their cells.
    of_runs: Callable[[Losses, Losses], Losses] | None = None
    # Set if different values can come out equal beside an extreme outlier.
    can_join: bool = False

    @property
    def has_fixed_range(self) -> bool:
        """Whether 0 and 1 stand for given values, which a result can lie beyond."""
        return self.against in ("anchors", "references")


def between(cells: Losses, best: Floats, worst: Floats) -> Losses:
    """(x - best) / (worst - best), and 0.5 where those coincide."""
    span = worst - best
    value = divide(cells.value - best, span, 0.5)
    if (span == 0).any():
        value = np.where(np.isnan(cells.value), np.nan, value)
    return Losses(value, divide(np.maximum(cells.size, np.abs(best)), np.abs(span), 0.5))


def clipped(scaled: Losses, where: Bools) -> Losses:
    if not where.any():
        return scaled
    outside = where & ((scaled.value < 0) | (scaled.value > 1))
    value = np.where(outside, np.clip(scaled.value, 0, 1), scaled.value)
    return Losses(value, np.where(outside, value, scaled.size))


def logarithm(losses: Losses, sign: Floats | float) -> Losses:
    """The log of the raw value, as a loss."""
    raw = sign * losses.value
    log = np.log(raw)
    return Losses(sign * log, losses.size / raw + np.abs(log))


def rank_fraction(losses: Losses) -> Losses:
    """(average rank - 1) / (n - 1)."""
    value = divide(ranks(losses) - 1, n_present(losses.value) - 1, 0.5)
    return Losses.of(np.where(np.isnan(losses.value), np.nan, value))


def _in_range(scaled: Losses) -> Losses:
    """Dividing by a fixed anchor or reference can take a value to where sums overflow."""
    reason = f"scaled values must stay within {LARGEST_VALUE:g}"
    refuse(np.abs(scaled.value) > LARGEST_VALUE, "skm", "scale", reason)
    return scaled


def _none(cells: Losses, _: ScaleParameters) -> Losses:
    return cells


def _anchors(cells: Losses, given: ScaleParameters) -> Losses:
    unstated = np.isnan(given.best + given.worst) & ~np.isnan(lowest(cells.value))
    refuse(unstated[..., 0], "sk", "scale", "anchors needs a stated low and high", "anchors")
    return _in_range(clipped(between(cells, given.best, given.worst), given.clip))


def _reference_extremes(cells: Losses, given: ScaleParameters, name: str) -> tuple[Floats, Floats]:
    refuse(
        not given.references.shape[-1],
        "",
        "scale",
        f"{name} needs a reference method",
        "references",
    )
    best = lowest(given.references)
    lacking = np.isnan(best) & ~np.isnan(lowest(cells.value))
    refuse(lacking[..., 0], "sk", "scale", f"{name} needs a result of the reference")
    return best, highest(given.references)


def _reference_range(cells: Losses, given: ScaleParameters) -> Losses:
    best, worst = _reference_extremes(cells, given, "reference_range")
    flat = (difference(Losses.of(worst), Losses.of(best)) == 0) & ~np.isnan(lowest(cells.value))
    refuse(flat[..., 0], "sk", "scale", "reference_range needs references that differ")
    return _in_range(clipped(between(cells, best, worst), given.clip))


def _ratio(cells: Losses, given: ScaleParameters) -> Losses:
    refuse(given.references.shape[-1] > 1, "", "scale", "ratio needs exactly one reference method")
    reference = given.sign * _reference_extremes(cells, given, "ratio")[0]
    raw = given.sign * cells.value
    refuse(raw <= 0, "skm", "scale", "ratio needs positive values")
    unusable = (reference <= 0) & ~np.isnan(lowest(raw))
    refuse(unusable[..., 0], "sk", "scale", "ratio needs a positive value of the reference")
    if given.as_scores:
        return _in_range(Losses(1 - divide(raw, reference), 1 + divide(cells.size, reference)))
    value = np.where(given.sign > 0, divide(raw, reference), divide(reference, raw))
    return _in_range(Losses(value, value * (cells.size / raw)))


def _min_max(cells: Losses, _: ScaleParameters) -> Losses:
    return between(cells, lowest(cells.value), highest(cells.value))


def _log_min_max(cells: Losses, given: ScaleParameters) -> Losses:
    refuse(given.sign * cells.value <= 0, "skm", "scale", "log_min_max needs positive values")
    return _min_max(logarithm(cells, given.sign), given)


def _zscore(cells: Losses, given: ScaleParameters) -> Losses:
    # Going through [0, 1] keeps the square of a diverged value finite.
    unit = _min_max(cells, given)
    centred = unit.value - average(unit.value)
    sd = np.sqrt(average(centred**2))
    sd[sd == 0] = np.inf
    value = 1 / (1 + np.exp(-centred / sd))
    return Losses(value, np.maximum(value, value * (1 - value) * unit.size / sd))


SCALES = {
    "none": Scale(_none, "unscaled", against="nothing"),
    "anchors": Scale(_anchors, "scaled between fixed anchors", against="anchors"),
    "reference_range": Scale(
        _reference_range, "scaled to the range of the reference methods", against="references"
    ),
    "ratio": Scale(
        _ratio, "as a ratio to the reference method", needs_positive=True, against="one reference"
    ),
    "min_max": Scale(
        _min_max,
        "scaled from each scenario's best to its worst",
        alternative=True,
        of_runs=lambda runs, cells: between(runs, lowest(cells.value), highest(cells.value)),
        depends_on="extremes",
    ),
    "log_min_max": Scale(
        _log_min_max,
        "in logs, scaled from each scenario's best to its worst",
        depends_on="extremes",
        needs_positive=True,
    ),
    "zscore": Scale(
        _zscore,
        "turned into z-scores within each scenario",
        can_join=True,
        alternative=True,
        depends_on="everyone",
    ),
    "rank": Scale(
        lambda cells, _: rank_fraction(cells),
        "ranked within each scenario",
        against="ranks",
        alternative=True,
        depends_on="everyone",
    ),
}


def scale(cells: Losses, kernels: Sequence[ScaleKernel], given: ScaleParameters) -> Losses:
    """Scale each metric by its own kernel."""
    refuse(
        len(kernels) > 1 and _none in kernels,
        "",
        "scale",
        "none needs a single metric, since different units cannot be added",
    )
    cells = snapped(cells)
    shape = np.broadcast_shapes(cells.value.shape, given.best.shape, given.worst.shape)
    failed = None if cells.failed is None else np.broadcast_to(cells.failed, shape)
    if len(set(kernels)) == 1:
        scaled = kernels[0](cells, given)
        return replace(scaled.broadcast_to(shape), failed=failed)
    value, size = np.empty(shape), np.empty(shape)
    for kernel in dict.fromkeys(kernels):
        metrics = np.array([each is kernel for each in kernels])
        try:
            scaled = kernel(cells[..., metrics, :], given.of_metrics(metrics))
        except CannotRun as refusal:
            raise _among_all(refusal, metrics) from None
        value[..., metrics, :], size[..., metrics, :] = scaled.value, scaled.size
    return Losses(value, size, failed)


def scale_runs(runs: Losses, cells: Losses, row: Scale, given: ScaleParameters) -> Losses:
    """Put one metric's single runs (replicate, ..., scenario, 1, method) on their cells' scale."""
    if row.of_runs:
        return row.of_runs(runs, cells)
    refuse(row.depends_on != "nobody", "", "scale", "pooling runs needs a scaling of single runs")
    try:
        return row.kernel(runs, given)
    except CannotRun as refusal:
        # Its first axis is the replicates, and no batch.
        where = refusal.where.any(0) if refusal.where.ndim > len(refusal.axes) else refusal.where
        raise CannotRun(refusal.choice, refusal.reason, np.asarray(where), refusal.axes) from None


def _among_all(refusal: CannotRun, metrics: Bools) -> CannotRun:
    """The same refusal, with its metric axis widened from those scaled together to all."""
    if "k" not in refusal.axes:
        return refusal
    axis = refusal.axes.index("k") - len(refusal.axes)
    narrow = np.moveaxis(refusal.where, axis, -1)
    wide = np.zeros((*narrow.shape[:-1], len(metrics)), dtype=bool)
    wide[..., metrics] = narrow
    where = np.moveaxis(wide, -1, axis)
    return CannotRun(refusal.choice, refusal.reason, where, refusal.axes, refusal.lacks)
