"""The subject's standing against each method, the order among the leaders, and rank ranges."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from ranklens.checks.judge import Judgement
from ranklens.core.arrays import Bools, Floats
from ranklens.core.losses import LEFT_OUT, Losses, difference, ranks
from ranklens.engine import Baseline, Claim
from ranklens.records.base import Names
from ranklens.sections.ordering.compute.own_tests import PairDoubt, own_tests, pair_doubts
from ranklens.sections.ordering.compute.pairs import Pairs, equivalent, failed_checks
from ranklens.sections.ordering.result import ORDER, RANK_RANGES, STANDING
from ranklens.tables.study import CHOICES_OF, Gauntlet


@dataclass(frozen=True)
class Standings:
    standing: pl.DataFrame
    order: pl.DataFrame
    tiers: tuple[Names, ...]
    rank_ranges: pl.DataFrame
    # Why each gap that does not survive every check fails to, by rival.
    doubts: dict[str, PairDoubt]


def standings(gauntlet: Gauntlet, claim: Claim, judgement: Judgement) -> Standings:
    tilt_rivals = judgement.tilt_rivals if claim.within == 1 else ()
    # A claim that passes needs a lead over each of its rivals, so no correction is due among them.
    passes = claim.true and claim.within == 1 and not any(map(judgement.outcome, judgement.checks))
    standing, doubts = _standing(gauntlet, claim, tilt_rivals, passes and not claim.level)
    baseline, leaders = gauntlet.baseline, gauntlet.baseline.leaders
    first, second = np.triu_indices(len(leaders), 1)
    pairs = Pairs(leaders[first], leaders[second])
    survives = ~np.any(list(failed_checks(gauntlet, pairs, None).values()), axis=0)
    survives &= ~_known_to_tilt(gauntlet, claim, pairs, tilt_rivals)
    beats = np.zeros((len(leaders), len(leaders)), dtype=bool)
    beats[first, second] = survives
    cuts = [at for at in range(1, len(leaders)) if beats[:at, at:].all()]
    return Standings(
        standing=standing,
        doubts=doubts,
        order=ORDER.of(
            better=baseline.names(pairs.better[survives]),
            worse=baseline.names(pairs.worse[survives]),
        ),
        tiers=tuple(map(baseline.names, np.split(leaders, cuts))),
        rank_ranges=_rank_ranges(gauntlet),
    )


def _known_to_tilt(gauntlet: Gauntlet, claim: Claim, pairs: Pairs, rivals: Names) -> Bools:
    """The claim's own search goes further than the one that all pairs get."""
    known = [gauntlet.baseline.bench.methods.index(name) for name in rivals]
    return np.asarray((pairs.better == claim.subject) & np.isin(pairs.worse, known))


def _standing(
    gauntlet: Gauntlet, claim: Claim, tilt_rivals: Names, claim_passes: bool
) -> tuple[pl.DataFrame, dict[str, PairDoubt]]:
    baseline, subject = gauntlet.baseline, claim.subject
    others = baseline.order[baseline.order != subject]
    leads = difference(baseline.scores[others], baseline.scores[[subject]])
    ahead = leads >= 0
    pairs = Pairs(np.where(ahead, subject, others), np.where(ahead, others, subject))
    # A subject that was picked for winning needs the correction for all pairs.
    families = None
    if baseline.plan.claim.method is not None:
        families = [np.isin(others, claim.rivals), np.ones(len(others), dtype=bool)]
    fails = failed_checks(gauntlet, pairs, families)
    fails["weights"] |= _known_to_tilt(gauntlet, claim, pairs, tilt_rivals)
    for failing in fails.values() if claim_passes else ():
        failing[np.isin(others, claim.rivals)] = False
    survives = ~np.any(list(fails.values()), axis=0)
    relation = np.select(
        [(leads == 0) | equivalent(gauntlet, pairs, families), survives & ahead, ahead, survives],
        ["level", "beats", "leads", "loses"],
        "trails",
    )
    names = baseline.names(others)
    failed = [[name for name in fails if fails[name][pair]] for pair in range(len(others))]
    low, high, p = own_tests(
        list(gauntlet.tests.values()), subject, baseline.plan.checks.level, others
    )
    standing = STANDING.of(
        rival=names,
        lead=leads,
        relation=relation.tolist(),
        fails=failed,
        low=low,
        high=high,
        p_value=p,
    )
    return standing, dict(zip(names, pair_doubts(gauntlet, subject, others, failed), strict=True))


def _rank_ranges(gauntlet: Gauntlet) -> pl.DataFrame:
    baseline = gauntlet.baseline
    best = worst = baseline.ranks
    changes = (each for check in CHOICES_OF for each in gauntlet.challenges[check])
    # Every removal counts, also on an axis that is too short for its check.
    for challenges in (*changes, *gauntlet.removals.values()):
        scores = challenges.scores[~np.isnan(challenges.scores.value).any(1)]
        if len(scores.value):
            found = _ranks_after(baseline, scores)
            best = np.fmin(best, np.fmin.reduce(found))
            worst = np.fmax(worst, np.fmax.reduce(found))
    order = baseline.order
    low, high = baseline.holding_ranks(order, best[order], worst[order])
    return RANK_RANGES.of(method=baseline.names(order), best=low, worst=high)


def _ranks_after(baseline: Baseline, scores: Losses) -> Floats:
    """A method that is left out keeps its place, so that those behind it do not all move up."""
    left_out = scores.value == LEFT_OUT
    places = np.where(left_out, np.nan, ranks(scores, "min"))
    for row, method in zip(*np.nonzero(left_out), strict=True):
        place = baseline.places[method]
        places[row] += places[row] >= place + _level_with(baseline.places, method)
    places = np.where(left_out, baseline.places, places)
    return np.where(left_out, np.nan, ranks(Losses.of(places), baseline.pipeline.recipe.ties))


def _level_with(places: np.ndarray, method: int) -> bool:
    """Whether another method shares this one's place, and so still holds it."""
    return bool((places == places[method]).sum() > 1)
