"""The ratings under other reasonable analyses, and after removals."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ranklens.benchmark.votes import Grouping
from ranklens.checks.challenges import Challenges, cannot_run
from ranklens.core.arrays import Floats, Ints
from ranklens.core.losses import Losses
from ranklens.engine import Board, Claim
from ranklens.records.base import Caveat, Names
from ranklens.text.nouns import cluster_noun
from ranklens.votes.fit import Fit, fit
from ranklens.votes.tally import Tally

_MOST_CLUSTERS = 200
_FEWEST_TO_REMOVE_FROM = 3
_WORK_OF_REMOVALS = 2e9


# A change of the analysis, and the column of clusters or the control that it is about, if any.
Alternative = tuple[str, str]


@dataclass(frozen=True)
class AlternativeDropped(Caveat):
    change: str
    column: str
    # Set if too few votes would carry the weight. Otherwise the methods could not be rated.
    too_uneven: bool = False


def _scores(refit: Fit | None, claim: Claim) -> Losses:
    """A fit that lacks a method which the claim names cannot judge it."""
    return refit.scores() if refit and refit.rates(claim.named) else cannot_run(len(claim.named))


def alternatives(tally: Tally, claim: Claim) -> tuple[list[Challenges], list[AlternativeDropped]]:
    fits, counts = dict(_other_models(tally)), tally.votes.counts
    ran, dropped = [], []
    for alternative, weights in _reweightings(tally):
        if (counts @ weights) ** 2 / (counts @ weights**2) < tally.votes.n_votes / 2:
            dropped.append(AlternativeDropped(*alternative, too_uneven=True))
        else:
            with_mean_one = weights * tally.votes.n_votes / (counts @ weights)
            fits[alternative] = tally.refit(tally.totals_of(weights=with_mean_one))
    for (change, column), refit in fits.items():
        found = Challenges(change, (column,), _scores(refit, claim)[None])
        if found.ran.all():
            ran.append(found)
        else:
            dropped.append(AlternativeDropped(change, column))
    return ran, dropped


def _other_models(tally: Tally) -> Iterator[tuple[Alternative, Fit | None]]:
    votes, matchups = tally.votes, tally.matchups
    if (ties := np.flatnonzero(votes.share == 0.5)).size:
        yield ("no_ties", ""), tally.refit(tally.totals - tally.totals_of(ties))
    if tally.fit_with_side:
        yield ("side_advantage", ""), tally.fit_with_side
    for at, name in enumerate(tally.control_names):
        without = replace(matchups, controls=np.delete(matchups.controls, at, axis=1))
        start = np.delete(tally.fit.parameters, matchups.n_methods + at)
        change = "no_control" if name else "no_side_advantage"
        yield (change, name), fit(without, tally.totals, start)


def _reweightings(tally: Tally) -> Iterator[tuple[Alternative, Floats]]:
    """Those that differ from the declared weights, and so could rank otherwise."""
    votes, n = tally.votes, len(tally.votes.methods)
    pairs = np.minimum(votes.first, votes.second) * n + np.maximum(votes.first, votes.second)
    parts = {("equal_pairs", ""): pairs}
    parts |= {("equal_clusters", x): each.codes for x, each in votes.clusters.items()}
    for alternative, codes in parts.items():
        total = np.bincount(codes, votes.counts * tally.weights)[codes]
        if np.ptp(total) > 1e-9 * total.max():
            yield alternative, tally.weights / total


def rival_removals(tally: Tally, board: Board, claim: Claim) -> list[Challenges]:
    rivals, methods = board.order[~claim.named[board.order]], np.arange(board.n_methods)
    if board.n_methods < _FEWEST_TO_REMOVE_FROM or not len(rivals):
        return []
    tried = rivals[: board.budget.affords(len(rivals), tally.work_of_a_fit, _WORK_OF_REMOVALS, 3)]
    scores = [_scores(tally.refit_among(methods != x), claim) for x in tried]
    return [_removals("method", board.names(tried), scores, len(rivals))]


def cluster_removals(tally: Tally, board: Board, claim: Claim) -> list[Challenges]:
    """One set for each column of clusters, whose kind is their noun."""
    found = []
    for column, clusters in tally.votes.clusters.items():
        n = len(clusters.labels)
        if n < _FEWEST_TO_REMOVE_FROM:
            continue
        wanted = n if board.budget.full else min(n, _MOST_CLUSTERS)
        n_tried = board.budget.affords(wanted, tally.work_of_a_fit, _WORK_OF_REMOVALS, 3)
        tried = np.arange(n) if n_tried == n else _by_influence(tally, claim, clusters)[:n_tried]
        refits = (tally.refit(tally.totals - tally.totals_of(x)) for x in rows_of(clusters, tried))
        labels = tuple(clusters.labels[at] for at in tried)
        found.append(
            _removals(cluster_noun(column), labels, [_scores(x, claim) for x in refits], n)
        )
    return found


def rows_of(grouping: Grouping, values: Ints) -> Iterator[Ints]:
    """The rows that have each of these values."""
    is_wanted = np.zeros(len(grouping.labels), dtype=bool)
    is_wanted[values] = True
    rows = np.flatnonzero(is_wanted[grouping.codes])
    codes = grouping.codes[rows]
    return (rows[codes == value] for value in values)


def _removals(kind: str, labels: Names, scores: list[Losses], wanted: int) -> Challenges:
    cut = wanted if wanted > len(labels) else None
    return Challenges(kind, labels, Losses.stacked(scores), wanted=cut)


def _by_influence(tally: Tally, claim: Claim, clusters: Grouping) -> Ints:
    """By the largest share of a margin that one Newton step takes away, for the nearest rivals."""
    declared, votes = tally.fit, tally.votes
    residuals = votes.counts * tally.weights * (votes.share - declared.chance[tally.matchup])
    margins = declared.strength[claim.subject] - declared.strength[claim.rivals]
    influence = np.full(len(clusters.labels), -np.inf)
    for at in np.argsort(np.abs(margins), kind="stable")[:10]:
        effect = tally.effect_on_gap(declared, claim.subject, int(claim.rivals[at]))
        lost = np.bincount(clusters.codes, residuals * effect[tally.matchup])
        influence = np.maximum(influence, lost / (margins[at] or 1e-9))
    return np.argsort(-influence, kind="stable")
