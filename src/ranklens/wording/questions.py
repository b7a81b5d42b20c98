"""The questions that ranklens asks where a default would decide the answer."""

from ranklens import phrases
from ranklens.analyses.context import Context
from ranklens.analyses.questions import (
    CannotBeToldApart,
    MissingResultsDecide,
    Reading,
    ScalesDecide,
)
from ranklens.errors import Answer, Question
from ranklens.findings import Finding, warning
from ranklens.wording.recipes import change_in_words


def question(found: MissingResultsDecide | ScalesDecide, context: Context) -> Question:
    answers = [Answer(each.options, _gives(each, context)) for each in found.readings]
    if isinstance(found, MissingResultsDecide):
        ahead, behind = phrases.short(found.ahead), phrases.short(found.behind)
        return Question(
            f"Missing results decide this. {ahead} is ahead of {behind} on the results that both "
            "have, but not once the gaps are counted. How should they count?",
            answers,
        )
    (small, low), (large, high) = found.smallest, found.largest
    return Question(
        f"The {context.nouns.scenarios} are on different scales: values are near "
        f"{phrases.number(low, 2)} in {phrases.short(small)} and near {phrases.number(high, 2)} in "
        f"{phrases.short(large)}, so the largest decide the mean. How should they be compared?",
        answers,
    )


def _gives(reading: Reading, context: Context) -> str:
    ((choice, option),) = reading.options.items()
    result = phrases.first_place(reading.winners)
    if context.claim.stated:
        result = f"the claim is {'true' if reading.claim_holds else 'false'}"
    return f"{result} ({change_in_words(choice, option, context.nouns)})"


def cannot_be_told_apart(found: CannotBeToldApart, context: Context) -> Finding:
    return warning(
        "readings_differ",
        f"{phrases.short(context.subject)} and {phrases.listing(found.rivals)} change places on "
        "the results that they share, by no more than noise.",
    )
