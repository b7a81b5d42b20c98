"""Cells cut to the same number of runs or items, for a recipe that is not linear in them.

The mean of 3 skewed runs usually lies below the mean of 30, so ranks and logarithms favour one
side. A lead must also show when the larger cells are cut to the smaller count.
"""

from dataclasses import dataclass, fields, replace
from typing import Literal

import numpy as np

from ranklens.core.arrays import Bools, Floats, Ints, average, highest
from ranklens.core.chunks import Stream, chunked_map
from ranklens.core.losses import Losses
from ranklens.core.options import where_possible
from ranklens.core.stages.cells import Summaries
from ranklens.engine import Experiment, Pipeline

_DRAWS = 40
_MOST_CUTS = 8
# NumPy draws from no larger urn.
_MOST_ITEMS = 10**9
# The bias from unequal counts is about this many standard errors, for runs whose spread is twice
# their mean. Below it, no cut is made.
_NEGLIGIBLE_BIAS = 0.1


@dataclass(frozen=True)
class Cut:
    # (row, method): the pairs that have equal counts in these cells.
    pairs: Bools
    # A batch of draws without replacement.
    cells: Summaries

    def averaged(self, pipeline: Pipeline, stage: Literal["terms", "pooled"]) -> Losses | None:
        """The mean over the draws of a stage's output. None if the recipe refuses them all."""

        def of(kept: Ints) -> Losses:
            drawn: Losses = getattr(pipeline.given(summaries=self.cells[kept]), stage)
            value, size = (
                average(np.moveaxis(x, 0, -1))[..., 0]
                for x in np.broadcast_arrays(drawn.value, drawn.size)
            )
            return Losses(value, size)

        return where_possible(of, "batch", len(self.cells.loss))[0]


def cuts(experiment: Experiment, rows: Ints) -> list[Cut]:
    """One for each pattern of counts that pairs are cut to, or one for all if those are many."""
    of_runs, items = experiment.n_replicates > 1, experiment.precision.items
    if _is_unbiased(experiment) or not (of_runs or items is not None):
        return []
    counts = _n_runs(experiment) if of_runs else np.fmin.reduce(_by_cell(experiment, items), 1)
    # An empty cell has nothing to cut, and sets no limit.
    counts = np.where(counts > 0, counts, np.fmax(highest(counts), 1))
    biased = _biased_pairs(experiment, counts, rows)
    if not biased.any():
        return []
    pattern = np.unique(counts, axis=1, return_inverse=True)[1].ravel()
    # Pairs of methods with the same two patterns of counts share a cut.
    low, high = np.minimum(pattern[rows, None], pattern), np.maximum(pattern[rows, None], pattern)
    kind = low * len(pattern) + high
    most = experiment.budget.affords(_MOST_CUTS, _DRAWS * _work_of_a_draw(experiment), 1e8)
    kinds = np.unique(kind[biased])
    found = []
    for pairs in [biased & (kind == each) for each in kinds] if len(kinds) <= most else [biased]:
        methods = np.union1d(rows[pairs.any(1)], np.flatnonzero(pairs.any(0)))
        limits = counts[:, methods].min(1)
        found.append(Cut(pairs, (_fewer_runs if of_runs else _fewer_items)(experiment, limits)))
    return found


def _work_of_a_draw(experiment: Experiment) -> int:
    pooling = experiment.pipeline.repooling_cost
    return experiment.pipeline.runs.values.size + (pooling.work // 8 if pooling.steep else 0)


def _is_unbiased(experiment: Experiment) -> bool:
    """Whether a score is a mean of runs on a fixed scale, or pools the runs without cell means."""
    declared = experiment.pipeline
    return declared.pool.of_runs is not None or (
        declared.adds_cells
        and not declared.depends_on_rivals
        and all(statistic.smooth for statistic in declared.statistics)
        and not declared.clips
        and all(metric.target is None for metric in declared.inputs.specs)
    )


def _biased_pairs(experiment: Experiment, counts: Floats, rows: Ints) -> Bools:
    """The bias of a cell falls as 1/n, and its standard error as the root of that."""
    reciprocal = experiment.weights @ (1 / counts)
    bias = np.abs(reciprocal - reciprocal[rows, None])
    se = np.sqrt((reciprocal + reciprocal[rows, None]) * (experiment.weights**2).sum())
    return np.asarray(bias > _NEGLIGIBLE_BIAS * se)


def _n_runs(experiment: Experiment) -> Floats:
    present = experiment.pipeline.runs.succeeded[:, :, : experiment.n_methods].any(1)
    return np.asarray(present.sum(-1), dtype=float)


def _by_cell(experiment: Experiment, by_run: Floats | None) -> Floats:
    """(scenario, metric, ranked method), for a table with one run in each cell."""
    assert by_run is not None
    return np.asarray(np.fmax.reduce(by_run[:, :, : experiment.n_methods], axis=-1))


def _fewer_items(experiment: Experiment, limits: Floats) -> Summaries:
    precision, runs = experiment.precision, experiment.pipeline.runs
    arrays = (precision.items, precision.right_items, experiment.pipeline.measured.values)
    items, right, values = (_by_cell(experiment, each) for each in arrays)
    is_cut = (items > limits[:, None, None]) & (right > 0) & (items < _MOST_ITEMS)
    kept = np.broadcast_to(limits[:, None, None], items.shape)[is_cut].astype(int)
    n_right, n_wrong = right[is_cut].astype(int), (items - right)[is_cut].astype(int)
    rng = np.random.default_rng(experiment.budget.seed)
    drawn = rng.hypergeometric(n_right, n_wrong, kept, (_DRAWS, len(kept)))
    raw = np.repeat(values[None], _DRAWS, axis=0)
    raw[:, is_cut] *= (drawn / kept) / (n_right / items[is_cut])
    observed = (getattr(runs.observed, each.name) for each in fields(Summaries))
    batch = Summaries(*(np.broadcast_to(each, (_DRAWS, *each.shape)) for each in observed))
    return replace(batch, loss=np.where(is_cut, runs.directions.loss(raw), batch.loss))


def _fewer_runs(experiment: Experiment, limits: Floats) -> Summaries:
    runs, budget = experiment.pipeline.runs, experiment.budget
    present = np.asarray(runs.succeeded.any(1))
    # References that are not ranked keep all their runs.
    limits = np.where(np.arange(present.shape[1]) < experiment.n_methods, limits[:, None], np.inf)

    def draw(chunk: slice, rng: np.random.Generator) -> Summaries:
        keys = np.where(present, rng.random((chunk.stop - chunk.start, *present.shape)), 2)
        place = keys.argsort(-1).argsort(-1)
        return runs.resampled(((place < limits[..., None]) | ~present).astype(float))

    n = budget.affords(_DRAWS, _work_of_a_draw(experiment), 4e7, least=8)
    parts = list(
        chunked_map("Cutting runs", draw, n, runs.values.size, budget.seed, Stream.RUN_SUBSAMPLES)
    )
    return Summaries(
        *(np.concatenate([getattr(each, x.name) for each in parts]) for x in fields(Summaries))
    )
