"""How many rivals can be behind a method at once, under any weights, for a linear score.

`gaps` is (label, rival), and a rival is behind where weights @ gaps is positive. Negating the gaps
asks how many can be ahead.
"""

import numpy as np

from ranklens.core.arrays import Floats, average, divide
from ranklens.core.stats.solver import solved

# Above the solver's own tolerance of 1e-6, on gaps rescaled to at most one.
_STRICT_LEAD = 1e-5
_TIE_TOLERANCE = 1e-9
# Among many labels, those with the most rivals behind usually give a lead by themselves.
_PROMISING_LABELS = 300


def _rescaled(gaps: Floats) -> Floats:
    """Rescaling a label or a rival changes no answer, and the solver needs numbers near one."""
    with np.errstate(divide="ignore"):
        logs = np.where(gaps != 0, np.log(np.abs(gaps)), np.nan)
    gaps = gaps / np.exp(np.nan_to_num(average(logs)))
    return divide(gaps, np.abs(gaps).max(0), 0.0)


def widest_lead(gaps: Floats) -> float:
    """The largest lead over all these rivals at once. Only its sign means anything."""
    from scipy.optimize import linprog

    n_labels, n_rivals = gaps.shape
    if not n_rivals:
        return 1.0
    if n_labels > 2 * _PROMISING_LABELS:
        promising = np.argsort(-np.sign(gaps).sum(1), kind="stable")[:_PROMISING_LABELS]
        if (lead := widest_lead(gaps[promising])) > 0:
            return lead
    solution = linprog(
        np.append(np.zeros(n_labels), -1),
        A_ub=np.column_stack([-_rescaled(gaps).T, np.ones(n_rivals)]),
        b_ub=np.zeros(n_rivals),
        A_eq=np.append(np.ones(n_labels), 0)[None],
        b_eq=[1],
        bounds=[(0, None)] * n_labels + [(None, None)],
    )
    lead = -float(solution.fun)
    return lead if abs(lead) > _TIE_TOLERANCE else 0.0


def most_behind(gaps: Floats, *, strictly: bool, nodes: int) -> tuple[int, int]:
    """A count that is attained, and one that cannot be exceeded. They meet unless `nodes` ran out.

    Unless `strictly`, a rival that ties counts as behind.
    """
    from scipy.optimize import LinearConstraint

    n_labels, n_rivals = gaps.shape
    scaled = _rescaled(gaps)
    lead = _STRICT_LEAD if strictly else 0.0
    # A rival's binary is 1 if it is let off, which lowers its bar to its smallest gap.
    let_off = np.append(np.zeros(n_labels), np.ones(n_rivals))
    solution = solved(
        let_off,
        integrality=let_off,
        constraints=[
            LinearConstraint(np.hstack([scaled.T, np.diag(lead - scaled.min(0))]), lb=lead),
            LinearConstraint(1 - let_off, 1, 1),
        ],
        nodes=nodes,
    )
    if solution.x is None:
        return 0, n_rivals
    behind = solution.x[n_labels:] < 0.5
    confirmed = widest_lead(gaps[:, behind])
    attained = int(behind.sum()) if confirmed > 0 or (confirmed == 0 and not strictly) else 0
    return attained, n_rivals - int(np.ceil(max(solution.mip_dual_bound, 0) - 1e-6))
