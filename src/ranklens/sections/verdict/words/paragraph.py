"""The verdict as a paragraph for a paper, with the conditions that the claim must carry."""

from collections.abc import Iterator, Sequence

from ranklens.checks.challenges import Setback
from ranklens.checks.evidence import NoiseTests, RemovalsSurvived, SelfServingFill, Tilt
from ranklens.checks.judge import Judgement
from ranklens.context import Context
from ranklens.core.stages.choices import CHOICES
from ranklens.findings import Finding
from ranklens.records.base import Names, Statement
from ranklens.sections.ordering.words import challenge_name
from ranklens.sections.ranking.words.ranking import first_place, where_it_loses
from ranklens.sections.verdict.words.evidence import in_words
from ranklens.sections.verdict.words.false_claim import for_the_paragraph
from ranklens.sections.verdict.words.headline import why_false
from ranklens.sections.verdict.words.noise_checks import noise_source
from ranklens.text import phrases
from ranklens.wording.claims import as_clause, conditions_of, outcome
from ranklens.wording.designs import assumptions
from ranklens.wording.limits import removed_noun
from ranklens.wording.recipes import metrics_in_words, policy_in_words, the_shift, weights_in_words
from ranklens.wording.votes import rating_in_words

_CONDITIONS_FOR_EACH = 2
# Warnings that need no place in a paper, because a check has tested what they warn of.
_TESTED_BY_A_CHECK = (
    "failed_runs",
    "replicates_differ",
    "scale_assumed",
    "dependence_unstated",
    "lead_is_conditional",
)
# Shorter forms of the other warnings, without their remedies. Any other is carried as it is.
_FOR_A_PAPER = {
    "departure": "This analysis departs from its plan.",
    "scales_differ": "A few scenarios with a large spread decide the mean.",
    "trait_shares": "Each scenario has its trait's weight, so levels with more of them count more.",
    "outside_anchors": "Scaled values below 0 or above 1 were not clipped.",
    "mean_of_ratios": "A mean of ratios depends on which method is the reference.",
    "power_under_null": "Where the truth is 0, false rejections were counted as power.",
    "penalty_unused": "The stated penalties do not cover all failed runs, and were not used.",
}


def paragraph(
    judgement: Judgement, findings: Sequence[Finding], context: Context
) -> Iterator[Statement]:
    yield Statement("claim", _conditional_claim(context), priority=0)
    yield Statement("basis", rating_in_words(context) if context.n_votes else _basis(context))
    if context.claim.true:
        if survived := _survived(judgement, context):
            what = "The claim" if context.claim.stated else "The result"
            yield Statement("survives", f"{what} survives {phrases.joined(survived)}.")
        for at, clause in enumerate(_against(judgement, context)):
            yield Statement("however", phrases.sentence(clause) if at else f"However, {clause}.")
        if not judgement.noise_assessed:
            yield Statement("no_noise", "Noise was not assessed, so the lead may be chance.")
    else:
        yield from for_the_paragraph(judgement, context)
    for text in dict.fromkeys(_warnings(judgement, findings, context)):
        yield Statement("warning", text)
    if context.n_counted > 1 or len(context.metrics) > 1:
        yield Statement("defeats", where_it_loses(context))


def _scope(context: Context) -> str:
    if context.n_votes:
        return f"By these {context.n_votes:,} votes" if context.n_votes > 1 else "By this one vote"
    n, nouns = context.n_counted, context.nouns
    weights = weights_in_words("scenario_weights", context.recipe.scenario_weights)
    if context.n_groups:
        return f"Under these {n:,} {nouns.scenarios} in {context.n_groups:,} groups, with {weights}"
    if n > 1:
        return f"Under these {n:,} {nouns.scenarios} and {weights}"
    return f"In this one {nouns.scenario}"


