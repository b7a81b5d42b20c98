"""The shared reading of a pair: the declared recipe on the results that both methods have."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ranklens.benchmark.pairing import partners
from ranklens.benchmark.scores import PRECISION_FIELDS
from ranklens.core.arrays import Floats, Ints
from ranklens.engine.baseline import Baseline
from ranklens.errors import InputError


@dataclass(frozen=True)
class SharedReading:
    baseline: Baseline
    # The methods that it ranks, in rising order, by their index in the whole table.
    methods: Ints

    def index(self, methods: Ints) -> Ints:
        return np.searchsorted(self.methods, methods)


class SharedReadings:
    """Methods that have the same results form a class. Two classes need only one reading."""

    def __init__(self, baseline: Baseline) -> None:
        self.baseline = baseline
        bench = baseline.bench
        # Unpaired runs cannot be matched, so a cell is shared with all its successful runs.
        self._has = ~np.isnan(bench.values)
        if not bench.paired:
            self._has = np.asarray(self._has.any(-1, keepdims=True))

    @property
    def needed(self) -> bool:
        """While `missing` is unstated, no filled or unmatched value may decide anything."""
        return not self.baseline.pipeline.inputs.states("missing") and bool(self.incomplete.any())

    @cached_property
    def incomplete(self) -> np.ndarray:
        lacking, pipeline = self.baseline.lacking, self.baseline.pipeline
        if pipeline.pool.matches_pairs:
            # There an empty cell is no match, so only the gaps within a cell can mislead.
            lacking = lacking & ~pipeline.measured.empty[..., None]
        return np.asarray(lacking[self.baseline.counted].any(axis=(0, 1, 3)))

    @cached_property
    def classes(self) -> Ints:
        bench, numbers = self.baseline.bench, dict[bytes, int]()
        # The rows of failed runs count too, since they tell who is paired with whom.
        labels = bench.recorded[: len(self._has)] & bench.paired
        patterns = (
            has.tobytes() + own.tobytes() for has, own in zip(self._has, labels, strict=True)
        )
        return np.array([numbers.setdefault(pattern, len(numbers)) for pattern in patterns])

    def members(self, first: int, second: int) -> Ints:
        """The methods that a reading of these two classes ranks."""
        baseline = self.baseline
        wanted = np.isin(self.classes, (first, second)) | baseline.pipeline.depends_on_rivals
        wanted[[row for row in baseline.bench.reference_rows if row < baseline.n_methods]] = True
        return np.flatnonzero(wanted)

    def of(self, first: int, second: int) -> SharedReading | None:
        """For two classes. None if they share nothing that the recipe can rank."""
        bench, n = self.baseline.bench, self.baseline.n_methods
        pair = [int(np.argmax(self.classes == each)) for each in (first, second)]
        has = self._has[pair]
        # Where the two did not run the same trials, they share the whole cell or nothing.
        paired = partners(np.asarray(bench.recorded[pair].any(2)).swapaxes(0, 1))[:, 0, 1]
        has = np.where(paired[:, None, None], has, has.any(-1, keepdims=True))
        shared = has[0] & has[1]
        methods = self.members(first, second)
        rows = np.append(methods, np.arange(n, len(bench.runs)))
        runs = np.where(shared, bench.runs[rows], np.nan)
        # Other methods' failures are still filled, so that scales and ranks can be formed.
        is_other = ~np.isin(rows, np.flatnonzero(np.isin(self.classes, (first, second))))
        recorded = ~np.isnan(runs) | (bench.recorded[rows] & shared & is_other[:, None, None, None])

        def kept(by_run: Floats | None) -> Any:
            return None if by_run is None else np.where(shared, by_run[rows], np.nan)

        masked = replace(
            bench,
            methods=self.baseline.names(methods),
            runs=runs,
            recorded=recorded,
            **{name: kept(getattr(bench, name)) for name in PRECISION_FIELDS},
            penalties=None if bench.penalties is None else bench.penalties[methods],
            reference_rows=tuple(np.searchsorted(rows, bench.reference_rows).tolist()),
        )
        try:
            return SharedReading(Baseline(masked), methods)
        except InputError:
            return None
