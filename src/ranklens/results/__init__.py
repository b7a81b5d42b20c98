"""The frozen results that analyses fill in, the wording completes and the report shows."""

from ranklens.findings import Finding
from ranklens.records.base import Result, Statement
from ranklens.results.audit import AuditRecord, Manifest
from ranklens.sections.categories.result import Categories
from ranklens.sections.choices.result import Agreement, Choices
from ranklens.sections.failures.result import Failures
from ranklens.sections.fewest_votes.result import FewestVotes
from ranklens.sections.head_to_head.result import HeadToHead
from ranklens.sections.health.result import ConditionalSplit, Health, Split
from ranklens.sections.influence.result import Influence
from ranklens.sections.measurements.result import Measurements
from ranklens.sections.ordering.result import Ordering
from ranklens.sections.ranking.result import MetricUsed, RankingRecord, Shape
from ranklens.sections.refits.result import Refits
from ranklens.sections.runs.result import RunLevel
from ranklens.sections.scaling.result import Scaling
from ranklens.sections.score_vs_rank.result import ScoreVsRank
from ranklens.sections.settle.result import SampleSize, Settle
from ranklens.sections.significance.result import Friedman, Significance
from ranklens.sections.sliders.result import Sliders
from ranklens.sections.uncertainty.result import RankSets, Uncertainty
from ranklens.sections.variance.result import Shares, Variance
from ranklens.sections.verdict.result import ClaimMade, Verdict
from ranklens.sections.weights.result import Sampled, WeightFlips, Weights

__all__ = [
    "Agreement",
    "AuditRecord",
    "Categories",
    "Choices",
    "ClaimMade",
    "ConditionalSplit",
    "Failures",
    "FewestVotes",
    "Finding",
    "Friedman",
    "HeadToHead",
    "Health",
    "Influence",
    "Manifest",
    "Measurements",
    "MetricUsed",
    "Ordering",
    "RankSets",
    "RankingRecord",
    "Refits",
    "Result",
    "RunLevel",
    "SampleSize",
    "Sampled",
    "Scaling",
    "ScoreVsRank",
    "Settle",
    "Shape",
    "Shares",
    "Significance",
    "Sliders",
    "Split",
    "Statement",
    "Uncertainty",
    "Variance",
    "Verdict",
    "WeightFlips",
    "Weights",
]
