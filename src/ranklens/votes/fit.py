"""The ratings that make the votes likeliest."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ranklens.core.arrays import Bools, Floats, Ints
from ranklens.core.losses import LEFT_OUT, Losses
from ranklens.core.stages import bradley_terry
from ranklens.core.stages.bradley_terry import in_largest
from ranklens.votes.matchups import Matchups, Totals

# A penalty on the controls alone. It stops one that decides every vote from growing for ever.
_RIDGE = 1e-8
# Controls and weights have a size of about 1, so only that penalty holds a variance this large.
_UNKNOWN_VARIANCE = 1e5


@dataclass(frozen=True)
class Fit:
    matchups: Matchups
    # The votes among the rated methods.
    totals: Totals
    # The largest island. The others have a log-strength of 0, which means nothing.
    rated: Bools
    # The rated methods that are outside the largest strongly connected component.
    provisional: Bools
    # For each matchup, the weight of the tie that was added to each unit of its own weight.
    added_ties: Floats
    parameters: Floats

    @property
    def strength(self) -> Floats:
        return self.parameters[: self.matchups.n_methods]

    def scores(self, reference: int | None = None) -> Losses:
        """Negated ratings. A method that is not rated is behind all the others."""
        losses = bradley_terry.as_losses(self.strength, reference)
        return Losses(np.where(self.rated, losses.value, LEFT_OUT), losses.size * self.rated)

    def rates(self, methods: Bools | Ints) -> bool:
        """Whether the votes give these methods a rating, and every control an effect."""
        return bool(self.rated[methods].all() and not self.unknown_controls.any())

    @cached_property
    def chance(self) -> Floats:
        """That each matchup's first side wins."""
        return bradley_terry.chance_of_win(-self.matchups.log_odds(self.parameters))

    @cached_property
    def spread(self) -> Floats:
        """The information in each unit of a matchup's weight."""
        return (1 + self.added_ties) * self.chance * (1 - self.chance)

    @cached_property
    def information(self) -> Floats:
        return self.matchups.information(self.totals.weight * self.spread)

    @cached_property
    def inverse(self) -> Floats:
        """Of the information, for centred log-strengths."""
        inverse = np.linalg.inv(pinned(self.information, self.rated))
        return self.centred(self.centred(inverse).T)

    def centred(self, changes: Floats) -> Floats:
        """Changes (..., parameter), without what they add to every log-strength alike."""
        is_strength = np.pad(self.rated, (0, changes.shape[-1] - len(self.rated)))
        return np.asarray(changes - changes[..., is_strength].mean(-1, keepdims=True) * is_strength)

    @property
    def unknown_controls(self) -> Bools:
        """Those that decide every vote that they bear on, or that the ratings could replace."""
        if not self.matchups.controls.size:
            return np.zeros(0, dtype=bool)
        return np.asarray(np.diag(self.inverse)[self.matchups.n_methods :] > _UNKNOWN_VARIANCE)


def fit(matchups: Matchups, totals: Totals, start: Floats | None = None) -> Fit | None:
    """Rate the largest island. None if it has no more than half of the methods that have votes."""
    beat_or_tied = matchups.by_pair(totals.wins) + matchups.by_pair(totals.losses).T > 0
    rated = has_votes = np.asarray((beat_or_tied | beat_or_tied.T).any(1))
    provisional = np.zeros(matchups.n_methods, dtype=bool)
    added_ties: Floats = np.zeros(len(matchups))
    if not has_votes.any():
        return None
    if not (_reaches_all(beat_or_tied, has_votes) and _reaches_all(beat_or_tied.T, has_votes)):
        winners, losers = np.nonzero(beat_or_tied)
        rated = in_largest(bradley_terry.components(winners, losers, len(rated), both_ways=True))
        if 2 * rated.sum() <= has_votes.sum():
            return None
        component = bradley_terry.components(winners, losers, len(rated))
        provisional[rated] = ~in_largest(component[rated])
        totals = totals * rated[matchups.first]
        added_ties = _added_ties(matchups, totals, component)
    weight, wins = totals.weight * (1 + added_ties), totals.wins + totals.weight * added_ties / 2
    is_control = np.arange(matchups.n_parameters) >= matchups.n_methods

    def step(parameters: Floats) -> tuple[Floats, float]:
        chance = bradley_terry.chance_of_win(-matchups.log_odds(parameters))
        slope = matchups.score(wins - weight * chance) - _RIDGE * parameters * is_control
        curvature = pinned(matchups.information(weight * chance * (1 - chance)), rated)
        change = np.linalg.solve(curvature, slope)
        return change, float(np.abs(matchups.log_odds(change) * (weight > 0)).max())

    found = bradley_terry.maximised(step, np.zeros(len(is_control)) if start is None else start)
    strength = found[: matchups.n_methods]
    strength[:] = (strength - strength[rated].mean()) * rated
    return Fit(matchups, totals, rated, provisional, added_ties, found)


def pinned(information: Floats, rated: Bools) -> Floats:
    """The information, made invertible: the likelihood leaves free the mean and the unrated."""
    n = len(rated)
    matrix: Floats = information + np.diag(
        np.pad(~rated * 1.0, (0, len(information) - n), constant_values=_RIDGE)
    )
    # Of the size of the rest, so that it costs no digits.
    matrix[:n, :n] += np.outer(rated, rated) * max(np.trace(information[:n, :n]), 1) / n**2
    return matrix


def _reaches_all(arrows: Bools, methods: Bools) -> bool:
    """Whether arrows lead from the first to all the others. Most fits need to know no more."""
    reached = newly = np.arange(len(methods)) == methods.argmax()
    while newly.any():
        newly = arrows[newly].any(0) & ~reached
        reached = reached | newly
    return bool(reached[methods].all())


def _added_ties(matchups: Matchups, totals: Totals, component: Ints) -> Floats:
    one, other = component[matchups.first], component[matchups.second]
    pair = np.minimum(one, other) * matchups.n_methods + np.maximum(one, other)
    n_between = np.bincount(pair, totals.votes)[pair] * (one != other)
    return bradley_terry.added_ties(np.ones(len(pair)), n_between)
