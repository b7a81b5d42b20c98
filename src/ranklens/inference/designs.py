"""The one list of designs that may apply.

A table rarely says how it was sampled. The plain design takes whatever is unstated as harmless.
Each row here is another that the table and the plan may leave possible.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from ranklens.engine import Experiment
from ranklens.engine.sample import ScenarioSample
from ranklens.inference.assumptions import Assumption, Over
from ranklens.inference.copies import copied_scenarios
from ranklens.inference.dependence import (
    MOST_FOLDS,
    Dependence,
    may_be_folds,
    may_share_labels,
    n_folds,
)
from ranklens.inference.estimate import Estimate, FurtherTest
from ranklens.inference.estimator import Estimator

FEWEST_UNITS = 6
# With fewer units than that, skewed noise makes a t test up to about this much too ready.
SKEW_FACTOR = 5
_LARGE_TEST_SHARE = 1 / 3


@dataclass(frozen=True)
class Design:
    # The kinds of noise that it bears on.
    over: tuple[Over, ...]
    # Its test, which gives None if it cannot apply to this table. Votes have theirs in `votes`.
    test: Callable[[Estimator, Over], Estimate | None] | None
    # The setting that rules it out, with the value that does if there is just one.
    # Without a setting, only more data can.
    ruled_out_by: tuple[str, str | bool | None] | None
    # A design that it is a harsher form of.
    variant_of: Assumption | None = None


def _shared_labels(table: Estimator, over: Over) -> Estimate | None:
    """A replicate's label may be the same patient or random stream in every scenario."""
    return table.with_shared_labels(over) if may_share_labels(table.experiment) else None


def _folds(table: Estimator, _: Over) -> Estimate | None:
    """The replicates may be folds of a cross-validation, which share training data."""
    if not may_be_folds(table.experiment):
        return None
    return table.over_replicates(Dependence.folds(table.experiment))


def _larger_test_sets(table: Estimator, _: Over) -> Estimate | None:
    """So many folds may be repeated or random splits, each of which tests on much of the data."""
    are_folds = table.stated.overlap.any() or may_be_folds(table.experiment)
    if not are_folds or table.experiment.plan.data.test_share is not None:
        return None
    if n_folds(table.experiment).max() <= MOST_FOLDS:
        return None
    return table.over_replicates(Dependence.folds(table.experiment, _LARGE_TEST_SHARE))


def _errors_move_together(table: Estimator, _: Over) -> Estimate | None:
    """The reported errors of several metrics may come from the same test cases."""
    errors = table.experiment.precision.errors
    if errors is None or table.experiment.plan.data.dependence == "independent":
        return None
    if np.max(np.count_nonzero((errors > 0).any(-1), axis=1)) < 2:
        return None
    return table.over_replicates(replace(table.stated, errors_move_together=True))


def _small_samples(table: Estimator, _: Over) -> Estimate | None:
    """A share that reports an error of 0 may rest on a handful of items."""
    experiment, precision = table.experiment, table.cells.experiment.precision
    if precision.errors is None or precision.small_sample_errors is None:
        return None
    precision = replace(precision, errors=np.fmax(precision.errors, precision.small_sample_errors))
    on_few_items = Experiment(experiment.pipeline, experiment.methods, precision)
    return Estimator(on_few_items, table.rows).plain("replicates")


def _noisy_single_runs(table: Estimator, _: Over) -> Estimate | None:
    """A method that was run once may be noisier than the rest. Only the scenarios can show that."""
    experiment, plain = table.experiment, table.plain("replicates")
    run_once = table.cells.run_once
    if plain is None or experiment.plan.data.resample == "scenarios" or not run_once.any():
        return None
    test, pairs = table.sampled_scenarios, run_once | run_once[table.rows, None]
    return test and replace(plain.requiring(FurtherTest(test, pairs)), pairs=pairs)


def _skewed_noise(table: Estimator, over: Over) -> Estimate | None:
    """A handful of units cannot show that their noise is skewed."""
    experiment, cells, plain = table.experiment, table.cells, table.plain(over)
    if plain is None or (over == "replicates" and cells.has_errors):
        return None
    n_units = np.full(experiment.n_methods, plain.n_units)
    if over == "replicates":
        n_units = cells.n_runs[experiment.counted].sum(0)
    few = np.maximum(n_units, n_units[table.rows, None]) < FEWEST_UNITS
    few[np.arange(len(few)), table.rows] = False
    if not few.any():
        return None
    return replace(plain.requiring(FurtherTest(plain, few, factor=SKEW_FACTOR)), pairs=few)


def _copied_scenarios(table: Estimator, _: Over) -> Estimate | None:
    """Scenarios with identical results may be one that was entered several times."""
    experiment = table.experiment
    if experiment.plan.data.clusters or (copies := copied_scenarios(experiment)) is None:
        return None
    estimate = table.over_scenarios(ScenarioSample.of(experiment, copies))
    if estimate and estimate.n_units < FEWEST_UNITS:
        return estimate.requiring(FurtherTest(estimate, factor=SKEW_FACTOR))
    return estimate


INDEPENDENT = ("dependence", "independent")
_NO_ADVANTAGE = ("side_advantage", False)
DESIGNS: Mapping[Assumption, Design] = {
    "shared": Design(("replicates", "scenarios"), _shared_labels, INDEPENDENT),
    "folds": Design(("replicates",), _folds, INDEPENDENT),
    "larger_test_sets": Design(("replicates",), _larger_test_sets, ("test_share", None), "folds"),
    "errors_move_together": Design(("replicates",), _errors_move_together, INDEPENDENT),
    "small_samples": Design(("replicates",), _small_samples, ("items", None)),
    "noisy_single_runs": Design(("replicates",), _noisy_single_runs, None),
    "skewed_noise": Design(("replicates", "scenarios"), _skewed_noise, None),
    "copied_scenarios": Design(("scenarios",), _copied_scenarios, ("clusters", "none")),
    "clustered_votes": Design(("votes",), None, ("clusters", "none")),
    "first_side": Design(("votes",), None, _NO_ADVANTAGE),
    "first_side_in_clusters": Design(("votes",), None, _NO_ADVANTAGE, "clustered_votes"),
}
