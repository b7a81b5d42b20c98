"""Rank, audit, and each analysis alone.

Each takes a Benchmark or anything that `read` takes, and keywords with the plan's names. An
analysis that does not apply to the data gives None.
"""

import os
from pathlib import Path
from typing import Any, get_args, overload

from ranklens.analyses import anchors, ranking
from ranklens.analyses import choices as _choices
from ranklens.analyses import failures as _failures
from ranklens.analyses import influence as _influence
from ranklens.analyses import significance as _significance
from ranklens.analyses import uncertainty as _uncertainty
from ranklens.analyses import variance as _variance
from ranklens.analyses import weights as _weights
from ranklens.analyses.audit import audit_fields
from ranklens.analyses.multiverse import run_multiverse
from ranklens.api.inputs import benchmark_of
from ranklens.api.saved import Audit, Ranking
from ranklens.api.workers import pipeline_of
from ranklens.errors import InputError, valid_names


def rank(source: Any, **settings: Any) -> Ranking:
    """The ranking and the scenario table.

    >>> from ranklens import Benchmark
    >>> bench = Benchmark.from_array([[1, 9], [5, 6]], better="lower", methods=["A", "B"])
    >>> rank(bench).winners
    ('A',)
    >>> rank(bench, scenario_weights={"scenario_1": 1, "scenario_2": 2}).winners
    ('B',)
    """
    with pipeline_of(source, settings) as pipeline:
        return Ranking.of(ranking.ranking_fields(pipeline), pipeline.bench.source.paths)


def audit(source: Any, **settings: Any) -> Audit:
    """The ranking and every analysis that applies."""
    with pipeline_of(source, settings) as pipeline:
        return Audit.of(audit_fields(pipeline), pipeline.bench.source.paths)


def weights(source: Any, **settings: Any) -> _weights.Weights:
    """What change of scenario or metric weights would change the winner."""
    with pipeline_of(source, settings) as pipeline:
        return _weights.weights(pipeline)


def scaling(source: Any, **settings: Any) -> anchors.Scaling | None:
    """The nearest value of each fixed anchor at which the winner flips."""
    with pipeline_of(source, settings) as pipeline:
        return anchors.scaling(pipeline)


def influence(source: Any, **settings: Any) -> _influence.Influence:
    """Shares of the winner's margin, and the winners without each scenario, metric or rival."""
    with pipeline_of(source, settings) as pipeline:
        return _influence.influence(pipeline)


def choices(source: Any, **settings: Any) -> _choices.Choices:
    """The ranking under every recipe in the product of the alternatives."""
    with pipeline_of(source, settings) as pipeline:
        return _choices.choices(run_multiverse(pipeline))


def failures(source: Any, **settings: Any) -> _failures.Failures | None:
    """Who failed where, the ranking under each policy, and the penalty that flips the winner."""
    with pipeline_of(source, settings) as pipeline:
        return _failures.failures(pipeline)


def variance(source: Any, **settings: Any) -> _variance.Variance:
    """How much of the movement in rank comes from each choice and from the data."""
    with pipeline_of(source, settings) as pipeline:
        return _variance.variance(run_multiverse(pipeline))


@overload
def uncertainty(source: Any, *, over: None = None, **settings: Any) -> _uncertainty.Uncertainty: ...
@overload
def uncertainty(
    source: Any, *, over: _uncertainty.Over, **settings: Any
) -> _uncertainty.RankSets: ...
def uncertainty(
    source: Any, *, over: _uncertainty.Over | None = None, **settings: Any
) -> _uncertainty.Uncertainty | _uncertainty.RankSets:
    """Simultaneous rank sets over `"scenarios"` or `"replicates"`, or by default over both."""
    units = get_args(_uncertainty.Over)
    if over is not None and over not in units:
        raise InputError(f"`over` is {over!r}. {valid_names(over, units)}")
    with pipeline_of(source, settings) as pipeline:
        if over is None:
            return _uncertainty.uncertainty(pipeline)
        sets = _uncertainty.over_units(pipeline, over)
    if sets is None:
        raise InputError(
            f"Uncertainty over {over} needs at least two {over} that the recipe can use."
        )
    return sets


def significance(source: Any, **settings: Any) -> _significance.Significance | None:
    """Friedman and Wilcoxon tests, the critical difference, and pairwise wins."""
    with pipeline_of(source, settings) as pipeline:
        return _significance.significance(pipeline)


def init(source: Any, out: str | os.PathLike[str], **settings: Any) -> None:
    """Write a commented plan for these result files. It holds no result, and replaces no file."""
    from ranklens.report.plan_template import write_plan

    write_plan(lambda more: benchmark_of(source, settings | more), Path(out))
