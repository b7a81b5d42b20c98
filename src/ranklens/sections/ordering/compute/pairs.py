"""The checks that a pair of methods fails."""

from dataclasses import dataclass

import numpy as np

from ranklens.checks.challenges import Challenges
from ranklens.checks.study import Study
from ranklens.checks.table import NOISE_CHECKS
from ranklens.core.arrays import Bools, Floats, Ints
from ranklens.core.chunks import chunked_map
from ranklens.core.losses import LEFT_OUT, difference
from ranklens.core.stats.inference import holm, separated_pairs
from ranklens.inference.pairs import PairTests


@dataclass(frozen=True)
class Pairs:
    """The first of each is at least as good as the second, under the declared recipe."""

    better: Ints
    worse: Ints


def failed_checks(study: Study, pairs: Pairs, families: list[Bools] | None) -> dict[str, Bools]:
    """For each check, the pairs that fail it. See `_corrected` for `families`."""
    fails, margin = {}, study.board.plan.checks.equivalence
    for name in study.checks:
        fails[name] = study.further_failures(name, pairs.better, pairs.worse)
        if name not in NOISE_CHECKS:
            for challenges in study.challenges[name]:
                fails[name] |= _reached(challenges, pairs)
        elif tests := study.tests.get(name):
            fails[name] |= ~_corrected(study, tests, p_apart(tests, margin), pairs, families)
        elif not study.tests and study.is_sampled(NOISE_CHECKS[name]):
            # A check that was not run never passes.
            fails[name][:] = True
    return fails


def p_apart(tests: PairTests, margin: float) -> Floats:
    """Two-sided p-values (row, method) that a gap is wider than the margin."""
    if not margin:
        return tests.p
    one_sided = np.minimum(tests.p_beyond(margin), tests.p_behind(margin))
    return np.asarray(np.minimum(2 * one_sided, 1))


def equivalent(study: Study, pairs: Pairs, families: list[Bools] | None) -> Bools:
    """Whether every test of noise puts each pair's difference inside ± `equivalence`."""
    margin = study.board.plan.checks.equivalence
    inside = np.full(len(pairs.better), margin > 0 and bool(study.tests))
    for tests in study.tests.values() if margin else ():
        p = np.maximum(tests.p_beyond(-margin), tests.p_behind(-margin))
        inside &= _corrected(study, tests, p, pairs, families)
    return inside


def _reached(challenges: Challenges, pairs: Pairs) -> Bools:
    """Whether the worse method is level or ahead under any of these."""

    def in_chunk(chunk: slice, _: np.random.Generator) -> Bools:
        scores = challenges.scores[chunk]
        both_ranked = scores.value[:, pairs.better] != LEFT_OUT
        reached = difference(scores[:, pairs.worse], scores[:, pairs.better]) <= 0
        return np.asarray((reached & both_ranked).any(0))

    parts = chunked_map(
        "Comparing pairs", in_chunk, len(challenges.scores.value), len(pairs.better)
    )
    return np.asarray(np.any(list(parts), axis=0))


def _corrected(
    study: Study, tests: PairTests, p: Floats, pairs: Pairs, families: list[Bools] | None
) -> Bools:
    """Whether each pair's p-value (row, method) passes Holm's correction.

    The correction is over all pairs of methods. If `families` are given, it is over the first of
    these sets of pairs that holds the pair.
    """
    n, alpha = study.board.n_methods, 1 - study.board.plan.checks.level
    row = np.full(n, len(tests.rows))
    row[tests.rows] = np.arange(len(tests.rows))
    # Each pair is looked up in the row that comes first.
    swap = row[pairs.worse] < row[pairs.better]
    at = row[np.where(swap, pairs.worse, pairs.better)], np.where(swap, pairs.better, pairs.worse)
    if families is None:
        return np.asarray(separated_pairs(p, tests.rows, alpha)[at])
    passes = np.zeros(len(swap), dtype=bool)
    for family in reversed(families):
        passes[family] = holm(p[at][family], int(family.sum())) <= alpha
    return passes
