"""The kinds of value that a plan holds, each with its validation."""

import math
import numbers
import os
from collections.abc import Collection, Iterable
from typing import Annotated, Any, Literal

from ranklens.core.arrays import LARGEST_VALUE
from ranklens.core.stages.choices import CHOICES
from ranklens.errors import valid_names
from ranklens.settings.annotations import Valid


def finite(value: Any) -> Any:
    if isinstance(value, bool) or not isinstance(value, numbers.Real) or not math.isfinite(value):
        raise ValueError(f"{value!r} is not a finite number. Write one, without quotes.")
    return value


def _as_text(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return str(value) if isinstance(value, numbers.Real) else value


def as_list(value: Any) -> Any:
    return value if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def _direction(value: Any) -> Any:
    if not isinstance(value, str):
        return finite(value)
    if value not in ("lower", "higher"):
        raise ValueError(f"{value!r} is no direction. Use lower, higher or a target such as 0.95.")
    return value


def _weights(values: dict[str, float]) -> dict[str, float]:
    for label, weight in values.items():
        if weight < 0:
            raise ValueError(f"the weight of {label!r} is negative ({weight:g}). Use 0 or more.")
    if not any(values.values()):
        raise ValueError("every weight is zero. Make at least one positive.")
    return values


def _number_or_name(value: Any) -> Any:
    return value if isinstance(value, str) else finite(value)


def _summable(value: float | str) -> float | str:
    if not isinstance(value, str) and abs(value) > LARGEST_VALUE:
        raise ValueError(f"sums of values beyond {LARGEST_VALUE:g} overflow. Use a smaller one.")
    return value


def _rising(anchors: tuple[Any, Any]) -> tuple[Any, Any]:
    if not any(isinstance(end, str) for end in anchors) and anchors[0] >= anchors[1]:
        raise ValueError(
            f"the low anchor {anchors[0]:g} must be below the high one, {anchors[1]:g}. "
            "Give them in rising order, whichever direction is better."
        )
    return anchors


def one_of(names: Collection[str]) -> Valid:
    def check(value: str) -> str:
        if value not in names:
            raise ValueError(f"{value!r} is not an option. {valid_names(value, names)}")
        return value

    return Valid(after=check)


Number = Annotated[float, Valid(before=finite)]
NumberOrName = Annotated[float | str, Valid(before=_number_or_name)]
Whole = Annotated[int, Valid(before=finite)]
NotNegative = Annotated[Number, Valid(ge=0)]
Share = Annotated[Number, Valid(gt=0, lt=1)]
Numbers = Annotated[tuple[Number, ...], Valid(before=as_list)]
Count = Annotated[Whole, Valid(ge=1)]
CountOrName = Annotated[int, Valid(strict=True, ge=1)] | Annotated[str, Valid(strict=True)]
Switch = Annotated[bool, Valid(strict=True)]
Anchors = Annotated[tuple[NumberOrName, NumberOrName], Valid(after=_rising)]
Penalty = Annotated[NumberOrName, Valid(after=_summable)]
Text = Annotated[str, Valid(before=_as_text)]
Texts = Annotated[tuple[Text, ...], Valid(before=as_list)]
Direction = Annotated[Literal["lower", "higher"] | float, Valid(before=_direction)]
Weights = Annotated[dict[Text, Number], Valid(after=_weights)]
Confidence = Annotated[Number, Valid(ge=0.5, lt=1)]
Missing = Annotated[str, one_of(CHOICES["missing"])]
Summary = Annotated[str, one_of(CHOICES["summary"])]
Scale = Annotated[str, one_of(CHOICES["scale"])]
Combine = Annotated[str, one_of(CHOICES["combine"])]
Pool = Annotated[str, one_of(CHOICES["pool"])]
Ties = Annotated[str, one_of(CHOICES["ties"])]
Listed = Valid(before=as_list)
