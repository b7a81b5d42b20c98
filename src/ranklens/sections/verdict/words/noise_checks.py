"""What a check of noise found, as a clause."""

from collections.abc import Sequence

from ranklens.checks.evidence import Deficit, NoiseTests
from ranklens.context import Context
from ranklens.inference.assumptions import Assumption
from ranklens.text import phrases
from ranklens.wording.designs import assumptions, condition

# The outcomes of a test, from the one that leaves most open.
OPEN_FIRST = ("inconclusive", "conditional", "untested", "clear")


def noise_source(tests: NoiseTests | Deficit, context: Context) -> str:
    """Completes `within ...`, where the words that follow say what was assumed."""
    if tests.over == "replicates" and context.n_replicates == 1:
        return "the noise"
    return f"the noise between {context.unit_of(tests.over)}s"


def _not_clear(unless: Sequence[Assumption], noise: str, context: Context) -> str:
    """Completes `the lead ...`."""
    margin = context.plan.checks.equivalence
    clear = f"clearly more than {margin:g}" if margin else "clear"
    if unless:
        return f"is {clear} only if {condition(unless, context)}"
    return f"is not {clear}, given {noise}" if margin else f"is within {noise}"


def lead_in_doubt(tests: NoiseTests, rivals: str, noise: str, context: Context) -> str:
    """Completes `the ...`."""
    if tests.n_candidates > 2:
        noise += f", for the best of {tests.n_candidates:,} {context.nouns.methods}"
    return f"lead over {rivals} {_not_clear(tests.unless, noise, context)}"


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


def deficit_in_words(deficit: Deficit, context: Context) -> str:
    lead = f"{phrases.short(context.closest_rival)}'s lead over {phrases.short(context.subject)}"
    clause = f"{lead} {gap_against_noise(deficit, context)}"
    if deficit.outcome == "untested":
        return clause
    p = phrases.p_value(deficit.p_value)
    if (len(context.claim.beats) or context.n_methods - 1) > 1:
        p += " for this pair alone"
    if deficit.outcome == "conditional":
        return f"{clause} (then {p}, given {noise_source(deficit, context)})"
    return f"{clause} ({p}, {assumptions(deficit.assumed, context)})"


def gap_against_noise(deficit: Deficit, context: Context) -> str:
    """Completes `that gap ...`."""
    noise, margin = noise_source(deficit, context), context.plan.checks.equivalence
    if deficit.outcome == "clear":
        return f"is clearly more than {margin:g}, given {noise}" if margin else f"exceeds {noise}"
    if deficit.outcome == "untested":
        return f"could not be tested against {noise}"
    return _not_clear(deficit.unless, noise, context)
