"""Check a metric's values against its card, which may describe something else of that name."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from ranklens.benchmark.metrics import OPPOSITE, Metric, direction_answer
from ranklens.cards import Card, find_card, is_ambiguous
from ranklens.core.arrays import Bools, Floats
from ranklens.errors import Answer, Question, asking
from ranklens.findings import Finding, info, warning
from ranklens.plan import Plan
from ranklens.text.mentions import setting

# Rounding may take a value just past the end of its range.
_SLACK = 1e-4
_ALL_PERCENTS = Answer({"percent": "all"}, "every value is a percent, as written")


@dataclass(frozen=True)
class _Cells:
    """The lowest and the highest run of one metric, by method and scenario."""

    name: str
    low: Floats
    high: Floats
    methods: Sequence[str]
    scenarios: Sequence[str]

    def first(self, chosen: Bools, values: Floats) -> str:
        method, scenario = np.argwhere(chosen)[0]
        return (
            f"{self.methods[method]!r} has {self.name} = {values[method, scenario]:.6g} in "
            f"scenario {self.scenarios[scenario]!r}"
        )


def check_against_cards(
    runs: Floats,
    errors: Floats | None,
    unranked: Collection[Floats],
    specs: Sequence[Metric],
    methods: Sequence[str],
    scenarios: Sequence[str],
    plan: Plan,
    *,
    by_scenario: bool = False,
) -> list[Finding]:
    """Ask about values that their card cannot have. Under `percent = "mixed"`, convert in place.

    The runs of `unranked` methods are only converted, since they may be anchors or a fallback.
    `by_scenario` says that a scenario's values share one unit, so that 0.8 beside 31 is a percent.
    """
    questions, findings = [], []
    for at, metric in enumerate(specs):
        card, values = find_card(metric.name), runs[:, :, at]
        if card is None or metric.statistic or metric.better == OPPOSITE[card.better]:
            continue
        low, high = np.fmin.reduce(values, axis=-1), np.fmax.reduce(values, axis=-1)
        cells = _Cells(metric.name, low, high, methods, scenarios)
        if metric.direction_from == "card" and (question := _on_direction(card, cells, specs)):
            questions.append(question)
        elif card.high != 1 or (high > 100 + _SLACK).any() or plan.data.percent == "all":
            continue
        elif plan.data.percent == "mixed":
            which, in_percent = f"Values of {metric.name} above 1", None
            if by_scenario:
                which = f"In each scenario where {metric.name} goes above 1, its values"
                in_percent = (high > 1 + _SLACK).any(0)
                findings += _on_odd_cells(cells)
            divisors = _divisors(values, in_percent)
            values /= divisors
            if errors is not None:
                errors[:, :, at] /= divisors
            for own in unranked:
                own[:, at] /= _divisors(own[:, at], in_percent)
            message = f"{which} are read as percents, and divided by 100."
            findings.append(info("percentages", message))
        elif by_scenario:
            findings += _on_odd_cells(cells)
            if question := _on_scenario_units(cells, likely=True):
                questions.append(question)
        elif question := _on_percents(card, cells) or _on_deciding_units(card, cells):
            questions.append(question)
    if questions:
        raise asking(questions)
    return findings


def _divisors(values: Floats, scenarios: Bools | None) -> Floats:
    """100 for a percent: any value of these scenarios or, without them, any value above 1."""
    is_percent = values > 1 + _SLACK if scenarios is None else scenarios[:, None]
    return np.where(is_percent, 100.0, 1.0)


def _on_direction(card: Card, cells: _Cells, specs: Sequence[Metric]) -> Question | None:
    # A share, or a correlation, may be in percent.
    bottom = -np.inf if card.low is None else card.low * (100 if card.high == 1 else 1)
    below = cells.low < bottom - _SLACK
    above = cells.high > (np.inf if card.high is None else 100 * card.high + _SLACK)
    metrics, description = [each.name for each in specs], card.description
    usual = f"it is the {description[0].lower()}{description[1:]}"
    other = "it is negated" if below.any() else f"it is {card.elsewhere}"
    as_carded = direction_answer(metrics, cells.name, card.better, usual)
    opposite = direction_answer(metrics, cells.name, OPPOSITE[card.better], other)
    if not (below | above).any():
        if not is_ambiguous(cells.name):
            return None
        # A useful concordance is above one half, and a useful clustering's index below it.
        is_concordance = (cells.high > 0.5).sum() >= (cells.high < 0.5).sum()
        answers = [as_carded, opposite] if is_concordance else [opposite, as_carded]
        return Question(f"{cells.name!r} has two meanings. Is higher or lower better?", answers)
    place = cells.first(below, cells.low) if below.any() else cells.first(above, cells.high)
    text = f"{place}, which is outside the range of {card.name}. Is higher or lower better?"
    is_negated = not (cells.high > 0).any()
    # Distances and tolerances span many orders of magnitude, which counts and scores do not.
    is_distance = card.elsewhere and 0 < np.nanmin(cells.low) < 1e-6 * np.nanmax(cells.high)
    if is_negated or is_distance:
        return Question(text, [opposite, as_carded])
    return Question(
        f"{text} Correct the value, or if it marks a failed run, use {setting('failed')}. To take "
        f"it as it is, state the direction: {setting('metrics', {cells.name: card.better})}."
    )


def _on_percents(card: Card, cells: _Cells) -> Question | None:
    """A percent may be below 1 too, so a fraction among percents is suspect only across a gap."""
    large = cells.high > 1 + _SLACK
    small = (cells.high > 0) & (cells.high < 1)
    if not large.any() or not small.any():
        return None
    floor = np.where(large, cells.high, np.inf).min(0)
    if large.sum() < (cells.high <= 1).sum():
        odd = large & ((floor.min() > 5) | (card.better == "higher"))
        problem = "looks like a percent among fractions"
    else:
        gap = np.where(large.any(1, keepdims=True), 30, 10)
        odd = small & (floor >= gap) & (200 * cells.high >= floor)
        problem = "looks like a fraction among percents"
    if not odd.any():
        return None
    text = f"{cells.first(odd, cells.high)}, which {problem}."
    mixed = Answer({"percent": "mixed"}, "values above 1 are percents, and the others fractions")
    # An error of 0.5 beside errors of 12 may well be half a percent.
    if floor.min() > 5 and (card.better == "higher" or (odd & large).any()):
        return Question(text, [mixed, _ALL_PERCENTS])
    return Question(f"{text} Correct it, or add one of {mixed}; {_ALL_PERCENTS}.")


def _on_scenario_units(cells: _Cells, *, likely: bool) -> Question | None:
    """Ask if some scenarios go above 1 and others never do."""
    large = cells.high > 1 + _SLACK
    small = (cells.high > 0) & ~large.any(0)
    if not large.any() or not small.any():
        return None
    text = (
        f"{cells.first(large, cells.high)}, but no value is above 1 in scenario "
        f"{cells.scenarios[int(small.any(0).argmax())]!r}. Are those fractions or percents?"
    )
    mixed = Answer({"percent": "mixed"}, "they are fractions, and the others percents")
    return Question(text, [mixed, _ALL_PERCENTS], likely)


def _on_deciding_units(card: Card, cells: _Cells) -> Question | None:
    """In any table a whole scenario may lie below 1%, so ask only if its unit picks the winner."""
    # Values just above 1 show that there is no gap between two units.
    if ((cells.high > 1 + _SLACK) & (cells.high <= 5)).any():
        return None
    complete = cells.high[:, ~np.isnan(cells.high).any(0)]
    converted = np.where(complete > 1 + _SLACK, complete / 100, complete)
    sign = 1 if card.better == "higher" else -1
    totals = (sign * values.sum(1) for values in (complete, converted))
    as_written, as_fractions = (np.isclose(total, total.max()) for total in totals)
    return None if (as_written & as_fractions).any() else _on_scenario_units(cells, likely=False)


def _on_odd_cells(cells: _Cells) -> list[Finding]:
    """Name a value that would fit among its scenario's percents if it were a fraction."""
    floor = np.where(cells.high > 1 + _SLACK, cells.high, np.inf).min(0)
    odd = (cells.high <= 1) & (floor >= 10) & (200 * cells.high >= floor)
    if not odd.any():
        return []
    message = f"{cells.first(odd, cells.high)}, which is read as a percent like the others there."
    return [warning("percent_or_fraction", message)]
