"""What the winner's lead rests on: shares of the margin, and removals."""

from collections.abc import Iterator
from typing import Annotated, Any

import numpy as np

from ranklens import phrases
from ranklens.analyses import removals
from ranklens.analyses.fewest import fewest_scenarios, fewest_statement
from ranklens.analyses.levers import Lever, scenario_lever
from ranklens.analyses.results import Names, Result, Table, columns
from ranklens.core.arrays import Floats, Ints, zero_filled
from ranklens.core.losses import Losses, difference
from ranklens.core.stages.pooling import POOLS
from ranklens.engine import Pipeline
from ranklens.findings import Finding, info

_NOUNS = {"scenario": "scenario", "metric": "metric", "method": "rival"}


class Influence(Result):
    fewest_scenarios: Names | None
    fewest_rival: str | None
    # Whether no smaller set of scenarios flips the winner.
    fewest_exact: bool
    # No winners means that the recipe cannot run after that removal.
    without: Annotated[Table, columns(axis=str, label=str, winners=list[str], flips=bool)]
    # The axes on which only some removals were tried.
    cut_down: Names
    # Shares of the margin over the runner-up. They add up to one where `exact`.
    shares: Annotated[Table, columns(axis=str, label=str, weight=float, share=float, exact=bool)]


def influence(pipeline: Pipeline) -> Influence:
    bench, lever = pipeline.bench, scenario_lever(pipeline)
    if lever and np.count_nonzero(lever.weights) < 2:
        lever = None
    without: list[tuple[str, str, Ints]] = []
    shares: list[dict[str, Any]] = []
    cut_down: dict[str, Finding] = {}
    if lever:
        tried, scores = removals.without_each_scenario(lever)
        without += _rows("scenario", tuple(lever.labels[index] for index in tried), scores)
        shares += _scenario_shares(lever, tried, scores)
        cut_down |= _if_cut_down("scenario", len(tried), len(lever.labels))
    if len(bench.metrics) > 1:
        scores = removals.without_each_metric(pipeline)
        without += _rows("metric", bench.metrics, scores)
        shares += _metric_shares(pipeline, scores)
    if len(bench.methods) > 2:
        rivals, leading = removals.without_each_rival(pipeline)
        without += zip(["method"] * len(rivals), pipeline.names(rivals), leading, strict=True)
        cut_down |= _if_cut_down("method", len(rivals), int((~pipeline.winning).sum()))
    declared = pipeline.names(pipeline.winning)
    rows: list[dict[str, Any]] = [
        {"axis": axis, "label": label, "winners": list(names), "flips": names not in (declared, ())}
        for axis, label, names in ((a, b, pipeline.names(c)) for a, b, c in without)
    ]
    fewest, rival, exact = fewest_scenarios(lever) if lever else (None, None, True)
    statements = [
        *([fewest_statement(lever, fewest, rival, exact)] if lever else []),
        *_share_statements(pipeline, shares),
        *(removal_statement(axis, rows) for axis in dict.fromkeys(row["axis"] for row in rows)),
    ]
    return Influence.model_validate(
        {
            "fewest_scenarios": fewest,
            "fewest_rival": rival,
            "fewest_exact": exact,
            "without": rows,
            "shares": shares,
            "statements": statements,
            "cut_down": list(cut_down),
            "findings": list(cut_down.values()),
        }
    )


def _if_cut_down(axis: str, tried: int, total: int) -> dict[str, Finding]:
    message = f"Only {tried:,} of the {total:,} {_NOUNS[axis]}s were removed in turn."
    return {axis: info("cut_down", f"{message} --full removes each.")} if tried < total else {}


def _rows(axis: str, labels: Names, scores: Losses) -> list[tuple[str, str, Ints]]:
    leading = removals.leading(scores)
    return [(axis, label, np.flatnonzero(row)) for label, row in zip(labels, leading, strict=True)]


