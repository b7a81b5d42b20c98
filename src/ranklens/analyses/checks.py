"""The verdict's checks. Each says whether the winners survive one kind of challenge."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import polars as pl

from ranklens import phrases
from ranklens.analyses.choices import Choices, flip_in_words
from ranklens.analyses.influence import Influence, removal_statement
from ranklens.analyses.removals import leading
from ranklens.analyses.uncertainty import RankSets, Uncertainty
from ranklens.analyses.weights import Weights
from ranklens.core.arrays import highest
from ranklens.core.options import CannotRun
from ranklens.core.stages.failures import cells_with_failures
from ranklens.engine import Pipeline

Status = Literal["holds", "fails", "not_applicable"]


@dataclass(frozen=True)
class Outcome:
    status: Status
    # Clauses without a full stop, the most telling first.
    reasons: tuple[str, ...]
    # Unset if a search or a budget left some challenges untried.
    exhaustive: bool = True


def _judged(failing: list[str], holding: list[str], otherwise: str) -> Outcome:
    if failing:
        return Outcome("fails", tuple(failing))
    return Outcome("holds", tuple(holding)) if holding else Outcome("not_applicable", (otherwise,))


def run_checks(
    pipeline: Pipeline, weights: Weights, influence: Influence, choices: Choices, noise: Uncertainty
) -> dict[str, Outcome]:
    bench, stated = pipeline.bench, pipeline.stated_metric_weights(pipeline.recipe)
    fixed = Outcome("not_applicable", ("the scenarios are a fixed design, not a sample",))
    return {
        "weights": _weights(pipeline, weights, choices),
        "scaling": _alternatives(choices, "scaling", "scale"),
        "aggregation": _alternatives(choices, "rule", "summary", "combine", "pool"),
        "failures": _failures(pipeline, choices),
        "scenario_removal": _removal(influence, "scenario", int((pipeline.weights > 0).sum())),
        "metric_removal": _removal(
            influence,
            "metric",
            len(bench.metrics) if stated is None else int(np.count_nonzero(stated)),
        ),
        "rival_removal": _removal(influence, "method", len(bench.methods)),
        "replicate_noise": _noise(pipeline, noise.replicates, "replicates"),
        "scenario_sampling": fixed
        if noise.resample == "replicates"
        else _noise(pipeline, noise.scenarios, "scenarios"),
    }


def _alternatives(choices: Choices, noun: str, *varied: str) -> Outcome:
    relevant = pl.col("choice").is_in(varied)
    tried = choices.single_changes.filter(relevant, pl.col("winners").list.len() > 0)
    failing = [flip_in_words(row) for row in choices.flips.filter(relevant).to_dicts()]
    options = phrases.named("the option", tried["option"].unique(maintain_order=True), 8)
    reasons = choices.not_varied.filter(relevant)["reason"]
    otherwise = reasons[-1] if len(reasons) == len(varied) else f"no other {noun} can run"
    return _judged(
        failing, [f"the winner is the same with {options}"] * bool(len(tried)), otherwise
    )


def _weights(pipeline: Pipeline, weights: Weights, choices: Choices) -> Outcome:
    least = pipeline.plan.checks.min_tilt
    failing, holding = [], []
    for noun, flips in (("scenario", weights.scenario), ("metric", weights.metric)):
        if flips is None:
            continue
        if flips.tilt is None:
            verb = "changes the winner" if flips.exact else "was found to change the winner"
            holding.append(f"no tilt of the {noun} weights {verb}")
            continue
        whom = "it" if flips.exact else "a rival"
        clause = (
            f"if the {noun}s that favour {whom} count {phrases.factor(flips.tilt)} times as much"
        )
        if flips.shift == 0 and least > 1:
            failing.append(f"the winners are level at the declared {noun} weights")
        elif flips.tilt < least * (1 - 1e-9):
            failing.append(f"{flips.tilt_rival} draws level {clause}")
        else:
            found = "" if flips.exact else "in a search, "
            holding.append(f"{found}{flips.tilt_rival} draws level only {clause}")
    others = _alternatives(choices, "weighting", "scenario_weights", "metric_weights")
    failing += others.reasons if others.status == "fails" else ()
    holding += others.reasons if others.status == "holds" else ()
    exact = all(flips.exact for flips in (weights.scenario, weights.metric) if flips)
    return replace(_judged(failing, holding, "there are no weights to vary"), exhaustive=exact)


def _failures(pipeline: Pipeline, choices: Choices) -> Outcome:
    others = _alternatives(choices, "way of counting failed runs", "missing")
    flips = others.reasons if others.status == "fails" else ()
    failing = (*_self_serving_fills(pipeline), *flips, *_flips_among_survivors(pipeline, choices))
    return Outcome("fails", failing) if failing else others


def _flips_among_survivors(pipeline: Pipeline, choices: Choices) -> Iterator[str]:
    """A method that never succeeds stops `skip` and `drop`, so try those without it."""
    summaries = pipeline.declared.summaries
    alive = np.asarray(~np.isnan(summaries.loss[pipeline.weights > 0]).all(axis=(0, 1)))
    survivors, gone = np.flatnonzero(alive), phrases.listing(pipeline.names(~alive))
    for choice, option, names in choices.single_changes.iter_rows():
        if choice == "missing" and not names and gone:
            recipe = pipeline.recipe.but(missing=option)
            with suppress(CannotRun):
                combined = pipeline.per_scenario(recipe, summaries.of_methods(survivors))
                first = pipeline.names(survivors[leading(pipeline.pool(recipe, combined))])
                if first not in (pipeline.names(pipeline.winning), ()):
                    row = {"choice": choice, "option": option, "winners": first}
                    yield f"{flip_in_words(row)} (without {gone}, which never succeeded)"


def _self_serving_fills(pipeline: Pipeline) -> Iterator[str]:
    """Where a winner's failed runs cost it nothing against its rivals."""
    if pipeline.recipe.missing != "worst":
        return
    summaries = pipeline.declared.summaries
    counts = (pipeline.weights > 0)[:, None] & (pipeline.declared.metric_weights > 0)
    succeeded = ~np.isnan(summaries.loss)
    for winner in np.flatnonzero(pipeline.winning):
        failed = cells_with_failures(summaries)[..., winner] & counts
        itself = failed & (summaries.loss[..., winner] == highest(summaries.loss)[..., 0])
        lone = failed & ~itself & (succeeded.sum(-1) - succeeded[..., winner] == 1)
        for where, source in (
            (lone, "its only successful rival"),
            (itself, "its own successful runs"),
        ):
            if where.any():
                scenarios = [pipeline.bench.scenarios[s] for s in np.flatnonzero(where.any(1))]
                metrics = [pipeline.bench.metrics[k] for k in np.flatnonzero(where.any(0))]
                on = f"on {phrases.listing(metrics)} " if where.shape[1] > 1 else ""
                yield (
                    f"{pipeline.bench.methods[winner]} has failed runs in "
                    f"{phrases.named('scenario', scenarios)}, whose values {on}were taken from "
                    f"{source}"
                )


