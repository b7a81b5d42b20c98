"""The least change of weights that lets several rivals catch up at once, for a linear score.

`gaps` is (label, rival), and a rival counts where weights @ gaps is at most zero. Some may count
already. An integer programme chooses the rivals, and a linear one then places the weights exactly.
"""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from ranklens.core.arrays import Bools, Floats, divide
from ranklens.core.stats.flips import shifts, tilts
from ranklens.core.stats.solver import solved

Measure = Literal["shift", "tilt"]


@dataclass(frozen=True)
class Change:
    amount: float
    weights: Floats


def least_change(
    measure: Measure, gaps: Floats, weights: Floats, needed: int, most_rivals: int, nodes: int
) -> tuple[Change | None, bool]:
    """The change that makes `needed` rivals count, and whether no smaller one would do.

    Only a rival that could change sides within the answer's own size can matter. So the programme
    starts with the nearest rivals free, and frees more until the others are out of reach.
    """
    gaps = divide(gaps, np.abs(gaps).max(0), 0.0)
    counts = weights @ gaps <= 0
    towards_tie = np.where(counts, -gaps, gaps)
    alone = shifts(towards_tie, weights)[0] if measure == "shift" else tilts(towards_tie, weights)
    nearest_first = np.argsort(alone, kind="stable")[: np.count_nonzero(~np.isnan(alone))]
    n_free, best = 8 + 2 * (needed - int(counts.sum())), None
    while True:
        free = np.isin(np.arange(len(counts)), nearest_first[:n_free])
        chosen, finished = _choose(measure, gaps, weights, counts & ~free, free, needed, nodes)
        if chosen is not None:
            best = place(measure, gaps[:, chosen], weights) or best
        out_of_reach = n_free >= len(nearest_first) or (
            best is not None and best.amount <= alone[nearest_first[n_free]]
        )
        if out_of_reach or n_free >= most_rivals:
            return best, bool(finished and out_of_reach)
        n_free *= 2


def _programme(measure: Measure, gaps: Floats, weights: Floats) -> tuple[Floats, Any, list[Any]]:
    """The objective, the rivals' rows and the constraints on variables between 0 and 1.

    For a shift they are the new weights, then the weight that each label loses. For a tilt they
    are a multiplier for each label, then the smallest multiplier.
    """
    from scipy import sparse

    n, identity = len(weights), sparse.eye_array(len(weights))
    if measure == "shift":
        losing = (sparse.hstack([identity, identity]), weights, np.inf)
        total = (np.append(np.ones(n), np.zeros(n))[None], 1, 1)
        rivals = sparse.hstack([gaps.T, sparse.csr_array(gaps.T.shape)])
        return np.append(np.zeros(n), np.ones(n)), rivals, [losing, total]
    above_smallest = (sparse.hstack([identity, -np.ones((n, 1))]), 0, np.inf)
    rivals = np.column_stack([(n * weights[:, None] * gaps).T, np.zeros(gaps.shape[1])])
    return np.append(np.zeros(n), -1.0), sparse.csr_array(rivals), [above_smallest]


def _choose(
    measure: Measure,
    gaps: Floats,
    weights: Floats,
    kept: Bools,
    free: Bools,
    needed: int,
    nodes: int,
) -> tuple[Bools | None, bool]:
    """The rivals that are to catch up: those `kept`, and enough of the `free` ones."""
    from scipy import sparse

    n_free, n_more = int(free.sum()), needed - int(kept.sum())
    if n_more > n_free:
        return None, True
    objective, rivals, constraints = _programme(measure, gaps[:, kept | free], weights)
    # A free rival's binary is 1 if it is let off, which lifts its bar out of reach.
    out_of_reach = (
        np.maximum(rivals.toarray(), 0).sum(1) if measure == "tilt" else np.ones(rivals.shape[0])
    )
    let_off = sparse.diags_array(-out_of_reach).tocsc()[:, np.flatnonzero(free[kept | free])]
    binaries = np.append(np.zeros(len(objective)), np.ones(n_free))
    over_all_variables = [
        (sparse.hstack([sparse.csr_array(rows), sparse.csr_array((rows.shape[0], n_free))]), *ends)
        for rows, *ends in constraints
    ]
    catching_up = (sparse.hstack([rivals, let_off]), -np.inf, 0)
    few_let_off = (binaries[None], 0, n_free - n_more)
    solution = solved(
        np.append(objective, np.zeros(n_free)),
        integrality=binaries,
        constraints=[*over_all_variables, catching_up, few_let_off],
        nodes=nodes,
    )
    finished = solution.status in (0, 2)
    if solution.x is None:
        return None, finished
    chosen = kept.copy()
    chosen[free] = solution.x[len(objective) :] < 0.5
    return chosen, finished


def place(measure: Measure, gaps: Floats, weights: Floats) -> Change | None:
    """The least change that lets all of these rivals catch up."""
    from scipy.optimize import Bounds, milp

    objective, rivals, constraints = _programme(measure, gaps, weights)
    solution = milp(
        objective, bounds=Bounds(0, 1), constraints=[*constraints, (rivals, -np.inf, 0)]
    )
    if solution.x is None:
        return None
    found = np.maximum(solution.x[: len(weights)], 0)
    if measure == "shift":
        found /= found.sum()
        return Change(float(np.abs(found - weights).sum() / 2), found)
    if solution.x[-1] < 1e-9:
        return None
    return Change(1 / solution.x[-1], found * weights / (found @ weights))
