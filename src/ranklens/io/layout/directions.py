"""What a table's own names and ranks say about which way is better."""

import re
from collections.abc import Iterator

import numpy as np

from ranklens.benchmark.metrics import OPPOSITE, direction_answer, stated_for
from ranklens.cards import find_card
from ranklens.errors import Answer, Question
from ranklens.io.layout.keys import Layout
from ranklens.io.layout.results import Results
from ranklens.io.layout.selection import Selection
from ranklens.io.names import likely_direction, listed, words
from ranklens.plan import Plan

# A value that was turned or rescaled may point either way.
_TRANSFORMED = (
    r"\b(neg|negated|negative|minus|inverse|inverted|normali[sz]ed|scaled|skill|gain|gap"
    r"|improvement|relative|drop)\b|^1 "
)
_FLAG = r"(higher|greater|larger|lower|smaller) (is )?better|(max|min)imi[sz]e|direction|better"
_GOALS = {"lower": ("lower", "min", "minimize"), "higher": ("higher", "max", "maximize")}


def likely_directions(layout: Layout, results: Results, plan: Plan) -> list[Answer]:
    """The answer to suggest for metrics without a card, if the table shows one."""
    if layout.better:
        return [Answer({"better": layout.better}, "as the ranks show")]
    stated = any(stated_for(name, plan) for name in results.metrics)
    directions = {name: likely_direction(name) for name in results.metrics}
    # An error below zero has been negated, or is signed.
    if stated or layout.questions or None in directions.values() or (results.runs < 0).any():
        return []
    metrics = {name: None if find_card(name) else way for name, way in directions.items()}
    return [Answer({"metrics": metrics}, "as the names suggest")]


def against_the_column(
    rows: Selection, layout: Layout, results: Results, plan: Plan
) -> Iterator[Question]:
    """Ask if a column such as `metric_error` holds metrics whose cards point the other way."""
    if layout.kind != "values":
        return
    (column,) = layout.values
    ways = {likely_direction(part) for part in (column, *words(column).split())} - {None}
    transformed = re.search(_TRANSFORMED, words(column)) is not None
    carded = _carded(results, plan)
    disputed = {name: way for name, way in carded.items() if transformed or ways - {way}}
    if not disputed:
        return
    way = likely_direction(column)
    others = {name: None for name in results.metrics if name not in disputed}
    turned = {name: OPPOSITE[better] for name, better in disputed.items()}
    by_column = Answer({"metrics": turned | others}, f"{column!r} points the other way")
    if way and _labels_are_a_trait(rows, layout, plan):
        by_column = _as_one_metric(column, way, len(results.metrics), plan)
    by_cards = Answer({"metrics": disputed | others}, "the values are as the cards say")
    yield Question(
        f"{rows.table.name}: the values of {listed(disputed)} are in a column called {column!r}, "
        "which may not point the way of their cards. Is higher or lower better?",
        [by_column, by_cards],
        # Accuracy is also the usual word for any measure of a forecast.
        likely=way == "lower" and not np.any(results.runs < 0),
    )


def against_the_flag(rows: Selection, results: Results, plan: Plan) -> Iterator[Question]:
    """Ask if a column such as `higher_is_better` contradicts a card."""
    table, metrics, carded = rows.table, results.metrics, _carded(results, plan)
    for column in table.columns if "metric" in rows.axes or len(metrics) == 1 else ():
        if not re.fullmatch(_FLAG, words(column)):
            continue
        said = table.text(column).str.strip_chars().str.to_lowercase()
        meaning = "lower" if re.search("lower|smaller|minimi", words(column)) else "higher"
        for name, _, own in rows.by_metric(metrics):
            if (better := carded.get(name)) is None:
                continue
            denial = ["false", "no", "0"] if better == meaning else ["true", "yes", "1"]
            against = said.is_in([*denial, *_GOALS[OPPOSITE[better]]]).fill_null(False).to_numpy()
            if len(found := np.flatnonzero(against & own)):
                text = f"{table.cell(found[0], column)} contradicts the card of {name!r}."
                answers = [
                    direction_answer(metrics, name, OPPOSITE[better], "as the table says"),
                    direction_answer(metrics, name, better, "as the card says"),
                ]
                yield Question(f"{text} Is higher or lower better?", answers, likely=False)


def _carded(results: Results, plan: Plan) -> dict[str, str]:
    """The directions that only a card gives."""
    cards = {name: find_card(name) for name in results.metrics}
    return {
        name: card.better
        for name, card in cards.items()
        if card and "better" not in stated_for(name, plan)
    }


def _labels_are_a_trait(rows: Selection, layout: Layout, plan: Plan) -> bool:
    """Whether the metric key only says what each scenario's one value was computed from."""
    if plan.metrics or "metric" not in layout.keys.inferred:
        return False
    scenarios = layout.keys["scenario"]
    return rows.table.distinct([*scenarios, *layout.keys["metric"]]) == len(rows.axes["scenario"])


def _as_one_metric(column: str, way: str, n_labels: int, plan: Plan) -> Answer:
    settings: dict[str, object] = {"metrics": {column: way}}
    gives = f"{way} is better throughout"
    if n_labels > 1 and not {"scale", "pool"} & plan.recipe.model_fields_set:
        settings["pool"] = "mean_rank"
        gives += ", and ranks make the scenarios' different metrics comparable"
    return Answer(settings, gives)
