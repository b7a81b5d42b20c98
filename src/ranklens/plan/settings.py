"""Keywords and flags, laid over a plan."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping
from fnmatch import fnmatchcase
from typing import Any

from ranklens.core.stages.choices import WEIGHT_CHOICES
from ranklens.errors import InputError, valid_names
from ranklens.plan.data import without_direction
from ranklens.plan.loading import validated
from ranklens.plan.models import Plan
from ranklens.settings import SETTINGS
from ranklens.settings.kinds import as_list
from ranklens.settings.tables import READING_GROUPS
from ranklens.text.labels import public_names
from ranklens.text.mentions import setting

_KEYWORD_AT = {(each.table, each.key): name for name, each in SETTINGS.items()}
_PER_METRIC = [name for name, each in SETTINGS.items() if each.table == "metrics"]
_WHOLE = ("title", "rationale", "alternatives", "checks", "simulation", "recipe")
KEYWORDS = (*SETTINGS, *_WHOLE)
_NO_EFFECT_ON_RESULTS = ("audit.jobs", "title", "rationale")
_MAY_NAME_FILES = (
    "data.files",
    "data.traits",
    "recipe.metric_weights",
    "recipe.scenario_weights",
    "alternatives.metric_weights",
    "alternatives.scenario_weights",
)
# These shape the Benchmark, so they cannot change once it is built.
READING_SETTINGS = frozenset(
    ["simulation", *(name for name, each in SETTINGS.items() if each.flag.group in READING_GROUPS)]
)


def with_settings(plan: Plan, settings: Mapping[str, Any]) -> Plan:
    """The plan with these settings in force. Those that are `None` count as not given."""
    given = {name: value for name, value in settings.items() if value is not None}
    for name in settings:
        if name not in KEYWORDS:
            raise InputError(f"{name!r} is not a setting. {valid_names(name, KEYWORDS)}")
    document = plan.model_dump(by_alias=True, exclude_unset=True)
    for name, value in given.items():
        _apply(document, name, value)
    changed = validated(document, _as_setting)
    adjustments = {k: v.model_dump(exclude_unset=True) for k, v in plan.origin.adjustments.items()}
    for name in given.keys() & _PER_METRIC:
        by_metric = given[name] if isinstance(given[name], Mapping) else {"*": given[name]}
        for metric, value in by_metric.items():
            adjustments.setdefault(metric, {})[name] = value
    changed = changed.with_origin(
        **dict(plan.origin)
        | {
            "adjustments": validated({"metrics": adjustments}, _as_setting).metrics,
            "scheduler": given.get("scheduler", plan.origin.scheduler),
        }
    )
    if plan.origin.sha256 is None:
        return changed
    return changed.with_origin(departures=(*plan.origin.departures, *_departures(plan, changed)))


def _apply(document: dict[str, Any], name: str, value: Any) -> None:
    if name == "metrics":
        document[name] = _selected_metrics(document.get(name, {}), value)
    elif name in WEIGHT_CHOICES and hasattr(value, "items"):
        sets = document.setdefault(name, {})
        label = "given" if "given" not in sets else f"given {len(sets) + 1}"
        sets[label] = {"values": dict(value.items())}
        document.setdefault("recipe", {})[name] = label
    elif name in _WHOLE:
        merge = isinstance(value, Mapping)
        document[name] = {**(document.get(name) or {}), **value} if merge else value
    elif (declared := SETTINGS[name]).table and name not in _PER_METRIC:
        table = document.setdefault(declared.table, {})
        if declared.flag.adds:
            planned = table.get(declared.key, ())
            value = [*planned, *(each for each in as_list(value) if each not in planned)]
        table[declared.key] = value


def _selected_metrics(planned: dict[str, Any], given: Any) -> Any:
    """Only the metrics given, each keeping what the plan says about it."""
    if isinstance(given, str):
        given = [given]
    if isinstance(given, list | tuple):
        given = dict.fromkeys(given)
    if not isinstance(given, Mapping):
        return given
    selected = {}
    for name, value in given.items():
        stated = dict(value) if isinstance(value, Mapping) else {"better": value}
        stated = {key: item for key, item in stated.items() if item is not None}
        for pattern, entry in planned.items():
            if matches(pattern, str(name)):
                stated = without_direction(entry, stated) | stated
            elif matches(str(name), pattern):
                selected[pattern] = without_direction(entry, stated) | stated
        selected[name] = stated
    return selected


def matches(pattern: str, name: str) -> bool:
    """Whether a name or glob means this metric, whatever the case and stray spaces."""
    pattern, name = pattern.strip().casefold(), name.strip().casefold()
    return pattern == name or fnmatchcase(name, pattern)


def matching(patterns: Collection[str], names: Iterable[str]) -> list[str]:
    return [name for name in names if any(matches(pattern, name) for pattern in patterns)]


def check_patterns(patterns: Iterable[str], names: Collection[str], refusal: str) -> None:
    """Refuse a pattern that means none of the names. The message begins with `refusal`."""
    for pattern in patterns:
        if not matching([pattern], names):
            raise InputError(f"{refusal} {pattern!r}. {valid_names(pattern, names)}")


def _as_setting(keys: tuple[str, ...]) -> str:
    if len(keys) > 2 and keys[0] == "metrics":
        return f"{setting(keys[2] if keys[2] in _PER_METRIC else 'metrics')}, metric {keys[1]!r}"
    if len(keys) > 1 and keys[0] != "metrics":
        return setting(_KEYWORD_AT.get((keys[0], keys[1]), keys[0]))
    return setting(keys[0]) if keys else "Settings"


def _departures(before: Plan, after: Plan) -> Iterator[str]:
    old, new = _flattened(before), _flattened(after)
    for key, value in new.items():
        was = old.get(key)
        if value != was and key not in _NO_EFFECT_ON_RESULTS:
            now, planned = _shown(key, value, was)
            planned = "does not set it" if was in (None, "", (), []) else f"has {planned}"
            yield f"{key} is {now}, where the plan {planned}."


def _shown(key: str, *values: Any) -> list[str]:
    """A key's values as JSON, with files under their public names."""
    if key in _MAY_NAME_FILES:
        lists = [value if isinstance(value, tuple) else (value,) for value in values]
        names = public_names(path for paths in lists for path in paths if path)
        values = tuple(
            [names.get(path, path) for path in value]
            if isinstance(value, tuple)
            else names.get(value, value)
            for value in values
        )
    return [json.dumps(value, ensure_ascii=False) for value in values]


def _flattened(plan: Plan) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for table, content in plan.model_dump(exclude={"metrics"}).items():
        if isinstance(content, dict):
            flat |= {f"{table}.{key}": value for key, value in content.items()}
        else:
            flat[table] = content
    for choice in WEIGHT_CHOICES:
        sets = getattr(plan, choice)
        flat[f"recipe.{choice}"] = getattr(plan.declared_recipe, choice)
        flat |= {f"{choice}.{k}": v.model_dump(exclude_none=True) for k, v in sets.items()}
    flat["metrics"] = sorted(plan.metrics)
    for name, entry in (*plan.metrics.items(), *plan.origin.adjustments.items()):
        stated = entry.model_dump(exclude_unset=True)
        flat |= {f"metrics.{name}.{key}": value for key, value in stated.items()}
    return flat
