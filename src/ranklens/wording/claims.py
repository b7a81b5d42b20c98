"""The claim in words, and what it takes to overturn it."""

from collections.abc import Sequence

from ranklens.checks.challenges import Setback
from ranklens.context import Context
from ranklens.core.stages.choices import CHOICES
from ranklens.sections.verdict.result import ClaimMade
from ranklens.text import phrases
from ranklens.wording.recipes import change_in_words
from ranklens.wording.votes import CHANGES, vote_change_in_words

_LISTED_REMOVALS = 2


def as_clause(claim: ClaimMade, verb: str = "beats") -> str:
    """`B is in the top 3`, or `B beats C and D`."""
    subject = phrases.short(claim.method)
    if not claim.beats:
        return (
            f"{subject} is first"
            if claim.within == 1
            else f"{subject} is in the top {claim.within:,}"
        )
    exceptions = f"all but {claim.within - 1:,} of " if claim.within > 1 else ""
    return f"{subject} {verb} {exceptions}{phrases.listing(claim.beats)}"


def changes_it(context: Context) -> str:
    """Completes `No removal ...`."""
    if not context.claim.true:
        return "makes the claim true"
    return "overturns the claim" if context.claim.stated else "changes the winner"


def is_unchanged(context: Context) -> str:
    if not context.claim.true:
        return "the claim stays false"
    return "the claim holds" if context.claim.stated else "the winner is the same"


def for_the_last_place(context: Context) -> str:
    """Under a claim to a top rank, a rival may draw level higher up without breaking it."""
    within = context.claim.within
    return f" for rank {within:,}" if within > 1 and not context.claim.beats else ""


def catches_up_with(rival: str, context: Context) -> str:
    """`B draws level`. If the claim is false, it is the subject that catches up."""
    if context.claim.true:
        return f"{phrases.short(rival)} draws level{for_the_last_place(context)}"
    return f"{phrases.short(context.subject)} draws level with {phrases.short(rival)}"


def ahead_and_behind(rival: str, context: Context) -> tuple[str, str]:
    """The subject and a rival that stands in the way of a flip, as they are shown."""
    subject, other = phrases.short(context.subject), phrases.short(rival)
    return (subject, other) if context.claim.true else (other, subject)


def catches_up(rival: str, context: Context) -> str:
    """Completes `That lets ...`."""
    ahead, behind = ahead_and_behind(rival, context)
    if not context.claim.true:
        return f"{behind} draw level with or pass {ahead}"
    return f"{behind} draw level or pass{for_the_last_place(context)}"


def changes_survived(changes: Sequence[tuple[str, str]], context: Context) -> str:
    """Each is a choice and its option, or a change to the analysis of votes and its column."""
    if changes[0][0] in CHANGES:
        each = [f"if {vote_change_in_words(*change)}" for change in changes]
        return f"{is_unchanged(context)} {phrases.joined(each, 'or')}"
    options = dict.fromkeys(option for _, option in changes)
    return f"{is_unchanged(context)} with {phrases.named('the option', options, 8)}"


def has_one_challenger(context: Context) -> bool:
    """Whether it takes only one pair drawing level to flip the claim."""
    claim = context.claim
    return claim.within == (1 if claim.true else len(claim.beats) or context.n_methods - 1)


def tied_methods(context: Context) -> tuple[str, ...]:
    """For a claim that is level."""
    return (context.subject, context.closest_rival) if context.claim.stated else context.winners


def already_tied(context: Context) -> str:
    return f"{phrases.listing(tied_methods(context))} are level already"


def outcome(setback: Setback, context: Context) -> str:
    """`B is first`, `C passes B`, or `the claim would hold`."""
    by, subject = setback.by, phrases.short(context.subject)
    if not context.claim.stated:
        return phrases.first_place(by)
    if not context.claim.true:
        catching_up = f"{subject} draws level with {phrases.listing(by)}"
        return "the claim would hold" if setback.reversed else catching_up
    one = len(by) == 1
    passes, draws = ("passes", "draws level with") if one else ("pass", "draw level with")
    verb = passes if setback.ahead == by else f"{draws} or {passes}" if setback.ahead else draws
    return f"{phrases.listing(by)} {verb} {subject}"


def conditions_of(setback: Setback, context: Context) -> list[str]:
    """Each completes `B is first ...`."""
    kind, labels, nouns = setback.kind, setback.labels, context.nouns
    if kind in CHOICES:
        return [f"if {change_in_words(kind, option, nouns)}" for option in labels]
    if kind in CHANGES:
        return [f"if {vote_change_in_words(kind, column)}" for column in labels]
    if kind == "worst_run":
        return [f"if a failed run counts as the worst run in its {nouns.scenario}"]
    if kind == "survivors":
        change = change_in_words("missing", labels[0], nouns)
        return [f"if {change}, along with the {nouns.methods} that never succeeded"]
    noun = "" if kind == "method" else f"{nouns.of(kind)} "
    if len(labels) > _LISTED_REMOVALS:
        return [
            f"without any one of {len(labels):,} {nouns.of(kind)}s, "
            f"such as {phrases.short(labels[0])}"
        ]
    return [f"without {noun}{phrases.listing(labels, last='or')}"]


def setback_in_words(setback: Setback, context: Context) -> list[str]:
    """A clause for each change."""
    happens = outcome(setback, context)
    return [f"{happens} {condition}" for condition in conditions_of(setback, context)]
