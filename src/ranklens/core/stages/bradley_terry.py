"""The Bradley-Terry fit behind Elo ratings, in which a beats b with odds exp(t_a - t_b).

Newton's method finds the log-strengths t. Tables and votes each supply its step.
"""

from collections.abc import Callable

import numpy as np

from ranklens.core.arrays import Bools, Floats, Ints, divide
from ranklens.core.losses import Losses

MEAN_RATING, POINTS_PER_LOG = 1000, 400 / np.log(10)
# Against this size, ratings within a millionth of a point tie. The fit is no more exact than that.
_RATING_SIZE = 1e6
_MOST_STEPS, _LONGEST_STEP, _CONVERGED = 200, 4.0, 1e-6

# From the parameters to Newton's step, and the most that it changes any log-odds that matter.
Step = Callable[[Floats], tuple[Floats, Floats | float]]


def maximised(step: Step, start: Floats) -> Floats:
    """The parameters that maximise the likelihood. A long step is cut, since it may overshoot."""
    parameters = start
    for _ in range(_MOST_STEPS):
        change, length = step(parameters)
        parameters = parameters + change / np.maximum(1, length / _LONGEST_STEP)
        # The error left by a step is about its square.
        if np.abs(change).max() < _CONVERGED:
            break
    return parameters


def chance_of_win(deficit: Floats) -> Floats:
    """Against an opponent whose log-strength is this much higher."""
    return np.asarray(1 / (1 + np.exp(np.minimum(deficit, 700))))


def chances(strength: Floats) -> Floats:
    """(..., a, b): that a beats b."""
    return chance_of_win(strength[..., None, :] - strength[..., None])


def information(spread: Floats) -> Floats:
    """The information matrix of the log-strengths, from each pair's Σ weight × p(1 - p)."""
    matrix, methods = -spread, np.arange(spread.shape[-1])
    matrix[..., methods, methods] += spread.sum(-1)
    return matrix


def components(tails: Ints, heads: Ints, n_methods: int, *, both_ways: bool = False) -> Ints:
    """A label for each method. Two share one if arrows lead from each to the other.

    With an arrow from each method to those that it beat or tied, the ratings are finite only if
    all share one label.
    """
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    arrows = csr_array((np.ones(len(tails), bool), (tails, heads)), shape=(n_methods, n_methods))
    return np.asarray(connected_components(arrows, connection="weak" if both_ways else "strong")[1])


def in_largest(labels: Ints) -> Bools:
    """The methods with the commonest label. None of them if another is as common."""
    sizes = np.bincount(labels)[labels]
    largest = sizes == sizes.max()
    return np.asarray(largest & (largest.sum() == sizes.max()))


def added_ties(weight: Floats, n_between: Floats) -> Floats:
    """The weight of the tie that joins some matches, to keep the ratings finite.

    Two components that met get one tie of their matches' mean weight, spread over those matches.
    `n_between` is the number of those, and 0 within a component.
    """
    return divide(weight, n_between, 0.0)


def as_losses(strength: Floats, reference: int | None = None) -> Losses:
    """Negated ratings, on which the reference or else the mean method has 1000."""
    origin = strength.mean(-1, keepdims=True) if reference is None else strength[..., [reference]]
    rating = MEAN_RATING + POINTS_PER_LOG * (strength - origin)
    return Losses(-rating, np.full(rating.shape, _RATING_SIZE))
