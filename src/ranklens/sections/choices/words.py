"""What other recipes give, in words."""

import math
from collections.abc import Iterator
from typing import Any

import polars as pl

from ranklens.checks.challenges import Setback
from ranklens.context import Context
from ranklens.findings import info
from ranklens.records.base import Statement
from ranklens.records.caveats import Questioned
from ranklens.sections.choices.result import Choices
from ranklens.text import phrases
from ranklens.wording.claims import setback_in_words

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
    dropped = (_dropped(row, result, context) for row in result.dropped.iter_rows(named=True))
    findings = [info("option_dropped", text) for text in dropped]
    findings += [
        info("choice_not_varied", f"The choice of {choice} is not varied: {reason}.")
        for choice, reason in not_varied.select("choice", "reason").iter_rows()
    ]
    return result.saying(_recipes(result, context), findings, not_varied=not_varied)


def _dropped(row: dict[str, Any], result: Choices, context: Context) -> str:
    choice, option = row["choice"], row["option"]
    recipes = f"{phrases.count(row['recipes'], 'recipe')} with {choice} = {option}"
    if Questioned(choice, option) not in result.caveats:
        return f"{recipes} could not run: {row['reason']}."
    reason, were = context.nouns.of(row["reason"]), "was" if row["recipes"] == 1 else "were"
    return f"{recipes} on unscaled values {were} left out as unreasonable: {reason}."


def _recipes(result: Choices, context: Context) -> Iterator[Statement]:
    if result.n_recipes == 1:
        text = "No other recipe was run: each choice is fixed or cannot matter on this table."
        yield Statement("single_changes", text)
        return
    setbacks = [each for each in result.caveats if isinstance(each, Setback)]
    yield Statement("single_changes", _single_changes(result, setbacks, context))
    for setback in setbacks:
        for clause in setback_in_words(setback, context):
            yield Statement("recipe_flip", phrases.sentence(clause))
    if not context.claim.true:
        yield Statement("recipes_holding", _recipes_holding(result))
    if context.claim.stated:
        own = result.methods.filter(method=context.subject).row(0, named=True)
        yield Statement(
            "recipe_ranks",
            f"Over all {result.n_recipes:,} recipes, the best rank of "
            f"{phrases.short(context.subject)} is "
            f"{own['best_rank']:g} and its worst is {own['worst_rank']:g}.",
        )
    able = result.methods.drop_nulls("fewest_changes")
    yield Statement(
        "recipe_winners",
        f"Over all {result.n_recipes:,} recipes, {len(able)} of the {len(result.methods):,} "
        f"{context.nouns.methods} can come first: {phrases.listing(able['method'])}.",
    )
    harder = able.filter(pl.col("fewest_changes") > 1).sort("fewest_changes", maintain_order=True)
    for method, n, changes in harder.select("method", "fewest_changes", "changes").head(3).rows():
        yield Statement(
            "changes_needed",
            f"{phrases.short(method)} is first after {n} changes: {', '.join(changes)}.",
        )
    if agreement := _agreement(result, context):
        yield Statement("agreement", agreement)


def _single_changes(result: Choices, setbacks: list[Setback], context: Context) -> str:
    n_tried = len(result.single_changes.filter(pl.col("winners").list.len() > 0))
    tried = f"the {phrases.count(n_tried, 'single change')} to the declared recipe"
    n_flips = len(result.flips)
    if not context.claim.true:
        n_true = sum(len(each.labels) for each in setbacks if each.reversed)
        ties = f", and be a tie under {n_flips - n_true}" if n_flips > n_true else ""
        holds = f"It would hold under {n_true or 'none'} of {tried}{ties}"
        return f"The claim is false as declared. {holds}."
    if context.claim.stated:
        return f"The claim {f'fails under {n_flips} of' if n_flips else 'holds under'} {tried}."
    return (
        f"The winner {f'changes under {n_flips} of' if n_flips else 'is the same under'} {tried}."
    )


def _recipes_holding(result: Choices) -> str:
    changes = result.changes_to_hold
    text = (
        f"The claim holds under {result.n_holding or 'none'} of all {result.n_recipes:,} recipes."
    )
    if changes and len(changes) > 1:
        return f"{text} It takes {len(changes)} changes at once: {', '.join(changes)}."
    return text


def _agreement(result: Choices, context: Context) -> str | None:
    median, lowest = result.agreement.median, result.agreement.lowest
    if median is None or lowest is None:
        return None
    # A recipe that ties all methods has no order, and so no tau.
    orderless = result.recipes["tau"].null_count()
    which = "The other recipes"
    if orderless:
        which = f"Of the other recipes, {orderless:,} tie all {context.nouns.methods}. The rest"
    if lowest > 1 - 1e-12:
        return f"{which} give the declared order."
    median, lowest = (math.floor(100 * tau + 1e-9) / 100 for tau in (median, lowest))
    return (
        f"{which} agree with the declared order at a median Kendall's tau of {median:.2f}, and at "
        f"least {lowest:.2f} (1 is the same order, -1 the reverse)."
    )
