"""A method's old and new runs as a board of two methods, which the audit's own tests can take."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from ranklens.benchmark import Benchmark
from ranklens.benchmark.scores import PRECISION_FIELDS
from ranklens.core.arrays import Bools, Floats, Ints
from ranklens.core.stages.pooling import POOLS
from ranklens.engine import Baseline
from ranklens.errors import InputError
from ranklens.releases.compute.cells import SharedCells, with_arrays
from ranklens.releases.compute.failed_runs import same_label_in


def both_selves(cells: SharedCells, method: int, scenarios: Ints, metric: int) -> Baseline | None:
    """In the metric's own units, by the mean or, if the recipe says so, the geometric mean."""
    index = np.array([method]), scenarios, np.array([metric])
    joint = _joined(with_arrays(cells.old, index), with_arrays(cells.new, index))
    plan = joint.plan
    for pool in [plan.recipe.pool] * POOLS[plan.recipe.pool].in_logs + ["mean"]:
        with suppress(InputError):
            recipe = plan.recipe.but(pool=pool)
            return Baseline(replace(joint, plan=plan.model_copy(update={"recipe": recipe})))
    return None


def _joined(old: Benchmark, new: Benchmark) -> Benchmark:
    """Runs are paired if the two share over half the labels of the one that has fewer."""
    matched = _matched(old, new)
    slots = matched or (_all_runs(old), _all_runs(new))
    width = max(each.shape[-1] for each in slots)

    def joined(name: str) -> Floats:
        both = np.full((2, len(new.scenarios), 1, width), np.nan)
        for side, (bench, taken) in enumerate(zip((old, new), slots, strict=True)):
            if (array := getattr(bench, name)) is not None:
                values = np.take_along_axis(array[0, :, 0], taken, -1)
                both[side, :, 0, : taken.shape[-1]] = np.where(taken >= 0, values, np.nan)
        return both

    runs = joined("runs")
    arrays = {name: joined(name) for name in PRECISION_FIELDS}
    precision: dict[str, Any] = {
        name: None if np.isnan(x).all() else x for name, x in arrays.items()
    }
    return replace(
        new,
        methods=("old", "new"),
        runs=runs,
        recorded=~np.isnan(runs),
        paired=matched is not None,
        replicates=new.replicates if matched or old.replicates == new.replicates else (),
        **precision,
    )


def _all_runs(bench: Benchmark) -> Ints:
    """(scenario, slot): the position that each slot takes its run from."""
    return np.broadcast_to(np.arange(bench.runs.shape[-1]), _succeeded(bench).shape)


def _succeeded(bench: Benchmark) -> Bools:
    return np.asarray(~np.isnan(bench.runs[0, :, 0]))


def _matched(old: Benchmark, new: Benchmark) -> tuple[Ints, Ints] | None:
    """The runs whose labels both have, at the new release's positions, and -1 elsewhere."""
    was, now = _succeeded(old), _succeeded(new)
    partner = same_label_in(old, new)
    in_both = (partner >= 0) & now & np.take_along_axis(was, partner, -1)
    if not (2 * in_both.sum(-1) > np.minimum(was.sum(-1), now.sum(-1))).all():
        return None
    return np.where(in_both, partner, -1), np.where(in_both, _all_runs(new), -1)
