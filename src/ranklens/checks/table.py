"""The one table of checks, in the order in which they are listed."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from ranklens.core.stages.choices import WEIGHT_CHOICES
from ranklens.inference.assumptions import Over
from ranklens.settings.annotations import BOTH_KINDS, StudyKind

CheckId = Literal[
    "weights",
    "scaling",
    "aggregation",
    "failures",
    "scenario_removal",
    "group_removal",
    "metric_removal",
    "alternatives",
    "cluster_removal",
    "rival_removal",
    "replicate_noise",
    "scenario_sampling",
    "vote_noise",
]


@dataclass(frozen=True)
class Check:
    title: str
    # Completes `It survives ...`. A unit is what is sampled: a scenario or a cluster.
    phrase: str
    # Of the checks that fail, a headline names those with the lowest first.
    priority: int
    # It tries one of these: other options for some choices, removals along an axis, or a test.
    choices: tuple[str, ...] = ()
    removes: str | None = None
    noise: Over | None = None
    studies: tuple[StudyKind, ...] = ("table",)


CHECKS: Mapping[str, Check] = {
    "weights": Check("Weights", "other weights", 6, choices=WEIGHT_CHOICES),
    "scaling": Check("Scaling", "other scalings", 4, choices=("scale",)),
    "aggregation": Check(
        "Aggregation", "other ways of aggregating", 5, ("summary", "combine", "ties", "pool")
    ),
    "failures": Check("Failed runs", "other ways of counting failed runs", 1, ("missing",)),
    "scenario_removal": Check(
        "Removing a scenario", "the removal of one {unit}", 8, removes="scenario"
    ),
    "group_removal": Check("Removing a group", "the removal of one group", 7, removes="group"),
    "metric_removal": Check("Removing a metric", "the removal of one metric", 9, removes="metric"),
    "alternatives": Check("Other analyses", "other analyses", 5, studies=("votes",)),
    "cluster_removal": Check(
        "Removing a cluster",
        "the removal of one {cluster}",
        8,
        removes="cluster",
        studies=("votes",),
    ),
    "rival_removal": Check(
        "Removing a rival", "the removal of one rival", 10, removes="method", studies=BOTH_KINDS
    ),
    "replicate_noise": Check(
        "Replicate noise", "the noise between replicates", 3, noise="replicates"
    ),
    "scenario_sampling": Check(
        "Scenario sampling", "the noise between {unit}s", 2, noise="scenarios"
    ),
    "vote_noise": Check("Noise", "the noise between votes", 2, noise="votes", studies=("votes",)),
}
NOISE_CHECKS = {name: check.noise for name, check in CHECKS.items() if check.noise}


def checks_of(kind: StudyKind) -> dict[str, Check]:
    return {name: check for name, check in CHECKS.items() if kind in check.studies}
