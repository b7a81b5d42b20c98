"""A row in a table of options, and the refusal of an option that cannot run."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

import numpy as np

from ranklens.core.arrays import Bools, Ints

Kernel = TypeVar("Kernel")
Computed = TypeVar("Computed")
# What a table can be like, as far as that decides which alternatives are reasonable.
TableProperty = Literal[
    "paired_replicates",
    "positive_on_different_scales",
    "two_valued",
    "target",
    "penalties",
    "fallback",
]


@dataclass(frozen=True)
class Option(Generic[Kernel]):
    kernel: Kernel
    words: str
    # Whether an audit tries it when the plan lists no alternatives.
    alternative: bool = False
    # Or tries it only on some tables, or on all but some.
    alternative_if: TableProperty | None = None
    unless: TableProperty | None = None

    def is_tried_in(self, properties: Collection[TableProperty]) -> bool:
        wanted = self.alternative or self.alternative_if in properties
        return wanted and self.unless not in properties


class CannotRun(Exception):
    """An option's needs are not met.

    `where` marks the offending entries. `axes` names its last axes (s scenario, k metric,
    m method), and any before those are batch axes. `lacks` is a setting that would meet the need.
    """

    def __init__(self, choice: str, reason: str, where: Bools, axes: str, lacks: str = "") -> None:
        super().__init__(choice, reason, where, axes, lacks)
        self.choice, self.reason, self.lacks = choice, reason, lacks
        self.where, self.axes = where, axes

    def along(self, axis: str, length: int) -> Bools:
        """Which scenarios (`s`) or batch items (`batch`) are affected."""
        batch_axes = self.where.ndim - len(self.axes)
        if axis == "batch" and batch_axes:
            position = 0
        elif axis in tuple(self.axes):
            position = batch_axes + self.axes.index(axis)
        else:
            return np.ones(length, dtype=bool)
        others = tuple(index for index in range(self.where.ndim) if index != position)
        return np.broadcast_to(self.where.any(axis=others), (length,))


def refuse(
    where: Bools | np.bool_ | bool, axes: str, choice: str, reason: str, lacks: str = ""
) -> None:
    if np.count_nonzero(where):
        raise CannotRun(choice, reason, np.asarray(where), axes, lacks)


def where_possible(
    compute: Callable[[Ints], Computed], axis: str, length: int
) -> tuple[Computed | None, Ints, dict[int, str]]:
    """Compute on the items that are not refused: the result, their indices, the others' reasons."""
    kept: Ints = np.arange(length)
    reasons: dict[int, str] = {}
    while len(kept):
        try:
            return compute(kept), kept, reasons
        except CannotRun as refusal:
            refused = refusal.along(axis, len(kept))
            reasons |= dict.fromkeys(kept[refused].tolist(), refusal.reason)
            kept = kept[~refused]
    return None, kept, reasons
