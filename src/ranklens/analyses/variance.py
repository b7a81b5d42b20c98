"""Is it the choices or the data that move the ranking?"""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np

from ranklens import phrases
from ranklens.analyses.multiverse import Multiverse
from ranklens.analyses.overall_variance import overall_variance
from ranklens.analyses.results import Real, Result, Table, columns
from ranklens.analyses.shares import FACTOR_WORDS, Shares, named_shares
from ranklens.analyses.traits import traits_of
from ranklens.core.arrays import Floats
from ranklens.core.losses import ranks
from ranklens.core.stats.factorial import DEFAULT_RULES, DEFAULT_WEIGHTINGS, FACTORS, rank_factorial
from ranklens.core.stats.significance import kendall_w
from ranklens.core.stats.variance import (
    decompose,
    share_between_groups,
    share_of_last_when_shuffled,
)
from ranklens.engine import Pipeline
from ranklens.findings import Finding, info


class Variance(Result):
    by_scenario: Shares | None
    overall: Shares | None
    kendall_w: Real
    # The share of the movement in rank between scenarios that lies between a trait's levels.
    by_trait: Annotated[Table, columns(trait=str, share=float, by_chance=float)]


def variance(multiverse: Multiverse) -> Variance:
    pipeline = multiverse.pipeline
    findings: list[Finding] = []
    overall, by_scenario = overall_variance(multiverse, findings), _by_scenario(pipeline, findings)
    statements = [each for part in (overall, by_scenario) if part for each in part.statements]
    places = ranks(pipeline.declared.combined[pipeline.in_play])
    complete = ~np.isnan(places).any(1) & (pipeline.weights[pipeline.in_play] > 0)
    agreement, by_trait = np.nan, []
    if complete.sum() > 1:
        agreement = kendall_w(places[complete])
        by_trait = _by_trait(pipeline, places, complete)
    if not np.isnan(agreement):
        statements.append(
            f"The scenarios agree on the order at Kendall's W = {agreement:.2f} (1 is full "
            f"agreement; chance gives {1 / complete.sum():.2g})."
        )
    if by_trait and by_trait[0]["share"] > by_trait[0]["by_chance"]:
        statements.append(
            f"Of the traits, {by_trait[0]['trait']} explains most movement in rank between "
            f"scenarios: {phrases.percent(by_trait[0]['share'])}, where chance gives "
            f"{phrases.percent(by_trait[0]['by_chance'])}."
        )
    return Variance.model_validate(
        {
            "by_scenario": by_scenario,
            "overall": overall,
            "kendall_w": agreement,
            "by_trait": by_trait,
            "statements": statements,
            "findings": findings,
        }
    )


def _by_trait(pipeline: Pipeline, places: Floats, complete: Any) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = [
        {
            "trait": trait.name,
            "share": share_between_groups(places[complete], trait.group[complete]),
            "by_chance": (len(set(trait.group[complete])) - 1) / (complete.sum() - 1),
        }
        for trait in traits_of(pipeline)
    ]
    return sorted(rows, key=lambda row: np.nan_to_num(row["by_chance"] - row["share"]))


def _by_scenario(pipeline: Pipeline, findings: list[Finding]) -> Shares | None:
    if len(pipeline.bench.metrics) < 2:
        return None
    playing = np.flatnonzero(pipeline.weights)
    grid = rank_factorial(pipeline.declared.scaled[playing], DEFAULT_WEIGHTINGS, DEFAULT_RULES, {})
    scenarios = [pipeline.bench.scenarios[index] for index in playing]
    labels: list[Sequence[str]] = [DEFAULT_WEIGHTINGS, DEFAULT_RULES, scenarios]
    for names, dropped in zip(labels, grid.dropped, strict=True):
        for reason in dict.fromkeys(dropped.values()):
            lost = phrases.listing(names[index] for index in dropped if dropped[index] == reason)
            message = f"The variance by scenario leaves out {lost}: {reason}."
            findings.append(info("level_dropped", message))
    if not grid.ranks.size:
        return None
    several = grid.ranks.shape[2] > 1
    places = grid.ranks if several else grid.ranks[:, :, 0]
    split = decompose(places)
    shares, noise = split.pooled(split.main), np.nan
    if not split.total.any():
        statement = "Ranked one scenario at a time, no method's rank ever moves."
    else:
        parts = [
            f"{phrases.percent(s)} from {FACTOR_WORDS[f]}"
            for f, s in zip(FACTORS, shares, strict=False)
        ]
        if several:
            draws = int(np.clip(5e6 / places[0, 0].size, 5, 200))
            rng = np.random.default_rng(pipeline.plan.audit.seed)
            noise = share_of_last_when_shuffled(places, rng, draws)
            parts[2] += f" (pure noise gives {phrases.percent(noise)})"
        statement = (
            f"Ranked one scenario at a time, ranks move by {split.rank_sd:.2f} places (SD): "
            f"{phrases.joined(parts)}."
        )
    levels = dict(zip(FACTORS, places.shape[:-1], strict=False))
    return named_shares(pipeline, split, levels, noise_reference=noise, statements=[statement])