def _removal(influence: Influence, axis: str, n: int) -> Outcome:
    rows = influence.without.filter(pl.col("axis") == axis, pl.col("winners").list.len() > 0)
    if n < 3 or rows.is_empty():
        why = (
            f"it needs at least three {axis}s that count" if n < 3 else f"no {axis} can be removed"
        )
        return Outcome("not_applicable", (why,))
    text = removal_statement(axis, rows.to_dicts()).removesuffix(" (exact).")
    status: Status = "fails" if rows["flips"].any() else "holds"
    return Outcome(status, (text[0].lower() + text[1:],), axis not in influence.cut_down)


def _noise(pipeline: Pipeline, sets: RankSets | None, units: str) -> Outcome:
    if sets is None:
        return Outcome("not_applicable", (f"there are not two {units} to compare",))
    winner = pipeline.names(pipeline.order[:1])[0]
    if pipeline.tied:
        tied = phrases.listing(pipeline.names(pipeline.winning))
        return Outcome("fails", (f"{tied} are level, so no test over {units} can part them",))
    close = sets.winner_tests.filter(pl.col("p_value") > 1 - sets.level)
    if close.is_empty():
        largest = phrases.p_value(max(sets.winner_tests["p_value"]))
        clause = f"{winner} beats every rival over the {units} (paired tests, largest {largest})"
        return Outcome("holds", (clause,))
    p = phrases.p_value(close["p_value"][0]) + (
        f" against {close['rival'][0]}" if len(close) > 1 else ""
    )
    rivals = phrases.listing(close["rival"], 3)
    clause = f"{winner}'s lead over {rivals} is within the noise between {units} ({p})"
    return Outcome("fails", (clause,))