def _conditional_claim(context: Context) -> str:
    scope, claim = _scope(context), context.claim
    if not claim.stated:
        return f"{scope}, {first_place(context)}."
    direction = f"({context.better} is better)"
    if not claim.true:
        refuted = f"it is not true that {as_clause(context.claim)}: {why_false(context)}"
        return f"{scope}, {refuted} {direction}."
    scores = [context.scores[method] for method in (context.subject, context.closest_rival)]
    own, other = phrases.numbers_apart(scores)
    rival = phrases.short(context.closest_rival)
    # Whether it also beats them is for the checks to say.
    is_ahead = as_clause(context.claim, "is ahead of")
    return f"{scope}, {is_ahead}, with {own} against {other} for {rival} {direction}."


def _basis(context: Context) -> str:
    recipe, basis = context.recipe, metrics_in_words(context)
    if len(context.metrics) > 1:
        weights = weights_in_words("metric_weights", recipe.metric_weights)
        basis += f", combined by {CHOICES['combine'][recipe.combine].words} with {weights}"
    pooled = (
        f"{CHOICES['pool'][recipe.pool].words}{the_shift(context)} over {context.nouns.scenarios}, "
    )
    return f"The score is {pooled if context.pool_matters else ''}based on {basis}."


def _survived(judgement: Judgement, context: Context) -> list[str]:
    survived = []
    for name, check in judgement.checks.items():
        if check.status != "holds":
            continue
        match check.evidence[0]:
            case Tilt():
                words = (
                    f"any tilt of the weights of less than {context.plan.checks.min_tilt:g}-fold"
                )
            case RemovalsSurvived():
                axes = (each.axis for each in check.evidence if isinstance(each, RemovalsSurvived))
                nouns = [context.nouns.of(removed_noun(axis)) for axis in axes]
                words = f"removing any one {phrases.joined(nouns, 'or')}"
            case NoiseTests() as tests:
                assumed = assumptions(tests.assumed, context)
                words = f"{noise_source(tests, context)} ({assumed})"
            case _:
                words = challenge_name(name, context)
        survived.append(words if check.exhaustive else f"{words} (as far as was searched)")
    return survived


def _against(judgement: Judgement, context: Context) -> Iterator[str]:
    """Each rival that can overturn the claim is named once, with the changes that let it."""
    by_rivals: dict[Names, list[Setback]] = {}
    for setback in judgement.evidence(Setback):
        by_rivals.setdefault(setback.by, []).append(setback)
    named: set[str] = set()
    for by in sorted(by_rivals, key=len):
        # A tie between methods that have each had their say adds nothing.
        if set(by) - named - {context.subject} or len(by) == 1:
            yield _ways_to_overturn(by_rivals[by], context)
        named.update(by)
    failing = (check for check in judgement.checks.values() if check.status == "fails")
    # Tied winners are level and never significantly apart, which needs no saying.
    for evidence in (each for check in failing for each in check.evidence):
        match evidence:
            case Tilt(rival=rival) if rival not in named:
                yield in_words(evidence, context)
            case NoiseTests() | SelfServingFill(wholly=True):
                yield in_words(evidence, context)


def _ways_to_overturn(setbacks: list[Setback], context: Context) -> str:
    reversing = [each for each in setbacks if each.reversed] or setbacks
    # One change of each kind says more than several options of one choice.
    alike = (each for each in reversing if each.ahead == reversing[0].ahead)
    shown = [conditions_of(each, context)[0] for each in alike][:_CONDITIONS_FOR_EACH]
    if more := sum(len(conditions_of(each, context)) for each in reversing) - len(shown):
        shown.append(f"after {phrases.few(more, 'other change')}")
    return f"{outcome(reversing[0], context)} {', or '.join(shown)}"


def _warnings(judgement: Judgement, findings: Sequence[Finding], context: Context) -> Iterator[str]:
    if context.n_failed_runs:
        failed = phrases.count(context.n_failed_runs, "failed run")
        yield f"There {'was' if context.n_failed_runs == 1 else 'were'} {failed}."
        yield phrases.sentence(policy_in_words(context))
    for fill in judgement.evidence(SelfServingFill):
        if not fill.wholly:
            yield f"{in_words(fill, context)}."
    for finding in findings:
        if finding.severity == "warning" and finding.code not in _TESTED_BY_A_CHECK:
            known = _FOR_A_PAPER.get(finding.code)
            yield context.nouns.of(known) if known else finding.fact
