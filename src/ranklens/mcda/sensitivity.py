"""Split the variance of tools' ranks between the weighting, the aggregation and the dataset."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from ranklens.core.arrays import Floats, Ints
from ranklens.core.stages.weighting import WEIGHTINGS
from ranklens.core.stats.factorial import DEFAULT_WEIGHTINGS, FACTORS, rank_factorial
from ranklens.core.stats.variance import Decomposition, decompose
from ranklens.errors import InputError
from ranklens.mcda.arguments import (
    METHODS,
    Bounds,
    Normalization,
    PerMetric,
    Report,
    checked,
    rules_for,
    scaled_losses,
    sized,
)
from ranklens.text import phrases


@dataclass(frozen=True)
class ToolRankSensitivity(Report):
    """One tool's part of the decomposition. The shares are NaN if its rank never moves."""

    tool: int
    name: str | None
    factor_shares: dict[str, float]
    interaction_share: float
    rank_min: int
    rank_max: int
    rank_span: int
    modal_rank: int


@dataclass(frozen=True, eq=False)
class RankSensitivityReport(Report):
    """The decomposition, pooled over the tools.

    `ranks` holds competition ranks, with axes (tool, *factors). The headline tool is the one that
    is first most often. `dropped_reasons` maps each dropped level's name to its cause.
    """

    factors: tuple[str, ...]
    weightings: tuple[str, ...]
    methods: tuple[str, ...]
    dataset_names: tuple[str, ...] | None
    dropped_weightings: tuple[str, ...]
    dropped_methods: tuple[str, ...]
    dropped_datasets: tuple[str, ...]
    n_combinations: int
    ranks: Ints = field(repr=False)
    tool_names: tuple[str, ...] | None
    factor_shares: dict[str, float]
    interaction_share: float
    most_influential_factor: str | None
    per_tool: tuple[ToolRankSensitivity, ...] = field(repr=False)
    headline_tool: int
    headline_top_fraction: float
    headline_rank_span: int
    headline_rank_by_dataset: Floats | None
    dropped_reasons: dict[str, str] = field(default_factory=dict)

    @property
    def weighting_share(self) -> float:
        return self.factor_shares["weighting"]

    @property
    def aggregation_share(self) -> float:
        return self.factor_shares["aggregation"]

    @property
    def dataset_share(self) -> float | None:
        return self.factor_shares.get("dataset")


