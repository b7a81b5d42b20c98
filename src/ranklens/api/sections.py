"""Run each analysis at most once, and put its result into words."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

from ranklens import results
from ranklens._version import __version__
from ranklens.api.saved import Audit, Ranking
from ranklens.benchmark import Benchmark
from ranklens.benchmark.resolved import resolved_plan
from ranklens.checks.challenges import Challenges
from ranklens.checks.judge import Judgement, judge
from ranklens.engine import Baseline, Claim
from ranklens.engine.shared import SharedReadings
from ranklens.errors import OpenQuestions
from ranklens.inference.assumptions import Over
from ranklens.inference.claims import ClaimTests
from ranklens.plan import SECTIONS
from ranklens.results.audit import InputFile
from ranklens.sections.choices.compute import choices
from ranklens.sections.choices.words import of_choices
from ranklens.sections.failures.compute import failures
from ranklens.sections.failures.words import of_failures
from ranklens.sections.influence.compute.analysis import influence
from ranklens.sections.influence.words import of_influence
from ranklens.sections.measurements.compute import measurements
from ranklens.sections.ordering.compute.analysis import Standings, standings
from ranklens.sections.ordering.words import ordering
from ranklens.sections.ranking.compute.tables import ranking
from ranklens.sections.ranking.words.ranking import of_ranking
from ranklens.sections.runs.compute import run_level
from ranklens.sections.runs.words import of_runs
from ranklens.sections.scaling.compute import scaling
from ranklens.sections.scaling.words import of_scaling
from ranklens.sections.score_vs_rank.compute import score_vs_rank
from ranklens.sections.score_vs_rank.words import of_score_vs_rank
from ranklens.sections.settle.compute import settle
from ranklens.sections.settle.words import of_settle
from ranklens.sections.significance.compute import significance
from ranklens.sections.significance.words import of_significance
from ranklens.sections.sliders.compute import sliders
from ranklens.sections.uncertainty.compute.analysis import over_units, uncertainty
from ranklens.sections.uncertainty.words import of_rank_sets, of_uncertainty
from ranklens.sections.variance.compute.analysis import variance
from ranklens.sections.variance.words import of_variance
from ranklens.sections.verdict.words.verdict import verdict
from ranklens.sections.weights.compute.analysis import weights
from ranklens.sections.weights.words import of_weights
from ranklens.tables.context import Context, context_of
from ranklens.tables.left_out import lone_scenarios_decide, winner_has_few_results
from ranklens.tables.multiverse import Multiverse, run_multiverse
from ranklens.tables.questions import CannotBeToldApart, missing_results_decide, scales_decide
from ranklens.tables.removals import removals
from ranklens.tables.study import Gauntlet
from ranklens.tables.witnesses import witness_settings
from ranklens.wording.limits import leaders_only
from ranklens.wording.questions import Deciding, cannot_be_told_apart, question

Section = TypeVar("Section")


class Sections:
    """The sections of an audit, each computed on first use.

    Making one raises `OpenQuestions` if a default would decide the answer.
    """

    def __init__(self, bench: Benchmark, *, only_ranking: bool = False) -> None:
        self.baseline = Baseline(bench)
        self.claim = Claim.or_default(self.baseline) if only_ranking else Claim.of(self.baseline)
        self.context = context_of(self.baseline, self.claim)
        readings = SharedReadings(self.baseline)
        found = (
            winner_has_few_results(self.baseline, self.claim),
            lone_scenarios_decide(self.baseline, self.claim),
            missing_results_decide(readings, self.claim),
            scales_decide(self.baseline, self.claim),
        )
        if deciding := [x for x in found if isinstance(x, Deciding)]:
            raise OpenQuestions([question(each, self.context) for each in deciding])
        self._indistinct = [each for each in found if isinstance(each, CannotBeToldApart)]
        self.noise = ClaimTests(self.baseline, self.claim, readings)

    def _worded(
        self, result: Section | None, words: Callable[[Section, Context], Section]
    ) -> Section | None:
        return None if result is None else words(result, self.context)

    @cached_property
    def _multiverse(self) -> Multiverse:
        return run_multiverse(self.baseline, self.claim)

    @cached_property
    def _removals(self) -> dict[str, Challenges]:
        return removals(self.baseline, self.claim)

    @cached_property
    def _gauntlet(self) -> Gauntlet:
        return Gauntlet(self._multiverse, self._removals, self.noise)

    @cached_property
    def _judgement(self) -> Judgement:
        return judge(self._gauntlet, self.claim, self.weights, self.uncertainty)

    @cached_property
    def _standings(self) -> Standings:
        return standings(self._gauntlet, self.claim, self._judgement)

    @cached_property
    def _ranking(self) -> results.RankingRecord:
        found = of_ranking(ranking(self.baseline), self.context)
        indistinct = (cannot_be_told_apart(each, self.context) for each in self._indistinct)
        return found.saying(found.sentences, [*found.findings, *indistinct])

    @cached_property
    def weights(self) -> results.Weights:
        settings = witness_settings(self.baseline, self.claim)
        return of_weights(weights(self.baseline, self.claim), settings, self.context)

    @cached_property
    def scaling(self) -> results.Scaling | None:
        return self._worded(scaling(self.baseline, self.claim), of_scaling)

    @cached_property
    def influence(self) -> results.Influence:
        return of_influence(influence(self.baseline, self.claim, self._removals), self.context)

    @cached_property
    def choices(self) -> results.Choices:
        return of_choices(choices(self._multiverse, self.claim), self.context)

    @cached_property
    def failures(self) -> results.Failures | None:
        return self._worded(failures(self.baseline, self.claim), of_failures)

    @cached_property
    def variance(self) -> results.Variance:
        return of_variance(variance(self._multiverse), self.context)

    @cached_property
    def uncertainty(self) -> results.Uncertainty:
        return of_uncertainty(uncertainty(self.noise), self.context)

    @cached_property
    def settle(self) -> results.Settle | None:
        return self._worded(settle(self.noise), of_settle)

    @cached_property
    def significance(self) -> results.Significance | None:
        return self._worded(significance(self.baseline, self.claim), of_significance)

    @cached_property
    def runs(self) -> results.RunLevel | None:
        return self._worded(run_level(self.baseline, self.claim), of_runs)

    @cached_property
    def verdict(self) -> results.Verdict:
        evidence = self._ranking, self.weights, self.influence, self.choices, self.uncertainty
        findings = [finding for part in evidence for finding in part.findings]
        indistinct = tuple(rival for each in self._indistinct for rival in each.rivals)
        return verdict(self._judgement, self._standings, indistinct, findings, self.context)

    def rank_sets(self, over: Over) -> results.RankSets | None:
        sets = over_units(self.noise, over)
        return sets and of_rank_sets(sets, over, self.context)

    def ranking(self) -> Ranking:
        return Ranking(**self._ranking_fields())

    def audit(self) -> Audit:
        wanted = self.baseline.plan.audit.only or SECTIONS
        sections: dict[str, Any] = {
            name: getattr(self, name) if name in wanted else None for name in SECTIONS
        }
        fields = self._ranking_fields()
        # The verdict rests on sections that may not have been asked for, and so on their findings.
        computed = [vars(self)[name] for name in SECTIONS if vars(self).get(name)]
        fields["findings"] += tuple(each for part in computed for each in part.findings)
        fields["findings"] += tuple(leaders_only(self.context))
        return Audit(
            **fields,
            **sections,
            **(self._standing_fields() if "verdict" in wanted else {}),
            claim=self.context.claim,
            score_vs_rank=self._worded(score_vs_rank(self.baseline), of_score_vs_rank),
            sliders=sliders(self.baseline) if "weights" in wanted else None,
            settle=self.settle if "uncertainty" in wanted else None,
            manifest=self._manifest(),
        )

    def _standing_fields(self) -> dict[str, Any]:
        found = self._standings
        return {
            "standing": found.standing,
            "order": found.order,
            "rank_ranges": found.rank_ranges,
            "ordering": ordering(found, self._judgement.noise_assessed, self.context),
        }

    def _ranking_fields(self) -> dict[str, Any]:
        fields = dict(self._ranking)
        fields["schema"] = fields.pop("version")
        fields["measurements"] = measurements(self.baseline, fields["cells"])
        return fields | {"input_paths": self.baseline.bench.source.paths}

    def _manifest(self) -> results.Manifest:
        plan, inputs = self.baseline.plan, self.baseline.bench.source.inputs
        return results.Manifest(
            version=__version__,
            seed=plan.audit.seed,
            resamples=plan.audit.resamples,
            top=plan.audit.top,
            full=plan.audit.full,
            min_tilt=plan.checks.min_tilt,
            plan_sha256=plan.origin.sha256,
            inputs=tuple(InputFile(name=name, sha256=sha256) for name, sha256 in inputs),
            departures=plan.origin.departures,
            plan=resolved_plan(self.baseline.bench),
            witness_settings=witness_settings(self.baseline, self.claim),
        )
