"""Does the winner survive other reasonable analyses?"""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated, Any

import numpy as np
import polars as pl

from ranklens import phrases
from ranklens.analyses.multiverse import Multiverse
from ranklens.analyses.recipe_words import change_in_words
from ranklens.analyses.results import Names, Real, Record, Result, Table, columns
from ranklens.core.stages.choices import CHOICES
from ranklens.core.stats.significance import kendall_taus
from ranklens.findings import info


class Agreement(Record):
    """Kendall's tau-b between each other recipe's ranking and the declared one."""

    median: Real
    lowest: Real


class Choices(Result):
    n_recipes: int
    # The options tried, the declared one first.
    options: dict[str, Names]
    wins: dict[str, int]
    flips: Annotated[Table, columns(choice=str, option=str, winners=list[str])]
    # Every single change to the declared recipe. No winners means that it cannot run.
    single_changes: Annotated[Table, columns(choice=str, option=str, winners=list[str])]
    methods: Annotated[
        Table,
        columns(
            method=str, best_rank=float, worst_rank=float, fewest_changes=int, changes=list[str]
        ),
    ]
    agreement: Agreement
    not_varied: Annotated[Table, columns(choice=str, reason=str)]
    dropped: Annotated[Table, columns(choice=str, option=str, reason=str, recipes=int)]
    # `scores` and `ranks` follow the order of `methods`.
    recipes: Annotated[
        Table,
        columns(
            declared=bool,
            **dict.fromkeys(CHOICES, str),
            changes=int,
            tau=float,
            winners=list[str],
            better=str,
            scores=list[float],
            ranks=list[float],
        ),
    ]

    def multiverse(self) -> pl.DataFrame:
        """One row for each recipe and method: the options, the score and the rank."""
        methods = pl.lit(self.methods["method"].implode()).first()
        return (
            self.recipes.with_row_index("recipe", 1)
            .drop("winners", "tau")
            .with_columns(method=methods, score="scores", rank="ranks")
            .drop("scores", "ranks")
            .explode("method", "score", "rank")
        )

    def tables(self) -> dict[str, pl.DataFrame]:
        return super().tables() | {"recipes": self.multiverse()}


def choices(multiverse: Multiverse) -> Choices:
    pipeline, ran = multiverse.pipeline, multiverse.ran
    indices = [tuple(index) for index in np.argwhere(ran).tolist()]
    recipes = [multiverse.recipe(index) for index in indices]
    n_changes = np.array([np.count_nonzero(index) for index in indices])
    places, winning = multiverse.places[ran][:, pipeline.order], multiverse.winning[ran]
    taus = kendall_taus(places[:1], places)[0]
    others = taus[1:][~np.isnan(taus[1:])]
    singles = list(_single_changes(multiverse))
    declared = list(pipeline.names(pipeline.winning))
    flips = [row for row in singles if row["winners"] not in (declared, [])]
    fewest = np.where(winning, n_changes[:, None], len(CHOICES) + 1).argmin(0)
    counts = winning.sum(0)
    methods = [
        {
            "method": pipeline.bench.methods[method],
            "best_rank": best,
            "worst_rank": worst,
            "fewest_changes": int(n_changes[fewest[method]]) if counts[method] else None,
            "changes": _changes(multiverse, indices[fewest[method]]) if counts[method] else None,
        }
        for method, best, worst in zip(pipeline.order, places.min(0), places.max(0), strict=True)
    ]
    wins = {pipeline.bench.methods[m]: int(counts[m]) for m in pipeline.order if counts[m]}
    dropped = _dropped(multiverse)
    return Choices.model_validate(
        {
            "n_recipes": len(recipes),
            "options": multiverse.levels,
            "wins": wins,
            "flips": flips,
            "single_changes": singles,
            "methods": methods,
            "agreement": {
                "median": np.median(others) if len(others) else None,
                "lowest": others.min() if len(others) else None,
            },
            "not_varied": [{"choice": c, "reason": why} for c, why in multiverse.fixed.items()],
            "dropped": dropped,
            "recipes": {choice: [getattr(each, choice) for each in recipes] for choice in CHOICES}
            | {
                "declared": n_changes == 0,
                "changes": n_changes,
                "tau": taus,
                "winners": [list(pipeline.names(row)) for row in winning],
                "better": ["lower" if pipeline.score_sign(r) > 0 else "higher" for r in recipes],
                "scores": pl.Series(multiverse.scores[ran][:, pipeline.order]).arr.to_list(),
                "ranks": pl.Series(places).arr.to_list(),
            },
            "statements": list(_statements(singles, flips, methods, len(recipes), others)),
            "findings": [
                info(
                    "option_dropped",
                    f"{phrases.count(row['recipes'], 'recipe')} with {row['choice']} = "
                    f"{row['option']} could not run: {row['reason']}.",
                )
                for row in dropped
            ]
            + [
                info("choice_not_varied", f"The choice of {choice} is not varied: {why}.")
                for choice, why in multiverse.fixed.items()
            ],
        }
    )


