"""The least t for which weights between π and tπ flip the claim."""

import numpy as np

from ranklens.core.arrays import Floats, Ints
from ranklens.core.chunks import chunked_map
from ranklens.core.stats import flips
from ranklens.core.stats.several_rivals import place
from ranklens.engine import NOBODY, Claim
from ranklens.engine.levers import Lever
from ranklens.tables.flip_points import (
    SEARCH_BUDGET,
    Flip,
    by_programme,
    least_of,
    most_promising,
    search_paths,
)

# A path ends where the labels that it does not raise count this much less.
_WIDEST = 1e6
_ROUNDS, _DRAWS, _ELITE_SHARE = 6, 400, 0.1
_RIVALS_AIMED_AT, _FEWEST_RIVALS_FAVOURED = 4, 40
# A median moves only once over half of the weight has moved it.
_PAST_HALF = 1e-6


def tilt(lever: Lever, claim: Claim) -> tuple[Flip, bool]:
    """The flip, and whether it is certain that no smaller tilt would do."""
    if claim.tied:
        return Flip(1.0, claim.closest_rival, lever.weights), True
    rivals = lever.challengers(claim)
    rule = lever.tilts
    if not lever.can_flip(claim) or rule == "never":
        return Flip(), True
    if lever.linear and claim.needed == 1:
        return _of_a_mean(lever, lever.margins(claim, rivals), rivals), True
    if lever.linear and (solved := by_programme(lever, claim, "tilt")):
        return solved
    if rule == "middle" and claim.needed == 1:
        return _of_a_median(lever, claim, rivals), True
    return _searched(lever, claim), False


def _of_a_mean(lever: Lever, margins: Floats, rivals: Ints) -> Flip:
    factors = flips.tilts(margins, lever.weights)

    def weights_of(best: int) -> Floats:
        return np.asarray(tilted(lever, 1.0 * (margins[None, :, best] < 0), factors[best])[0])

    return least_of(factors, rivals, weights_of)


def _of_a_median(lever: Lever, claim: Claim, rivals: Ints) -> Flip:
    pairs = ((claim.subject, rival)[:: claim.sign] for rival in rivals)
    meetings = [
        flips.median_meeting(lever.terms[:, ahead], lever.terms[:, behind], lever.weights)
        for ahead, behind in pairs
    ]

    def weights_of(best: int) -> Floats | None:
        change = place("tilt", meetings[best][1] + _PAST_HALF, lever.weights)
        return change.weights if change else None

    return least_of(np.array([factor for factor, _ in meetings]), rivals, weights_of)


def tilted(lever: Lever, raised: Floats, factor: Floats | float) -> Floats:
    """Weights (batch, label), each times the factor to the power of how far it is `raised`."""
    weights = lever.weights * np.asarray(factor)[..., None] ** raised
    return np.asarray(weights / weights.sum(1, keepdims=True))


def _along(lever: Lever, claim: Claim, raised: Floats, widest: float) -> Flip:
    """The least factor, up to `widest`, at which one of these ways of raising labels flips."""

    def factor(t: Floats) -> Floats:
        return np.asarray(1 / (1 - t * (1 - 1 / widest)))

    def weights_at(paths: Ints, t: Floats) -> Floats:
        return tilted(lever, raised[paths], factor(t))

    found, rivals = search_paths(lever, claim, len(raised), weights_at)
    # A hair past the edge, so that rescaling the witness cannot round it back.
    witnesses = tilted(lever, raised, factor(found) * (1 + 1e-12))
    return least_of(factor(found), rivals, lambda best: witnesses[best])


def _searched(lever: Lever, claim: Claim) -> Flip:
    """First raise the labels that favour each rival, then look for better sets to raise."""
    favours = most_promising(lever, claim).T < 0
    best = _along(lever, claim, favours[favours @ lever.weights > 0].astype(float), _WIDEST)
    # The check turns on this factor, so it is probed whatever else was found.
    deciding = lever.baseline.plan.checks.min_tilt * (1 - 1e-8)
    for factor in (1 + 0.9 * (np.nan_to_num(best.amount, nan=10.0) - 1), deciding):
        if factor > 1 and not best.amount <= factor:
            raised = _flipping_at(lever, claim, factor)
            if (better := _along(lever, claim, raised, factor)).rival != NOBODY:
                best = better
    return best


def _favouring_a_rival(lever: Lever, claim: Claim, factor: float) -> Floats:
    """The first of the nearest rivals' favourite sets of labels that flips at this factor."""
    favours = lever.margins_to_overcome(claim).T < 0
    n = lever.affords(len(favours), SEARCH_BUDGET / 10, least=_FEWEST_RIVALS_FAVOURED)
    raised, rival_under = favours[:n].astype(float), lever.flips(claim)

    def flipping(chunk: slice, _: np.random.Generator) -> Floats:
        some: Floats = raised[chunk]
        return some.compress(rival_under(tilted(lever, some, factor)) != NOBODY, axis=0)

    return np.vstack(list(chunked_map("Searching tilts", flipping, n, lever.cost.room)))[:1]


def _flipping_at(lever: Lever, claim: Claim, factor: float) -> Floats:
    """A few ways (way, label) of raising labels by up to this factor that flip, if any are found.

    This is the cross-entropy method: draw which labels to raise, and move the chances towards the
    draws that brought a rival closest.
    """
    n_labels, challengers = len(lever.labels), lever.challengers(claim)
    rival_under, budget = lever.flips(claim), lever.baseline.budget
    each = lever.cost.work * _ROUNDS * _RIVALS_AIMED_AT
    n_draws = budget.affords(_DRAWS, each, SEARCH_BUDGET / 10, least=0)
    if n_draws * _ELITE_SHARE < 2:
        return _favouring_a_rival(lever, claim, factor)

    def gaps_under(raised: Floats) -> Floats:
        def compute(chunk: slice, _: np.random.Generator) -> Floats:
            scores = lever.score(tilted(lever, raised[chunk], factor))
            gaps = claim.margins(scores, challengers)
            # With several rivals to bring level, only the deciding one's gap matters.
            return gaps if claim.needed == 1 else np.sort(gaps)[:, [claim.needed - 1]]

        parts = chunked_map("Searching tilts", compute, len(raised), lever.cost.room)
        return np.nan_to_num(np.vstack(list(parts)), nan=np.inf)

    rng = np.random.default_rng(0)

    def draw(chances: Floats) -> Floats:
        raised = (rng.random((n_draws, n_labels)) < chances).astype(float)
        # Some rules flip only inside the range, so half of the draws raise some labels part way.
        partly = rng.random(raised.shape) < np.linspace(-0.5, 0.5, n_draws)[:, None]
        return np.where(partly, rng.random(raised.shape), raised)

    first = draw(np.full(n_labels, 0.5))
    first_gaps = gaps_under(first)
    for aim in np.argsort(first_gaps.min(0), kind="stable")[:_RIVALS_AIMED_AT]:
        raised, gaps, chances = first, first_gaps, np.full(n_labels, 0.5)
        for _ in range(_ROUNDS):
            closest = raised[np.argsort(gaps.min(1), kind="stable")[:4]]
            flipping = closest[rival_under(tilted(lever, closest, factor)) != NOBODY]
            if len(flipping):
                return np.asarray(flipping)
            elite = raised[np.argsort(gaps[:, aim], kind="stable")[: int(n_draws * _ELITE_SHARE)]]
            chances = np.clip(0.2 * chances + 0.8 * elite.mean(0), 0.02, 0.98)
            raised = draw(chances)
            gaps = gaps_under(raised)
    return np.empty((0, n_labels))
