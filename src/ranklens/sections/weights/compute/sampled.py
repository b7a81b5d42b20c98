"""How often each method wins under random weights around the declared ones."""

import numpy as np

from ranklens.core.stats.sampling import acceptability
from ranklens.engine import Claim
from ranklens.engine.levers import Lever
from ranklens.sections.weights.result import Sampled

# Dirichlet(c π), unlike a flat Dirichlet, is unchanged when a scenario is listed twice.
CONCENTRATIONS = (2, 10, 50)
_CENTRAL_ENTRIES = 50_000


def sampled_weights(lever: Lever, claim: Claim) -> tuple[Sampled, ...]:
    baseline, budget = lever.baseline, lever.baseline.budget
    allowance = 2e9 if lever.linear else 5e7
    draws = lever.affords(budget.resamples, allowance, least=100)
    dominated = None
    if not lever.linear:
        dominated = np.any([lever.dominated_by(m) for m in baseline.leaders], 0) & (
            baseline.places > 1
        )
    results = []
    for concentration in CONCENTRATIONS:
        drawn = acceptability(
            lever.score,
            concentration * lever.weights,
            n_draws=draws,
            n_places=len(baseline.leaders),
            seed=budget.seed,
            room=lever.cost.room,
            terms=lever.terms if lever.linear else None,
            dominated=dominated,
            holds=claim.holds if claim.stated else None,
        )
        share = drawn.places[:, 0]
        frequent = np.argsort(-share, kind="stable")[: np.count_nonzero(share)]
        frequent = frequent[: min(budget.top, max(1, _CENTRAL_ENTRIES // len(lever.labels)))]
        names = baseline.bench.methods
        results.append(
            Sampled(
                concentration=concentration,
                draws=draws,
                claim_share=drawn.holding if claim.stated else None,
                win_share={names[m]: share[m] for m in baseline.order},
                standard_error=np.sqrt(np.abs(share * (1 - share)).max() / draws),
                acceptability={names[m]: drawn.places[m].tolist() for m in baseline.leaders},
                central_weights={
                    names[m]: dict(
                        zip(lever.labels, drawn.central_weights[m].tolist(), strict=True)
                    )
                    for m in frequent
                },
            )
        )
    return tuple(results)