def rank_sensitivity(
    scores: ArrayLike,
    polarity: Sequence[str],
    weightings: Sequence[str] | None = None,
    methods: Sequence[str] | None = None,
    normalization: Normalization = None,
    bounds: Bounds = None,
    baselines: PerMetric = None,
    targets: PerMetric = None,
    missing: str = "error",
    tool_names: Sequence[str] | None = None,
    dataset_names: Sequence[str] | None = None,
) -> RankSensitivityReport:
    """Do the analyst's choices or the datasets move the ranking?

    Ranks the tools under every weighting and method, one dataset at a time, and splits each
    tool's rank variance by an analysis of variance. `scores` is (tool, metric) or (tool, dataset,
    metric). By default the weightings are equal, entropy, std and critic, and the methods are all
    five. Levels that cannot run are dropped, with a warning, until the grid is complete; fewer
    than two left of any factor is a `ValueError`. See docs/python.md for the other arguments.

    >>> scores = [[0.9, 30], [0.7, 50], [0.5, 40], [0.3, 70]]
    >>> report = rank_sensitivity(scores, ["higher_is_better", "lower_is_better"])
    >>> report.headline_tool, round(19 * report.weighting_share, 9)
    (0, 3.0)
    """
    weightings = checked(
        "weightings", DEFAULT_WEIGHTINGS if weightings is None else weightings, WEIGHTINGS
    )
    methods = METHODS if methods is None else methods
    rules = rules_for("methods", methods)
    scaled = scaled_losses(scores, polarity, normalization, bounds, baselines, targets, missing)
    n_datasets, _, n_tools = scaled.losses.value.shape
    tools = None if tool_names is None else tuple(sized("tool_names", tool_names, n_tools, "tools"))
    datasets = [f"dataset_{index}" for index in range(n_datasets)]
    if scaled.is_tensor and dataset_names is not None:
        datasets = sized("dataset_names", dataset_names, n_datasets, "datasets")
    elif not scaled.is_tensor:
        scaled.complete()
    factors = FACTORS[: 2 + scaled.is_tensor]
    for factor, given in zip(factors, (weightings, rules, range(n_datasets)), strict=False):
        if len(given) < 2 or len(set(given)) < len(given):
            raise InputError(f"A decomposition needs at least two {factor}s, each listed once.")
    grid = rank_factorial(scaled.losses, weightings, rules, scaled.unusable)
    labels = list(zip((weightings, methods, datasets), grid.kept, grid.dropped, strict=True))
    kept = [tuple(names[index] for index in levels) for names, levels, _ in labels]
    dropped = [{names[index]: why for index, why in lost.items()} for names, _, lost in labels]
    reasons = {name: why for lost in dropped[: len(factors)] for name, why in lost.items()}
    causes = "; ".join(
        f"{phrases.listing((str(name) for name in reasons if reasons[name] == why), 10)}: {why}"
        for why in dict.fromkeys(reasons.values())
    )
    for factor, levels in zip(factors, kept, strict=False):
        if len(levels) < 2:
            raise InputError(f"Fewer than two {factor}s can run on these scores. Dropped {causes}.")
    if reasons:
        warnings.warn(phrases.printable(f"Dropped {causes}."), stacklevel=2)
    places = grid.ranks if scaled.is_tensor else grid.ranks[:, :, 0]
    split = decompose(places)
    by_tool = np.moveaxis(places, -1, 0).astype(int)
    per_tool = _per_tool(by_tool.reshape(n_tools, -1), split, factors, tools)
    firsts = (by_tool == 1).reshape(n_tools, -1).mean(1)
    headline = int(firsts.argmax())
    shares = dict(zip(factors, split.pooled(split.main).tolist(), strict=True))
    parts = shares | {"interaction": float(split.pooled(split.interaction))}
    return RankSensitivityReport(
        factors=factors,
        weightings=kept[0],
        methods=kept[1],
        dataset_names=kept[2] if scaled.is_tensor else None,
        dropped_weightings=tuple(dropped[0]),
        dropped_methods=tuple(dropped[1]),
        dropped_datasets=tuple(dropped[2]),
        n_combinations=split.n_cells,
        ranks=by_tool,
        tool_names=tools,
        factor_shares=shares,
        interaction_share=parts["interaction"],
        most_influential_factor=max(parts, key=parts.__getitem__) if split.total.any() else None,
        per_tool=per_tool,
        headline_tool=headline,
        headline_top_fraction=float(firsts[headline]),
        headline_rank_span=per_tool[headline].rank_span,
        headline_rank_by_dataset=by_tool[headline].mean(axis=(0, 1)) if scaled.is_tensor else None,
        dropped_reasons=reasons,
    )


def _per_tool(
    ranks: Ints, split: Decomposition, factors: tuple[str, ...], names: tuple[str, ...] | None
) -> tuple[ToolRankSensitivity, ...]:
    shares = split.per_method(split.main).T.tolist()
    interactions = split.per_method(split.interaction).tolist()
    best, worst = ranks.min(1).tolist(), ranks.max(1).tolist()
    return tuple(
        ToolRankSensitivity(
            tool=tool,
            name=None if names is None else names[tool],
            factor_shares=dict(zip(factors, shares[tool], strict=True)),
            interaction_share=interactions[tool],
            rank_min=best[tool],
            rank_max=worst[tool],
            rank_span=worst[tool] - best[tool],
            modal_rank=int(np.bincount(row).argmax()),
        )
        for tool, row in enumerate(ranks)
    )
