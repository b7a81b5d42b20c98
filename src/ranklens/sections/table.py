"""The one table of sections. Their functions, `only` names and places in every output follow."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from ranklens.checks.study import Study
from ranklens.context import Context
from ranklens.records.base import Result
from ranklens.report.blocks import NOISE, RECIPES, SCENARIOS, Block, Chapter
from ranklens.results import AuditRecord
from ranklens.sections.categories.compute import categories
from ranklens.sections.categories.show import show as show_categories
from ranklens.sections.categories.words import of_categories
from ranklens.sections.choices.compute import choices
from ranklens.sections.choices.show import show as show_choices
from ranklens.sections.choices.words import of_choices
from ranklens.sections.failures.compute import failures
from ranklens.sections.failures.show import show as show_failures
from ranklens.sections.failures.words import of_failures
from ranklens.sections.fewest_votes.compute import fewest_votes
from ranklens.sections.fewest_votes.show import show as show_fewest_votes
from ranklens.sections.fewest_votes.words import of_fewest_votes
from ranklens.sections.head_to_head.compute.analysis import head_to_head
from ranklens.sections.head_to_head.show import show as show_head_to_head
from ranklens.sections.head_to_head.words import of_head_to_head
from ranklens.sections.health.compute.analysis import health
from ranklens.sections.health.show import show as show_health
from ranklens.sections.health.words import of_health
from ranklens.sections.influence.compute import influence
from ranklens.sections.influence.show import show as show_influence
from ranklens.sections.influence.words import of_influence
from ranklens.sections.ordering.compute.analysis import standings
from ranklens.sections.ordering.show import show as show_ordering
from ranklens.sections.ordering.words import ordering
from ranklens.sections.ratings.show import CHAPTER as RATINGS
from ranklens.sections.refits.compute import refits
from ranklens.sections.refits.show import show as show_refits
from ranklens.sections.refits.words import of_refits
from ranklens.sections.runs.compute import run_level
from ranklens.sections.runs.show import show as show_runs
from ranklens.sections.runs.words import of_runs
from ranklens.sections.scaling.compute import scaling
from ranklens.sections.scaling.show import show as show_scaling
from ranklens.sections.scaling.words import of_scaling
from ranklens.sections.score_vs_rank.compute import score_vs_rank
from ranklens.sections.score_vs_rank.show import show as show_score_vs_rank
from ranklens.sections.score_vs_rank.words import of_score_vs_rank
from ranklens.sections.settle.compute import settle
from ranklens.sections.settle.show import show as show_settle
from ranklens.sections.settle.words import of_settle
from ranklens.sections.significance.compute import significance
from ranklens.sections.significance.show import show as show_significance
from ranklens.sections.significance.words import of_significance
from ranklens.sections.sliders.compute import sliders
from ranklens.sections.uncertainty.compute import uncertainty
from ranklens.sections.uncertainty.show import show as show_uncertainty
from ranklens.sections.uncertainty.words import of_uncertainty
from ranklens.sections.variance.compute.analysis import variance
from ranklens.sections.variance.show import show as show_variance
from ranklens.sections.variance.words import of_variance
from ranklens.sections.weights.compute.analysis import weights
from ranklens.sections.weights.show import show as show_weights
from ranklens.sections.weights.words import of_weights
from ranklens.tables.study import TableStudy
from ranklens.votes.study import VoteStudy

Kind = TypeVar("Kind", bound=Study)
Found = TypeVar("Found")
Answer = TypeVar("Answer", bound=Result)


@dataclass(frozen=True)
class Section(Generic[Kind, Found, Answer]):
    title: str
    # The kind of study that it applies to, and its numbers, which are None if it does not apply.
    study: type[Kind]
    compute: Callable[[Kind], Found | None]
    words: Callable[[Found, Context], Answer]
    # The terminal and Markdown print its statements, and then the tables among these blocks.
    show: Callable[[Answer, AuditRecord], Iterable[Block]]
    chapter: Chapter
    # Under `only`, it is also computed if this section is. The "ranking" always is.
    comes_with: str | None = None
    # Whether its warnings belong in the paragraph for a paper.
    informs_verdict: bool = False
    # Whether this answer goes before the other sections.
    comes_first: Callable[[Answer], bool] = lambda _: False
    # Other fields of the audit that it fills.
    more_fields: Callable[[Kind], Mapping[str, Any]] = lambda _: {}


_WHAT_HOLDS = Chapter("holds", "What holds", "What holds under every check?", leads=True)
_GAP = Chapter("gap", "Head to head", "How large is the gap, and where is it?", leads=True)
_WEIGHTS = Chapter("weights", "Weights", "What if the weights were different?")
_VARIANCE = Chapter("variance", "Choices or data", "Is it the choices or the data?")
_RUNS = Chapter("runs", "Runs", "What do the single runs show?")
_HEALTH = Chapter("health", "Benchmark", "Is the benchmark itself sound?")

# Under `Section[Any, Any, Any]`, mypy would not check that the parts of a row fit together.
TABLE: Mapping[str, object] = {
    "ordering": Section(
        "What holds",
        Study,
        standings,
        ordering,
        show_ordering,
        _WHAT_HOLDS,
        comes_with="verdict",
        more_fields=lambda study: study.once(standings).tables(),
    ),
    "head_to_head": Section(
        "Head to head",
        Study,
        head_to_head,
        of_head_to_head,
        show_head_to_head,
        _GAP,
        comes_first=lambda found: found.sole_rival,
    ),
    "fewest_votes": Section(
        "The fewest votes", VoteStudy, fewest_votes, of_fewest_votes, show_fewest_votes, RATINGS
    ),
    "categories": Section(
        "By category", VoteStudy, categories, of_categories, show_categories, RATINGS
    ),
    "refits": Section(
        "Other analyses and removals",
        VoteStudy,
        refits,
        of_refits,
        show_refits,
        RECIPES,
        informs_verdict=True,
    ),
    "weights": Section(
        "Weights",
        TableStudy,
        weights,
        of_weights,
        show_weights,
        _WEIGHTS,
        informs_verdict=True,
        more_fields=lambda study: {"sliders": sliders(study.baseline)},
    ),
    "influence": Section(
        "Influence",
        TableStudy,
        influence,
        of_influence,
        show_influence,
        SCENARIOS,
        informs_verdict=True,
    ),
    "choices": Section(
        "Other analyses",
        TableStudy,
        choices,
        of_choices,
        show_choices,
        RECIPES,
        informs_verdict=True,
    ),
    "score_vs_rank": Section(
        "Mean score against mean rank",
        TableStudy,
        score_vs_rank,
        of_score_vs_rank,
        show_score_vs_rank,
        RECIPES,
        comes_with="ranking",
    ),
    "scaling": Section("Anchors", TableStudy, scaling, of_scaling, show_scaling, RECIPES),
    "failures": Section("Failed runs", TableStudy, failures, of_failures, show_failures, RECIPES),
    "variance": Section(
        "Choices or data", TableStudy, variance, of_variance, show_variance, _VARIANCE
    ),
    "uncertainty": Section(
        "Noise", Study, uncertainty, of_uncertainty, show_uncertainty, NOISE, informs_verdict=True
    ),
    "settle": Section(
        "What would settle it",
        Study,
        settle,
        of_settle,
        show_settle,
        NOISE,
        comes_with="uncertainty",
    ),
    "significance": Section(
        "Significance", TableStudy, significance, of_significance, show_significance, NOISE
    ),
    "runs": Section("Single runs", TableStudy, run_level, of_runs, show_runs, _RUNS),
    "health": Section(
        "The benchmark's health", TableStudy, health, of_health, show_health, _HEALTH
    ),
}
