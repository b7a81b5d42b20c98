"""The questions that ranklens asks where a default would decide the answer."""

from ranklens.context import Context
from ranklens.errors import Answer, Question
from ranklens.findings import Finding, warning
from ranklens.records.questions import Consequence, WinnerHasFewResults
from ranklens.tables.left_out import GroupsDecide, LoneScenariosDecide
from ranklens.tables.questions import (
    CannotBeToldApart,
    MissingResultsDecide,
    ScalesDecide,
)
from ranklens.text import phrases
from ranklens.wording.recipes import change_in_words

Deciding = (
    GroupsDecide | LoneScenariosDecide | MissingResultsDecide | ScalesDecide | WinnerHasFewResults
)


def question(found: Deciding, context: Context) -> Question:
    if isinstance(found, GroupsDecide):
        return _on_groups(found, context)
    if isinstance(found, LoneScenariosDecide):
        return _on_lone_scenarios(found, context)
    if isinstance(found, WinnerHasFewResults):
        return _on_few_results(found, context)
    answers = [
        Answer({choice: option}, _gives(each, choice, option, context))
        for (choice, option), each in found.consequences.items()
    ]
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


def _on_groups(found: GroupsDecide, context: Context) -> Question:
    by_group, by_task = _result(found.by_group, context), _result(found.by_task, context)
    answers = [
        Answer({"groups": ["group"]}, f"{by_group} (once, as the harness scores it)"),
        Answer({"scenario_weights": "equal"}, f"{by_task} (once for each task)"),
    ]
    return Question("How often does a group of tasks count?", answers)


def _on_lone_scenarios(found: LoneScenariosDecide, context: Context) -> Question:
    answers = [
        Answer(
            {"missing": policy} | ({"penalty": found.penalties} if policy == "penalty" else {}),
            _gives(outcome, "missing", policy, context),
        )
        for policy, outcome in found.outcomes.items()
    ]
    return Question(
        f"Only one method has rows in {phrases.named(context.nouns.scenario, found.scenarios)}, "
        "and to leave out what the others lack decides this. How should their gaps count?",
        answers,
    )


def _on_few_results(found: WinnerHasFewResults, context: Context) -> Question:
    answers, noun = [], "vote" if context.n_votes else "result"
    for fewest, outcome in found.outcomes.items():
        change = f"methods with fewer {noun}s are set aside" if fewest else "every method is ranked"
        answers.append(Answer({"min_results": fewest}, f"{_result(outcome, context)} ({change})"))
    return Question(
        f"{phrases.short(found.method)} is first on {phrases.count(found.n_results, noun)}, "
        f"where the median method has {found.median:,g}. Should a method with so few be ranked?",
        answers,
    )


def _gives(consequence: Consequence, choice: str, option: str, context: Context) -> str:
    return f"{_result(consequence, context)} ({change_in_words(choice, option, context.nouns)})"


def _result(outcome: Consequence, context: Context) -> str:
    if context.claim.stated:
        return f"the claim is {'true' if outcome.claim_holds else 'false'}"
    return phrases.first_place(outcome.winners)


def cannot_be_told_apart(found: CannotBeToldApart, context: Context) -> Finding:
    return warning(
        "readings_differ",
        f"{phrases.short(context.subject)} and {phrases.listing(found.rivals)} change places on "
        "the results that they share, by no more than noise.",
    )
