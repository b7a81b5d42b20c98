"""Exactly what flips a winner whose score is linear in the weights.

`gaps` is (label, rival): a rival's loss minus the winner's, exactly zero where they tie. The
weights sum to one, and the winner leads every rival. A flip is a rival reaching a tie. NaN means
that nothing flips. Each function sorts the labels at most once per rival.
"""

import numpy as np

from ranklens.core.arrays import Bools, Floats, Ints, divide, sum_of_others
from ranklens.core.losses import TOLERANCE, Losses, ranks


def dominates(gaps: Floats) -> Bools:
    """Whether the method is no worse than each rival anywhere, and better somewhere."""
    return np.asarray((gaps >= 0).all(0) & (gaps > 0).any(0))


def tilts(gaps: Floats, weights: Floats) -> Floats:
    """How many times more the labels that favour each rival would have to count."""
    return divide(weights @ np.maximum(gaps, 0), weights @ np.maximum(-gaps, 0))


def median_tilt(subject: Losses, rival: Losses, weights: Floats) -> float:
    """The tilt beyond which the rival's weighted median ties or is better. Losses are by label."""
    return median_meeting(subject, rival, weights)[0]


def median_meeting(subject: Losses, rival: Losses, weights: Floats) -> tuple[float, Floats]:
    """That tilt, and the two conditions (label, 2) whose weighted sums it takes below zero.

    For some observed value c, most of the weight must have the rival at or below c, and most of it
    the subject at or above c. Each condition is linear in the weights. Both can be met at a tilt if
    each can, and their sum can too.
    """
    both = Losses(np.append(subject.value, rival.value), np.append(subject.size, rival.size))
    own, other = np.split(ranks(both, "dense"), 2)
    # With this half step, "the subject is below c" reads "own is at most c".
    own = own + 0.5
    candidates = np.unique(other[~np.isnan(other)])

    def split_at_candidates(places: Floats) -> tuple[Floats, Floats]:
        """The weight at or below each candidate, and the weight above it."""
        order = np.argsort(places)[: np.count_nonzero(~np.isnan(places))]
        below = np.append(0, np.cumsum(weights[order]))
        above = np.append(np.cumsum(weights[order][::-1])[::-1], 0)
        at = np.searchsorted(places[order], candidates, side="right")
        return below[at], above[at]

    rival_helps, rival_hinders = split_at_candidates(other)
    subject_hinders, subject_helps = split_at_candidates(own)
    # Labels that help one condition and hinder the other drop out of the sum.
    both_low, _ = split_at_candidates(np.maximum(own, other))
    _, both_high = split_at_candidates(np.minimum(own, other))
    helps = rival_helps + subject_helps - both_low - both_high
    hinders = rival_hinders + subject_hinders - both_low - both_high
    needed = np.max(
        [
            divide(rival_hinders, rival_helps, np.inf),
            divide(subject_hinders, subject_helps, np.inf),
            divide(hinders, np.where(helps > TOLERANCE, helps, 0), np.inf),
        ],
        axis=0,
    )
    if not np.isfinite(needed).any():
        return np.nan, np.zeros((len(weights), 2))
    value = candidates[needed.argmin()]
    # Ranks are whole numbers, so the half steps keep every sign from being zero.
    conditions = np.sign(np.column_stack([other - 0.5 - value, value - own]))
    return max(1.0, float(needed.min())), np.nan_to_num(conditions)


def _after(values: Floats) -> Floats:
    """For each row, the sum of the rows below it."""
    sums = np.zeros_like(values)
    sums[:-1] = np.cumsum(values[:0:-1], axis=0)[::-1]
    return sums


def shifts(gaps: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The least weight that must move for each rival, and the weights afterwards (label, rival).

    Weight leaves the largest gaps first and goes to the smallest.
    """
    order = np.argsort(-gaps, axis=0, kind="stable")
    ordered, held = np.take_along_axis(gaps, order, 0), weights[order]
    # Solving for the weight that stays, not the weight that moves, survives a diverged gap.
    excess = ordered - ordered[-1]
    room = -ordered[-1] - _after(held * excess)
    kept = np.where(room < 0, 0.0, np.minimum(held, divide(room, excess, np.inf)))
    moved = (held - kept).sum(0)
    kept[-1] += moved
    witness = np.empty_like(kept)
    np.put_along_axis(witness, order, kept, 0)
    return np.where(ordered[-1] <= 0, moved, np.nan), witness


def tipping_weights(gaps: Floats, sizes: Floats, weights: Floats, needed: int = 1) -> Floats:
    """(label, rival): the label's weight at which that rival ties, the others keeping their
    proportions. It is NaN unless `needed` rivals are then tied or ahead."""
    rest = sum_of_others(weights[:, None] * gaps)
    rest[np.abs(rest) <= TOLERANCE * sum_of_others(weights[:, None] * sizes)] = 0
    rest = divide(rest, sum_of_others(weights)[:, None])
    crosses = np.sign(rest) * np.sign(gaps) <= 0
    tied_at = np.where(crosses, divide(rest, rest - gaps) + 0.0, np.nan)
    if needed == 1:
        return tied_at
    # A rival counts from its crossing upwards, from there downwards, always or never.
    crosses = ~np.isnan(tied_at)
    upwards, downwards = crosses & (gaps < rest), crosses & (gaps > rest)
    always = (~crosses & (rest <= 0)).sum(1, keepdims=True)
    # Rivals that cross together count together.
    order = np.argsort(tied_at + np.where(upwards, -TOLERANCE, TOLERANCE), axis=1)
    from_below = np.take_along_axis(upwards, order, 1).cumsum(1)
    from_above = np.take_along_axis(downwards, order, 1)[:, ::-1].cumsum(1)[:, ::-1]
    counting = np.empty(order.shape)
    np.put_along_axis(counting, order, always + from_below + from_above, 1)
    return np.where(counting >= needed, tied_at, np.nan)


def fewest_removals(gaps: Floats, sizes: Floats, weights: Floats) -> tuple[Floats, Ints]:
    """How many labels must go for each rival, and the order in which they go (label, rival).

    All weights must be positive. One label must remain.
    """
    contributions = weights[:, None] * gaps
    order = np.argsort(-contributions, axis=0, kind="stable")
    margin = _after(np.take_along_axis(contributions, order, 0))
    size = _after(np.take_along_axis(weights[:, None] * sizes, order, 0))
    tied = margin <= TOLERANCE * size
    tied[-1] = False
    return np.where(tied.any(0), tied.argmax(0) + 1.0, np.nan), order
