"""Show a scenario that a program wrote as `50.0 / 0.333333333333333` as `50 / 0.333`.

Only what people read is tidied. JSON, CSV and plans keep the labels, which identify the scenarios.
"""

import re
from collections.abc import Mapping
from dataclasses import is_dataclass, replace
from typing import Any, TypeVar

import polars as pl

from ranklens.records.base import Record
from ranklens.results import RankingRecord
from ranklens.text import phrases

Shown = TypeVar("Shown", bound=RankingRecord)

_UNTIDY = re.compile(r"-?\d+\.(0|\d{10,})")
_NUMBER = re.compile(r"(?<![\w.-])-?\d+(?:\.\d+)?(?!\.?\w)")
_AS_TYPED = ("title", "rationale", "reading", "manifest")


class NumericLabels:
    def __init__(self, result: RankingRecord) -> None:
        self._tidy: dict[str, str] = {}
        parts = {part for label in result.scenario_weights for part in label.split(" / ")}
        numbers = set(filter(_NUMBER.fullmatch, parts))
        untidy = set(filter(_UNTIDY.fullmatch, numbers))
        # In a method's or a metric's name, the same digits may be a version.
        for name in (
            (*result.ranking["method"], *(x.name for x in result.metrics)) if untidy else ()
        ):
            untidy.difference_update(_NUMBER.findall(name))
        digits = phrases.digits_apart(map(float, numbers), 3)
        for number in untidy:
            whole = number.removesuffix(".0")
            self._tidy[number] = whole if whole != number else phrases.number(float(number), digits)
        if len(set(map(self.tidied, result.scenario_weights))) < len(result.scenario_weights):
            self._tidy.clear()

    def tidied(self, text: str) -> str:
        if not self._tidy:
            return text
        return _NUMBER.sub(lambda found: self._tidy.get(found[0], found[0]), text)

    def throughout(self, part: Any) -> Any:
        """A part of a result, with all its text tidied."""
        if not self._tidy:
            return part
        if isinstance(part, str):
            return self.tidied(part)
        if isinstance(part, pl.DataFrame):
            texts = [x for x in ("scenario", "label", "text") if x in part.columns]
            return part.with_columns(self._column(part[name]) for name in texts)
        if isinstance(part, Record):
            fields = (name for name in type(part).model_fields if name not in _AS_TYPED)
            return part.model_copy(update={x: self.throughout(getattr(part, x)) for x in fields})
        if isinstance(part, Mapping):
            return {self.tidied(key): self.throughout(value) for key, value in part.items()}
        if isinstance(part, tuple) and part and not isinstance(part[0], float):
            return tuple(map(self.throughout, part))
        if is_dataclass(part) and not isinstance(part, type):
            return replace(part, **self.throughout(vars(part)))
        return part

    def _column(self, texts: pl.Series) -> pl.Series:
        return texts.replace({text: self.tidied(text) for text in texts.unique().drop_nulls()})


def for_people(result: Shown) -> Shown:
    shown: Shown = NumericLabels(result).throughout(result)
    return shown
