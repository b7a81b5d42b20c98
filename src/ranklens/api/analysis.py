"""One analysis of a study: each section is computed at most once, and put into words."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from contextvars import ContextVar
from functools import cached_property
from typing import Any

from ranklens import results
from ranklens._version import __version__
from ranklens.api.saved import Audit, Ranking
from ranklens.api.studies import as_study, display_names_of
from ranklens.benchmark import Benchmark
from ranklens.benchmark.resolved import resolved_plan
from ranklens.benchmark.votes import Votes
from ranklens.checks.judge import judge
from ranklens.checks.table import CHECKS
from ranklens.errors import InputError
from ranklens.plan.studies import STUDY_NOUNS
from ranklens.results.audit import InputFile
from ranklens.scoped import set_to
from ranklens.sections import ORDINARY, SECTIONS, section
from ranklens.sections.head_to_head.compute.analysis import whole_gap
from ranklens.sections.ordering.compute.analysis import standings
from ranklens.sections.verdict.words.verdict import verdict
from ranklens.text.mentions import setting
from ranklens.text.parts import named_by
from ranklens.wording.limits import leaders_only

Watcher = Callable[[Audit], None]
_WATCHER: ContextVar[Watcher | None] = ContextVar("watcher", default=None)
# These decide which methods get a colour, so no chart can be drawn before they are known.
_FIRST = ("weights", "choices")


def watched_by(watcher: Watcher) -> AbstractContextManager[None]:
    """A context in which an audit is shown to `watcher` as it grows, section by section."""
    return set_to(_WATCHER, watcher)


def _show_so_far(fields: dict[str, Any]) -> None:
    if watcher := _WATCHER.get():
        watcher(Audit(**fields))


class Analysis:
    """Making one raises `OpenQuestions` if a default would decide the answer."""

    def __init__(self, data: Benchmark | Votes, *, only_ranking: bool = False) -> None:
        self.data = data
        self._names = display_names_of(data)
        with named_by(self._names):
            self._own = as_study(data, only_ranking=only_ranking)
        self.study, self.context = self._own.study, self._own.context
        self._results: dict[str, results.Result | None] = {}
        for name in data.plan.checks.require or ():
            if self.study.kind not in CHECKS[name].studies:
                raise InputError(
                    f"{setting('require', name)} has no meaning for "
                    f"{STUDY_NOUNS[self.study.kind]}. Choose from: {', '.join(self.study.checks)}."
                )

    def refuse_other_sections(self, names: Iterable[str]) -> None:
        for name in names:
            if name in ORDINARY and not isinstance(self.study, section(name).study):
                kind = STUDY_NOUNS[self.study.kind]
                raise InputError(f"The section {name!r} has no meaning for {kind}.")

    def result(self, name: str) -> results.Result | None:
        """A section, or None if it does not apply."""
        if name == "verdict":
            return self._verdict
        if name not in self._results:
            each = section(name)
            found = self.study.once(each.compute) if isinstance(self.study, each.study) else None
            with named_by(self._names):
                self._results[name] = None if found is None else each.words(found, self.context)
        return self._results[name]

    def ranking(self) -> Ranking:
        return Ranking(**self._ranking_fields())

    def audit(self) -> Audit:
        self.refuse_other_sections(self.data.plan.audit.only)
        asked = {"ranking", *(self.data.plan.audit.only or SECTIONS)}
        wanted = [name for name in ORDINARY if asked & {name, section(name).comes_with}]
        fields: dict[str, Any] = dict.fromkeys(SECTIONS)
        for name in wanted:
            if name in _FIRST:
                fields |= self._fields_of(name)
        fields |= self._ranking_fields()
        fields |= {"claim": self.context.claim, "manifest": self._manifest()}
        _show_so_far(fields)
        for name in wanted:
            if name not in _FIRST and (found := self._fields_of(name)):
                fields |= found
                _show_so_far(fields)
        if "verdict" in asked:
            fields["verdict"] = self._verdict
        # The verdict rests on sections that may not have been asked for, and so on their findings.
        computed = filter(None, map(self._results.get, ORDINARY))
        findings = [*fields["findings"], *(each for part in computed for each in part.findings)]
        fields["findings"] = tuple(dict.fromkeys([*findings, *leaders_only(self.context)]))
        return Audit(**fields)

    def _fields_of(self, name: str) -> dict[str, Any]:
        found = self.result(name)
        return {name: found, **section(name).more_fields(self.study)} if found else {}

    @cached_property
    def _ranking(self) -> results.RankingRecord:
        with named_by(self._names):
            return self._own.ranking

    @cached_property
    def _verdict(self) -> results.Verdict:
        informing = (self.result(name) for name in ORDINARY if section(name).informs_verdict)
        findings = [x for part in (self._ranking, *informing) if part for x in part.findings]
        judgement, standing = self.study.once(judge), self.study.once(standings)
        gap = self.study.once(whole_gap)
        with named_by(self._names):
            return verdict(judgement, standing, gap, self._own.indistinct, findings, self.context)

    def _ranking_fields(self) -> dict[str, Any]:
        fields = dict(self._ranking) | self._own.more_fields()
        fields["schema"] = fields.pop("version")
        return fields | {"input_paths": self.data.source.paths}

    def _manifest(self) -> results.Manifest:
        plan, inputs = self.data.plan, self.data.source.inputs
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
            plan=resolved_plan(self.data),
            witness_settings=self.context.witness_settings,
        )
