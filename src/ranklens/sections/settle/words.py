"""What it would take to settle a claim that noise leaves open."""

import math
from collections.abc import Iterator
from itertools import accumulate

from ranklens.context import Context
from ranklens.records.base import Statement
from ranklens.sections.settle.compute import Outlook
from ranklens.sections.settle.result import POWER, SampleSize, Settle
from ranklens.sections.uncertainty.words import errors_in_words
from ranklens.text import phrases

_POWER = f"{phrases.percent(POWER)} power"
_MOST_NAMED = 3


def of_settle(result: Settle, context: Context) -> Settle:
    outlooks: dict[str, Outlook] = {
        each.over: each for each in result.caveats if isinstance(each, Outlook)
    }
    sizes = {"scenarios": result.scenarios, "replicates": result.replicates, "votes": result.votes}
    if context.plan.data.resample == "replicates":
        del sizes["scenarios"]
    sentences = []
    for over, size in sizes.items():
        if size is None:
            continue
        found = _detectable(size, over, outlooks[over].out_of_range, context)
        if outlooks[over].is_open:
            text = f"{found} {_what_it_takes(size, outlooks[over], context)}"
            sentences.append(Statement(f"settle_{over}", text.strip(), 1))
        elif found:
            sentences.append(Statement(f"detectable_{over}", found))
    return result.saying([*sentences, *_helps_most(result, context)])


def roughly(need: int) -> int:
    """Rounded up to two digits, since it goes with the square of a lead that is itself unsure."""
    step: int = 10 ** max(0, len(str(need)) - 2)
    return math.ceil(need / step) * step


def _units(n: int, over: str, context: Context) -> str:
    in_each = over == "replicates" and context.n_counted > 1
    return phrases.count(n, context.unit_of(over)) + f" per {context.nouns.scenario}" * in_each


def _what_it_takes(size: SampleSize, why: Outlook, context: Context) -> str:
    subject, rival = phrases.short(context.subject), phrases.short(size.rival)
    only_errors = why.over == "replicates" and context.n_replicates == 1
    on_items = why.over == "replicates" and bool(context.plan.data.items)
    units = f"{context.unit_of(why.over)}s"
    if only_errors:
        units = "test items" if on_items else "observations"
    lead = f"{subject}'s lead over {rival}"
    margin = context.plan.checks.equivalence
    if why.needs_new_data:
        return (
            f"No number of further repeats would settle {lead}, since the folds reuse the same "
            "data. It takes new data."
        )
    if size.need is None:
        by = f" by more than {phrases.number(margin)}" if margin else ""
        return (
            f"If the observed scores are right, no practical number of {units} would show that "
            f"{subject} leads {rival}{by}."
        )
    if size.need <= size.have:
        return (
            f"There are enough {units} for a plain t test of {lead}, but another test that applies "
            "leaves it open, so the number needed cannot be estimated."
        )
    if only_errors:
        amount = f"{roughly(size.need):,} times as much data behind each score"
    else:
        amount = f"{_units(roughly(size.need), why.over, context)} instead of {size.have:,}"
        # All runs are scored on the same items, so more runs alone do not lessen that noise.
        amount += ", with new test items in proportion" * on_items
    if context.cluster_nouns:
        amount += (
            f", with new {phrases.joined([f'{x}s' for x in context.cluster_nouns])} in proportion"
        )
    return (
        f"Finding a lead of the observed size{'' if size.detectable else f' over {rival}'} would "
        f"take about {amount}, but the true lead may be smaller, or nil."
    )


def _detectable(size: SampleSize, over: str, out_of_range: bool, context: Context) -> str:
    only_errors = context.n_replicates == 1 and over == "replicates"
    today = f"With {_units(size.have, over, context)}"
    if only_errors:
        today = f"Given {errors_in_words(context)}"
    if size.detectable is None:
        no_lead = f"no lead that the score allows would be found with {_POWER} in this much noise"
        return f"{today}, {no_lead}." if out_of_range else ""
    return (
        f"{today}, the test would find a true lead over {phrases.short(size.rival)} of "
        f"{phrases.number(size.detectable, 3)} with {_POWER}."
    )


def _helps_most(result: Settle, context: Context) -> Iterator[Statement]:
    """Only if a few scenarios give half of the gain, and twice their even share of it."""
    totals = list(accumulate(result.helps_most["share"].head(_MOST_NAMED)))
    n = next((n for n, total in enumerate(totals, 1) if total >= 0.5), None)
    if n is None or totals[n - 1] < min(2 * n / context.n_counted, 0.75):
        return
    nouns = context.nouns
    where = phrases.named(nouns.scenario, result.helps_most["scenario"].head(n))
    more = "data" if context.n_replicates == 1 or context.plan.data.items else nouns.replicates
    share = phrases.percent(totals[n - 1])
    yield Statement(
        "helps_most",
        f"More {more} would help most in {where}, which would give {share} "
        f"of the gain from adding as much to every {nouns.scenario}.",
    )
