"""Translate the array API's arguments into the kernels' scaled losses."""

import warnings
from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields, is_dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ranklens.core.arrays import Floats, Ints, highest, lowest
from ranklens.core.losses import Losses
from ranklens.core.options import refuse, where_possible
from ranklens.core.stages.combining import RULES
from ranklens.core.stages.measured import Directions
from ranklens.core.stages.scaling import (
    SCALES,
    ScaleKernel,
    ScaleParameters,
    between,
    clipped,
    scale,
)
from ranklens.errors import InputError, valid_names

Normalization = str | Sequence[str | None] | None
Bounds = Sequence[tuple[float | None, float | None] | None] | None
PerMetric = Sequence[float | None] | None

METHODS = tuple("saw" if name == "weighted_sum" else name for name in RULES)
_SIGNS = {"higher_is_better": -1.0, "lower_is_better": 1.0, "target_value": 1.0}


def _within_bounds(cells: Losses, given: ScaleParameters) -> Losses:
    best = np.where(np.isnan(given.best), lowest(cells.value), given.best)
    worst = np.where(np.isnan(given.worst), highest(cells.value), given.worst)
    refuse((best > worst)[..., 0], "sk", "scale", "min_max needs a value inside the bound given")
    return between(cells, best, worst)


def _from_baseline(cells: Losses, given: ScaleParameters) -> Losses:
    best = np.where(np.isnan(given.best), lowest(cells.value), given.best)
    scaled = clipped(between(cells, best, given.worst), np.array(True))
    nobody_above = (best >= given.worst) & ~np.isnan(cells.value)
    return Losses(np.where(nobody_above, 1.0, scaled.value), scaled.size)


_NORMALIZATIONS: dict[str, ScaleKernel] = {
    "min_max": _within_bounds,
    "log_min_max": SCALES["log_min_max"].kernel,
    "rank": SCALES["rank"].kernel,
    "zscore": SCALES["zscore"].kernel,
    "baseline_relative": _from_baseline,
    "target_relative": SCALES["min_max"].kernel,
}


class Report:
    """A frozen dataclass of results, whose arrays are read-only too."""

    def __post_init__(self) -> None:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                value.flags.writeable = False

    def to_dict(self) -> dict[str, Any]:
        """Plain lists, dicts, strings and numbers, with None for NaN."""
        return dict(_plain(self))


def _plain(value: Any) -> Any:
    if is_dataclass(value):
        return {part.name: _plain(getattr(value, part.name)) for part in fields(value)}
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, tuple | list | np.ndarray):
        return [_plain(item) for item in value]
    value = value.item() if isinstance(value, np.generic) else value
    return None if isinstance(value, float) and np.isnan(value) else value


@dataclass(frozen=True)
class Scaled:
    """Losses (dataset, metric, tool), and why any dataset could not be scaled."""

    losses: Losses
    unusable: dict[int, str]
    is_tensor: bool

    def complete(self) -> Losses:
        for dataset, reason in self.unusable.items():
            raise InputError(f"{f'Dataset {dataset}: ' if self.is_tensor else ''}{reason}.")
        return self.losses


def checked(argument: str, names: Sequence[str] | str, valid: Collection[str]) -> tuple[str, ...]:
    names = (names,) if isinstance(names, str) else tuple(names)
    for name in names:
        if not isinstance(name, str) or name not in valid:
            raise InputError(
                f"`{argument}` has {name!r}, which is unknown. {valid_names(name, valid)}"
            )
    return names


def rules_for(argument: str, methods: Sequence[str] | str) -> tuple[str, ...]:
    names = checked(argument, methods, dict.fromkeys([*METHODS, *RULES]))
    return tuple("weighted_sum" if name == "saw" else name for name in names)


def sized(argument: str, entries: Sequence[Any] | None, length: int, noun: str) -> list[Any]:
    if entries is None:
        return [None] * length
    if not isinstance(entries, Collection) or len(entries) != length:
        raise InputError(
            f"`{argument}` is {entries!r}. Give one entry for each of {length} {noun}."
        )
    return list(entries)


def _as_array(scores: ArrayLike) -> Floats:
    try:
        values: Floats = np.ma.filled(np.ma.asarray(scores, dtype=float), np.nan)
    except (TypeError, ValueError) as error:
        raise InputError(f"`scores` must be a rectangular array of numbers: {error}") from None
    if values.ndim not in (2, 3) or len(values) < 2 or not values.size:
        raise InputError(
            f"`scores` has shape {values.shape}. Give (n_tools, n_metrics) or (n_tools, "
            "n_datasets, n_metrics), with at least two tools."
        )
    return np.asarray(values)


