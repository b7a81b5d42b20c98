"""One analysis of a Benchmark: each section is computed at most once, and put into words."""

from functools import cached_property
from typing import Any

from ranklens import results
from ranklens._version import __version__
from ranklens.api.saved import Audit, Ranking
from ranklens.benchmark import Benchmark
from ranklens.benchmark.resolved import resolved_plan
from ranklens.checks.judge import judge
from ranklens.engine import Baseline, Claim
from ranklens.errors import OpenQuestions
from ranklens.results.audit import InputFile
from ranklens.sections import ORDINARY, SECTIONS, section
from ranklens.sections.measurements.compute import measurements
from ranklens.sections.ordering.compute.analysis import standings
from ranklens.sections.ranking.compute.tables import ranking
from ranklens.sections.ranking.words.ranking import of_ranking
from ranklens.sections.verdict.words.verdict import verdict
from ranklens.tables.context import context_of
from ranklens.tables.left_out import lone_scenarios_decide, winner_has_few_results
from ranklens.tables.questions import CannotBeToldApart, missing_results_decide, scales_decide
from ranklens.tables.study import TableStudy
from ranklens.wording.limits import leaders_only
from ranklens.wording.questions import Deciding, cannot_be_told_apart, question


class Analysis:
    """Making one raises `OpenQuestions` if a default would decide the answer."""

    def __init__(self, bench: Benchmark, *, only_ranking: bool = False) -> None:
        self.baseline = baseline = Baseline(bench)
        claim = Claim.or_default(baseline) if only_ranking else Claim.of(baseline)
        self.study, self.context = TableStudy(baseline, claim), context_of(baseline, claim)
        found = (
            winner_has_few_results(baseline, claim),
            lone_scenarios_decide(baseline, claim),
            missing_results_decide(self.study.readings, claim),
            scales_decide(baseline, claim),
        )
        if deciding := [x for x in found if isinstance(x, Deciding)]:
            raise OpenQuestions([question(each, self.context) for each in deciding])
        self._indistinct = [each for each in found if isinstance(each, CannotBeToldApart)]
        self._results: dict[str, results.Result | None] = {}

    def result(self, name: str) -> results.Result | None:
        """A section, or None if it does not apply."""
        if name == "verdict":
            return self._verdict
        if name not in self._results:
            each = section(name)
            found = self.study.once(each.compute) if isinstance(self.study, each.study) else None
            self._results[name] = None if found is None else each.words(found, self.context)
        return self._results[name]

    def ranking(self) -> Ranking:
        return Ranking(**self._ranking_fields())

    def audit(self) -> Audit:
        asked = {"ranking", *(self.baseline.plan.audit.only or SECTIONS)}
        fields: dict[str, Any] = dict.fromkeys(SECTIONS)
        for name in ORDINARY:
            if asked & {name, section(name).comes_with} and (found := self.result(name)):
                fields |= {name: found, **section(name).more_fields(self.study)}
        if "verdict" in asked:
            fields["verdict"] = self._verdict
        fields |= self._ranking_fields()
        # The verdict rests on sections that may not have been asked for, and so on their findings.
        computed = filter(None, map(self._results.get, ORDINARY))
        fields["findings"] += tuple(each for part in computed for each in part.findings)
        fields["findings"] += tuple(leaders_only(self.context))
        return Audit(**fields, claim=self.context.claim, manifest=self._manifest())

    @cached_property
    def _ranking(self) -> results.RankingRecord:
        found = of_ranking(ranking(self.baseline), self.context)
        indistinct = (cannot_be_told_apart(each, self.context) for each in self._indistinct)
        return found.saying(found.sentences, [*found.findings, *indistinct])

    @cached_property
    def _verdict(self) -> results.Verdict:
        informing = (self.result(name) for name in ORDINARY if section(name).informs_verdict)
        findings = [x for part in (self._ranking, *informing) if part for x in part.findings]
        indistinct = tuple(rival for each in self._indistinct for rival in each.rivals)
        judgement, standing = self.study.once(judge), self.study.once(standings)
        return verdict(judgement, standing, indistinct, findings, self.context)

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
            witness_settings=self.context.witness_settings,
        )
