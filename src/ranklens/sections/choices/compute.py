"""What the recipes give, one change at a time and all together, as a result."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from ranklens.checks.challenges import setbacks
from ranklens.core.arrays import Bools, Floats, Ints
from ranklens.core.options import CannotRun
from ranklens.core.stages.choices import CHOICES
from ranklens.core.stats.significance import kendall_taus
from ranklens.records.caveats import Questioned
from ranklens.records.columns import labels_at
from ranklens.sections.choices.result import (
    CHANGES,
    DROPPED,
    NOT_VARIED,
    RECIPE_RANGES,
    RECIPES,
    Agreement,
    Choices,
)
from ranklens.tables.multiverse import Multiverse
from ranklens.tables.study import TableStudy


def choices(study: TableStudy) -> Choices:
    baseline, claim, multiverse = study.baseline, study.claim, study.multiverse
    ran, order, singles = multiverse.ran, baseline.order, multiverse.single_changes()
    indices = np.argwhere(ran)
    n_changes = np.count_nonzero(indices, axis=1)
    places, signs = multiverse.places[ran][:, order], multiverse.signs[ran]
    winning = places == places.min(1, keepdims=True)
    taus = kendall_taus(places[0], places)
    others = taus[1:][~np.isnan(taus[1:])]
    single_changes = CHANGES.of_rows(
        {"choice": each.kind, "option": option, "winners": winners}
        for each in singles
        for option, winners in zip(each.labels, each.winners(baseline), strict=True)
    )
    flipping = np.array([flips for each in singles for flips in each.flipping(claim)], dtype=bool)
    wins = zip(baseline.names(order), winning.sum(0).tolist(), strict=True)
    holding = claim.holds(multiverse.scores)[ran]
    simplest = indices[holding][np.argsort(n_changes[holding], kind="stable")[:1]]
    return Choices(
        n_recipes=len(indices),
        options=multiverse.options,
        wins={method: n for method, n in wins if n},
        n_holding=int(holding.sum()),
        changes_to_hold=next((tuple(_changes(multiverse, each)) for each in simplest), None),
        flips=single_changes.filter(flipping),
        single_changes=single_changes,
        methods=_ranges(multiverse, indices, places, winning),
        agreement=Agreement(
            median=float(np.median(others)) if len(others) else None,
            lowest=others.min() if len(others) else None,
        ),
        not_varied=NOT_VARIED.of_rows(
            {"choice": choice, "cause": cause, "reason": None}
            for choice, cause in multiverse.not_varied.items()
        ),
        dropped=DROPPED.of_rows(_dropped(multiverse)),
        recipes=RECIPES.of(
            **_options_used(multiverse, indices),
            declared=n_changes == 0,
            changes=n_changes,
            tau=taus,
            winners=[list(baseline.names(np.sort(order[row]))) for row in winning],
            better=["lower" if sign > 0 else "higher" for sign in signs],
            scores=pl.Series(multiverse.shown[ran][:, order]).arr.to_list(),
            ranks=pl.Series(places).arr.to_list(),
        ),
        caveats=(
            *setbacks(baseline, claim, *singles),
            *(Questioned("pool", pool) for pool in multiverse.questioned),
        ),
    )


def _options_used(multiverse: Multiverse, indices: Ints) -> dict[str, pl.Series]:
    """A column for each choice, with its option in each of these recipes."""
    declared, first = multiverse.baseline.pipeline.recipe, np.zeros(len(indices), dtype=int)
    columns = {choice: labels_at([getattr(declared, choice)], first) for choice in CHOICES}
    for (choice, options), used in zip(multiverse.options.items(), indices.T, strict=True):
        columns[choice] = labels_at(options, used)
    return columns


def _ranges(multiverse: Multiverse, indices: Ints, places: Floats, winning: Bools) -> pl.DataFrame:
    n_changes = np.count_nonzero(indices, axis=1)
    simplest_win = np.where(winning, n_changes[:, None], len(CHOICES) + 1).argmin(0)
    changes = [
        _changes(multiverse, indices[recipe]) if can_win else None
        for recipe, can_win in zip(simplest_win, winning.sum(0), strict=True)
    ]
    return RECIPE_RANGES.of(
        method=multiverse.baseline.names(multiverse.baseline.order),
        best_rank=places.min(0),
        worst_rank=places.max(0),
        fewest_changes=[None if each is None else len(each) for each in changes],
        changes=changes,
    )


def _changes(multiverse: Multiverse, index: Ints) -> list[str]:
    chosen = zip(multiverse.options.items(), index, strict=True)
    return [f"{choice} = {options[position]}" for (choice, options), position in chosen if position]


def _dropped(multiverse: Multiverse) -> Iterator[dict[str, Any]]:
    by_option: dict[tuple[str, str], list[CannotRun]] = {}
    for index, refusal in sorted(multiverse.refusals.items()):
        option = getattr(multiverse.recipe(index), refusal.choice)
        by_option.setdefault((refusal.choice, option), []).append(refusal)
    for (choice, option), refusals in by_option.items():
        reason = multiverse.baseline.explain(refusals[0])
        yield {"choice": choice, "option": option, "reason": reason, "recipes": len(refusals)}
