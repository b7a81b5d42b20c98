"""The classical rank tests over scenarios, and pairwise wins, ties and losses."""

from collections.abc import Iterator
from typing import Annotated, Any

import numpy as np

from ranklens import phrases
from ranklens.analyses.results import Names, Real, Record, Result, Table, columns
from ranklens.core.arrays import Floats
from ranklens.core.chunks import chunked_map
from ranklens.core.losses import TOLERANCE, Losses, difference, ranks
from ranklens.core.stats import significance as tests
from ranklens.core.stats.inference import holm
from ranklens.engine import Pipeline
from ranklens.findings import Finding, info

_PAIR_BUDGET = 2e8


class Friedman(Record):
    statistic: Real
    p_value: Real
    tie_corrected: bool = True
    iman_davenport: Real
    iman_davenport_p_value: Real


class Significance(Result):
    level: float
    scenarios: int
    friedman: Friedman
    critical_difference: float
    mean_ranks: Annotated[Table, columns(method=str, mean_rank=float)]
    # Differences of at most this size count as ties in `pairs`, but not in the tests.
    equivalence: float
    # `a` has the better mean rank, and `wins` counts the scenarios in which it beats `b`.
    pairs: Annotated[
        Table,
        columns(
            a=str,
            b=str,
            wins=int,
            ties=int,
            losses=int,
            p_value=float,
            p_holm=float,
            significant=bool,
        ),
    ]
    # Neighbours in mean rank among which no pair differs significantly: the diagram's bars.
    groups: tuple[Names, ...]
    cycles: tuple[Names, ...]


def significance(pipeline: Pipeline) -> Significance | None:
    """None with fewer than two scenarios in which every method has a value."""
    checks, combined = pipeline.plan.checks, pipeline.declared.combined
    complete = (pipeline.weights > 0) & ~np.isnan(combined.value).any(1)
    if complete.sum() < 2:
        return None
    combined = combined[complete]
    places = ranks(combined)
    n, k = places.shape
    mean_rank = places.mean(0)
    shown = pipeline.leaders[np.argsort(mean_rank[pipeline.leaders], kind="stable")]
    first, second = np.triu_indices(len(shown), 1)
    a, b = shown[first], shown[second]
    n_tested, counts = _pairwise(pipeline, combined, places)
    position = np.argsort(pipeline.order)
    p, adjusted, wins, losses = counts[:, position[a], position[b]]
    wins, losses = wins.astype(int), losses.astype(int)
    differ, beats = np.zeros((2, len(shown), len(shown)), dtype=bool)
    differ[first, second] = adjusted <= 1 - checks.level
    beats[first, second], beats[second, first] = wins > losses, losses > wins
    statistic, p_friedman, f, p_f = tests.friedman(places)
    result: dict[str, Any] = {
        "level": checks.level,
        "scenarios": n,
        "friedman": Friedman(
            statistic=statistic, p_value=p_friedman, iman_davenport=f, iman_davenport_p_value=p_f
        ),
        "critical_difference": tests.critical_difference(n, k, checks.level),
        "mean_ranks": {"method": pipeline.names(shown), "mean_rank": mean_rank[shown]},
        "equivalence": checks.equivalence,
        "pairs": {
            "a": pipeline.names(a),
            "b": pipeline.names(b),
            "wins": wins,
            "ties": n - wins - losses,
            "losses": losses,
            "p_value": p,
            "p_holm": adjusted,
            "significant": differ[first, second],
        },
        "groups": [pipeline.names(shown[list(run)]) for run in tests.undivided_runs(differ)],
        "cycles": [pipeline.names(shown[cycle]) for cycle in tests.cycles(beats)],
        "findings": list(_findings(pipeline, n, n_tested)),
    }
    winner = int(np.argmax(shown == pipeline.order[0]))
    undecided = np.delete(shown, winner)[~np.delete((differ | differ.T)[winner], winner)]
    statements = _statements(pipeline, result, pipeline.names(undecided), adjusted)
    return Significance.model_validate(result | {"statements": list(statements)})


