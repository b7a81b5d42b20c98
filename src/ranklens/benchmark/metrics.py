"""What is known about each metric, from the plan and the cards."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from ranklens.cards import find_card, is_ambiguous
from ranklens.core.stages.simulation import MEASURES, Statistic
from ranklens.errors import Answer, InputError, OpenQuestions, Question
from ranklens.plan import Plan, check_patterns, matches
from ranklens.plan.data import without_direction
from ranklens.text.mentions import setting

OPPOSITE = {"lower": "higher", "higher": "lower"}


class UnknownDirection(InputError):
    """A metric has neither a stated direction nor a card."""


@dataclass(frozen=True)
class Metric:
    name: str
    better: Literal["lower", "higher"] | float
    direction_from: Literal["stated", "card", "file", "definition"] = "stated"
    # With one of these, `better` is that bound, and only values beyond it are a loss.
    at_most: float | None = None
    at_least: float | None = None
    group: str | None = None
    # An end, like a penalty, may be the name of a column. An end may also be a method.
    anchors: tuple[float | str, float | str] | None = None
    scale: str | None = None
    clip: bool = False
    penalty: float | str | None = None
    failed: tuple[float, ...] = ()
    # Set for a simulation measure, which ignores the recipe's `summary`.
    statistic: Statistic | None = None

    @property
    def shown_as(self) -> str | None:
        """A clearer name, such as R², if the card that gave the direction has one."""
        card = find_card(self.name) if self.direction_from == "card" else None
        return card.shown_as if card else None

    @property
    def target(self) -> float | None:
        return None if isinstance(self.better, str) else self.better

    @property
    def direction(self) -> str:
        """In words, such as `lower is better`."""
        if self.side:
            return f"{'at most' if self.side > 0 else 'at least'} {self.target:g} is best"
        side = self.better if self.target is None else f"closer to {self.target:g}"
        return f"{side} is better"

    @property
    def side(self) -> int:
        """1 if only values above the target are a loss, -1 if only those below are, and else 0."""
        return (self.at_most is not None) - (self.at_least is not None)

    @property
    def fixed_anchors(self) -> tuple[float, float] | None:
        """The anchors, if both are numbers."""
        low, high = self.anchors or ("", "")
        return None if isinstance(low, str) or isinstance(high, str) else (low, high)

    @property
    def fixed_penalty(self) -> float | None:
        return None if isinstance(self.penalty, str) else self.penalty


def describe_metrics(
    names: Sequence[str], plan: Plan, from_files: Mapping[str, str] | None = None
) -> tuple[Metric, ...]:
    """Give each metric its direction and settings. A direction is never guessed."""
    check_patterns(plan.origin.adjustments, names, "No metric in use is")
    stated = {name: stated_for(name, plan) for name in names}
    from_files = from_files or {}
    directions = {
        name: _direction(name, stated[name].pop("better", None), from_files.get(name), plan)
        for name in names
    }
    known = {name: direction for name, direction in directions.items() if direction}
    if unknown := [name for name in names if name not in known]:
        raise UnknownDirection(
            f"Is lower or higher better for {', '.join(map(repr, unknown))}? No metric card says. "
            f"Add {setting('better', 'lower')} or {setting('better', 'higher')}, or state each "
            f"direction or target, as in {setting('metrics', {unknown[0]: 'lower'})}."
        )
    _ask_where_files_contradict_cards(known)
    _refuse_contradiction(known, plan)
    metrics = tuple(
        Metric(
            name,
            *known[name],
            statistic=MEASURES[name].statistic if plan.simulation and name in MEASURES else None,
            **stated[name],
        )
        for name in names
    )
    for metric in metrics:
        if metric.statistic and metric.failed:
            raise InputError(
                f"metrics.{metric.name}.failed: a derived measure has no stored value to match. "
                "Leave the estimate of a failed run blank."
            )
    return metrics


def stated_for(name: str, plan: Plan) -> dict[str, Any]:
    """The plan's settings for one metric."""
    merged: dict[str, Any] = {}
    for entries in (plan.metrics, plan.origin.adjustments):
        # A metric's own entry outranks a glob.
        for pattern in sorted(entries, key=lambda key: (key == name, matches(name, key))):
            if matches(pattern, name):
                entry = entries[pattern].model_dump(exclude_unset=True, exclude_none=True)
                merged = without_direction(merged, entry) | entry
    bound = merged.get("at_most", merged.get("at_least"))
    return merged if bound is None else merged | {"better": bound}


def direction_answer(metrics: Iterable[str], name: str, better: str, gives: str) -> Answer:
    """It states one metric's direction, and names the others so that they stay in use."""
    return Answer({"metrics": dict.fromkeys(metrics) | {name: better}}, gives)


def _direction(name: str, stated: Any, from_file: str | None, plan: Plan) -> tuple[Any, Any] | None:
    if stated is not None:
        return stated, "stated"
    if from_file is not None:
        return from_file, "file"
    if plan.simulation and name in MEASURES:
        better = MEASURES[name].better
        if name == "power" and plan.simulation.truth == 0:
            raise UnknownDirection(
                "With truth = 0, power is the rate of false rejections. State what is better, "
                f"as in {setting('metrics', {'power': round(1 - plan.simulation.level, 12)})}."
            )
        return {"zero": 0.0, "level": plan.simulation.level}.get(better, better), "definition"
    if (card := find_card(name)) and not (plan.data.better and is_ambiguous(name)):
        return card.better, "card"
    return (plan.data.better, "stated") if plan.data.better else None


def _ask_where_files_contradict_cards(directions: dict[str, tuple[Any, Any]]) -> None:
    """A harness's flag may be wrong, or its metric may be something else of the card's name."""
    questions = []
    for name, (direction, source) in directions.items():
        # A harness's filter follows a comma.
        card = find_card(name.partition(",")[0])
        if source == "file" and card and card.better != direction:
            answers = [
                direction_answer(directions, name, card.better, "as the card says"),
                direction_answer(directions, name, direction, "as the file says"),
            ]
            text = (
                f"A file says that {direction} is better for {name!r}, but its card says "
                f"{card.better}. Which is right?"
            )
            questions.append(Question(text, answers, likely=not card.elsewhere))
    if questions:
        raise OpenQuestions(questions)


def _refuse_contradiction(directions: dict[str, tuple[Any, Any]], plan: Plan) -> None:
    """`better` is for metrics without a card; if there are none, it was meant for one with."""
    better = plan.data.better
    is_needed = any(
        (not find_card(name) or is_ambiguous(name)) and (source != "file" or direction == better)
        for name, (direction, source) in directions.items()
    )
    if better is None or is_needed:
        return
    for name, (direction, source) in directions.items():
        if source in ("card", "file") and direction != better:
            raise InputError(
                f"{setting('better', better)} contradicts the {source} of {name!r}, where "
                f"{direction} is better. Remove it, or overrule the {source} with "
                f"{setting('metrics', {name: better})}."
            )
