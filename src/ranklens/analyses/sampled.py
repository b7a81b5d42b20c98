"""How often each method wins under random weights around the declared ones."""

import numpy as np

from ranklens import phrases
from ranklens.analyses.levers import Lever
from ranklens.analyses.results import Record
from ranklens.core.stats.sampling import acceptability

# Dirichlet(c π), unlike a flat Dirichlet, is unchanged when a scenario is listed twice.
CONCENTRATIONS = (2, 10, 50)
_CENTRAL_ENTRIES = 50_000


class Sampled(Record):
    concentration: float
    draws: int
    win_share: dict[str, float]
    # The largest Monte Carlo standard error of a win share.
    standard_error: float
    # For each leader, its share of draws in first place, in second place, and so on.
    acceptability: dict[str, tuple[float, ...]]
    # For the most frequent winners, the mean of the weights with which they win.
    central_weights: dict[str, dict[str, float]]


def sampled_weights(lever: Lever) -> list[Sampled]:
    pipeline, audit = lever.pipeline, lever.pipeline.plan.audit
    budget = 2e9 if lever.linear else 5e7
    draws = pipeline.affordable(audit.resamples, lever.cost, budget, least=100)
    dominated = None
    if not lever.linear:
        dominated = np.any([lever.dominated_by(m) for m in pipeline.leaders], 0) & ~pipeline.winning
    results = []
    for concentration in CONCENTRATIONS:
        drawn = acceptability(
            lever.score,
            concentration * lever.weights,
            n_draws=draws,
            n_places=len(pipeline.leaders),
            seed=audit.seed,
            cost=lever.cost,
            terms=lever.terms if lever.linear else None,
            dominated=dominated,
        )
        share = drawn.places[:, 0]
        frequent = np.argsort(-share, kind="stable")[: np.count_nonzero(share)]
        frequent = frequent[: min(audit.top, max(1, _CENTRAL_ENTRIES // len(lever.labels)))]
        names = pipeline.bench.methods
        results.append(
            Sampled(
                concentration=concentration,
                draws=draws,
                win_share={names[m]: share[m] for m in pipeline.order},
                standard_error=np.sqrt(np.abs(share * (1 - share)).max() / draws),
                acceptability={names[m]: drawn.places[m].tolist() for m in pipeline.leaders},
                central_weights={
                    names[m]: dict(
                        zip(lever.labels, drawn.central_weights[m].tolist(), strict=True)
                    )
                    for m in frequent
                },
            )
        )
    return results


def sampled_statement(lever: Lever, sampled: list[Sampled]) -> str:
    winner = lever.pipeline.names(lever.pipeline.order[:1])[0]
    wide, middle, narrow = (phrases.percent(each.win_share[winner]) for each in sampled)
    error = phrases.number(100 * max(each.standard_error for each in sampled), 2)
    return (
        f"With random {lever.noun} weights, {winner} wins {narrow} of draws near the declared "
        f"weights, {middle} further out and {wide} far from them (sampled, {sampled[0].draws:,} "
        f"draws each; standard error up to {error} points)."
    )
