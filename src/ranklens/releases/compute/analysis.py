"""Two boards side by side: who came, left and moved, the pair to follow, and the gate."""

from collections.abc import Sequence
from typing import Any, cast

import numpy as np
import polars as pl

from ranklens.benchmark import Benchmark
from ranklens.checks.evidence import CheckResult
from ranklens.checks.noise import noise_check
from ranklens.checks.study import Study
from ranklens.core.arrays import Floats
from ranklens.core.losses import ranks
from ranklens.engine import Baseline, Board, Claim
from ranklens.records.base import Names
from ranklens.releases.compute.cells import SharedCells, in_both, positions, whole
from ranklens.releases.compute.chain import steps_and_parts
from ranklens.releases.compute.table_chain import table_chain
from ranklens.releases.compute.vote_chain import revised_votes, vote_chain
from ranklens.releases.compute.worse import regressions
from ranklens.releases.release import Release
from ranklens.releases.result import MOVES, STEPS, DiffRecord, Gate, ReleaseRead, Turnover
from ranklens.results.audit import InputFile
from ranklens.votes.study import VoteStudy


def compare(old: Release, new: Release) -> DiffRecord:
    """Both are of one kind, and share a method. Tables also share a scenario and a metric."""
    was, now = old.board, new.board
    shared = in_both(was.methods, now.methods)
    if isinstance(old.study, VoteStudy) and isinstance(new.study, VoteStudy):
        revised = revised_votes(old.study.tally, new.study.tally, shared)
        links = vote_chain(old.study.tally, new.study.tally, shared, len(revised) > 0)
        fields: dict[str, Any] = {"revised_votes": revised}
    else:
        was, now = cast(Baseline, was), cast(Baseline, now)
        fields = _changes_in_tables(was.bench, now.bench)
        links = table_chain(was, now, shared, fields["revised"]["method"].is_in(shared).any())
    pair = _pair(was, now, shared, new.study.claim if new.study else None)
    steps, parts = steps_and_parts(links, shared, pair)
    diff = DiffRecord(
        title=now.plan.title,
        subject=now.plan.claim.method,
        old=_as_read(old),
        new=_as_read(new),
        methods=_turnover(was.names(was.order), now.names(now.order)),
        moves=_moves(was, now, shared),
        pair=tuple(shared[at] for at in pair),
        steps=steps,
        parts=parts,
        **fields,
    )
    if not (old.is_settled and new.is_settled):
        return _without_ranks(diff)
    cut = new.study.cut_from_checks if new.study and _has_a_lead(new.study.claim) else ()
    return diff.model_copy(update={"caveats": (*diff.caveats, *cut)})


def _without_ranks(diff: DiffRecord) -> DiffRecord:
    """Only what is read from the results themselves, whatever the recipe."""
    methods, steps = diff.moves["method"].sort(), diff.steps["step", "merged"].to_dicts()
    unranked = {
        "ranked": False,
        "old": diff.old.model_copy(update={"winners": ()}),
        "new": diff.new.model_copy(update={"winners": ()}),
        "moves": diff.moves.clear(len(methods)).with_columns(methods),
        "pair": (),
        "steps": STEPS.of_rows(
            {"winners": [], "lead": None, "change": None, **row} for row in steps
        ),
        "parts": diff.parts.clear(),
    }
    return diff.model_copy(update=unranked)


def _changes_in_tables(old: Benchmark, new: Benchmark) -> dict[str, Any]:
    cells = SharedCells(old, new)
    worse = regressions(cells)
    return {
        "scenarios": _turnover(whole(old).scenarios, whole(new).scenarios),
        "metrics": _turnover(whole(old).metrics, whole(new).metrics),
        "renamed": cells.renamed(),
        "revised": cells.revisions(),
        "failed_runs": cells.failed_runs(),
        "filled": cells.are_filled,
        "worse": worse.table,
        "caveats": worse.caveats,
    }


def _as_read(release: Release) -> ReleaseRead:
    board, source = release.board, release.data.source
    table = whole(release.data) if isinstance(release.data, Benchmark) else None
    return ReleaseRead(
        size=release.data.size,
        n_scenarios=len(table.scenarios) if table else 0,
        n_metrics=len(table.metrics) if table else 0,
        winners=board.names(board.places == 1),
        better=release.better,
        with_failed_runs=board.names(board.has_failures) if isinstance(board, Baseline) else (),
        reading=source.description,
        recipe_words=release.recipe_words,
        inputs=tuple(InputFile(name=name, sha256=sha256) for name, sha256 in source.inputs),
    )


def _has_a_lead(claim: Claim) -> bool:
    return not (claim.tied or claim.trails)


def noise_checks(study: Study) -> dict[str, CheckResult]:
    """Those that can run."""
    return {x: noise_check(study, x) for x in study.tests} if _has_a_lead(study.claim) else {}


def gated(diff: DiffRecord, fail_on: Sequence[Gate]) -> DiffRecord:
    worse = diff.worse.filter(method=diff.subject) if diff.subject else diff.worse
    met = {
        "worse": len(worse),
        "winner": diff.winner_changed,
        "revised": len(diff.revised) or len(diff.revised_votes),
    }
    failed_on = tuple(gate for gate in fail_on if met[gate])
    gate = {"fail_on": tuple(fail_on), "failed_on": failed_on, "passed": not failed_on}
    return diff.model_copy(update=gate)


def _turnover(old: Names, new: Names) -> Turnover:
    shared = {*old} & {*new}
    came, left = (tuple(x for x in labels if x not in shared) for labels in (new, old))
    return Turnover(came=came, left=left)


def _pair(old: Board, new: Board, shared: Names, claim: Claim | None) -> list[int]:
    """Positions among the shared methods. Of tied leaders, it takes those that moved most."""
    if len(shared) < 2:
        return []
    if claim and claim.stated and (subject := new.name(claim.subject)) in shared:
        rivals = in_both(shared, new.names(claim.rivals))
        if rivals:
            return [shared.index(subject), shared.index(rivals[: claim.within][-1])]
    was, now = (board.places[positions(shared, board.methods)] for board in (old, new))
    everyone = range(len(shared))
    first = min(everyone, key=lambda at: (was[at], -now[at], shared[at]))
    others = (at for at in everyone if at != first)
    return [first, min(others, key=lambda at: (now[at], -was[at], shared[at]))]


def _moves(old: Board, new: Board, shared: Names) -> pl.DataFrame:
    """In the new order, followed by the methods that left."""
    methods = list(dict.fromkeys([*new.names(new.order), *old.names(old.order)]))

    def column(values: Floats, labels: Names) -> Floats:
        return np.append(values, np.nan)[positions(methods, labels)]

    columns = {}
    for name, board in (("old", old), ("new", new)):
        among_shared = ranks(board.scores[positions(shared, board.methods)], board.plan.recipe.ties)
        columns[f"{name}_rank"] = column(board.ranks, board.methods)
        columns[f"{name}_among_shared"] = column(among_shared, shared)
        columns[f"{name}_score"] = column(board.shown_scores, board.methods)
    return MOVES.of(method=methods, **columns)
