"""The overlap of a pair: the declared recipe on the results that both methods have."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ranklens.benchmark.pairing import partners
from ranklens.core.arrays import Ints
from ranklens.core.options import CannotRun
from ranklens.engine.experiment import Experiment

_ALLOWANCE = 1e9


@dataclass(frozen=True)
class Overlap:
    experiment: Experiment
    # The methods that it ranks, in rising order, by their index in the whole table.
    methods: Ints

    def index(self, methods: Ints) -> Ints:
        return np.searchsorted(self.methods, methods)


class Overlaps:
    """Methods that have the same results form a class. Two classes need only one overlap."""

    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment
        # Unpaired runs cannot be matched, so a cell is shared with all its successful runs.
        self._has = experiment.pipeline.measured.succeeded
        if not experiment.paired:
            self._has = np.asarray(self._has.any(-1, keepdims=True))

    @property
    def needed(self) -> bool:
        """While `missing` is unstated, no filled or unmatched value may decide anything."""
        return not self.experiment.pipeline.inputs.states("missing") and bool(self.incomplete.any())

    @cached_property
    def incomplete(self) -> np.ndarray:
        lacking, pipeline = self.experiment.lacking, self.experiment.pipeline
        if pipeline.pool.matches_pairs:
            # There an empty cell is no match, so only the gaps within a cell can mislead.
            lacking = lacking & ~pipeline.measured.empty[..., None]
        return np.asarray(lacking[self.experiment.counted].any(axis=(0, 1, 3)))

    @cached_property
    def classes(self) -> Ints:
        measured, numbers = self.experiment.pipeline.measured, dict[bytes, int]()
        # The rows of failed runs count too, since they tell who is paired with whom.
        labels = measured.recorded & measured.paired
        patterns = (
            self._has[:, :, method].tobytes() + labels[:, :, method].tobytes()
            for method in range(measured.n_ranked)
        )
        return np.array([numbers.setdefault(pattern, len(numbers)) for pattern in patterns])

    @property
    def n_classes(self) -> int:
        return int(self.classes.max()) + 1

    @cached_property
    def n_affordable(self) -> int:
        """How many classes to read against one method. An overlap may have to rank everybody."""
        pipeline, n_classes = self.experiment.pipeline, self.n_classes
        if not pipeline.depends_on_rivals:
            return n_classes
        pooling = pipeline.repooling_cost
        work = 10 * pipeline.measured.values.size + pooling.work
        return self.experiment.budget.affords(n_classes, work, _ALLOWANCE, pooling.least(50))

    def nearest_classes(self, rivals: Ints) -> Ints:
        """The affordable classes of these rivals, who are in order of their scores."""
        return np.array(list(dict.fromkeys(self.classes[rivals]))[: self.n_affordable], dtype=int)

    def members(self, first: int, second: int) -> Ints:
        """The methods that an overlap of these two classes ranks."""
        pipeline = self.experiment.pipeline
        is_reference = np.isin(np.arange(len(self.classes)), pipeline.measured.references)
        is_member = np.isin(self.classes, (first, second))
        return np.flatnonzero(is_member | is_reference | pipeline.depends_on_rivals)

    def of(self, first: int, second: int) -> Overlap | None:
        """For two classes. None if they share nothing that the recipe can rank."""
        whole, measured = self.experiment, self.experiment.pipeline.measured
        pair = [int(np.argmax(self.classes == each)) for each in (first, second)]
        has = self._has[:, :, pair]
        # Where the two did not run the same trials, they share the whole cell or nothing.
        paired = partners(np.asarray(measured.recorded[:, :, pair].any(1)))[:, 0, 1]
        has = np.where(paired[:, None, None, None], has, has.any(-1, keepdims=True))
        shared = np.asarray(has.all(2, keepdims=True))
        methods = self.members(first, second)
        unranked = np.arange(whole.n_methods, measured.values.shape[2])
        rows = np.append(methods, unranked)
        runs = measured.of_methods(methods, unranked).without(~shared)
        # Other methods' failures are still filled, so that scales and ranks can be formed.
        is_other = ~np.isin(rows, np.flatnonzero(np.isin(self.classes, (first, second))))
        recorded = ~np.isnan(runs.values) | (runs.recorded & is_other[:, None])
        references = np.searchsorted(rows, measured.references)
        runs = replace(runs, recorded=recorded, references=references)
        precision = whole.precision.changed(lambda x: np.where(shared, x[:, :, rows], np.nan))
        pipeline = whole.pipeline.given(measured=runs)
        try:
            return Overlap(Experiment(pipeline, whole.names(methods), precision), methods)
        except CannotRun:
            return None
