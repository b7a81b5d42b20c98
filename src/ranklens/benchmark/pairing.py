"""Which methods ran the same trials. Seeds that were drawn at random may coincide by accident."""

import numpy as np

from ranklens.core.arrays import Bools, Ints


def partners(has_label: Bools) -> Bools:
    """From (..., method, label), who shares over half the labels of the one that has fewer."""
    has = has_label.astype(np.float32)
    n_labels = has.sum(-1)
    fewer = np.minimum(n_labels[..., None], n_labels[..., None, :])
    return np.asarray(2 * (has @ has.swapaxes(-1, -2)) > fewer)


def is_paired(n_labels: Ints, n_shared: Ints) -> bool:
    """Whether a table is. By method and scenario: its labels, and those that another has too."""
    present = (n_labels > 0) & ((n_labels > 0).sum(0) > 1)
    fewest = np.where(present, n_labels, n_labels.max()).min(0)
    on_its_own = present & (2 * n_shared <= fewest)
    # A method that never shares its trials, such as one without a seed, unpairs nobody else.
    sharing = (present & ~on_its_own).any(1)
    if sharing.sum() < 2:
        return False
    return bool(2 * on_its_own[sharing].any(0).sum() <= present[sharing].any(0).sum())


def unmatched_runs(succeeded: Bools, recorded: Bools) -> Bools:
    """The runs that a method lacks and a partner has: (scenario, metric, method, replicate)."""
    unmatched = ~succeeded & succeeded.any(2, keepdims=True)
    has_label = np.asarray(recorded.any(1))
    lacks_a_label = has_label.any(2, keepdims=True) & ~has_label & has_label.any(1, keepdims=True)
    for scenario in np.flatnonzero(lacks_a_label.any(axis=(1, 2))):
        of_partners = partners(has_label[scenario]).astype(np.float32) @ succeeded[scenario]
        unmatched[scenario] &= of_partners > 0
    return np.asarray(unmatched)
