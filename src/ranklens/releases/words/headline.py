"""The answer in at most 60 words: who is first and why, whether that is noise, who got worse."""

from collections.abc import Collection
from itertools import pairwise

import polars as pl

from ranklens.checks.evidence import NoiseTests
from ranklens.context import Context
from ranklens.records.base import Names
from ranklens.releases.release import Release
from ranklens.releases.result import DiffRecord
from ranklens.releases.words.changes import (
    better_elsewhere,
    extent_of_worse,
    methods_that_got_worse,
    newly_failed_runs,
    results_were_revised,
    revision_in_words,
    values_in_words,
    what_changed,
)
from ranklens.sections.verdict.words.noise_checks import lead_in_doubt, lead_untested, noise_source
from ranklens.text import phrases
from ranklens.text.nouns import Nouns
from ranklens.wording.claims import as_clause

# The outcome and the tests of each check of noise.
Noise = Collection[tuple[str, NoiseTests]]
_MOST_WORDS = 60
_MOST_DOUBTFUL_FIRST = ("inconclusive", "conditional", "untested", "holds")


def headline(diff: DiffRecord, old: Release, new: Release, noise: Noise, nouns: Nouns) -> str:
    changed = what_changed(diff, nouns)
    if not changed:
        winners = f" {phrases.first_place(diff.new.winners)}." if diff.has_ranks else ""
        return f"Nothing changed.{winners}"
    summary, worse = phrases.sentence(phrases.joined(changed)), _got_worse(diff, nouns)
    failed = newly_failed_runs(diff, 1)
    if not diff.has_ranks:
        left_open = "" if diff.ranked else "Who is first depends on a choice that is not stated."
        worse = worse or "No result got worse."
        return _fitting([(worse, 0), (failed, 1), (summary, 3), (left_open, 2)])
    first, context, lead = _first_place(diff, nouns), new.context, ""
    if context and context.claim.stated:
        lead = _of_the_claim(old.context, context, noise)
    elif context and not context.tied and diff.winner_changed:
        lead = f"{phrases.short(context.subject)}'s {_lead(context, noise)}."
    elif context and not context.tied:
        first += f", {_and_or_but(noise)} its {_lead(context, noise)}"
    if _n_words(first) > _MOST_WORDS:
        first = phrases.first_place(diff.new.winners)
    # The cause says it all where only one thing changed.
    is_said = diff.winner_changed and len(changed) == 1
    summary = "" if is_said else summary
    return _fitting([(f"{first}.", 0), (lead, 1), (summary, 4), (worse, 2), (failed, 3)])


def _n_words(text: str) -> int:
    return len(phrases.printable(text).split())


def _fitting(sentences: list[tuple[str, int]]) -> str:
    """Each comes with its priority. They keep their order, and the least telling make way."""
    kept = [each for each in sentences if each[0]]
    while len(kept) > 1 and sum(_n_words(text) for text, _ in kept) > _MOST_WORDS:
        kept.remove(max(kept, key=lambda each: each[1]))
    return " ".join(text for text, _ in kept)


def _verb(names: Names, one: str, several: str) -> str:
    return f"{phrases.listing(names, 3)} {one if len(names) == 1 else several}"


def _first_place(diff: DiffRecord, nouns: Nouns) -> str:
    old, new, methods = diff.old.winners, diff.new.winners, diff.methods
    if not diff.winner_changed:
        return _verb(new, "stays first", "still tie for first")
    lost = tuple(method for method in old if method not in new)
    kept = tuple(method for method in new if method in old)
    gained = tuple(method for method in new if method not in old)
    renamed = dict(diff.renamed.iter_rows())
    if {renamed.get(method, method) for method in old} == {*new}:
        return f"{_verb(new, 'is', 'are')} first, with the results of {phrases.listing(lost, 3)}"
    if gained and {*gained} <= {*methods.came}:
        entry = _verb(gained, "enters in first place", "enter in first place")
        if kept:
            return f"{entry}, level with {phrases.listing(kept, 3)}"
        if stayed := [method for method in lost if method not in methods.left]:
            return f"{entry}, ahead of {phrases.listing(stayed, 3)}"
        return f"{entry}, and {phrases.listing(lost, 3)} left"
    if lost and {*lost} <= {*methods.left}:
        return f"{phrases.first_place(new)} now that {_verb(lost, 'has', 'have')} left"
    if gained and not kept:
        change = f"{_verb(gained, 'overtakes', 'overtake')} {phrases.listing(lost, 3)}"
    elif gained:
        change = f"{_verb(gained, 'draws', 'draw')} level with {phrases.listing(kept, 3)}"
    else:
        change = f"{_verb(kept, 'pulls', 'pull')} ahead of {phrases.listing(lost, 3)}"
    cause = _cause(diff, nouns)
    return f"{change} because {cause}" if cause else change


def _cause(diff: DiffRecord, nouns: Nouns) -> str:
    """The last step that changed who is first among the shared methods."""
    steps = diff.steps.to_dicts()
    changed = [
        after for before, after in pairwise(steps) if {*before["winners"]} != {*after["winners"]}
    ]
    if not changed:
        return ""
    step = changed[-1]
    if step["step"] == "revised" and not step["merged"] and len(diff.revised):
        return _revisions_as_cause(diff, step["lead"], step["change"])
    return phrases.joined([_step(name, diff, nouns) for name in (*step["merged"], step["step"])])


