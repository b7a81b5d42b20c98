"""What other recipes give, and other ways of counting failed runs."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from ranklens import phrases
from ranklens.analyses.context import Context
from ranklens.findings import info
from ranklens.results import (
    Choices,
    Failures,
    Statement,
)
from ranklens.results.base import Names
from ranklens.wording.limits import cut_downs
from ranklens.wording.recipes import flip_in_words

NOT_VARIED_BECAUSE = {
    "no_failures": "no run failed",
    "few_runs": "no cell has three runs, so a median is a mean",
    "only_rates": "every metric is a rate or a simulation measure",
    "one_cell": "there is one metric in one scenario",
    "one_metric": "there is one metric",
    "one_scenario": "there is one scenario",
    "no_alternatives": "no other option is listed",
}


def of_choices(result: Choices, context: Context) -> Choices:
    not_varied = result.not_varied.with_columns(reason=pl.col("cause").replace(NOT_VARIED_BECAUSE))
    dropped = [
        f"{phrases.count(n, 'recipe')} with {choice} = {option} could not run: {reason}."
        for choice, option, reason, n in result.dropped.iter_rows()
    ]
    fixed = [
        f"The choice of {choice} is not varied: {reason}."
        for choice, reason in not_varied.select("choice", "reason").iter_rows()
    ]
    findings = [info("option_dropped", text) for text in dropped]
    findings += [info("choice_not_varied", text) for text in fixed]
    return result.saying(_recipes(result), findings, not_varied=not_varied)


def _recipes(result: Choices) -> Iterator[Statement]:
    if result.n_recipes == 1:
        text = "No other recipe was run: each choice is fixed or cannot matter on this table."
        yield Statement("single_changes", text)
        return
    ran = result.single_changes.filter(pl.col("winners").list.len() > 0)
    tried = f"the {phrases.count(len(ran), 'single change')} to the declared recipe"
    outcome = f"changes under {len(result.flips)} of" if len(result.flips) else "is the same under"
    yield Statement("single_changes", f"The winner {outcome} {tried}.")
    for row in result.flips.iter_rows():
        yield Statement("recipe_flip", f"{flip_in_words(*row)}.")
    able = result.methods.drop_nulls("fewest_changes")
    yield Statement(
        "recipe_winners",
        f"Over all {result.n_recipes:,} recipes, {len(able)} of the {len(result.methods):,} "
        f"methods can come first: {phrases.listing(able['method'])}.",
    )
    harder = able.filter(pl.col("fewest_changes") > 1).sort("fewest_changes", maintain_order=True)
    for method, n, changes in harder.select("method", "fewest_changes", "changes").head(3).rows():
        yield Statement("changes_needed", f"{method} needs {n} changes: {', '.join(changes)}.")
    if result.agreement.median is not None:
        yield Statement(
            "agreement",
            "The other recipes' rankings agree with the declared one at a median Kendall's tau of "
            f"{result.agreement.median:.2f}, and at least {result.agreement.lowest:.2f} (1 is the "
            "same order, -1 the reverse).",
        )


def of_failures(result: Failures, context: Context) -> Failures:
    sentences = [Statement("policies", _policies(result, context))]
    flipping = result.penalties.filter(
        pl.col("below").list.len() > 0, pl.col("above").list.len() > 0
    )
    for row in flipping.head(3).iter_rows(named=True):
        sentences.append(Statement("penalty", _penalty(row, context)))
    if len(result.penalties) and result.penalties["value"].is_null().all():
        text = "No one penalty value was found at which the winner flips (by search)."
        sentences.append(Statement("penalty", text))
    return result.saying(sentences, cut_downs(result.caveats))


def _policies(result: Failures, context: Context) -> str:
    first = result.policies.filter(pl.col("rank") == pl.col("rank").min().over("policy"))
    by_winners: dict[Names, list[str]] = {}
    for (policy,), rows in first.group_by("policy", maintain_order=True):
        by_winners.setdefault(tuple(rows["method"]), []).append(policy)
    outcomes = "; ".join(
        f"{phrases.first_place(winners)} under {phrases.joined(policies)}"
        for winners, policies in by_winners.items()
    )
    failed = context.n_failed_runs
    gaps = phrases.count(failed, "failed run") if failed else "replicates that not all methods have"
    return f"With {gaps}, {outcomes}."


def _penalty(row: dict[str, Any], context: Context) -> str:
    metric = next(each for each in context.metrics if each.name == row["metric"])
    what = metric.name if metric.target is None else f"distance from the {metric.name} target"
    return (
        f"If a failed run's {what} counts as just under {phrases.number(row['value'])}, "
        f"{phrases.first_place(row['below'])}; just over, {phrases.first_place(row['above'])} "
        "(the nearest such value that a search found)."
    )
