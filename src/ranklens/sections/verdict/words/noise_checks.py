"""What a check of noise found, as a clause."""

from ranklens.checks.evidence import Deficit, NoiseTests
from ranklens.context import Context
from ranklens.text import phrases
from ranklens.wording.designs import assumptions, condition


def noise_source(tests: NoiseTests | Deficit, context: Context) -> str:
    """Completes `within ...`, where the words that follow say what was assumed."""
    if tests.over == "replicates" and context.n_replicates == 1:
        return "the noise"
    return f"the noise between {context.unit_of(tests.over)}s"


def lead_in_doubt(tests: NoiseTests, rivals: str, noise: str, context: Context) -> str:
    """Completes `the ...`."""
    margin = context.plan.checks.equivalence
    if unless := tests.unless:
        clear = f"clearly more than {margin:g}" if margin else "clear"
        return f"lead over {rivals} is {clear} only if {condition(unless, context)}"
    picked = ""
    if tests.n_candidates > 2:
        picked = f", for the best of {tests.n_candidates:,} {context.nouns.methods}"
    if margin:
        return f"lead over {rivals} is not clearly more than {margin:g}, given {noise}{picked}"
    return f"lead over {rivals} is within {noise}{picked}"


def lead_untested(tests: NoiseTests, context: Context) -> str:
    """Completes `the ...`."""
    why = {
        "scenarios": f"for want of enough {context.unit}s in common",
        "replicates": "for want of enough runs in common",
        "votes": "since one cluster alone links them",
    }
    return f"lead over {phrases.listing(tests.untested, 3)} could not be tested, {why[tests.over]}"


def noise_in_words(tests: NoiseTests, context: Context) -> str:
    clauses = [_as_tested(tests, context)] if tests.p_value is not None else []
    if tests.untested:
        clauses.append(f"the {lead_untested(tests, context)}")
    return "; ".join(clauses)


def _as_tested(tests: NoiseTests, context: Context) -> str:
    p, noise = phrases.p_value(tests.p_value or 0), noise_source(tests, context)
    assumed = assumptions(tests.assumed, context)
    if tests.close:
        doubt = lead_in_doubt(tests, phrases.listing(tests.close, 3), noise, context)
        if tests.unless:
            return f"the {doubt} (then {p}, given {noise})"
        return f"the {doubt} ({p}{' for the first' if len(tests.close) > 1 else ''}, {assumed})"
    tested = [rival for rival in context.claim.beats if rival not in tests.untested]
    rivals = phrases.listing(tested) or f"every {'other ' if tests.untested else ''}rival"
    if context.claim.within > 1:
        rivals = "enough of its rivals"
    return f"{phrases.short(context.subject)}'s lead over {rivals} exceeds {noise} ({p}, {assumed})"
