"""The keywords of the public functions, for type checkers and editors. They are the plan's keys."""

import inspect
import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, TypedDict, TypeVar

from ranklens.checks.table import CheckId
from ranklens.sections import SectionName

Function = TypeVar("Function", bound=Callable[..., Any])

Location = str | os.PathLike[str]
Names = str | Sequence[str]
Direction = Literal["lower", "higher"] | float
# An option, a set in the plan, a column, a file, or a weight for each label.
WeightsGiven = Location | Mapping[Any, float]

Missing = Literal["worst", "skip", "drop", "common", "penalty", "fallback", "error"]
Summary = Literal["mean", "median"]
Scale = Literal[
    "declared",
    "none",
    "anchors",
    "reference_range",
    "ratio",
    "min_max",
    "log_min_max",
    "zscore",
    "rank",
]
Combine = Literal["weighted_sum", "topsis", "vikor", "promethee_ii", "comet"]
Pool = Literal[
    "mean",
    "median",
    "geometric_mean",
    "shifted_geometric_mean",
    "iqm",
    "trimmed_mean",
    "worst_case",
    "mean_rank",
    "win_rate",
    "copeland",
    "elo",
]
Ties = Literal["average", "min", "max", "dense"]


class Settings(TypedDict, total=False):
    """Every keyword. `None` counts as not given. The manual's page on the plan explains each."""

    # How the table is read. With a Benchmark, these go where it is made.
    files: Location | Sequence[Location] | None
    method: Names | None
    scenario: Names | None
    replicate: Names | None
    replicate_rows: bool | None
    latest: bool | None
    filters: Names | None
    wide: Literal["methods", "scenarios", "replicates", "metrics"] | None
    metric_column: str | None
    value_column: str | None
    split: str | None
    columns: Names | None
    pairs: Literal["mean", "first", "second"] | None
    percent: Literal["mixed", "all"] | None
    se: str | None
    spread: Literal["se", "sd", "ci95"] | None
    runs: int | str | None
    items: int | str | None
    where: Names | None
    ignore_columns: Names | None
    exclude_methods: Names | None
    min_results: float | None
    sides: Sequence[str] | None
    outcome: Names | None
    counts: str | None
    vote_weights: str | None
    control: Names | None
    side_advantage: bool | None
    keep: Names | None
    failed_text: Names | None
    failed_where: Names | None
    traits: Location | None
    traits_on: Mapping[str, str] | None
    encoding: str | None
    decimal: Literal[".", ","] | None
    sheet: str | None
    simulation: Mapping[str, Any] | None

    # The metrics, which also shape the Benchmark.
    metrics: Names | Mapping[str, Direction | Mapping[str, Any] | None] | None
    better: Literal["lower", "higher"] | None
    anchors: tuple[float | str, float | str] | Mapping[str, Sequence[float | str]] | None
    clip: bool | Mapping[str, bool] | None
    penalty: float | str | Mapping[str, float | str] | None
    failed: float | Sequence[float] | Mapping[str, float | Sequence[float]] | None
    references: Names | None

    # The recipe, and its alternatives.
    missing: Missing | None
    summary: Summary | None
    scale: Scale | None
    metric_weights: Literal["equal", "entropy", "std", "critic", "merec"] | WeightsGiven | None
    combine: Combine | None
    scenario_weights: Literal["equal"] | WeightsGiven | None
    pool: Pool | None
    ties: Ties | None
    fallback: str | None
    shift: float | None
    groups: Names | Mapping[str, Names] | None
    clusters: Names | None
    recipe: Mapping[str, str] | None
    alternatives: Mapping[str, Names] | None

    # The claim to audit. By default it is that the winner is first.
    claim: str | None
    beats: Names | None
    within: int | None

    # The checks.
    resample: Literal["scenarios", "replicates"] | None
    dependence: Literal["independent", "shared", "folds"] | None
    test_share: float | None
    min_tilt: float | None
    level: float | None
    equivalence: float | None
    require: CheckId | Sequence[CheckId] | None
    checks: Mapping[str, Any] | None

    # How much is computed, and where.
    only: SectionName | Sequence[SectionName] | None
    top: int | None
    resamples: int | None
    seed: int | None
    full: bool | None
    jobs: int | None
    scheduler: str | None

    title: str | None
    rationale: str | None


_KEYWORDS = [
    inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
    for name, kind in Settings.__annotations__.items()
]


def with_keywords(function: Function) -> Function:
    """Spell `**settings` out in the signature, where `help` and notebooks look for keywords."""
    signature = inspect.signature(function)
    own = [each for each in signature.parameters.values() if each.kind != each.VAR_KEYWORD]
    function.__signature__ = signature.replace(parameters=own + _KEYWORDS)  # type: ignore[attr-defined]
    return function
