"""What a check of noise found, as a clause."""

from ranklens import phrases
from ranklens.analyses.checks.evidence import NoiseTests
from ranklens.analyses.context import Context
from ranklens.wording.noise import assumptions


def noise_source(tests: NoiseTests, context: Context) -> str:
    """Completes `within ...`, where the words that follow say what was assumed."""
    if tests.over == "replicates" and context.n_replicates == 1:
        return "the noise"
    unit = context.unit if tests.over == "scenarios" else context.nouns.replicate
    return f"the noise between {unit}s"


def lead_in_doubt(rivals: str, noise: str, context: Context) -> str:
    """Completes `the ...`."""
    if margin := context.plan.checks.equivalence:
        return f"lead over {rivals} is not clearly more than {margin:g}, given {noise}"
    return f"lead over {rivals} is within {noise}"


def noise_in_words(tests: NoiseTests, context: Context) -> str:
    p, noise = phrases.p_value(tests.p_value), noise_source(tests, context)
    assumed = context.nouns.of(assumptions(tests.sets))
    if tests.close:
        doubt = lead_in_doubt(phrases.listing(tests.close, 3), noise, context)
        return f"the {doubt} ({p}{' for the first' if len(tests.close) > 1 else ''}, {assumed})"
    rivals = phrases.listing(context.claim.beats) or "every rival"
    if context.claim.within > 1:
        rivals = "enough of its rivals"
    return f"{phrases.short(context.subject)}'s lead over {rivals} exceeds {noise} ({p}, {assumed})"
