"""A split of rank variance, with its factors named."""

from ranklens.core.stats.variance import Decomposition
from ranklens.engine import Baseline
from ranklens.sections.variance.result import FACTOR_PAIRS, PER_METHOD, Shares


def named_shares(
    baseline: Baseline,
    split: Decomposition,
    levels: dict[str, int],
    noise_reference: float | None = None,
) -> Shares:
    factors, order = list(levels), baseline.order
    return Shares(
        shares=dict(zip(factors, split.pooled(split.main), strict=True)),
        interaction=float(split.pooled(split.interaction)),
        total_effects=dict(zip(factors, split.pooled(split.overall), strict=True)),
        rank_sd=split.rank_sd,
        levels=levels,
        pairs=FACTOR_PAIRS.of_rows(
            {"first": factors[f], "second": factors[g], "share": float(split.pooled(squares))}
            for (f, g), squares in split.pairs.items()
        ),
        per_method=PER_METHOD.of(
            method=[name for name in baseline.names(order) for _ in factors],
            factor=factors * len(order),
            share=split.per_method(split.main).T[order].ravel(),
            total_effect=split.per_method(split.overall).T[order].ravel(),
        ),
        noise_reference=noise_reference,
    )
