"""What the recipes give, one change at a time and all together, as a result."""

from collections import Counter
from typing import Any

import numpy as np
import polars as pl

from ranklens.checks.challenges import setbacks
from ranklens.core.arrays import Bools, Floats, Ints
from ranklens.core.stages.choices import CHOICES
from ranklens.core.stats.significance import kendall_taus
from ranklens.engine import Claim
from ranklens.records.caveats import Questioned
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


def choices(multiverse: Multiverse, claim: Claim) -> Choices:
    baseline, ran, order = multiverse.baseline, multiverse.ran, multiverse.baseline.order
    indices = np.argwhere(ran)
    recipes = [multiverse.recipe(tuple(index)) for index in indices]
    n_changes = np.count_nonzero(indices, axis=1)
    places, signs = multiverse.places[ran][:, order], multiverse.signs[ran]
    winning = places == places.min(1, keepdims=True)
    taus = kendall_taus(places[0], places)
    others = taus[1:][~np.isnan(taus[1:])]
    singles, flipping = _single_changes(multiverse, claim)
    wins = zip(baseline.names(order), winning.sum(0).tolist(), strict=True)
    holding = claim.holds(multiverse.scores)[ran]
    simplest = indices[holding][np.argsort(n_changes[holding], kind="stable")[:1]]
    return Choices(
        n_recipes=len(recipes),
        options=multiverse.options,
        wins={method: n for method, n in wins if n},
        n_holding=int(holding.sum()),
        changes_to_hold=next((tuple(_changes(multiverse, each)) for each in simplest), None),
        flips=singles.filter(flipping),
        single_changes=singles,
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
            **{choice: [getattr(recipe, choice) for recipe in recipes] for choice in CHOICES},
            declared=n_changes == 0,
            changes=n_changes,
            tau=taus,
            winners=[list(baseline.names(np.sort(order[row]))) for row in winning],
            better=["lower" if sign > 0 else "higher" for sign in signs],
            scores=pl.Series(multiverse.shown[ran][:, order]).arr.to_list(),
            ranks=pl.Series(places).arr.to_list(),
        ),
        caveats=(
            *(x for each in multiverse.single_changes() for x in setbacks(baseline, claim, each)),
            *(Questioned("pool", pool) for pool in multiverse.questioned),
        ),
    )


def _single_changes(multiverse: Multiverse, claim: Claim) -> tuple[pl.DataFrame, pl.Series]:
    """Each single change, and whether it flips the claim."""
    rows, flipping = [], []
    for changes in multiverse.single_changes():
        for option, winners in zip(
            changes.labels, changes.winners(multiverse.baseline), strict=True
        ):
            rows.append({"choice": changes.kind, "option": option, "winners": winners})
        flipping += changes.flipping(claim).tolist()
    return CHANGES.of_rows(rows), pl.Series(flipping, dtype=pl.Boolean)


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


def _dropped(multiverse: Multiverse) -> list[dict[str, Any]]:
    times: Counter[tuple[str, str]] = Counter()
    reasons: dict[tuple[str, str], str] = {}
    for index, refusal in sorted(multiverse.refusals.items()):
        key = (refusal.choice, getattr(multiverse.recipe(index), refusal.choice))
        times[key] += 1
        if key not in reasons:
            reasons[key] = multiverse.baseline.explain(refusal)
    return [
        {"choice": choice, "option": option, "reason": reasons[choice, option], "recipes": n}
        for (choice, option), n in times.items()
    ]
