"""The ways in which replicates may depend on each other, from the plan or from their labels."""

import re
from dataclasses import dataclass

import numpy as np

from ranklens.benchmark import Benchmark
from ranklens.core.arrays import Floats, Ints
from ranklens.engine import Baseline
from ranklens.results.noise import Assumption

# In order of how surely they name the folds, as between `cv_fold` and `cv_repeat`.
_FOLD_WORDS = [
    re.compile(rf"(?<![a-z]){word}(?![a-z])")
    for word in (
        "(k|n|cv|test|val|outer|inner)?folds?(id|idx|no|num)?",
        "(cv|data|test)?splits?(id|idx|no|num)?",
        "(cv|xval|cross.?val(idation)?)",
    )
]
# Many more splits than this are usually random ones, which test on a tenth of the data or more.
_MOST_FOLDS = 10


@dataclass(frozen=True)
class Design:
    name: Assumption
    # (scenario, 1): the size of a fold's test set over its training set's. Zero without folds.
    overlap: Floats

    @property
    def across_scenarios(self) -> bool:
        """Whether a replicate label is one unit in all scenarios at once."""
        return self.name == "shared"

    @property
    def errors_move_together(self) -> bool:
        """Whether a method's reported errors on several metrics of one scenario are taken as one.

        Metrics that come from the same test cases rise and fall together, which widens their sum.
        """
        return self.name == "errors_move_together"

    def widening(self, n_runs: Ints) -> Floats:
        """(scenario, method): the factor on the standard error of a mean (Nadeau and Bengio)."""
        return np.sqrt(1 + n_runs * self.overlap)


def designs(baseline: Baseline) -> list[Design]:
    """The stated design, or else every one that the table allows."""
    bench, found = baseline.bench, _of_replicates(baseline)
    if bench.errors is None or baseline.plan.data.dependence == "independent":
        return found
    n_metrics = np.count_nonzero((bench.errors > 0).any(-1), axis=2)
    together = Design("errors_move_together", np.zeros_like(found[0].overlap))
    return [*found, together] if np.max(n_metrics) > 1 else found


def _of_replicates(baseline: Baseline) -> list[Design]:
    bench, data = baseline.bench, baseline.plan.data
    no_overlap = np.zeros((len(bench.scenarios), 1))
    independent, shared = Design("independent", no_overlap), Design("shared", no_overlap)
    if data.dependence == "independent" or bench.n_replicates < 2:
        return [independent]
    if data.dependence == "folds":
        return [_folds(bench)]
    if data.dependence == "shared":
        # Runs without any labels are taken in their order. Labels that never recur share nothing.
        by_position = bench.replicates or not bench.source.keys["replicate"]
        return [shared if by_position else independent]
    found = [independent]
    if _labels_recur(baseline):
        found.append(shared)
    if data.test_share is not None or _fold_key(bench) is not None:
        found.append(_folds(bench))
    return found


def _labels_recur(baseline: Baseline) -> bool:
    bench = baseline.bench
    # In an array of paired runs, the positions are the labels.
    labelled = bench.replicates or (bench.paired and not bench.source.keys["replicate"])
    units = bench.replicate_units[baseline.counted]
    repeated = units & (units.sum(-1, keepdims=True) > 1)
    return bool(labelled) and bool((repeated.sum(0) > 1).any())


def _fold_key(bench: Benchmark) -> int | None:
    """Which part of the replicate key numbers the folds, going by its name or its labels."""
    names = bench.source.keys["replicate"]
    parts = [set(part) for part in zip(*bench.replicates, strict=True)]
    for word in _FOLD_WORDS:
        for at in range(len(parts) or len(names)):
            named = at < len(names) and word.search(_as_words(names[at]))
            if not parts:
                if named:
                    return at
            elif len(parts[at]) > 1 and (
                named or all(word.search(_as_words(x)) for x in parts[at])
            ):
                return at
    return None


def _as_words(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()


def _folds(bench: Benchmark) -> Design:
    if (share := bench.plan.data.test_share) is not None:
        return Design("folds", np.full((len(bench.scenarios), 1), share / (1 - share)))
    key, units = _fold_key(bench), bench.replicate_units
    if key is None or not bench.replicates:
        n_folds = units.sum(-1).max(1)
    else:
        _, fold = np.unique([label[key] for label in bench.replicates], return_inverse=True)
        n_folds = np.array([len(np.unique(fold[used])) for used in np.asarray(units.any(1))])
    return Design("folds", 1 / (np.clip(n_folds, 2, _MOST_FOLDS)[:, None] - 1))
