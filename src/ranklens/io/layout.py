"""Work out what the value columns of a table are."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ranklens import phrases
from ranklens.cards import find_card
from ranklens.errors import InputError, as_flag, setting, valid_names
from ranklens.findings import Finding, info, warning
from ranklens.io.estimates import derived_measures
from ranklens.io.filters import parse_condition
from ranklens.io.keys import Keys, find_keys
from ranklens.io.names import (
    VALUE_NAMES,
    column_named,
    find_name,
    folded,
    is_size,
    is_summary,
    may_be_count,
    spreads,
    unused_name,
    usual_role,
)
from ranklens.io.split import split_fields, split_names
from ranklens.io.table import Table
from ranklens.plan import Plan, matches

_LISTED = 20


@dataclass
class Layout:
    # What the value columns are: an option of `wide`, `split`, or the one column of `values`.
    kind: str
    keys: Keys
    values: list[str]
    # The keys held in the value columns' names, each with a label per column.
    headers: dict[str, list[str]] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)


def find_layout(table: Table, plan: Plan) -> Layout:
    data = plan.data
    fields = split_fields(table, data)
    keys = find_keys(table, fields, data)
    kind = _kind(table, keys, plan)
    if kind == "metrics":
        keys.columns.pop("metric", None)
    _use_first_column(table, keys, kind, plan)
    layout = Layout(kind, keys, [])
    if kind == "metrics":
        layout.values = _metric_columns(table, keys, plan)
    elif kind == "values":
        layout.values = [_value_column(table, keys, plan)]
    elif kind == "split":
        named = [name for name in _free(table, keys) if name not in table.unnamed]
        numeric = [name for name in named if table.holds_numbers(name)]
        layout.values, layout.headers, layout.findings = split_names(numeric, plan)
    else:
        layout.values, layout.findings = _wide_columns(table, keys, kind, plan)
        header = unused_name(kind[:-1], table.columns, "header")
        layout.headers = {header: layout.values}
        keys.columns[kind[:-1]] = (*keys[kind[:-1]], header)
    if not keys["method"]:
        texts = [name for name in _free(table, keys) if table.holds_labels(name)]
        example = keys.settings(method=next(iter(texts or _free(table, keys)), "COLUMN"))
        raise InputError(
            f"{table.name}: which column holds the methods? Its columns are "
            f"{_listed(table.columns)}. Name it, as in {example}. If the columns are the methods, "
            f"add {setting('wide', 'methods')}; if the files are, write {{method}} in their name."
        )
    return layout


def _listed(names: Sequence[str]) -> str:
    return phrases.listing(map(repr, names), _LISTED)


def _free(table: Table, keys: Keys) -> list[str]:
    taken = set(keys.all())
    return [name for name in table.columns if name not in taken]


def _numeric(table: Table, keys: Keys, plan: Plan) -> list[str]:
    """The columns that could hold scores."""
    stated = [parse_condition(text).name for text in plan.data.where]
    stated += [plan.recipe.scenario_weights, *plan.data.traits_on]
    for weights in plan.scenario_weights.values():
        stated += [weights.column or "", *(weights.traits or ())]
    describing = {find_name(name, table.columns) for name in stated if name} - set(plan.data.keep)
    unnamed = table.unnamed
    return [
        name
        for name in _free(table, keys)
        if name not in unnamed
        and (name not in describing or _is_metric(name))
        and usual_role(name) in (None, "metric")
        and table.holds_numbers(name)
    ]


def _is_metric(name: str) -> bool:
    return find_card(name) is not None or folded(name) in (*VALUE_NAMES, "result")


def _scores(names: list[str]) -> list[str]:
    """These columns, without those that are computed from the others."""
    derived = spreads(names) | {name for name in names if folded(name) == "rank"}
    names = [name for name in names if name not in derived] or names
    # Beside one other column, a Mean is more likely the score than its summary.
    others = [name for name in names if not is_summary(name)]
    return others if len(others) > 1 else names


def _kind(table: Table, keys: Keys, plan: Plan) -> str:
    data = plan.data
    stated = {
        setting("split"): data.split is not None and "split",
        setting("value_column"): data.value_column is not None and "values",
        setting("wide"): data.wide,
        "[simulation]": plan.simulation and data.wide != "metrics" and "metrics",
    }
    if len(given := [name for name, kind in stated.items() if kind]) > 1:
        raise InputError(f"{given[0]} and {given[1]} describe different layouts. Remove one.")
    if given:
        return str(stated[given[0]])
    free = _free(table, keys)
    if not keys["metric"] or "metric" in keys.inferred:
        labels = [label for column in keys["metric"] for label in table.levels(column)]
        for pattern in plan.metrics:
            is_label = any(matches(pattern, label) for label in labels)
            if find_name(pattern, free) if is_label else any(matches(pattern, n) for n in free):
                return "metrics"
    if keys["method"] and keys["scenario"] and not keys["metric"]:
        return "metrics"
    scores = _scores(_numeric(table, keys, plan))
    known = [name for name in scores if _is_metric(name)]
    if keys["metric"] and (
        (keys["method"] and keys["scenario"]) or any(not find_card(name) for name in known)
    ):
        return "values"
    if len(known) == len(scores):
        return "metrics"
    wide = "scenarios" if keys["method"] else "methods"
    if known:
        raise InputError(
            f"{table.name}: are {_listed(scores)} metrics or {wide}? Name the metrics, as in "
            f"{keys.settings(metrics=known[0])}, or use {keys.settings(wide=wide)}."
        )
    if not (keys["method"] or keys["scenario"] or keys["replicate"]):
        first = table.columns[0]
        raise InputError(
            f"{table.name}: no column is called method, model, dataset or the like. They are "
            f"{_listed(table.columns)}. If each row is a scenario and each column a method, use "
            f"{keys.settings(scenario=first, wide='methods')}; if each row is a method, use "
            f"{keys.settings(method=first)}."
        )
    return wide


def _use_first_column(table: Table, keys: Keys, kind: str, plan: Plan) -> None:
    """Row names, or the only text column, fill the role that the table cannot do without."""
    first = table.columns[0]
    if first in keys.all():
        return
    if not keys["method"] and kind != "methods":
        role = "method"
    elif keys["scenario"] or kind in ("scenarios", "split") or plan.data.replicate_rows:
        return
    elif kind in ("methods", "replicates") or first in table.unnamed:
        role = "scenario"
        if keys.all() and table.distinct(keys.all()) == len(table):
            return
    else:
        return
    texts = [name for name in _free(table, keys) if table.holds_labels(name)]
    if texts == [first] or (first in texts and first in table.unnamed):
        keys.infer(role, first)


def _metric_columns(table: Table, keys: Keys, plan: Plan) -> list[str]:
    free = _free(table, keys)
    derived = derived_measures(plan)
    if not plan.metrics:
        return _inferred_metrics(table, keys, plan)
    chosen = set()
    for pattern in plan.metrics.keys() - derived.keys():
        same = [name for name in free if name.casefold() == pattern.strip().casefold()]
        found = [pattern] if pattern in same else same
        found = found or [n for n in free if matches(pattern, n) and table.holds_numbers(n)]
        if not found:
            raise InputError(
                f"{table.name}, {setting('metrics')}: no column of values matches {pattern!r}. "
                + (valid_names(pattern, free) if free else "Every column is a key.")
            )
        chosen.update(found)
    return [name for name in free if name in chosen and name not in derived.values()]


def _inferred_metrics(table: Table, keys: Keys, plan: Plan) -> list[str]:
    numeric = _numeric(table, keys, plan)
    if not numeric:
        raise InputError(
            f"{table.name} has no column of scores. Its columns are {_listed(table.columns)}. "
            "Check that the scores are numbers, with nothing else in their cells."
        )
    scores = _scores(numeric)
    if len(scores) > 1:
        scores = [name for name in scores if _may_rank(table, keys, name)] or scores
    if len(scores) == 1 or plan.data.wide == "metrics":
        return scores
    if not keys["scenario"] and all(map(_is_metric, scores)):
        return scores
    first = next((name for name in scores if find_card(name)), None)
    example = keys.settings(metrics=first or {scores[0]: "higher"})
    raise InputError(
        f"{table.name}: several columns could be metrics: {_listed(scores)}. "
        f"Name those to use, as in {example}. If they are repeated runs, use "
        f"{keys.settings(wide='replicates')}."
    )


def _may_rank(table: Table, keys: Keys, name: str) -> bool:
    """A column with one value per scenario describes it, unless it is a known metric."""
    if _is_metric(name):
        return True
    return table.distinct([*keys["scenario"], name]) > table.distinct(keys["scenario"])


def _value_column(table: Table, keys: Keys, plan: Plan) -> str:
    if plan.data.value_column is not None:
        asked_by = f"{table.name}, {setting('value_column')}"
        return column_named(plan.data.value_column, _free(table, keys), asked_by)
    numeric = _scores(_numeric(table, keys, plan))
    found = [name for name in numeric if folded(name) in VALUE_NAMES] or numeric
    if len(found) != 1:
        example = keys.settings(value_column=next(iter(found), "COLUMN"))
        raise InputError(
            f"{table.name}: {keys['metric'][0]!r} names the metrics, but which column holds their "
            f"values? The columns are {_listed(table.columns)}. Name it, as in {example}, or use "
            f"{keys.settings(wide='replicates')} if they are repeated runs."
        )
    return found[0]


def _wide_columns(
    table: Table, keys: Keys, kind: str, plan: Plan
) -> tuple[list[str], list[Finding]]:
    numeric = _numeric(table, keys, plan)
    if not numeric:
        raise InputError(
            f"{table.name} has no columns of numbers to read as {kind}. Its columns are "
            f"{_listed(table.columns)}. Check that the scores are numbers and nothing else."
        )
    counts = {name for name in numeric if may_be_count(name) and table.holds_whole_numbers(name)}
    # Counts come a few to a table; when most columns are so named, they are its labels.
    aside = spreads(numeric) | (counts if 2 * len(counts) <= len(numeric) else set())
    describing = [n for n in numeric if (n in aside or is_size(n)) and n not in plan.data.keep]
    if describing == numeric:
        describing = []
    values = [name for name in numeric if name not in describing]
    findings = []
    used, unnamed = set(values), table.unnamed
    others = [name for name in _free(table, keys) if name not in used]
    others = [n for n in others if n != table.columns[0] or n not in unnamed]
    if others:
        message = f"Not read as {kind}: {_listed(others)}."
        if describing:
            message += (
                f" {describing[0]!r} is named like a size or a spread; if it is a result, add "
                f"{as_flag('keep', describing[0])}."
            )
        plain = not describing and all(map(table.holds_labels, others))
        findings.append((info if plain else warning)("columns_not_read", message))
    return values, findings
