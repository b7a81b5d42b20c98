"""What an analysis left out or did in part. The wording turns each into a finding."""

from dataclasses import dataclass
from typing import Literal

from ranklens.records.base import Caveat, Names

Work = Literal[
    "search",
    "tipping",
    "traits",
    "weight_draws",
    "removals",
    "penalties",
    "variance_resamples",
    "noise_resamples",
    "rank_sets",
    "wilcoxon",
    "shared_leads",
    "overlaps",
    "overlap_resamples",
    "halves",
    "shuffles",
    "contenders",
    "score_tests",
    "fewest_votes",
    "categories",
    "parts",
    "improvement",
    "fewest_scenarios",
    "curve",
]


@dataclass(frozen=True)
class CutDown(Caveat):
    """The budget allowed only `done` of the `wanted` items. `axis` says which, if that varies."""

    work: Work
    done: int
    wanted: int
    axis: str = ""


def if_cut_down(work: Work, done: int, wanted: int, axis: str = "") -> tuple[CutDown, ...]:
    return (CutDown(work, done, wanted, axis),) if done < wanted else ()


@dataclass(frozen=True)
class OptionsLeftOut(Caveat):
    """These options cannot run in every recipe, so the balanced grid goes without them."""

    choice: str
    options: Names


@dataclass(frozen=True)
class Questioned(Caveat):
    """An option that could run, but that ranklens would stop and ask about as a default."""

    choice: str
    option: str


@dataclass(frozen=True)
class LevelsLeftOut(Caveat):
    """Weightings, rules or scenarios that the grid of single scenarios goes without."""

    labels: Names
    refusal: str


@dataclass(frozen=True)
class ResamplesLeftOut(Caveat):
    lost: int
    tried: int


class NothingToResample(Caveat):
    """The plan's sample has fewer than two units."""
