"""The runs that failed in two releases, which are given on the same axes."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ranklens.benchmark import Benchmark
from ranklens.core.arrays import Bools, Ints


@dataclass(frozen=True)
class RunCounts:
    """Arrays are (scenario, metric, method)."""

    failed: Ints
    runs: Ints
    # The failed runs whose label succeeded in the other release.
    failed_only_here: Ints

    @classmethod
    def of(cls, bench: Benchmark, other: Benchmark) -> Self:
        failed = bench.recorded & np.isnan(bench.runs)
        only_here = failed
        if failed.any():
            only_here = failed & _by_label(~np.isnan(other.runs), other, bench)
        return cls(*(x.sum(-1).transpose(1, 2, 0) for x in (failed, bench.recorded, only_here)))

    @property
    def has_result(self) -> Bools:
        return self.failed < self.runs

    @property
    def has_gaps(self) -> Bools:
        """A run failed, or there is none."""
        return np.asarray((self.failed > 0) | (self.runs == 0))


def with_blanks_as_failures(bench: Benchmark, other: Benchmark) -> Benchmark:
    """A replicate that is blank for all is read as no run. It failed if `other` has that run."""
    if not any(each.code == "replicates_absent" for each in bench.source.findings):
        return bench
    blank_for_all = ~bench.recorded.any(0)
    in_other = _by_label(other.recorded, other, bench)
    return replace(bench, recorded=bench.recorded | (blank_for_all & in_other))


def _by_label(mask: Bools, other: Benchmark, bench: Benchmark) -> Bools:
    """A mask of the other release's runs, at the positions that their labels have in `bench`."""
    partner = same_label_in(other, bench)[None, :, None]
    return np.asarray((partner >= 0) & np.take_along_axis(mask, partner, -1))


def same_label_in(other: Benchmark, bench: Benchmark) -> Ints:
    """(scenario, replicate): where the other release has the label of each run, or -1."""
    partner = np.full((len(bench.scenarios), bench.runs.shape[-1]), -1)
    for scenario in range(len(partner)):
        position = {label: at for at, label in enumerate(_labels(other, scenario))}
        labels = _labels(bench, scenario)
        partner[scenario, : len(labels)] = [position.get(label, -1) for label in labels]
    return partner


def _labels(bench: Benchmark, scenario: int) -> Sequence[Hashable]:
    """Of each position in this scenario. In an array of paired runs, the position is the label."""
    if own := bench.source.run_labels.get(bench.scenarios[scenario]):
        return own
    if bench.paired and not bench.replicates and not bench.source.keys["replicate"]:
        return range(bench.runs.shape[-1])
    return [" / ".join(label) for label in bench.replicates]
