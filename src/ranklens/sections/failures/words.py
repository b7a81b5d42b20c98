"""What each way of counting failed runs does, in words."""

from typing import Any

import polars as pl

from ranklens.context import Context
from ranklens.records.base import Statement
from ranklens.sections.failures.compute import ClaimUnderFailures
from ranklens.sections.failures.result import Failures
from ranklens.text import phrases
from ranklens.wording.claims import changes_it
from ranklens.wording.limits import cut_downs

_STATES = {"holds": "holds", "level": "is a tie", "fails": "fails"}


def of_failures(result: Failures, context: Context) -> Failures:
    (of_claim,) = (each for each in result.caveats if isinstance(each, ClaimUnderFailures))
    sentences = [Statement("policies", _policies(result, of_claim, context))]
    flipping = result.penalties.filter(
        pl.col("below").list.len() > 0, pl.col("above").list.len() > 0
    )
    for row in flipping.head(3).iter_rows(named=True):
        sentences.append(Statement("penalty", _penalty(row, of_claim, context)))
    if len(result.penalties) and result.penalties["value"].is_null().all():
        text = f"A search found no penalty for failed runs that {changes_it(context)}."
        sentences.append(Statement("penalty", text))
    return result.saying(sentences, cut_downs(result.caveats))


def _policies(result: Failures, of_claim: ClaimUnderFailures, context: Context) -> str:
    first = result.policies.filter(pl.col("rank") == pl.col("rank").min().over("policy"))
    by_outcome: dict[str, list[str]] = {}
    for (policy,), rows in first.group_by("policy", maintain_order=True):
        outcome = phrases.first_place(rows["method"])
        if context.claim.stated:
            outcome = f"the claim {'holds' if of_claim.holds_by_policy[policy] else 'fails'}"
        by_outcome.setdefault(outcome, []).append(policy)
    outcomes = "; ".join(
        f"{what} under {phrases.joined(names)}" for what, names in by_outcome.items()
    )
    gaps = context.nouns.of("replicates that some methods lack")
    if context.n_failed_runs:
        gaps = phrases.count(context.n_failed_runs, "failed run")
    return f"With {gaps}, {outcomes}."


def _penalty(row: dict[str, Any], of_claim: ClaimUnderFailures, context: Context) -> str:
    metric = next(each for each in context.metrics if each.name == row["metric"])
    name = phrases.short(metric.name)
    what = name if metric.target is None else f"distance from the {name} target"
    below, above = phrases.first_place(row["below"]), phrases.first_place(row["above"])
    if context.claim.stated:
        below, above = (_STATES[state] for state in of_claim.around_penalty[metric.name])
        below, above = f"the claim {below}", f"it {above}"
    return (
        f"If a failed run's {what} counts as just under {phrases.number(row['value'])}, {below}; "
        f"just over, {above} (the nearest such value that a search found)."
    )
