"""Put each row's values in their place: (method, scenario, metric, replicate)."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

from ranklens.benchmark import check_size
from ranklens.benchmark.pairing import is_paired
from ranklens.core.arrays import Bools
from ranklens.errors import InputError
from ranklens.io.layout.axes import Axis, compact, first_repeat
from ranklens.io.layout.keys import flag_of
from ranklens.io.table import Codes, as_text
from ranklens.text.mentions import setting

_VAST = 1_000_000
_NEARLY_EMPTY = 0.005
# How much longer the replicate axis of a vast table may get, to give each label its own position.
_MOST_PADDING = 10
Labels = tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Grid:
    shape: tuple[int, ...]
    # Where each row's first value lies in the flattened array.
    positions: Codes
    paired: bool
    # None if labels recur across scenarios, but are too many to get a position each.
    replicates: Labels | None
    recorded: Bools
    # For paired runs that were packed to the left: the labels of each scenario's positions.
    run_labels: Sequence[Sequence[str]] = ()

    def filled(self, columns: Sequence[ArrayLike], blank: float = np.nan) -> NDArray[Any]:
        """There is one column if a key names the metrics, and otherwise one for each metric."""
        return _filled(self.shape, self.positions, columns, blank)


class RepeatedKeysError(Exception):
    """The positions of two rows that have the same keys."""


def grid_of(axes: Mapping[str, Axis], n_metrics: int, replicate_rows: bool) -> Grid:
    methods, scenarios, metrics = axes["method"], axes["scenario"], axes.get("metric")
    sizes = (len(methods), len(scenarios), n_metrics)
    remedies = {f"{role}s": _suspect(axes, role) for role in ("method", "scenario")}
    remedies["metrics"] = f"Choose some with {setting('metrics')}."
    check_size(*sizes, 1, _suspect(axes, "method", "scenario", "metric"), remedies)
    cell = _combined(methods.codes, scenarios.codes, len(scenarios))
    _refuse_nearly_empty(axes, cell)
    positions = _combined(cell, metrics.codes if metrics else None, n_metrics)
    slots, paired = None, not replicate_rows
    labels: Labels | None = ()
    if replicate_rows:
        counted = pl.DataFrame({"cell": positions}).select(pl.int_range(pl.len()).over("cell"))
        slots = counted.to_series().to_numpy()
    elif "replicate" in axes:
        slots, paired, labels = _slots(axes, cell, math.prod(sizes))
    shape = (*sizes, 1 if slots is None else int(slots.max()) + 1)
    check_size(*shape, _suspect(axes, *axes))
    positions = _combined(positions, slots, shape[3])
    per_row = 1 if metrics else n_metrics
    recorded = _filled(shape, positions, [True] * per_row, blank=False)
    if np.count_nonzero(recorded) < len(positions) * per_row:
        raise RepeatedKeysError(*first_repeat(positions))
    run_labels = _run_labels(axes, slots) if slots is not None and paired and not labels else ()
    return Grid(shape, positions, paired, labels, recorded, run_labels)


def _run_labels(axes: Mapping[str, Axis], slots: Codes) -> list[list[str]]:
    scenarios, replicates = axes["scenario"], axes["replicate"]
    codes = np.full((len(scenarios), int(slots.max()) + 1), -1)
    codes[scenarios.codes, slots] = replicates.codes
    labels = np.array(replicates.labels, dtype=object)
    return [labels[row[row >= 0]].tolist() for row in codes]


def _filled(
    shape: tuple[int, ...], positions: Codes, columns: Sequence[ArrayLike], blank: float
) -> NDArray[Any]:
    flat = np.full(math.prod(shape), blank)
    for metric, column in enumerate(columns):
        flat[metric * shape[3] :][positions] = column
    return flat.reshape(shape)


def _combined(major: Codes, minor: Codes | None, size: int) -> Codes:
    """Positions in a grid with `size` columns."""
    if size == 1:
        return major
    combined = np.multiply(major, size, dtype=np.intp)
    if minor is not None:
        combined += minor
    return combined


def _slots(
    axes: Mapping[str, Axis], cell: Codes, n_cells: int
) -> tuple[Codes, bool, Labels | None]:
    """Each row's position on the replicate axis, whether runs are paired, and the axis's labels.

    If any label recurs across scenarios, each label has one position. Otherwise the runs of a
    scenario are packed to the left, and the axis has no labels.
    """
    methods, scenarios, replicates = axes["method"], axes["scenario"], axes["replicate"]
    parts = map(as_text, replicates.parts)
    by = [key for part in parts for key in (part.cast(pl.Float64, strict=False), part)]
    order = replicates.parts.select(pl.arg_sort_by(by)).to_series().to_numpy()
    size = len(replicates)
    in_order = (order == np.arange(size)).all()
    ranks = replicates.codes if in_order else np.argsort(order)[replicates.codes]
    used, run = compact(_combined(scenarios.codes, ranks, size), len(scenarios) * size)
    recurring = len(used) > size
    if not (paired := _is_paired(axes, run, used.astype(np.intp) // size)):
        used, run = compact(_combined(cell, ranks, size), len(methods) * len(scenarios) * size)
    group = used.astype(np.int64) // size
    packed = np.arange(len(used)) - np.searchsorted(group, group)
    width = int(packed.max()) + 1
    affordable = size <= _MOST_PADDING * width or n_cells * size <= _VAST
    if size == width or (recurring and affordable):
        return ranks, paired, tuple(replicates.parts[order].iter_rows())
    return packed[run], paired, None if recurring else ()


def _is_paired(axes: Mapping[str, Axis], run: Codes, scenario_of_run: Codes) -> bool:
    """A run is one label in one scenario."""
    methods, n_runs = axes["method"], len(scenario_of_run)
    if len(run) == len(methods) * n_runs * (len(axes["metric"]) if "metric" in axes else 1):
        return True
    present, _ = compact(_combined(methods.codes, run, n_runs), len(methods) * n_runs)
    method, run = np.divmod(present.astype(np.intp), n_runs)
    shape = len(methods), len(axes["scenario"])
    cell = np.ravel_multi_index((method, scenario_of_run[run]), shape)
    is_shared = np.bincount(run)[run] > 1
    n_labels, n_shared = (
        np.bincount(cells, minlength=math.prod(shape)).reshape(shape)
        for cells in (cell, cell[is_shared])
    )
    return is_paired(n_labels, n_shared)


def _refuse_nearly_empty(axes: Mapping[str, Axis], cell: Codes) -> None:
    methods, scenarios = len(axes["method"]), len(axes["scenario"])
    if (size := methods * scenarios) < _VAST:
        return
    if (filled := len(compact(cell, size)[0])) < _NEARLY_EMPTY * size:
        raise InputError(
            f"{methods:,} methods × {scenarios:,} scenarios make a table of {size:,} cells, of "
            f"which only {filled:,} have a result. {_suspect(axes, 'method', 'scenario')}"
        )


def _suspect(axes: Mapping[str, Axis], *roles: str) -> str:
    """The key column with the most labels is the likeliest to be a mistake."""
    n_labels, role, column = max(
        (as_text(part).n_unique(), role, part.name)
        for role in roles
        if role in axes
        for part in axes[role].parts
    )
    return (
        f"The likely cause is {column!r}, a {role} key with {n_labels:,} different labels. Name "
        f"another column with {flag_of(role)}, or keep fewer rows with {setting('where')}."
    )
