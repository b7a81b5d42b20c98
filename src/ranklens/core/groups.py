"""Nested groups of labels, in which each group keeps its share of the weight."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ranklens.core.arrays import Floats, Ints, divide, zero_filled
from ranklens.core.losses import Losses


def totals(values: Floats, group: Ints, axis: int = -1) -> Floats:
    """The sum over each group, along one axis. Groups are numbered from 0 without gaps."""
    order = np.argsort(group, kind="stable")
    starts = np.flatnonzero(np.diff(group[order], prepend=-1))
    return np.asarray(np.add.reduceat(values.take(order, axis), starts, axis))


def group_means(losses: Losses, weights: Floats, group: Ints) -> Losses:
    """From (..., label, method) to (..., group, method), over the labels that each method has."""
    counted = weights[..., None] * ~np.isnan(losses.value)
    held = totals(counted, group, -2)
    value, size = (totals(counted * zero_filled(x), group, -2) for x in (losses.value, losses.size))
    return Losses(divide(value, held), divide(size, held))


def renumbered(group: Ints) -> Ints:
    return np.asarray(np.unique(group, return_inverse=True)[1])


@dataclass(frozen=True)
class Groups:
    """For each level, outermost first, the group of every label. Flat weights have none."""

    partitions: tuple[Ints, ...] = ()

    def of_labels(self, labels: Ints) -> "Groups":
        return Groups(tuple(renumbered(partition[labels]) for partition in self.partitions))

    def share_out(self, weights: Floats, kept: ArrayLike) -> Floats:
        """The weights (..., label) times `kept`, rescaled so that every group has its old total.

        A group that keeps nothing passes its weight to the others in its parent.
        """
        shared: Floats = weights * np.asarray(kept)
        for partition in reversed(self.partitions):
            shared = (
                shared
                * divide(totals(weights, partition), totals(shared, partition), 0.0)[..., partition]
            )
        return shared

    def fill_gaps(self, losses: Losses, weights: Floats) -> Losses:
        """Give each gap in losses (..., label, method) the method's mean in the label's group.

        A weighted mean of the result is then the mean of the method's group means.
        """
        for partition in reversed(self.partitions):
            gaps = np.isnan(losses.value)
            if not gaps.any():
                break
            means = group_means(losses, weights, partition)
            value, size = means.value[..., partition, :], means.size[..., partition, :]
            losses = Losses(np.where(gaps, value, losses.value), np.where(gaps, size, losses.size))
        return losses


FLAT = Groups()
