"""What a false claim lacks: how sure its gap is, and which changes would make it true."""

from collections.abc import Iterator

from ranklens.checks.challenges import Setback
from ranklens.checks.evidence import Deficit, Evidence, Tilt
from ranklens.checks.judge import Judgement
from ranklens.context import Context
from ranklens.records.base import Statement
from ranklens.sections.verdict.words.noise_checks import noise_source
from ranklens.sections.weights.words import least_tilt_in_words
from ranklens.text import phrases
from ranklens.wording.claims import conditions_of
from ranklens.wording.designs import assumptions, condition

_LISTED_CHANGES = 3
# The outcome that leaves most open first.
_DOUBT = ("inconclusive", "conditional", "untested", "clear")


def deficit_in_words(deficit: Deficit, context: Context) -> str:
    lead = f"{phrases.short(context.closest_rival)}'s lead over {phrases.short(context.subject)}"
    clause = f"{lead} {_against_noise(deficit, context)}"
    if deficit.outcome == "untested":
        return clause
    p = phrases.p_value(deficit.p_value)
    if (len(context.claim.beats) or context.n_methods - 1) > 1:
        p += " for this pair alone"
    if deficit.outcome == "conditional":
        return f"{clause} (then {p}, given {noise_source(deficit, context)})"
    return f"{clause} ({p}, {assumptions(deficit.assumed, context)})"


def _against_noise(deficit: Deficit, context: Context) -> str:
    """Completes `that gap ...`."""
    noise, margin = noise_source(deficit, context), context.plan.checks.equivalence
    clear = f"clearly more than {margin:g}" if margin else "clear"
    match deficit.outcome:
        case "clear":
            return f"is {clear}, given {noise}" if margin else f"exceeds {noise}"
        case "conditional":
            return f"is {clear} only if {condition(deficit.unless, context)}"
        case "inconclusive":
            return f"is not {clear}, given {noise}" if margin else f"is within {noise}"
        case "untested":
            return f"could not be tested against {noise}"


def for_the_headline(judgement: Judgement, n_clauses: int, context: Context) -> str:
    """A sentence of up to this many clauses, to follow the one that says why it is false."""
    deficits = sorted(_deficits(judgement), key=lambda each: _DOUBT.index(each.outcome))
    clauses = [f"that gap {_against_noise(each, context)}" for each in deficits[:1]]
    if changes := _changes_that_make_it_true(judgement, context):
        clauses.append(f"the claim would hold {changes[0]}")
    else:
        tilts = [each for each in _tilts(judgement) if not each.enough]
        clauses += [least_tilt_in_words(each, context) for each in tilts[:1]]
    if not clauses:
        return ""
    return phrases.sentence(", and ".join(clauses[:n_clauses]))


def for_the_paragraph(judgement: Judgement, context: Context) -> Iterator[Statement]:
    for deficit in _deficits(judgement):
        yield Statement("gap", phrases.sentence(deficit_in_words(deficit, context)))
    if not judgement.noise_assessed and not context.tied:
        yield Statement("no_noise", "Noise was not assessed, so the gap may be chance.")
    changes = _changes_that_make_it_true(judgement, context)
    if more := len(changes[_LISTED_CHANGES:]):
        changes[_LISTED_CHANGES:] = [f"after {phrases.few(more, 'other change')}"]
    if changes:
        yield Statement("would_hold", f"The claim would hold {', or '.join(changes)}.")
    for tilt in _tilts(judgement)[:1]:
        text = phrases.sentence(least_tilt_in_words(tilt, context))
        yield Statement("would_hold", text)


def _evidence(judgement: Judgement) -> Iterator[Evidence]:
    return (each for check in judgement.checks.values() for each in check.evidence)


def _deficits(judgement: Judgement) -> list[Deficit]:
    return [each for each in _evidence(judgement) if isinstance(each, Deficit)]


def _tilts(judgement: Judgement) -> list[Tilt]:
    """Those that draw the subject level, the least first."""
    found = (each for each in _evidence(judgement) if isinstance(each, Tilt) and each.factor)
    return sorted(found, key=lambda tilt: tilt.factor or 0)


def _changes_that_make_it_true(judgement: Judgement, context: Context) -> list[str]:
    """Each completes `the claim would hold ...`."""
    found = (each for each in _evidence(judgement) if isinstance(each, Setback) and each.reversed)
    return [change for each in found for change in conditions_of(each, context)]