def _pairwise(pipeline: Pipeline, combined: Losses, places: Floats) -> tuple[int, Floats]:
    """How many leaders are tested, and for the listed ones (p, Holm's p, wins, losses) by place."""
    (n, k), margin = places.shape, pipeline.plan.checks.equivalence
    cost = n**3 if n <= tests.EXACT_WILCOXON_UP_TO else 0
    most_pairs = pipeline.affordable(k * k, cost + 60 * n, _PAIR_BUDGET)
    n_tested = min(k, max(len(pipeline.leaders), int((2 * most_pairs) ** 0.5)))
    first, second = np.triu_indices(n_tested, 1)

    def compare(chunk: slice, _: np.random.Generator) -> Floats:
        a, b = pipeline.order[first[chunk]], pipeline.order[second[chunk]]
        # Ranks give the sign, so that a wholly failed cell loses even to the value that filled it.
        signs = np.sign(places[:, b] - places[:, a]).T
        sizes = np.maximum(combined.size[:, a], combined.size[:, b]).T
        magnitudes = np.abs(difference(combined[:, a], combined[:, b])).T
        decided = magnitudes > margin + TOLERANCE * sizes
        if combined.failed is not None:
            decided |= (combined.failed[:, a] != combined.failed[:, b]).T
        wins, losses = (((signs * side > 0) & decided).sum(1) for side in (1, -1))
        return np.stack([tests.wilcoxon(signs, Losses(magnitudes, sizes)), wins, losses])

    parts = chunked_map("Testing pairs", compare, len(first), n * n if cost else n)
    p, wins, losses = np.hstack(list(parts))
    adjusted, listed = holm(p, k * (k - 1) // 2), second < len(pipeline.leaders)
    table = np.zeros((4, len(pipeline.leaders), len(pipeline.leaders)))
    table[:, first[listed], second[listed]] = np.stack([p, adjusted, wins, losses])[:, listed]
    table[:, second[listed], first[listed]] = np.stack([p, adjusted, losses, wins])[:, listed]
    return n_tested, table


def _statements(
    pipeline: Pipeline, result: dict[str, Any], undecided: Names, adjusted: Floats
) -> Iterator[str]:
    friedman, alpha = result["friedman"], 1 - result["level"]
    if friedman.p_value is None:
        yield "All methods tie in every scenario, so there is nothing to test."
        return
    outcome = (
        "differ by more than chance" if friedman.p_value <= alpha else "could differ by chance"
    )
    yield (
        f"The methods' ranks over {result['scenarios']:,} scenarios {outcome} (Friedman test, "
        f"corrected for ties, {phrases.p_value(friedman.p_value)})."
    )
    winner = pipeline.names(pipeline.order[:1])[0]
    rival = "rival" if len(pipeline.leaders) == len(pipeline.order) else "other leader"
    versus = (
        f"cannot be told apart from {phrases.listing(undecided)}"
        if undecided
        else f"differs from every {rival}"
    )
    yield (
        f"{winner} {versus}; {int((adjusted <= alpha).sum()):,} of "
        f"{phrases.count(len(adjusted), 'pair')} differ (Wilcoxon tests with Holm's correction, "
        f"at {phrases.percent(alpha)})."
    )
    n_pairs = len(pipeline.order) * (len(pipeline.order) - 1) // 2
    if n_pairs * 2.0 ** (1 - result["scenarios"]) > alpha:
        yield (
            f"With {result['scenarios']} scenarios and {phrases.count(n_pairs, 'pair')} of "
            "methods, those tests could not find a difference however large it was."
        )
    for cycle in result["cycles"][:2]:
        chain = ", which beats ".join([*cycle[1:], cycle[0]])
        yield f"Majorities of scenarios go in a circle: {cycle[0]} beats {chain}."


def _findings(pipeline: Pipeline, n_used: int, n_tested: int) -> Iterator[Finding]:
    if n_tested < len(pipeline.order):
        yield info(
            "cut_down",
            f"Wilcoxon tests were run among the {n_tested:,} leaders. Holm's correction counts the "
            "other pairs as p = 1, which can only hide differences. --full tests all.",
        )
    counted = int((pipeline.weights > 0).sum())
    partly = f" They use the {n_used} scenarios that no method skips." if n_used < counted else ""
    yield info(
        "tests_weigh_equally",
        "The Friedman and Wilcoxon tests weigh scenarios equally, whatever the recipe's weights, "
        f"and Wilcoxon's drops zero differences.{partly}",
    )
