"""What a failed run counts as. A metric that nobody has in a scenario is absent, not failed."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ranklens.core.arrays import Bools, Floats, highest
from ranklens.core.losses import Losses
from ranklens.core.options import Option, refuse
from ranklens.core.stages.cells import Summaries


def empty_cells(cells: Summaries) -> Bools:
    missing = np.isnan(cells.loss)
    return missing & ~missing.all(-1, keepdims=True)


def incomplete_scenarios(cells: Summaries) -> Bools:
    return np.asarray(empty_cells(cells).any(axis=(-2, -1), keepdims=True))


def cells_with_failures(cells: Summaries) -> Bools:
    return empty_cells(cells) | ((cells.failed_share > 0) & ~np.isnan(cells.loss))


def _filled(cells: Summaries, fill: Floats, empty_ranks_last: bool = False) -> Losses:
    empty = empty_cells(cells)
    affected = empty | ((cells.failed_share > 0) & ~np.isnan(cells.loss))
    if not affected.any():
        return Losses(cells.loss, cells.size)
    share = cells.failed_share
    value = (1 - share) * cells.loss + share * fill
    size = (1 - share) * cells.size + share * np.abs(fill)
    if cells.median_ends is not None:
        ends = cells.median_ends
        median = (np.clip(fill, ends[0], ends[1]) + np.clip(fill, ends[2], ends[3])) / 2
        value = np.where(np.isnan(ends[0]), value, median)
        size = np.where(np.isnan(ends[0]), size, np.abs(median))
    return Losses(
        np.where(empty, fill, np.where(affected, value, cells.loss)),
        np.where(empty, np.abs(fill), np.where(affected, size, cells.size)),
        empty if empty_ranks_last and empty.any() else None,
    )


def _worst(cells: Summaries, _: Floats) -> Losses:
    return _filled(cells, highest(cells.loss), empty_ranks_last=True)


def _skip(cells: Summaries, _: Floats) -> Losses:
    return Losses(cells.loss, cells.size)


def _drop(cells: Summaries, _: Floats) -> Losses:
    value = np.where(incomplete_scenarios(cells), np.nan, cells.loss)
    nothing_left = np.asarray(np.isnan(value).all(axis=(-3, -2, -1)))
    refuse(nothing_left, "", "missing", "drop needs a scenario in which no method wholly failed")
    return Losses(value, cells.size)


def _penalty(cells: Summaries, penalty: Floats) -> Losses:
    unstated = cells_with_failures(cells) & np.isnan(penalty)
    refuse(
        unstated, "skm", "missing", "penalty needs a stated penalty where a run failed", "penalty"
    )
    return _filled(cells, penalty)


def _error(cells: Summaries, penalty: Floats) -> Losses:
    refuse(cells_with_failures(cells), "skm", "missing", "error needs every run to succeed")
    return _skip(cells, penalty)


@dataclass(frozen=True)
class Policy(Option[Callable[[Summaries, Floats], Losses]]):
    # Where the values of failed runs come from, if they are given any.
    fills_from: Literal["rivals", "plan"] | None = None
    drops_scenarios: bool = False


POLICIES = {
    "worst": Policy(
        _worst,
        "a failed run counts as the worst method's result in its scenario",
        alternative=True,
        fills_from="rivals",
    ),
    "skip": Policy(_skip, "failed runs are left out", alternative=True),
    "drop": Policy(
        _drop,
        "failed runs and scenarios where a method wholly failed are left out",
        alternative=True,
        drops_scenarios=True,
    ),
    "penalty": Policy(
        _penalty, "a failed run counts as the metric's stated penalty", fills_from="plan"
    ),
    "error": Policy(_error, "a failed run is an error"),
}
