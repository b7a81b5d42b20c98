"""What must be stated along with a witness, so that it meets no question and the same claim."""

import numpy as np

from ranklens.engine import Baseline, Claim
from ranklens.engine.circumstances import could_differ_in_scale


def witness_settings(baseline: Baseline, claim: Claim) -> dict[str, str | int]:
    """The defaults that the audit went by, where a change could make them decide or move them.

    A witness lies where two methods are level, so there almost any default decides the answer.
    """
    return _defaults_in_question(baseline) | _parts_that_follow_the_ranking(baseline, claim)


def _defaults_in_question(baseline: Baseline) -> dict[str, str | int]:
    declared, settings = baseline.pipeline, dict[str, str | int]()
    states = declared.inputs.states
    if not states("missing") and np.any(baseline.lacking):
        settings["missing"] = declared.recipe.missing
    if not (states("pool") or states("scale")) and could_differ_in_scale(baseline):
        settings["pool"] = declared.recipe.pool
    return settings


def _parts_that_follow_the_ranking(baseline: Baseline, claim: Claim) -> dict[str, str | int]:
    """An unnamed subject is whoever wins, and a subject alone claims whichever rank it has."""
    stated = baseline.plan.claim
    if claim.stated and stated.method is None:
        return {"claim": baseline.name(claim.subject)}
    if claim.stated and not (stated.beats or stated.within):
        return {"within": claim.within}
    return {}
