"""The frozen results that analyses fill in, the wording completes and the report shows."""

from ranklens.findings import Finding
from ranklens.results.audit import AuditRecord, Manifest, Verdict
from ranklens.results.base import Result, Statement
from ranklens.results.choices import Agreement, Choices, Failures
from ranklens.results.influence import Influence
from ranklens.results.measurements import Measurements
from ranklens.results.noise import RankSets, Uncertainty
from ranklens.results.ranking import MetricUsed, RankingRecord, ScoreVsRank, Shape
from ranklens.results.runs import RunLevel
from ranklens.results.settle import SampleSize, Settle
from ranklens.results.significance import Friedman, Significance
from ranklens.results.sliders import Sliders
from ranklens.results.standing import ClaimMade, Ordering
from ranklens.results.variance import Shares, Variance
from ranklens.results.weights import Sampled, Scaling, WeightFlips, Weights

__all__ = [
    "Agreement",
    "AuditRecord",
    "Choices",
    "ClaimMade",
    "Failures",
    "Finding",
    "Friedman",
    "Influence",
    "Manifest",
    "Measurements",
    "MetricUsed",
    "Ordering",
    "RankSets",
    "RankingRecord",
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
    "Statement",
    "Uncertainty",
    "Variance",
    "Verdict",
    "WeightFlips",
    "Weights",
]
