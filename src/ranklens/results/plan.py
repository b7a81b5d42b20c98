"""A plan as a result stores it."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import AfterValidator

from ranklens.records.base import _FrozenDict


def _frozen(value: Any) -> Any:
    if isinstance(value, Mapping):
        return _FrozenDict({key: _frozen(item) for key, item in value.items()})
    if isinstance(value, list | tuple):
        return tuple(map(_frozen, value))
    if not isinstance(value, str | int | float):
        raise ValueError(f"a plan cannot hold {value!r}")
    return value


StoredPlan = Annotated[Mapping[str, Any], AfterValidator(_frozen)]