def _changes(multiverse: Multiverse, index: tuple[int, ...]) -> list[str]:
    chosen = zip(multiverse.levels.items(), index, strict=True)
    return [f"{choice} = {options[level]}" for (choice, options), level in chosen if level]


def _single_changes(multiverse: Multiverse) -> Iterator[dict[str, Any]]:
    for choice, options in multiverse.levels.items():
        for level, option in enumerate(options[1:], 1):
            index = tuple(level if each == choice else 0 for each in multiverse.levels)
            winners = multiverse.pipeline.names(multiverse.winning[index])
            yield {"choice": choice, "option": option, "winners": list(winners)}


def _dropped(multiverse: Multiverse) -> list[dict[str, Any]]:
    times: Counter[tuple[str, str]] = Counter()
    reasons: dict[tuple[str, str], str] = {}
    for index, refusal in sorted(multiverse.refusals.items()):
        key = (refusal.choice, getattr(multiverse.recipe(index), refusal.choice))
        times[key] += 1
        if key not in reasons:
            reasons[key] = multiverse.pipeline.explain(refusal)
    return [
        {"choice": choice, "option": option, "reason": reasons[choice, option], "recipes": n}
        for (choice, option), n in times.items()
    ]


def flip_in_words(row: dict[str, Any]) -> str:
    """`B is first if the scenarios are pooled by the median`."""
    return (
        f"{phrases.first_place(row['winners'])} if {change_in_words(row['choice'], row['option'])}"
    )


def _statements(
    singles: list[dict[str, Any]],
    flips: list[dict[str, Any]],
    methods: list[dict[str, Any]],
    n_recipes: int,
    taus: Any,
) -> Iterator[str]:
    if n_recipes == 1:
        yield "No other recipe was run: each choice is fixed or cannot matter on this table."
        return
    tried = phrases.count(sum(bool(row["winners"]) for row in singles), "single change")
    if flips:
        yield f"The winner changes under {len(flips)} of the {tried} to the declared recipe."
        yield from (f"{flip_in_words(row)}." for row in flips)
    else:
        yield f"The winner is the same under the {tried} to the declared recipe."
    able = [row for row in methods if row["fewest_changes"] is not None]
    yield (
        f"Over all {n_recipes:,} recipes, {len(able)} of the {len(methods):,} methods can come "
        f"first: {phrases.listing(row['method'] for row in able)}."
    )
    harder = sorted(
        (row for row in able if row["fewest_changes"] > 1), key=lambda r: r["fewest_changes"]
    )
    for row in harder[:3]:
        yield f"{row['method']} needs {row['fewest_changes']} changes: {', '.join(row['changes'])}."
    if len(taus):
        yield (
            f"The other recipes' rankings agree with the declared one at a median Kendall's tau of "
            f"{np.median(taus):.2f}, and at least {taus.min():.2f} (1 is the same order, -1 the "
            "reverse)."
        )