def _step(step: str, diff: DiffRecord, nouns: Nouns) -> str:
    if step == "recipe":
        return "the recipe changed"
    if step == "revised":
        if len(diff.revised):
            return results_were_revised(diff)
        return "the votes changed" if len(diff.revised_votes) else "the runs changed"
    verb = "came" if step in ("methods_came", "scenarios_came") else "left"
    if step in ("methods_came", "methods_left"):
        return f"{_some(nouns.method, getattr(diff.methods, verb))} {verb}"
    axes = (nouns.scenario, getattr(diff.scenarios, verb)), ("metric", getattr(diff.metrics, verb))
    what = [
        phrases.named(noun, labels) if len(labels) < 3 else phrases.count(len(labels), noun)
        for noun, labels in axes
        if labels
    ]
    return f"{phrases.joined(what)} {verb}" if what else f"other {nouns.scenarios} count"


def _revisions_as_cause(diff: DiffRecord, lead: float | None, change: float | None) -> str:
    """One result is the cause only if no other was revised, or if it would have done alone."""
    revised, parts = diff.revised, diff.parts.filter(step="revised")
    if len(revised) == 1:
        return revision_in_words(revised.row(0, named=True), diff)
    general = results_were_revised(diff)
    is_about_the_pair = {*diff.pair} == {*diff.old.winners, *diff.new.winners}
    if not (is_about_the_pair and len(parts)) or lead is None or change is None:
        return general
    _, method, scenario, part = parts.row(0)
    if len(largest := revised.filter(method=method, scenario=scenario)) != 1:
        return general
    revision = revision_in_words(largest.row(0, named=True), diff)
    suffices = (lead - change + part) * lead > 0
    return revision if suffices else f"{general}. Above all, {revision}"


def _of_the_claim(old: Context | None, new: Context, noise: Noise) -> str:
    is_same = old and old.claim.model_copy(update={"true": new.claim.true}) == new.claim
    was_true = old.claim.true if old and is_same else None
    states = {
        True: {True: "still holds", False: "now holds", None: "holds"},
        False: {True: "no longer holds", False: "is still false", None: "is false"},
    }
    claim = f"The claim that {as_clause(new.claim)} {states[new.claim.true][was_true]}"
    if not new.claim.true:
        return f"{claim}."
    return f"{claim}, {_and_or_but(noise)} the {_lead(new, noise)}."


def _and_or_but(noise: Noise) -> str:
    return "and" if noise and all(outcome == "holds" for outcome, _ in noise) else "but"


def _lead(context: Context, noise: Noise) -> str:
    """Completes `the ...`, by the check of noise that leaves most doubt."""
    rival = phrases.short(context.closest_rival)
    if not noise:
        return f"lead over {rival} cannot be tested against noise"
    outcome, worst = min(noise, key=lambda each: _MOST_DOUBTFUL_FIRST.index(each[0]))
    source = noise_source(worst, context)
    if outcome == "holds":
        return f"lead over {rival} is beyond {source if len(noise) == 1 else 'the noise'}"
    if outcome == "untested":
        return lead_untested(worst, context)
    return lead_in_doubt(worst, phrases.listing(worst.close, 3), source, context)


def _got_worse(diff: DiffRecord, nouns: Nouns) -> str:
    methods, worse = methods_that_got_worse(diff), diff.worse
    if not methods:
        has_declines = len(diff.revised.filter(~pl.col("improved"))) or len(diff.newly_failed)
        noun = nouns.method if len(diff.moves) > 1 else "result"
        return f"No {noun} is clearly worse." if has_declines else ""
    reasons, who, caveat = {*worse["reason"]}, _some(nouns.method, methods), ""
    if "untested" in reasons:
        caveat = (
            f", {'though' if len(reasons) == 1 else 'in part where'} no noise could be measured"
        )
    n_mixed = sum(better_elsewhere(diff, method) > 0 for method in methods)
    if len(methods) > 1:
        of_them = "" if n_mixed == len(methods) else f"{n_mixed:,} of them "
        mixed = f" and {of_them}better on others" if n_mixed else ""
        return f"{who} got worse{extent_of_worse(diff, methods, nouns)}{mixed}{caveat}."

    def on(table: pl.DataFrame) -> str:
        scenarios = tuple(table["scenario"].drop_nulls().unique(maintain_order=True))
        is_worth_naming = scenarios and diff.has_several_scenarios
        return f" on {_some(nouns.scenario, scenarios)}" if is_worth_naming else ""

    where, first = on(worse), worse.row(0, named=True)
    if first["reason"] == "lost":
        return f"{who} got worse: it no longer has a result{on(worse.filter(reason='lost'))}."
    if first["reason"] == "failed":
        failing = worse.filter(reason="failed")
        if len(overall := failing.filter(pl.col("scenario").is_null())):
            failing = overall
        old, new = map(phrases.percent, failing["old", "new"].row(0))
        shares = f" (from {old} to {new})" if failing["scenario"].n_unique() == 1 else ""
        return f"{who} got worse: more of its runs fail{on(failing)}{shares}."
    median = "median " * (first["reason"] == "slower" and first["metric"] != "median")
    change = f" ({median}{phrases.short(first['metric'])} {values_in_words(first, diff)})"
    if first["reason"] == "overall":
        return f"{who} got worse overall{change}{where and f', and{where}'}."
    # A new winner's cause may have given these numbers.
    with_numbers = len(worse) == 1 and not diff.winner_changed
    mixed = (
        f" and better on {phrases.count(better_elsewhere(diff, methods[0]), nouns.scenario)}"
        if n_mixed
        else ""
    )
    return f"{who} got worse{where}{change if with_numbers else ''}{mixed}{caveat}."


def _some(noun: str, labels: Names) -> str:
    """By name if they are few."""
    return phrases.listing(labels) if len(labels) < 3 else phrases.count(len(labels), noun)
