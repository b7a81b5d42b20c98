"""Rank acceptabilities under random weights (SMAA; Lahdelma and Salminen 2001)."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

import numpy as np

from ranklens.core.arrays import Bools, Floats, Ints, divide, highest
from ranklens.core.chunks import Stream, chunked_map
from ranklens.core.losses import TOLERANCE, Losses, difference, ranks


@dataclass(frozen=True)
class Acceptability:
    # (method, place): the share of draws in each place. Tied methods split their places.
    places: Floats
    # (method, label): the mean of the weights with which it wins; NaN if it never does.
    central_weights: Floats
    # The share of draws for which `holds` is true.
    holding: float


def dirichlet_logs(rng: np.random.Generator, alpha: Floats, n_draws: int) -> Floats:
    """Logs of unnormalised Dirichlet draws. With a small alpha the draws themselves underflow."""
    shape = (n_draws, len(alpha))
    if (alpha >= 1).all():
        return np.log(rng.standard_gamma(alpha, shape))
    boosted = np.log(rng.standard_gamma(alpha + 1, shape))
    return boosted - divide(rng.standard_exponential(shape), alpha, np.inf)


def from_logs(logs: Floats) -> Floats:
    """Weights that sum to one, and are zero only where the log is -inf."""
    weights = np.where(np.isinf(logs), 0.0, np.exp(np.maximum(logs - highest(logs), -600)))
    return np.asarray(weights / weights.sum(-1, keepdims=True))


def acceptability(
    score: Callable[[Floats], Losses],
    alpha: Floats,
    *,
    n_draws: int,
    n_places: int,
    seed: int,
    room: int,
    terms: Losses | None = None,
    dominated: Bools | None = None,
    holds: Callable[[Losses], Bools] | None = None,
) -> Acceptability:
    """Draw from Dirichlet(alpha). `terms` (label, method) is given if the score is linear.

    A `dominated` method gives up a first place that it shares with one that is not.
    """

    def tally(chunk: slice, rng: np.random.Generator) -> tuple[Floats, Floats, int]:
        logs = dirichlet_logs(rng, alpha, chunk.stop - chunk.start)
        weights = from_logs(logs)
        scores = score(weights)
        if np.isnan(scores.value).any():
            scores = Losses(np.nan_to_num(scores.value), scores.size, np.isnan(scores.value))
        place = ranks(scores, "min").astype(int) - 1
        if terms is not None:
            place = _settled(place, terms, logs)
        elif dominated is not None:
            others = ((place == 0) & ~dominated).sum(1, keepdims=True)
            place = np.where((place == 0) & dominated, others, place)
        won = place == 0
        winning_weights = (won / won.sum(1, keepdims=True)).T @ weights
        n_holding = int(holds(Losses.of(place + 1.0)).sum()) if holds else 0
        return _place_counts(place, n_places), winning_weights, n_holding

    parts = chunked_map(
        f"Sampling weights (total {alpha.sum():g})",
        tally,
        n_draws,
        room,
        seed,
        Stream.WEIGHT_SAMPLES,
    )
    counts, totals, n_holding = reduce(lambda a, b: (a[0] + b[0], a[1] + b[1], a[2] + b[2]), parts)
    return Acceptability(counts / n_draws, divide(totals, counts[:, :1]), n_holding / n_draws)


def nearest_flipping_draws(
    flips: Callable[[Floats], Bools], weights: Floats, n_draws: int, room: int
) -> Floats:
    """Up to eight random weights (draw, label) for which `flips` is true."""

    def flipping(chunk: slice, rng: np.random.Generator) -> Floats:
        draws = from_logs(dirichlet_logs(rng, 2 * weights, chunk.stop - chunk.start))
        return np.asarray(draws[flips(draws)])

    chunks = chunked_map("Probing weights", flipping, n_draws, room, stream=Stream.WEIGHT_PROBES)
    draws = np.concatenate(list(chunks))
    return np.asarray(draws[np.argsort(np.abs(draws - weights).sum(1))[:8]])


def _groups(place: Ints) -> tuple[Ints, Ints]:
    """A number for each draw's group of tied methods, and its size, both flattened."""
    group = (place + np.arange(0, place.size, place.shape[1])[:, None]).ravel()
    return group, np.bincount(group)[group]


def _place_counts(place: Ints, n_places: int) -> Floats:
    n = place.shape[1]
    if place.sum() == len(place) * n * (n - 1) // 2:
        # No ties: a last place takes all those beyond `n_places`, and is cut off.
        cell = np.minimum(place, n_places) + np.arange(n) * (n_places + 1)
        found = np.bincount(cell.ravel(), minlength=n * (n_places + 1))
        return found.reshape(n, -1)[:, :-1].astype(float)
    size = _groups(place)[1]
    first, method = place.ravel(), np.tile(np.arange(n), len(place))
    counts = np.zeros(n * n_places)
    for offset in range(min(size.max(), n_places)):
        within = (size > offset) & (first + offset < n_places)
        first, method, size = first[within], method[within], size[within]
        counts += np.bincount(method * n_places + first + offset, 1 / size, len(counts))
    return counts.reshape(n, n_places)


def _settled(place: Ints, terms: Losses, logs: Floats) -> Ints:
    """Order methods that tie only because the labels on which they differ drew tiny weights."""
    by_method = Losses(terms.value.T, terms.size.T)
    n = place.shape[1]
    while True:
        group, size = _groups(place)
        tied = np.flatnonzero(size > 1)
        tied = tied[np.argsort(group[tied], kind="stable")]
        if not len(tied):
            return place
        starts = np.diff(group[tied], prepend=-1) > 0
        member_of, heads = starts.cumsum() - 1, np.flatnonzero(starts)
        gaps = difference(by_method[tied % n], by_method[tied[heads][member_of] % n])
        deciding = np.where(
            np.logical_or.reduceat(gaps != 0, heads), logs[tied[heads] // n], -np.inf
        )
        peak = np.nan_to_num(highest(deciding), neginf=0.0)
        weighted = np.exp(deciding - peak)[member_of] * gaps
        lead, scale = weighted.sum(1), np.abs(weighted).sum(1)
        order = np.lexsort((lead, member_of))
        lead, scale = lead[order], scale[order]
        splits = starts.copy()
        splits[1:] |= np.diff(lead) > TOLERANCE * np.maximum(scale[1:], scale[:-1])
        if (splits == starts).all():
            return place
        behind = np.maximum.accumulate(splits * np.arange(len(tied))) - heads[member_of]
        place[np.unravel_index(tied[order], place.shape)] += behind
