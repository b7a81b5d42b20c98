"""A whole audit: the ranking, every section and the verdict."""

from typing import Annotated

import polars as pl
from pydantic import Field

from ranklens.records.base import ByName, Names, Record, StoredPlan
from ranklens.sections.categories.result import Categories
from ranklens.sections.choices.result import Choices
from ranklens.sections.failures.result import Failures
from ranklens.sections.fewest_votes.result import FewestVotes
from ranklens.sections.head_to_head.result import HeadToHead
from ranklens.sections.health.result import Health
from ranklens.sections.influence.result import Influence
from ranklens.sections.ordering.result import ORDER, RANK_RANGES, STANDING, Ordering
from ranklens.sections.ranking.result import RankingRecord
from ranklens.sections.refits.result import Refits
from ranklens.sections.runs.result import RunLevel
from ranklens.sections.scaling.result import Scaling
from ranklens.sections.score_vs_rank.result import ScoreVsRank
from ranklens.sections.settle.result import Settle
from ranklens.sections.significance.result import Significance
from ranklens.sections.sliders.result import Sliders
from ranklens.sections.uncertainty.result import Uncertainty
from ranklens.sections.variance.result import Variance
from ranklens.sections.verdict.result import ClaimMade, Verdict
from ranklens.sections.weights.result import Weights


class InputFile(Record):
    name: str
    sha256: str


class Manifest(Record):
    """What it takes to repeat the audit."""

    version: str
    seed: int
    resamples: int
    top: int
    full: bool
    min_tilt: float
    plan_sha256: str | None
    inputs: tuple[InputFile, ...]
    departures: Names
    # With every flag applied, and unstated choices left out. Release 0.1.0 stored none.
    plan: StoredPlan | None = None
    # What to state beside a witness or any other change, so that nothing else changes with it.
    witness_settings: ByName[str | int] = Field(default_factory=dict)


class AuditRecord(RankingRecord):
    """The ranking and its audit. A section that does not apply, or was not asked for, is None.

    Attributes
    ----------
    claim : ClaimMade
        What the sections and the checks put to the test.
    standing : polars.DataFrame
        For each other method, the subject's `lead`, their `relation`, and the checks that the pair
        `fails`. The subject "beats" a rival if none does, and else "leads" it. "loses" and
        "trails" are the reverse, and "level" is a tie or a difference within `equivalence`. These
        are corrected for multiple testing. `low`, `high` and `p_value` are the pair's own.
    order : polars.DataFrame
        The pairs of leaders that survive every check.
    rank_ranges : polars.DataFrame
        Each method's `best` and `worst` rank over all single changes and removals.
    """

    score_vs_rank: ScoreVsRank | None
    weights: Weights | None
    sliders: Sliders | None = None
    scaling: Scaling | None
    influence: Influence | None
    choices: Choices | None
    failures: Failures | None
    variance: Variance | None
    uncertainty: Uncertainty | None
    settle: Settle | None = None
    significance: Significance | None
    verdict: Verdict | None
    manifest: Manifest
    claim: ClaimMade | None = None
    standing: Annotated[pl.DataFrame, STANDING] = STANDING.empty_by_default()
    order: Annotated[pl.DataFrame, ORDER] = ORDER.empty_by_default()
    rank_ranges: Annotated[pl.DataFrame, RANK_RANGES] = RANK_RANGES.empty_by_default()
    ordering: Ordering | None = None
    head_to_head: HeadToHead | None = None
    runs: RunLevel | None = None
    health: Health | None = None
    fewest_votes: FewestVotes | None = None
    categories: Categories | None = None
    refits: Refits | None = None
