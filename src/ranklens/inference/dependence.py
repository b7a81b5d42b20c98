"""How replicates may depend on each other, from the plan or from their labels."""

import re
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from ranklens.core.arrays import Floats, Ints
from ranklens.core.groups import totals
from ranklens.engine import Experiment
from ranklens.engine.sample import ScenarioSample
from ranklens.inference.assumptions import Assumption


def _word(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])({pattern})(?![a-z])")


# In order of how surely they name the folds, as between `cv_fold` and `cv_repeat`.
_FOLD_WORDS = [
    _word("(k|n|cv|test|val|outer|inner)?folds?(id|idx|no|num)?"),
    _word("(cv|data|test)?splits?(id|idx|no|num)?"),
    _word("cv|xval|cross.?val(idation)?"),
]
_FRESH_DRAWS = _word(
    "(seed|item|question|case|patient|doc|prompt|query|example|image|episode)s?(id|idx|no|num)?"
)
# Many more splits than this are usually random ones, which test on a tenth of the data or more.
MOST_FOLDS = 10


@dataclass(frozen=True)
class Dependence:
    """By default there is none."""

    # The size of a fold's test set over its training set's. It broadcasts to (scenario, 1).
    overlap: Floats = field(default_factory=lambda: np.zeros((1, 1)))
    # Whether a replicate label is one unit in all scenarios at once.
    shared_labels: bool = False
    # Whether a method's reported errors on several metrics of one scenario rise and fall as one,
    # as they do if they come from the same test cases.
    errors_move_together: bool = False

    @classmethod
    def folds(cls, experiment: Experiment, test_share: float | None = None) -> "Dependence":
        if (share := test_share or experiment.plan.data.test_share) is not None:
            return cls(np.full((1, 1), share / (1 - share)))
        return cls(1 / (np.clip(n_folds(experiment), 2, MOST_FOLDS)[:, None] - 1))

    @classmethod
    def stated(cls, experiment: Experiment) -> "Dependence":
        """What the plan states, and otherwise none."""
        data = experiment.plan.data
        if experiment.n_replicates < 2:
            return cls()
        if data.dependence == "folds" or data.test_share is not None:
            return cls.folds(experiment)
        # Runs without any labels are taken in their order. Labels that never recur share nothing.
        by_position = experiment.replicates or not experiment.replicate_key
        return cls(shared_labels=data.dependence == "shared" and bool(by_position))

    @classmethod
    def within_scenarios(cls, experiment: Experiment) -> "Dependence":
        """The cautious choice for the noise of single cells, which only folds can widen."""
        return cls.folds(experiment) if may_be_folds(experiment) else cls.stated(experiment)

    @property
    def name(self) -> Assumption:
        return "folds" if self.overlap.any() else "shared" if self.shared_labels else "independent"

    def widening(self, n_runs: Ints) -> Floats:
        """(scenario, method): the factor on the standard error of a mean (Nadeau and Bengio)."""
        return np.sqrt(1 + n_runs * self.overlap)


def may_share_labels(experiment: Experiment) -> bool:
    # In an array of paired runs, the positions are the labels.
    labelled = experiment.replicates or (experiment.paired and not experiment.replicate_key)
    units = experiment.replicate_units[experiment.counted]
    repeated = units & (units.sum(-1, keepdims=True) > 1)
    recur = bool((repeated.sum(0) > 1).any())
    return experiment.plan.data.dependence is None and bool(labelled) and recur


def may_be_folds(experiment: Experiment) -> bool:
    """By their name, or because nothing else would show the mistake of taking them for fresh."""
    data = experiment.plan.data
    if experiment.n_replicates < 2 or data.dependence is not None or data.test_share is not None:
        return False
    if _fold_key(experiment) is not None:
        return True
    if not experiment.paired or _are_fresh_draws(experiment):
        return False
    return data.resample != "scenarios" or not ScenarioSample.of(experiment).strata


def _are_fresh_draws(experiment: Experiment) -> bool:
    """Whether each replicate is known to be a new seed or test item."""
    names = experiment.replicate_key
    if experiment.plan.simulation:
        return True
    # An array has neither names nor labels, so nothing in it speaks for folds.
    words = names or [" ".join(label) for label in experiment.replicates]
    return all(_FRESH_DRAWS.search(_as_words(each)) for each in words)


def _fold_key(experiment: Experiment) -> int | None:
    """Which part of the replicate key numbers the folds, going by its name or its labels."""
    names = experiment.replicate_key
    parts = [set(part) for part in zip(*experiment.replicates, strict=True)]
    # A part with a single label numbers nothing.
    candidates = [at for at in range(len(parts) or len(names)) if not parts or len(parts[at]) > 1]
    for word, at in product(_FOLD_WORDS, candidates):
        if at < len(names) and word.search(_as_words(names[at])):
            return at
        if parts and all(word.search(_as_words(label)) for label in parts[at]):
            return at
    return None


def _as_words(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()


def n_folds(experiment: Experiment) -> Ints:
    """The number of fold labels in each scenario."""
    key, units = _fold_key(experiment), experiment.replicate_units
    if key is None or not experiment.replicates:
        return np.asarray(units.sum(-1).max(1))
    _, fold = np.unique([label[key] for label in experiment.replicates], return_inverse=True)
    return np.asarray((totals(units.sum(1), fold) > 0).sum(1))
