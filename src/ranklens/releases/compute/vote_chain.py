"""The chain between two releases of votes. Ratings are relative, so nobody can get worse."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from ranklens.benchmark.votes import Votes
from ranklens.core.arrays import Floats
from ranklens.records.columns import labels_at
from ranklens.releases.compute.cells import positions
from ranklens.releases.compute.chain import Ranked, StepBoard, differ
from ranklens.releases.result import REVISED_VOTES, ROUNDING
from ranklens.votes.fit import Fit
from ranklens.votes.tally import Tally


def vote_chain(old: Tally, new: Tally, shared: Sequence[str], revised: bool) -> list[StepBoard]:
    under_new_recipe = under_old_recipe = _among(new, shared)
    if _recipe(old.votes) != _recipe(new.votes):
        as_before = _under_recipe_of(old.votes, new.votes)
        under_old_recipe = _among(Tally(as_before), shared) if as_before else None
    some_left, some_came = (len(each.votes.methods) > len(shared) for each in (old, new))
    return [
        StepBoard("old", _ranked(old.fit, old.votes, shared)),
        StepBoard("methods_left", _among(old, shared), some_left),
        StepBoard("revised", under_old_recipe, revised),
        StepBoard("recipe", under_new_recipe, differ(under_old_recipe, under_new_recipe)),
        StepBoard("methods_came", _ranked(new.fit, new.votes, shared), some_came),
    ]


def revised_votes(old: Tally, new: Tally, shared: Sequence[str]) -> pl.DataFrame:
    """Each method's wins against each rival where they changed, a tie counting a half."""
    was, now = _wins(old, shared), _wins(new, shared)
    at = method, rival = np.nonzero(np.abs(now - was) > ROUNDING * np.maximum(was, now))
    table = REVISED_VOTES.of(
        method=labels_at(shared, method), rival=labels_at(shared, rival), old=was[at], new=now[at]
    )
    return table.sort(-(pl.col("new") - pl.col("old")).abs(), "method", "rival")


def _wins(tally: Tally, shared: Sequence[str]) -> Floats:
    totals, by_pair = tally.totals_of(weights=np.ones(1)), tally.matchups.by_pair
    rows = positions(shared, tally.votes.methods)
    return np.asarray((by_pair(totals.wins) + by_pair(totals.losses).T)[np.ix_(rows, rows)])


def _recipe(votes: Votes) -> tuple[object, ...]:
    return {*votes.controls}, bool(votes.plan.recipe.side_advantage), votes.is_weighted


def _under_recipe_of(old: Votes, new: Votes) -> Votes | None:
    """None if the new votes were read without a column that the old recipe needs."""
    if old.controls.keys() - new.controls.keys() or (old.is_weighted and not new.is_weighted):
        return None
    return replace(
        new,
        plan=new.plan.model_copy(update={"recipe": old.plan.recipe}),
        controls={name: new.controls[name] for name in old.controls},
        weights=new.weights if old.is_weighted else np.ones(len(new.weights)),
    )


def _among(tally: Tally, shared: Sequence[str]) -> Ranked | None:
    """From the votes between two shared methods."""
    kept = positions(tally.votes.methods, shared) >= 0
    return _ranked(tally.fit if kept.all() else tally.refit_among(kept), tally.votes, shared)


def _ranked(fit: Fit | None, votes: Votes, shared: Sequence[str]) -> Ranked | None:
    rows = positions(shared, votes.methods)
    return Ranked(fit.scores()[rows]) if fit and fit.rates(rows) else None
