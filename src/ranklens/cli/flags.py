"""The flags, and their translation into the library's keywords."""

from dataclasses import asdict, dataclass
from typing import Annotated, Any

from cyclopts import Group, Parameter

from ranklens.core.stages.choices import CHOICES
from ranklens.errors import InputError

_GROUPS = {
    name: Group(name, sort_key=position)
    for position, name in enumerate(("Table", "Metrics", "Recipe", "Claim", "Audit", "Output"))
}


def flag(group: str, help: str, name: str | None = None) -> Parameter:
    return Parameter(name=name, group=_GROUPS[group], help=help)


def _choice(name: str, meaning: str, more: str = "") -> Parameter:
    first, *others = CHOICES[name]
    return flag(
        "Recipe", f"{meaning}: {first} (default), {', '.join([*others, more]).strip(', ')}."
    )


Text = str | None
Texts = list[str] | None


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class RecipeFlags:
    missing: Annotated[Text, _choice("missing", "Failed runs")] = None
    summary: Annotated[Text, _choice("summary", "Replicates to cells")] = None
    scale: Annotated[Text, _choice("scale", "Scaling")] = None
    metric_weights: Annotated[
        Text, _choice("metric_weights", "Metric weights", "a set in the plan, or a file")
    ] = None
    combine: Annotated[Text, _choice("combine", "Rule for metrics")] = None
    scenario_weights: Annotated[
        Text,
        _choice("scenario_weights", "Scenario weights", "a set in the plan, a column, or a file"),
    ] = None
    pool: Annotated[Text, _choice("pool", "Rule for scenarios")] = None
    ties: Annotated[Text, _choice("ties", "Ranks of tied methods")] = None
    fallback: Annotated[Text, flag("Recipe", "The method whose result a failed run takes.")] = None
    shift: Annotated[float | None, flag("Recipe", "The shift of the shifted geometric mean.")] = (
        None
    )
    groups: Annotated[
        Texts, flag("Recipe", "Average within groups first: a TRAIT, or NAME=GLOB. Repeatable.")
    ] = None
    clusters: Annotated[Text, flag("Recipe", "A trait whose scenarios share a source.")] = None

    def settings(self) -> dict[str, Any]:
        return asdict(self) | {"groups": _groups(self.groups) if self.groups else None}


def _groups(given: list[str]) -> list[str] | dict[str, list[str]]:
    """Traits, outermost first, or the globs of each named group."""
    pairs = [text.split("=", 1) for text in given if "=" in text]
    if not pairs:
        return given
    if len(pairs) < len(given):
        raise InputError("--groups takes either traits or NAME=GLOB, but not both.")
    globs: dict[str, list[str]] = {}
    for name, glob in pairs:
        globs.setdefault(name, []).append(glob)
    return globs


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class AuditFlags:
    claim: Annotated[Text, flag("Claim", "The method that the claim is about (the winner).")] = None
    beats: Annotated[Texts, flag("Claim", "A rival that it beats (all). Repeatable.")] = None
    within: Annotated[int | None, flag("Claim", "The rank that it keeps (its present one).")] = None

    only: Annotated[Texts, flag("Audit", "Run only this section. Repeatable.")] = None
    top: Annotated[int | None, flag("Audit", "Leaders in pairwise listings (30).")] = None
    resample: Annotated[Text, flag("Audit", "The sample: scenarios (default) or replicates.")] = (
        None
    )
    dependence: Annotated[
        Text, flag("Audit", "Replicates are independent, shared or folds (all that may apply).")
    ] = None
    test_share: Annotated[
        float | None, flag("Audit", "Share of the data that one fold tests on.")
    ] = None
    resamples: Annotated[int | None, flag("Audit", "Random draws (1,000).")] = None
    seed: Annotated[int | None, flag("Audit", "Seed of those draws (0).")] = None
    level: Annotated[float | None, flag("Audit", "Confidence level (0.95).")] = None
    min_tilt: Annotated[float | None, flag("Audit", "Least tilt that passes (1.5).")] = None
    equivalence: Annotated[float | None, flag("Audit", "Largest difference that ties (0).")] = None
    require: Annotated[Texts, flag("Audit", "A check that must hold (all). Repeatable.")] = None
    full: Annotated[bool, flag("Audit", "Cut no analysis down, however long it takes.")] = False
    jobs: Annotated[int | None, flag("Audit", "Threads (all cores).")] = None
    scheduler: Annotated[Text, flag("Audit", "Address of a Dask scheduler.")] = None

    def settings(self) -> dict[str, Any]:
        lists = {"only": self.only, "require": self.require}
        split = {name: ",".join(given).split(",") for name, given in lists.items() if given}
        return asdict(self) | split | {"full": self.full or None}
