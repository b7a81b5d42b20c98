"""What a failed run counts as.

A policy acts twice. Its kernel fills or leaves out single runs, before they are summarised. Then
`finish` deals with the cells whose runs cannot be filled one by one, such as a bias.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ranklens.core.arrays import Bools, Floats, average, highest
from ranklens.core.losses import Losses
from ranklens.core.options import Option, refuse
from ranklens.core.stages.cells import Counted, Summaries
from ranklens.core.stages.measured import Measured


def empty_cells(cells: Summaries) -> Bools:
    missing = np.isnan(cells.loss)
    return missing & ~missing.all(-1, keepdims=True)


def cells_with_failures(cells: Summaries) -> Bools:
    return empty_cells(cells) | ((cells.failed_share > 0) & ~np.isnan(cells.loss))


def _as_measured(runs: Measured, _: Floats) -> Counted:
    return Counted(runs, runs.values)


def _filled_runs(runs: Measured, where: Bools, fill: Floats) -> Floats:
    values = runs.values.copy()
    np.copyto(values[:, :, : runs.n_ranked], fill, where=where)
    return values


def _fillable(runs: Measured) -> Bools:
    return np.asarray(runs.failed & runs.comparable_runs[:, None, None])


def _worst_runs(runs: Measured, penalty: Floats) -> Counted:
    failed = _fillable(runs)
    if not failed.any():
        return _as_measured(runs, penalty)
    sign = runs.directions.sign[..., None]
    losses = sign * runs.values[:, :, : runs.n_ranked]
    on_replicate = np.fmax.reduce(losses, axis=2, keepdims=True)
    worst = highest(on_replicate)
    if runs.paired:
        worst = np.where(np.isnan(on_replicate), worst, on_replicate)
    in_use = np.where(failed.any(2, keepdims=True), worst, np.nan)
    supplies = (losses == in_use) | (losses == highest(in_use))
    suppliers = np.asarray(supplies.any(axis=(1, 3)))
    return Counted(runs, _filled_runs(runs, failed, sign * worst), suppliers)


def _penalised_runs(runs: Measured, penalty: Floats) -> Counted:
    fill = (runs.directions.sign * penalty)[..., None]
    if runs.penalties is not None:
        fill = np.where(np.isnan(fill), runs.penalties, fill)
    return Counted(runs, _filled_runs(runs, _fillable(runs) & ~np.isnan(fill), fill))


def _fallback_runs(runs: Measured, _: Floats) -> Counted:
    refuse(
        runs.fallback is None, "", "missing", "fallback needs a method to fall back on", "fallback"
    )
    assert runs.fallback is not None
    # A run that has no counterpart takes the mean of the fallback's runs.
    fill = average(runs.fallback)
    if runs.paired:
        fill = np.where(np.isnan(runs.fallback), fill, runs.fallback)
    failed = runs.failed
    reason = "fallback needs a result of that method wherever a run failed"
    refuse((failed & np.isnan(fill)).any(-1), "skm", "missing", reason)
    return Counted(runs, _filled_runs(runs, failed, fill))


def _common_runs(runs: Measured, penalty: Floats) -> Counted:
    if not runs.paired:
        return _as_measured(runs, penalty)
    succeeded = runs.succeeded
    common = np.asarray(succeeded.all(2, keepdims=True))
    # A metric without a common replicate takes its scenario with it, as an empty cell does.
    lost = np.asarray(succeeded.any(axis=(2, 3)) & ~common.any(axis=(2, 3)))
    kept = runs.without(~common | lost.any(1).reshape(-1, 1, 1, 1))
    lacking = runs.failed | (~succeeded & succeeded.any(2, keepdims=True))
    return Counted(kept, kept.values, np.asarray(lacking.any(axis=(1, 3))))


def _blended(cells: Summaries, fill: Floats, last: Bools | None = None) -> Losses:
    """Average the fill into each cell, by its share of failed runs."""
    empty = empty_cells(cells)
    partly = (cells.failed_share > 0) & ~np.isnan(cells.loss)
    if not empty.any() and not partly.any():
        return Losses(cells.loss, cells.size, last)
    share = cells.failed_share
    value = np.where(partly, (1 - share) * cells.loss + share * fill, cells.loss)
    size = np.where(partly, (1 - share) * cells.size + share * np.abs(fill), cells.size)
    return Losses(np.where(empty, fill, value), np.where(empty, np.abs(fill), size), last)


def _worst_cells(cells: Summaries, _: Floats) -> Losses:
    wholly_failed = cells.wholly_failed | empty_cells(cells)
    return _blended(cells, highest(cells.loss), wholly_failed if wholly_failed.any() else None)


def _penalised_cells(cells: Summaries, penalty: Floats) -> Losses:
    unstated = cells_with_failures(cells) & np.isnan(penalty)
    reason = "penalty needs a stated penalty where a run failed"
    refuse(unstated, "skm", "missing", reason, lacks="penalty")
    return _blended(cells, penalty)


def _as_summarised(cells: Summaries, _: Floats) -> Losses:
    return Losses(cells.loss, cells.size)


def _complete_scenarios(cells: Summaries, _: Floats) -> Losses:
    incomplete = empty_cells(cells).any(axis=(-2, -1), keepdims=True)
    return Losses(np.where(incomplete, np.nan, cells.loss), cells.size)


def _refuse_failures(cells: Summaries, penalty: Floats) -> Losses:
    refuse(cells_with_failures(cells), "skm", "missing", "error needs every run to succeed")
    return _as_summarised(cells, penalty)


@dataclass(frozen=True)
class Policy(Option[Callable[[Measured, Floats], Counted]]):
    """Both functions also take each metric's penalty, as a loss."""

    finish: Callable[[Summaries, Floats], Losses] = _as_summarised
    # Where the values of failed runs come from, if they are given any.
    fills_from: Literal["rivals", "plan"] | None = None
    drops_scenarios: bool = False

    def behaviour(self, nothing_to_drop: bool) -> object:
        """Equal for two policies that do the same."""
        idle = self.drops_scenarios and nothing_to_drop
        return self.kernel, _as_summarised if idle else self.finish


POLICIES = {
    "worst": Policy(
        _worst_runs,
        "a failed run counts as the worst result of any method there",
        alternative=True,
        finish=_worst_cells,
        fills_from="rivals",
    ),
    "skip": Policy(_as_measured, "failed runs are left out", alternative=True),
    "drop": Policy(
        _as_measured,
        "failed runs and scenarios where a method wholly failed are left out",
        alternative=True,
        finish=_complete_scenarios,
        drops_scenarios=True,
    ),
    "common": Policy(
        _common_runs,
        "only the runs that every method completed are used",
        alternative_if="paired_replicates",
        finish=_complete_scenarios,
        drops_scenarios=True,
    ),
    "penalty": Policy(
        _penalised_runs,
        "a failed run counts as the metric's stated penalty",
        alternative_if="penalties",
        finish=_penalised_cells,
        fills_from="plan",
    ),
    "fallback": Policy(
        _fallback_runs,
        "a failed run counts as the fallback method's result",
        alternative_if="fallback",
        fills_from="plan",
    ),
    "error": Policy(_as_measured, "a failed run is an error", finish=_refuse_failures),
}
