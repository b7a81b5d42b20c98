"""A split of rank variance, with its factors named."""

from typing import Annotated, Any

from ranklens.analyses.results import Real, Result, Table, columns
from ranklens.core.stats.variance import (
    Decomposition,
)
from ranklens.engine import Pipeline

FACTOR_WORDS = {
    "missing": "the handling of failed runs",
    "summary": "the summary of replicates",
    "scale": "the scaling",
    "metric_weights": "the metric weights",
    "combine": "the rule that combines metrics",
    "scenario_weights": "the scenario weights",
    "pool": "the rule that pools scenarios",
    "ties": "the tie rule",
    "data": "resampling the data",
    "weighting": "the metric weights",
    "aggregation": "the rule that combines metrics",
    "dataset": "the scenario",
}


class Shares(Result):
    """Shares of the variance of ranks over a balanced grid. They are null without variance."""

    shares: dict[str, Real]
    interaction: Real
    total_effects: dict[str, Real]
    rank_sd: float
    levels: dict[str, int]
    pairs: Annotated[Table, columns(first=str, second=str, share=float)]
    per_method: Annotated[Table, columns(method=str, factor=str, share=float, total_effect=float)]
    # The `dataset` share when methods are shuffled within each scenario.
    noise_reference: Real = None


def named_shares(
    pipeline: Pipeline, split: Decomposition, levels: dict[str, int], **more: Any
) -> Shares:
    factors, order = list(levels), pipeline.order
    return Shares.model_validate(
        {
            "shares": dict(zip(factors, split.pooled(split.main), strict=True)),
            "interaction": split.pooled(split.interaction),
            "total_effects": dict(zip(factors, split.pooled(split.overall), strict=True)),
            "rank_sd": split.rank_sd,
            "levels": levels,
            "pairs": [
                {"first": factors[f], "second": factors[g], "share": float(split.pooled(squares))}
                for (f, g), squares in split.pairs.items()
            ],
            "per_method": {
                "method": [name for name in pipeline.names(order) for _ in factors],
                "factor": factors * len(order),
                "share": split.per_method(split.main).T[order].ravel(),
                "total_effect": split.per_method(split.overall).T[order].ravel(),
            },
        }
        | more
    )
