"""Run every analysis that applies."""

from collections.abc import Callable
from functools import cache
from typing import Any

from ranklens._version import __version__
from ranklens.analyses.anchors import Scaling, scaling
from ranklens.analyses.checks import run_checks
from ranklens.analyses.choices import Choices, choices
from ranklens.analyses.failures import Failures, failures
from ranklens.analyses.influence import Influence, influence
from ranklens.analyses.multiverse import run_multiverse
from ranklens.analyses.ranking import RankingRecord, ranking_fields
from ranklens.analyses.results import Names, Record, Result
from ranklens.analyses.score_vs_rank import ScoreVsRank, score_vs_rank
from ranklens.analyses.significance import Significance, significance
from ranklens.analyses.sliders import Sliders, sliders
from ranklens.analyses.uncertainty import Uncertainty, uncertainty
from ranklens.analyses.variance import Variance, variance
from ranklens.analyses.verdict import Verdict, verdict
from ranklens.analyses.weights import Weights, weights
from ranklens.engine import Pipeline
from ranklens.findings import info
from ranklens.plan import SECTIONS


class Input(Record):
    name: str
    sha256: str


class Manifest(Record):
    version: str
    seed: int
    resamples: int
    top: int
    full: bool
    min_tilt: float
    plan_sha256: str | None
    inputs: tuple[Input, ...]
    departures: Names


class AuditRecord(RankingRecord):
    score_vs_rank: ScoreVsRank | None
    weights: Weights | None
    sliders: Sliders | None
    scaling: Scaling | None
    influence: Influence | None
    choices: Choices | None
    failures: Failures | None
    variance: Variance | None
    uncertainty: Uncertainty | None
    significance: Significance | None
    verdict: Verdict | None
    manifest: Manifest


def audit_fields(pipeline: Pipeline) -> dict[str, Any]:
    """The fields of an `AuditRecord`."""
    plan = pipeline.plan
    multiverse = cache(lambda: run_multiverse(pipeline))
    analyses: dict[str, Callable[[], Any]] = {
        "weights": lambda: weights(pipeline),
        "scaling": lambda: scaling(pipeline),
        "influence": lambda: influence(pipeline),
        "choices": lambda: choices(multiverse()),
        "failures": lambda: failures(pipeline),
        "variance": lambda: variance(multiverse()),
        "uncertainty": lambda: uncertainty(pipeline),
        "significance": lambda: significance(pipeline),
        "verdict": lambda: verdict(
            pipeline,
            run_checks(pipeline, *map(run, ("weights", "influence", "choices", "uncertainty"))),
        ),
    }
    done: dict[str, Any] = {}

    def run(section: str) -> Any:
        if section not in done:
            done[section] = analyses[section]()
        return done[section]

    ranking = ranking_fields(pipeline)
    wanted = plan.audit.only or SECTIONS
    sections = {name: run(name) if name in wanted else None for name in SECTIONS}
    findings = list(ranking["findings"])
    for part in done.values():
        findings += part.findings if isinstance(part, Result) else ()
    if len(pipeline.leaders) < len(pipeline.order):
        findings.append(
            info(
                "leaders_only",
                f"Dominance, attainable ranks and pairwise listings cover the {plan.audit.top} "
                f"leaders of {len(pipeline.order):,} methods. --top sets how many.",
            )
        )
    return (
        ranking
        | sections
        | {
            "score_vs_rank": score_vs_rank(pipeline),
            "sliders": sliders(pipeline) if "weights" in wanted else None,
            "findings": findings,
            "manifest": Manifest(
                version=__version__,
                seed=plan.audit.seed,
                resamples=plan.audit.resamples,
                top=plan.audit.top,
                full=plan.audit.full,
                min_tilt=plan.checks.min_tilt,
                plan_sha256=plan.origin.sha256,
                inputs=tuple(Input(name=n, sha256=s) for n, s in pipeline.bench.source.inputs),
                departures=plan.origin.departures,
            ),
        }
    )
