"""Which columns hold the scores."""

from collections.abc import Sequence

from ranklens import phrases
from ranklens.cards import find_card
from ranklens.errors import InputError, valid_names
from ranklens.findings import Finding, warning
from ranklens.io.derived import derived_columns, row_numbers
from ranklens.io.estimates import derived_measures
from ranklens.io.filters import parse_condition
from ranklens.io.keys import Keys
from ranklens.io.names import (
    VALUE_NAMES,
    card_behind,
    column_named,
    find_name,
    folded,
    is_metric,
    is_size,
    is_summary,
    may_be_count,
    usual_role,
)
from ranklens.io.numerals import read_numbers, score_remedy
from ranklens.io.spelling import LIST, NUMERAL
from ranklens.io.table import Table
from ranklens.mentions import as_flag, setting
from ranklens.plan import Plan, matches

_LISTED = 20


def listed(names: Sequence[str]) -> str:
    return phrases.listing(map(repr, names), _LISTED)


def free_columns(table: Table, keys: Keys) -> list[str]:
    taken = set(keys.all())
    return [name for name in table.columns if name not in taken]


def numeric_columns(table: Table, keys: Keys, plan: Plan) -> list[str]:
    """The columns that could hold scores."""
    stated = [parse_condition(text).name for text in plan.data.where]
    stated += [plan.recipe.scenario_weights, *plan.data.traits_on]
    for weights in plan.scenario_weights.values():
        stated += [weights.column or "", *(weights.traits or ())]
    describing = {find_name(name, table.columns) for name in stated if name}
    describing = (describing | (row_numbers(table) if keys.all() else set())) - set(plan.data.keep)
    unnamed = table.unnamed
    names = [
        name
        for name in free_columns(table, keys)
        if name not in unnamed
        and (name not in describing or is_metric(name))
        and usual_role(name) in (None, "metric")
    ]
    numeric = {name for name in names if table.holds_numbers(name)}
    # A list may also be a setting, such as the sizes of layers.
    listing = {name for name in names if name not in numeric and (is_metric(name) or not numeric)}
    numeric |= {name for name in listing if table.text(name).str.contains(LIST).any()}
    return [name for name in names if name in numeric]


def score_columns(table: Table, keys: Keys, plan: Plan) -> list[str]:
    """The columns of numbers, without those that are computed from the others."""
    names = numeric_columns(table, keys, plan)
    derived = derived_columns(table, names, bool(keys["method"]))
    names = [name for name in names if name not in derived and folded(name) != "rank"] or names
    # Beside one other column, a Mean is more likely the score than its summary.
    others = [name for name in names if not is_summary(name)]
    return others if len(others) > 1 else names


def metric_columns(table: Table, keys: Keys, plan: Plan) -> list[str]:
    free = free_columns(table, keys)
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
    scores = score_columns(table, keys, plan)
    if not scores:
        raise InputError(
            f"{table.name} has no column of scores. Its columns are {listed(table.columns)}. "
            "Check that the scores are numbers, with nothing else in their cells."
        )
    if len(scores) > 1:
        scores = [name for name in scores if _may_rank(table, keys, name)] or scores
    if len(scores) == 1 or plan.data.wide == "metrics":
        return scores
    if not keys["scenario"] and all(map(is_metric, scores)):
        return scores
    # A metric without one plain number could not be chosen, so that is the first thing to say.
    marked = [n for n in scores if is_metric(n) and not table.text(n).str.contains(NUMERAL).any()]
    read_numbers(table, marked, plan.data.decimal, score_remedy)
    example = keys.settings(metrics=metric_example(scores))
    raise InputError(
        f"{table.name}: several columns could be metrics: {listed(scores)}. "
        f"Name those to use, as in {example}. If they are repeated runs, use "
        f"{keys.settings(wide='replicates')}."
    )


def metric_example(names: Sequence[str]) -> str | dict[str, str]:
    """How to name one of these as the metric, with its direction unless a card gives it."""
    if known := next(filter(find_card, names), None):
        return known
    likely = ({name: str(card.better)} for name in names if (card := card_behind(name)))
    return next(likely, {names[0]: "higher"})


def _may_rank(table: Table, keys: Keys, name: str) -> bool:
    """A column with one value per scenario describes it, unless it is a known metric."""
    if is_metric(name) or card_behind(name):
        return True
    return table.distinct([*keys["scenario"], name]) > table.distinct(keys["scenario"])


def value_column(table: Table, keys: Keys, plan: Plan) -> str:
    if plan.data.value_column is not None:
        asked_by = f"{table.name}, {setting('value_column')}"
        return column_named(plan.data.value_column, free_columns(table, keys), asked_by)
    numeric = score_columns(table, keys, plan)
    found = [name for name in numeric if folded(name) in VALUE_NAMES] or numeric
    if len(found) != 1:
        example = keys.settings(value_column=next(iter(found), "COLUMN"))
        raise InputError(
            f"{table.name}: {keys['metric'][0]!r} names the metrics, but which column holds their "
            f"values? The columns are {listed(table.columns)}. Name it, as in {example}, or use "
            f"{keys.settings(wide='replicates')} if they are repeated runs."
        )
    return found[0]


def wide_columns(
    table: Table, keys: Keys, kind: str, plan: Plan
) -> tuple[list[str], list[Finding]]:
    numeric = numeric_columns(table, keys, plan)
    if not numeric:
        raise InputError(
            f"{table.name} has no columns of numbers to read as {kind}. Its columns are "
            f"{listed(table.columns)}. Check that the scores are numbers and nothing else."
        )
    counts = {name for name in numeric if may_be_count(name) and table.holds_whole_numbers(name)}
    # Counts come a few to a table; when most columns are so named, they are its labels.
    aside = counts if 2 * len(counts) <= len(numeric) else set()
    aside |= derived_columns(table, numeric, kind != "methods")
    describing = [n for n in numeric if (n in aside or is_size(n)) and n not in plan.data.keep]
    if describing == numeric:
        describing = []
    values = [name for name in numeric if name not in describing]
    findings = []
    used, unnamed = set(values), table.unnamed
    others = [name for name in free_columns(table, keys) if name not in used]
    others = [n for n in others if n != table.columns[0] or n not in unnamed]
    if others:
        message = f"Not read as {kind}: {listed(others)}."
        if describing:
            message += (
                f" {describing[0]!r} is named like a size or a statistic of other columns; if "
                f"it is a result, add {as_flag('keep', describing[0])}."
            )
        findings.append(warning("columns_not_read", message))
    return values, findings
