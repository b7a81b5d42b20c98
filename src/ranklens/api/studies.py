"""Each kind of data as a study, with the questions that it raises and its ranking in words."""

from functools import cached_property

from ranklens.benchmark import Benchmark
from ranklens.benchmark.votes import Votes
from ranklens.engine import Baseline, Claim
from ranklens.errors import OpenQuestions
from ranklens.findings import Finding
from ranklens.records.base import Names
from ranklens.records.caveats import if_cut_down
from ranklens.results import RankingRecord
from ranklens.sections.measurements.compute import measurements
from ranklens.sections.ranking.compute.tables import ranking
from ranklens.sections.ranking.words.ranking import of_ranking
from ranklens.sections.ratings.compute import ratings
from ranklens.sections.ratings.words import of_ratings
from ranklens.tables.context import context_of
from ranklens.tables.left_out import groups_decide, lone_scenarios_decide, winner_has_few_results
from ranklens.tables.questions import CannotBeToldApart, missing_results_decide, scales_decide
from ranklens.tables.study import TableStudy
from ranklens.text.display_names import DisplayNames
from ranklens.votes.study import VoteStudy
from ranklens.wording.limits import cut_downs
from ranklens.wording.questions import Deciding, cannot_be_told_apart, question


class OfTable:
    def __init__(self, bench: Benchmark, *, only_ranking: bool) -> None:
        baseline = Baseline(bench)
        claim = Claim.or_default(baseline) if only_ranking else Claim.of(baseline)
        self.study, self.context = TableStudy(baseline, claim), context_of(baseline, claim)
        found = (
            groups_decide(baseline, claim),
            winner_has_few_results(baseline, claim),
            lone_scenarios_decide(baseline, claim),
            missing_results_decide(self.study.overlaps, claim),
            scales_decide(baseline, claim),
        )
        if deciding := [x for x in found if isinstance(x, Deciding)]:
            raise OpenQuestions([question(each, self.context) for each in deciding])
        self._close_calls = [each for each in found if isinstance(each, CannotBeToldApart)]
        # The rivals that the whole table and their overlaps order differently.
        self.indistinct: Names = tuple(x for each in self._close_calls for x in each.rivals)

    @cached_property
    def ranking(self) -> RankingRecord:
        found = of_ranking(ranking(self.study.baseline), self.context)
        close_calls = (cannot_be_told_apart(each, self.context) for each in self._close_calls)
        return found.saying(found.sentences, [*found.findings, *close_calls, *self._unread()])

    def _unread(self) -> list[Finding]:
        overlaps = self.study.overlaps
        if not overlaps.needed:
            return []
        return cut_downs(if_cut_down("shared_leads", overlaps.n_affordable, overlaps.n_classes))

    def more_fields(self) -> dict[str, object]:
        """Those of the ranking that take tests of their own."""
        return {"measurements": measurements(self.study.baseline, self.ranking.cells)}


class OfVotes:
    indistinct: Names = ()

    def __init__(self, votes: Votes, *, only_ranking: bool) -> None:
        self.study = VoteStudy(votes, only_ranking=only_ranking)
        self.context = self.study.context()
        if deciding := self.study.winner_has_few_votes():
            raise OpenQuestions([question(deciding, self.context)])

    @cached_property
    def ranking(self) -> RankingRecord:
        return of_ratings(ratings(self.study), self.context)

    def more_fields(self) -> dict[str, object]:
        return {}


def as_study(data: Benchmark | Votes, *, only_ranking: bool) -> OfTable | OfVotes:
    """Raises `OpenQuestions` if a default would decide the answer."""
    if isinstance(data, Votes):
        return OfVotes(data, only_ranking=only_ranking)
    return OfTable(data, only_ranking=only_ranking)


def display_names_of(*data: Benchmark | Votes) -> DisplayNames:
    """Those that stored sentences use."""
    scenarios = (name for each in data if isinstance(each, Benchmark) for name in each.scenarios)
    return DisplayNames([*(name for each in data for name in each.methods), *scenarios])
