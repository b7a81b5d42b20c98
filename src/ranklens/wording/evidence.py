"""What each check found, as clauses without a capital or a full stop."""

from ranklens import phrases
from ranklens.analyses.checks.evidence import (
    Evidence,
    Inapplicable,
    LevelAlready,
    NoiseTests,
    OptionsSurvived,
    OtherRecipe,
    Removals,
    SelfServingFill,
    TiedUnderNoise,
    Tilt,
    WorstRunFill,
)
from ranklens.analyses.context import Context
from ranklens.wording.choices import NOT_VARIED_BECAUSE
from ranklens.wording.influence import removals_in_words
from ranklens.wording.recipes import flip_in_words
from ranklens.wording.weights import tilt_in_words

_ALTERNATIVE = {"scale": "scaling", "ties": "rule", "missing": "way of counting failed runs"}
_INAPPLICABLE = {
    "fixed_design": "the scenarios are a fixed design, not a sample",
    "no_weights": "there are no weights to vary",
    "fewer_than_three": "it needs at least three {axis}s that count",
    "none_removable": "no {axis} can be removed",
    "one_unit": "there are not two {axis} to compare",
    **NOT_VARIED_BECAUSE,
}
_FILL_SOURCES = {"itself": "its own successful runs", "only rival": "its only successful rival"}


def in_words(evidence: Evidence, context: Context) -> str:
    match evidence:
        case Tilt():
            return _tilt(evidence)
        case LevelAlready(axis):
            return f"the winners are level at the declared {axis} weights"
        case OtherRecipe(choice, option, winners, without):
            aside = f" (without {phrases.listing(without)}, which never succeeded)"
            return flip_in_words(choice, option, winners) + (aside if without else "")
        case WorstRunFill(winners):
            return (
                f"{phrases.first_place(winners)} if a failed run counts as the worst run in its "
                "scenario"
            )
        case OptionsSurvived(options):
            return f"the winner is the same with {phrases.named('the option', options, 8)}"
        case SelfServingFill(method, scenarios, metrics, source):
            on = f"on {phrases.listing(metrics)} " if len(context.metrics) > 1 else ""
            return (
                f"{method} has failed runs in {phrases.named('scenario', scenarios)}, whose "
                f"values {on}were taken from {_FILL_SOURCES[source]}"
            )
        case Removals():
            return removals_in_words(evidence)
        case NoiseTests():
            return _noise(evidence, context)
        case TiedUnderNoise(over):
            tied = phrases.listing(context.winners)
            return f"{tied} are level, so no test over {over} can part them"
        case Inapplicable("cannot_run", choice):
            return f"no other {_ALTERNATIVE[choice]} can run"
        case Inapplicable(cause, axis):
            return _INAPPLICABLE[cause].format(axis=axis)


def _tilt(tilt: Tilt) -> str:
    if tilt.factor is None:
        verb = "changes the winner" if tilt.exact else "was found to change the winner"
        return f"no tilt of the {tilt.axis} weights {verb}"
    condition = f"if {tilt_in_words(tilt.axis, tilt.factor, tilt.linear)}"
    if not tilt.enough:
        return f"{tilt.rival} draws level {condition}"
    return f"{'' if tilt.exact else 'in a search, '}{tilt.rival} draws level only {condition}"


def _noise(tests: NoiseTests, context: Context) -> str:
    p = phrases.p_value(tests.p_value)
    if not tests.close:
        return (
            f"{context.subject} beats every rival over the {tests.over} (paired tests, largest {p})"
        )
    against = f" against {tests.close[0]}" if len(tests.close) > 1 else ""
    return (
        f"{context.subject}'s lead over {phrases.listing(tests.close, 3)} is within the noise "
        f"between {tests.over} ({p}{against})"
    )