def _numbers(argument: str, entries: list[Any], width: int) -> Floats:
    try:
        rows = [[None] * width if entry is None else entry for entry in entries]
        numbers = np.array([np.array(row, dtype=float).reshape(width) for row in rows])
    except (TypeError, ValueError):
        form = "(low, high)" if width == 2 else "a number"
        raise InputError(f"Each entry of `{argument}` must be {form} or None.") from None
    return np.where(np.isinf(numbers), np.nan, numbers)


def _normalizations(given: Normalization, polarity: Sequence[str]) -> list[str]:
    n = len(polarity)
    names = [given] * n if isinstance(given, str) else sized("normalization", given, n, "metrics")
    usual = ["target_relative" if each == "target_value" else "min_max" for each in polarity]
    names = [name or default for name, default in zip(names, usual, strict=True)]
    checked("normalization", names, _NORMALIZATIONS)
    for metric, (name, default) in enumerate(zip(names, usual, strict=True)):
        if (name == "target_relative") != (default == "target_relative"):
            raise InputError(
                f"Metric {metric} has polarity {polarity[metric]!r} and normalization {name!r}. "
                "Use 'target_value' and 'target_relative' together."
            )
    return names


def scaled_losses(
    scores: ArrayLike,
    polarity: Sequence[str],
    normalization: Normalization,
    bounds: Bounds,
    baselines: PerMetric,
    targets: PerMetric,
    missing: str,
) -> Scaled:
    values = _as_array(scores)
    n = values.shape[-1]
    polarity = checked("polarity", polarity, _SIGNS)
    sized("polarity", polarity, n, "metrics")
    checked("missing", [missing], ("error", "worst", "available"))
    names = np.array(_normalizations(normalization, polarity))[:, None]
    limits = _numbers("bounds", sized("bounds", bounds, n, "metrics"), 2)
    baseline = _numbers("baselines", sized("baselines", baselines, n, "metrics"), 1)
    target = _numbers("targets", sized("targets", targets, n, "metrics"), 1)
    sign = np.array([[_SIGNS[each]] for each in polarity])
    best, worst = np.where(sign > 0, limits, -limits[:, ::-1]).T[..., None]
    relative, aimed = names == "baseline_relative", names == "target_relative"
    worst = np.where(relative, sign * baseline, worst)
    raw = np.ascontiguousarray(values.reshape(len(values), -1, n).transpose(1, 2, 0))
    loss = Directions(sign, np.where(aimed, target, np.nan)).loss(raw)
    for wrong, problem in (
        (relative & np.isnan(baseline), "needs an entry in `baselines`"),
        (aimed & np.isnan(target), "needs an entry in `targets`"),
        (limits[:, 0] >= limits[:, 1], "has `bounds` whose low is not below their high"),
        (best >= worst, "has a baseline that is not worse than its bound"),
        ((loss == -np.inf).any(axis=(0, 2)), "has an infinitely good score. Make it finite or NaN"),
    ):
        if wrong.any():
            raise InputError(f"Metric {np.argmax(wrong)} {problem}.")
    if (
        outside := (names == "min_max") & ((loss < best) | ((loss > worst) & (loss < np.inf)))
    ).any():
        metric = np.argmax(outside.any(axis=(0, 2)))
        warnings.warn(f"Metric {metric} has scores outside its `bounds`.", stacklevel=3)
    loss[np.isinf(loss)] = np.nan
    cells = Losses(loss, np.fmax(np.abs(loss), np.abs(raw)))
    given = ScaleParameters(sign, best, worst, np.zeros((n, 1), bool), np.empty((n, 0)))
    kernels = [_NORMALIZATIONS[name] for name in names[:, 0]]
    return Scaled(*_scale(cells, kernels, given, missing), values.ndim == 3)


def _scale(
    cells: Losses, kernels: list[ScaleKernel], given: ScaleParameters, missing: str
) -> tuple[Losses, dict[int, str]]:
    def compute(datasets: Ints) -> Losses:
        part = cells[datasets]
        if missing == "error":
            reason = "scores are missing (NaN); pass missing='worst' or 'available' to rank anyway"
            refuse(np.isnan(part.value), "skm", "missing", reason)
        return scale(part, kernels, given)

    scaled, kept, unusable = where_possible(compute, "s", len(cells.value))
    value, size = np.full((2, *cells.value.shape), 0.5)
    if scaled is not None:
        value[kept], size[kept] = scaled.value, scaled.size
    if missing == "worst":
        size[np.isnan(value)] = value[np.isnan(value)] = 1
    return Losses(value, size), unusable
