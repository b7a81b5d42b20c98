"""The pair tests of a table, under the plain design and every other that may apply."""

from collections.abc import Iterator

import numpy as np

from ranklens.core.arrays import Ints
from ranklens.engine import Experiment
from ranklens.inference.assumptions import Assumption, Over
from ranklens.inference.designs import DESIGNS
from ranklens.inference.estimator import Estimator
from ranklens.inference.pairs import PairTests


def pair_tests(experiment: Experiment, over: Over, rows: Ints) -> PairTests | None:
    """Test the methods in `rows` against every method. None if this noise cannot be measured."""
    return tests_by(Estimator(experiment, rows), over)


def tests_by(table: Estimator, over: Over) -> PairTests | None:
    """The same, from an estimator that may have done part of the work for the other noise."""
    if (plain := table.plain(over)) is None:
        return None
    designs = {
        name: estimate
        for name, design in DESIGNS.items()
        if over in design.over and design.test and (estimate := design.test(table, over))
    }
    declared = table.experiment.pipeline
    sign, pooled = declared.conventions.sign, declared.pooled.value[table.rows, None]
    unlogged = sign * np.exp(sign * pooled) if declared.pool.in_logs else None
    common = (*_assumed(table, over), *plain.allows_for)
    return PairTests(table.rows, plain, designs, common, unlogged)


def _assumed(table: Estimator, over: Over) -> Iterator[Assumption]:
    cells, inputs = table.cells, table.experiment.pipeline.inputs
    if over == "scenarios":
        yield "sampled_clusters" if inputs.clusters else "sampled_scenarios"
        if table.sample.stratum.any():
            yield "fixed_groups"
        if table.stated.shared_labels:
            yield "shared"
    else:
        if cells.has_replicates:
            yield table.stated.name
        if cells.has_errors:
            yield "sampled_items" if table.experiment.plan.data.items else "reported_errors"
        if cells.borrowed.any():
            yield "single_runs"
