"""Losses, and their ties and ranks along the last axis, lowest first.

Two values tie when they are within 1e-12 of each other relative to their own size. A sum's size is
that of its terms, so every stage carries a size beside each value.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ranklens.core.arrays import Bools, Floats, Ints, highest, lowest
from ranklens.core.options import Option

TOLERANCE = 1e-12
# Looser, because a running sum of many weights gathers more rounding.
WEIGHT_TOLERANCE = 1e-10
# The score of a method that is no longer in the ranking. It is behind every real one.
LEFT_OUT = float(np.finfo(float).max / 4)


@dataclass(frozen=True)
class Losses:
    """Lower is better, methods are the last axis, and NaN is a value that is left out."""

    value: Floats
    size: Floats
    # Wholly failed entries, which rank behind all others whatever value they were given.
    failed: Bools | None = None

    @classmethod
    def of(cls, value: Floats) -> "Losses":
        return cls(value, np.abs(value))

    @classmethod
    def stacked(cls, parts: Sequence["Losses"]) -> "Losses":
        """Rows or batches of scores, as one batch."""
        return cls(np.vstack([p.value for p in parts]), np.vstack([p.size for p in parts]))

    def __getitem__(self, index: Any) -> "Losses":
        failed = None if self.failed is None else self.failed[index]
        return Losses(self.value[index], self.size[index], failed)

    def broadcast_to(self, shape: tuple[int, ...]) -> "Losses":
        if shape == self.value.shape == self.size.shape:
            return self
        failed = None if self.failed is None else np.broadcast_to(self.failed, shape)
        return Losses(np.broadcast_to(self.value, shape), np.broadcast_to(self.size, shape), failed)

    def by_metric(self) -> "Losses":
        """From (scenario, metric, method) to (metric, scenario, method)."""
        return Losses(self.value.swapaxes(0, 1), self.size.swapaxes(0, 1))


@dataclass(frozen=True)
class Sorted:
    """Each row in order. `index` points into the flattened input."""

    index: Ints
    # Whether each place begins a new group of tied values.
    starts: Bools

    def first(self) -> Ints:
        """The place, from 0, at which each place's group begins."""
        return np.maximum.accumulate(self.starts * np.arange(self.starts.shape[-1]), axis=-1)

    def last(self) -> Ints:
        n = self.starts.shape[-1]
        # From the last place backwards, whether each ends a group.
        ends = self.starts[..., -np.arange(n)]
        return np.asarray(n - 1 - np.maximum.accumulate(ends * np.arange(n), axis=-1)[..., ::-1])

    def unsorted(self, by_place: Floats | Ints) -> Floats:
        result = np.empty(self.index.size)
        result[self.index] = by_place
        return result.reshape(self.index.shape)


def in_order(losses: Losses) -> Sorted:
    value, size = losses.value, np.broadcast_to(losses.size, losses.value.shape)
    if losses.failed is not None:
        value = np.where(losses.failed, np.finfo(float).max / 2, value)
    index = np.argsort(value, axis=-1)
    index += np.arange(0, value.size, value.shape[-1]).reshape(*value.shape[:-1], 1)
    # Flat arrays are much faster than short rows. A NaN gap parts one row from the next.
    flat = index.ravel()
    gaps = np.diff(value.take(flat))
    gaps[value.shape[-1] - 1 :: value.shape[-1]] = np.nan
    near = np.flatnonzero(gaps <= TOLERANCE * np.fmax.reduce(losses.size, axis=None))
    sizes = np.maximum(size.take(flat[near]), size.take(flat[near + 1])) if len(near) else 0
    starts = np.ones(value.size, dtype=bool)
    starts[near + 1] = ~(gaps[near] <= TOLERANCE * sizes)
    return Sorted(index, starts.reshape(value.shape))


TIES: dict[str, Option[Callable[[Sorted], Floats | Ints]]] = {
    "average": Option(
        lambda rows: (rows.first() + rows.last()) / 2 + 1, "tied methods share their average rank"
    ),
    "min": Option(lambda rows: rows.first() + 1, "tied methods share their best rank"),
    "max": Option(lambda rows: rows.last() + 1, "tied methods share their worst rank"),
    "dense": Option(
        lambda rows: rows.starts.cumsum(-1), "tied methods share a rank and leave no gap"
    ),
}


def ranks(losses: Losses, ties: str = "average") -> Floats:
    """Ranks from 1. A value that is left out has no rank and takes none."""
    rows = in_order(losses)
    n = losses.value.shape[-1]
    result = rows.unsorted(np.arange(1.0, n + 1))
    if not rows.starts.all():
        tied = ~rows.starts.all(-1)
        some = Sorted(rows.index[tied], rows.starts[tied])
        result.ravel()[some.index] = TIES[ties].kernel(some)
    result[np.isnan(losses.value)] = np.nan
    return result


def snapped(losses: Losses) -> Losses:
    """Make tied values equal, so that no scaling can magnify a rounding error."""
    gaps = np.diff(np.sort(losses.value, axis=-1), axis=-1)
    if not ((gaps > 0) & (gaps <= TOLERANCE * highest(losses.size))).any():
        return losses
    rows = in_order(Losses(losses.value, losses.size))
    value = losses.value.ravel()[np.take_along_axis(rows.index, rows.first(), axis=-1)]
    return Losses(rows.unsorted(value), losses.size, losses.failed)


def winners(scores: Losses) -> Bools:
    """The methods that nobody beats."""
    gap = scores.value - lowest(scores.value)
    size_of_best = highest(np.where(gap == 0, scores.size, 0.0))
    return np.asarray(gap <= TOLERANCE * np.maximum(scores.size, size_of_best))


def leading(scores: Losses) -> Bools:
    """The winners, and nobody where some method has no score."""
    return winners(scores) & ~np.isnan(scores.value).any(-1, keepdims=True)


def leaving_out_unscored(scores: Losses) -> Losses:
    """Rank the methods that still have a score, if there are any."""
    missing = np.isnan(scores.value)
    gone = missing & ~missing.all(-1, keepdims=True)
    return Losses(np.where(gone, LEFT_OUT, scores.value), np.where(gone, 0.0, scores.size))


def zeroed(values: Floats, size: Floats) -> Floats:
    """Exactly zero where a value is only the rounding error of terms of this size."""
    return np.where(np.abs(values) <= TOLERANCE * size, 0.0, values)


def difference(left: Losses, right: Losses) -> Floats:
    """left - right, and exactly zero where they tie."""
    return zeroed(left.value - right.value, np.maximum(left.size, right.size))
