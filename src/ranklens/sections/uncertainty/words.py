"""What the noise between replicates or scenarios leaves open."""

from collections.abc import Iterator

import polars as pl

from ranklens.context import Context
from ranklens.core.stages.pooling import POOLS
from ranklens.findings import Finding, warning
from ranklens.inference.assumptions import Assumption
from ranklens.records.base import Statement
from ranklens.sections.uncertainty.compute import ConfidenceCaveat
from ranklens.sections.uncertainty.result import RankSets, Uncertainty
from ranklens.text import phrases
from ranklens.wording.designs import assumptions, what_settles_it
from ranklens.wording.limits import cut_downs

_ERRORS: dict[Assumption, str] = {
    "reported_errors": "the reported errors",
    "sampled_items": "the noise between test items",
}


def of_uncertainty(result: Uncertainty, context: Context) -> Uncertainty:
    replicates = result.replicates and of_rank_sets(result.replicates, "replicates", context)
    scenarios = result.scenarios and of_rank_sets(result.scenarios, "scenarios", context)
    sample_first = (
        (replicates, scenarios) if result.resample == "replicates" else (scenarios, replicates)
    )
    votes = result.votes and of_rank_sets(result.votes, "votes", context)
    parts = [part for part in (*sample_first, votes) if part]
    return result.saying(
        [each for part in parts for each in part.sentences],
        dict.fromkeys(each for part in parts for each in part.findings),
        replicates=replicates,
        scenarios=scenarios,
        votes=votes,
    )


def of_rank_sets(sets: RankSets, over: str, context: Context) -> RankSets:
    fixed_design = over == "scenarios" and context.plan.data.resample == "replicates"
    besides: Assumption | None = None
    if fixed_design:
        opening, besides = "If the scenarios were a sample", "sampled_scenarios"
    elif besides := source_of_errors(sets):
        opening = f"Given {_ERRORS[besides]}"
    else:
        opening = f"Given the noise between {over}"
    brackets = [f"{phrases.percent(sets.level)} confidence"]
    if assumed := assumptions((each for each in sets.assumed if each != besides), context):
        brackets.append(assumed)
    text = (
        f"{context.nouns.of(opening)}, {_possible_winners(sets, context)} ({', '.join(brackets)})."
    )
    if len(sets.spans) and not fixed_design:
        sentences = [Statement(f"rank_sets_{over}", _too_few(sets, context), 1)]
    else:
        sentences = [Statement(f"rank_sets_{over}", text + _one_by_one(sets, context))]
    if fixed_design:
        return sets.saying(sentences, cut_downs(sets.caveats))
    findings = [*_doubts(sets, over, context), *what_settles_it(sets.holds_unless, context)]
    return sets.saying(
        [*sentences, *_disasters(sets, over, context)], [*findings, *cut_downs(sets.caveats)]
    )


def source_of_errors(sets: RankSets) -> Assumption | None:
    """Where the noise comes from, if no cell has several runs."""
    if set(sets.assumed) & {"independent", "shared", "folds"}:
        return None
    return next((name for name in _ERRORS if name in sets.assumed), None)


def errors_in_words(context: Context) -> str:
    return _ERRORS["sampled_items" if context.plan.data.items else "reported_errors"]


def _too_few(sets: RankSets, context: Context) -> str:
    nouns, subject = context.nouns, phrases.short(context.subject)
    _, best, worst = sets.spans.filter(method=context.subject).row(0)
    span = (
        f"has rank {best:,} in all" if best == worst else f"ranks from {best:,} to {worst:,} across"
    )
    return (
        f"The {sets.units:,} {context.unit}s are too few to rank {context.n_methods:,} "
        f"{nouns.methods} by: for a typical {nouns.method}, the noise between them leaves over "
        f"half of all ranks possible. As a description only, {subject} {span} the "
        f"{nouns.scenarios}."
    )


def _possible_winners(sets: RankSets, context: Context) -> str:
    possible, subject = sets.possible_winners, context.subject
    all_tested = len(sets.own_ranks) == context.n_methods
    if len(possible) == 1:
        among = "" if all_tested else f"of the {len(sets.own_ranks):,} that were tested, "
        first = f"{among}only {phrases.short(possible[0])} can be first"
    else:
        how_many = f"{'' if all_tested else 'at least '}{len(possible):,} {context.nouns.methods}"
        first = f"{how_many} could truly be first ({phrases.listing(possible)})"
    _, best, worst = sets.own_ranks.filter(method=subject).row(0)
    if possible == (subject,):
        return first
    if best == worst:
        return f"{first}, and {phrases.short(subject)} has rank {best:,}"
    return f"{first}, and {phrases.short(subject)} could rank from {best:,} to {worst:,}"


def _one_by_one(sets: RankSets, context: Context) -> str:
    """Explains why more methods could be first than the checks leave in doubt."""
    beaten = sets.winner_tests.filter(pl.col("lead") > 0, pl.col("p_value") <= 1 - sets.level)
    n_unbeaten = context.n_methods - 1 - len(beaten)
    if context.claim.stated or len(sets.possible_winners) <= 1 + 2 * n_unbeaten:
        return ""
    whom = f"all but {n_unbeaten:,}" if n_unbeaten else "each"
    return (
        " That is corrected for the number of rivals; tested one by one, "
        f"{phrases.short(context.subject)} beats {whom} of them."
    )


def _disasters(sets: RankSets, over: str, context: Context) -> Iterator[Statement]:
    if (n := sets.disasters_to_undo) is None:
        return
    # "One more seed" could be read as one in every scenario.
    replicate = "run" if context.n_counted > 1 else context.nouns.replicate
    units = phrases.count(n, f"more {context.unit if over == 'scenarios' else replicate}")
    yield Statement(
        f"disasters_{over}",
        f"No test can see a rare disaster that the sample lacks: {'about ' if n > 1 else ''}{units}"
        f" on which {phrases.short(context.subject)} had the worst possible "
        f"{phrases.short(context.metrics[0].name)} would undo its lead.",
    )


def _doubts(sets: RankSets, over: str, context: Context) -> Iterator[Finding]:
    doubts = [_doubt(each, context) for each in sets.caveats if isinstance(each, ConfidenceCaveat)]
    if doubts:
        message = f"The confidence level over {over} is not guaranteed: {'; '.join(doubts)}."
        yield warning("level_not_guaranteed", context.nouns.of(message))


def _doubt(doubt: ConfidenceCaveat, context: Context) -> str:
    n = int(doubt.number)
    return {
        "few_units": f"there are only {n}{' clusters' if context.plan.data.cluster_column else ''}",
        "uneven_weights": f"the weights are so uneven that the {context.n_counted:,} scenarios "
        f"carry as much evidence as {doubt.number:.2g} equally weighted ones",
        "no_mean": f"the standard error of {POOLS[context.recipe.pool].words} is rough",
        "few_runs": f"a typical method has only {n} in a scenario",
        "single_runs": f"nothing shows the noise of {phrases.count(n, 'result')} from a single run",
        "refusals": f"the recipe cannot run on {n} of {doubt.out_of} resamples",
    }[doubt.reason]
