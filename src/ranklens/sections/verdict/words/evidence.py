"""What each check found, as clauses without a capital or a full stop."""

from ranklens.checks.challenges import Setback
from ranklens.checks.evidence import (
    AlreadyTied,
    CheckResult,
    Deficit,
    Evidence,
    FalseClaim,
    Inapplicable,
    NoiseTests,
    OptionsSurvived,
    RemovalsSurvived,
    SelfServingFill,
    TiedUnderNoise,
    Tilt,
)
from ranklens.context import Context
from ranklens.sections.choices.words import NOT_VARIED_BECAUSE
from ranklens.sections.influence.words import removals_survived
from ranklens.sections.verdict.words.noise_checks import deficit_in_words, noise_in_words
from ranklens.sections.weights.words import least_tilt_in_words
from ranklens.text import phrases
from ranklens.text.nouns import axis_noun
from ranklens.wording.claims import changes_survived, setback_in_words, tied_methods

_ALTERNATIVE = {"scale": "scaling", "pool": "rule", "missing": "way of counting failed runs"}
_INAPPLICABLE = {
    "fixed_design": "the scenarios are a fixed design, not a sample",
    "no_other_analysis": "no other analysis would differ from the declared one",
    "same_order": "under this recipe the other options give the same order, whatever the values",
    "scored_alone": "under this recipe no method's score depends on its rivals",
    "no_weights": "there are no weights to vary",
    "fewer_than_three": "it needs at least three {axis}s that count",
    "none_removable": "no {axis} can be removed",
    "one_unit": "there are not two {axis} to compare",
    **NOT_VARIED_BECAUSE,
}
_FILL_SOURCES = {"itself": "its own successful runs", "only rival": "its only successful rival"}
_MOST_CLAUSES = 6


def check_in_words(check: CheckResult, context: Context) -> str:
    clauses = []
    for each in check.evidence:
        if isinstance(each, Setback):
            clauses += setback_in_words(each, context)
        else:
            clauses.append(in_words(each, context))
    if len(clauses) > _MOST_CLAUSES:
        clauses[_MOST_CLAUSES - 1 :] = [f"and there are {len(clauses) - _MOST_CLAUSES + 1:,} more"]
    return phrases.sentence("; ".join(clauses))


def in_words(evidence: Evidence, context: Context) -> str:
    nouns = context.nouns
    match evidence:
        case FalseClaim():
            return "the claim is false under the declared recipe"
        case Deficit():
            return deficit_in_words(evidence, context)
        case Tilt():
            return least_tilt_in_words(evidence, context)
        case AlreadyTied(axis):
            noun = nouns.of(axis_noun(axis))
            who = phrases.listing(tied_methods(context)) if context.claim.stated else "the winners"
            return f"{who} are level at the declared {noun} weights"
        case OptionsSurvived(changes):
            return changes_survived(changes, context)
        case SelfServingFill(method, scenarios, metrics, source):
            on = f"on {phrases.listing(metrics)} " if len(context.metrics) > 1 else ""
            return (
                f"{phrases.short(method)} has failed runs in "
                f"{phrases.named(nouns.scenario, scenarios)}, "
                f"whose values {on}were taken from {_FILL_SOURCES[source]}"
            )
        case RemovalsSurvived(axis, tried, wanted):
            return removals_survived(axis, tried, wanted, context)
        case NoiseTests():
            return noise_in_words(evidence, context)
        case TiedUnderNoise(over):
            tied = phrases.listing(tied_methods(context))
            only_errors = over == "replicates" and context.n_replicates == 1
            test = "test" if only_errors else f"test over {nouns.of(over)}"
            return f"{tied} are level, so no {test} can part them"
        case Inapplicable("cannot_run", choice):
            return f"no other {_ALTERNATIVE[choice]} can run"
        case Inapplicable(cause, axis):
            return nouns.of(_INAPPLICABLE[cause].format(axis=axis))
    raise NotImplementedError(evidence)