def _share_rows(
    pipeline: Pipeline, axis: str, labels: Names, weights: Floats, shares: Floats, exact: bool
) -> list[dict[str, Any]]:
    if pipeline.tied:
        return []
    return [
        {"axis": axis, "label": label, "weight": weight, "share": share, "exact": exact}
        for label, weight, share in zip(labels, weights.tolist(), shares.tolist(), strict=True)
    ]


def _lost_without(margin: float, weights: Floats, without: Floats) -> Floats:
    """What the others, at their own weight, leave unexplained. It is π d / margin for a mean."""
    return 1 - (1 - weights) * without / (margin or np.nan)


def _scenario_shares(lever: Lever, tried: Ints, without: Losses) -> list[dict[str, Any]]:
    pipeline, weights = lever.pipeline, lever.weights[tried]
    if lever.linear:
        parts = weights * lever.gaps(pipeline.order[0])[:, pipeline.order[1]]
        shares = parts / (parts.sum() or np.nan)
    else:
        scores = POOLS[pipeline.recipe.pool].kernel(lever.terms, lever.weights)
        margin = float(removals.margins(scores, pipeline))
        shares = _lost_without(margin, weights, removals.margins(without, pipeline))
    labels = tuple(lever.labels[index] for index in tried)
    return _share_rows(pipeline, "scenario", labels, weights, shares, lever.linear)


def _metric_shares(pipeline: Pipeline, without: Losses) -> list[dict[str, Any]]:
    recipe, stages = pipeline.recipe, pipeline.declared
    cell_weights = pipeline.weights[:, None] * stages.metric_weights
    pair = stages.scaled[..., pipeline.order[:2]]
    missing = np.isnan(pair.value).any(-1) & (cell_weights > 0)
    exact = recipe.combine == "weighted_sum" and recipe.pool == "mean" and not missing.any()
    if exact:
        parts = (cell_weights * zero_filled(difference(pair[..., 1], pair[..., 0]))).sum(0)
        shares = parts / (parts.sum() or np.nan)
    else:
        margin = float(removals.margins(stages.scores, pipeline))
        shares = _lost_without(margin, cell_weights.sum(0), removals.margins(without, pipeline))
    labels = pipeline.bench.metrics
    return _share_rows(pipeline, "metric", labels, cell_weights.sum(0), shares, exact)


def _share_statements(pipeline: Pipeline, shares: list[dict[str, Any]]) -> Iterator[str]:
    winner, runner_up = pipeline.names(pipeline.order[:2])
    for axis in ("scenario", "metric"):
        rows = [row for row in shares if row["axis"] == axis and np.isfinite(row["share"])]
        if rows:
            top = max(rows, key=lambda row: row["share"])
            part, offset = f"{phrases.percent(top['share'])} of", ""
            if top["share"] > 1.005:
                part, offset = f"{phrases.factor(top['share'])} times", ", which the others reduce"
            yield (
                f"{axis.capitalize()} {top['label']} has {phrases.percent(top['weight'])} of the "
                f"weight and supplies {part} {winner}'s lead over {runner_up}{offset} "
                f"({'exact' if top['exact'] else 'estimated by removing it'})."
            )


def removal_statement(axis: str, rows: list[dict[str, Any]]) -> str:
    """Whether removing one scenario, metric or rival changes the winners."""
    tried = [row for row in rows if row["axis"] == axis and row["winners"]]
    flipping = [row for row in tried if row["flips"]]
    noun = _NOUNS[axis]
    if not flipping:
        return (
            f"Removing any one {noun} ({len(tried):,} tried) leaves the winner unchanged (exact)."
        )
    more = f", one of {len(flipping):,} such removals that change the winner"
    return (
        f"Without {noun} {flipping[0]['label']}, {phrases.first_place(flipping[0]['winners'])}"
        f"{more if len(flipping) > 1 else ''} (exact)."
    )
