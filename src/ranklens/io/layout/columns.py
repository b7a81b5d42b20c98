"""Which columns hold the scores."""

from collections.abc import Collection, Iterator, Sequence

from ranklens.cards import find_card
from ranklens.errors import Answer, InputError, Question, asking, valid_names
from ranklens.io.layout.estimates import derived_measures
from ranklens.io.layout.filters import parse_condition
from ranklens.io.layout.keys import Keys
from ranklens.io.layout.numerals import read_numbers, score_remedy
from ranklens.io.layout.policy import is_summary
from ranklens.io.layout.reported import statistic_columns
from ranklens.io.names import (
    VALUE_NAMES,
    card_behind,
    column_named,
    find_name,
    folded,
    is_metric,
    is_time,
    likely_direction,
    listed,
    usual_role,
    words,
)
from ranklens.io.spelling import LIST, NEARLY_A_NUMBER, NUMERAL, TRUE_OR_FALSE
from ranklens.io.table import Table
from ranklens.plan import Plan, matching
from ranklens.text.mentions import setting


def free_columns(table: Table, keys: Keys, but: Collection[str] = ()) -> list[str]:
    taken = {*keys.all(), *but}
    return [name for name in table.columns if name not in taken]


def numeric_columns(table: Table, keys: Keys, plan: Plan, wide: bool = False) -> list[str]:
    """The columns that could hold scores."""
    data = plan.data
    if data.columns:
        chosen = {name for pattern in data.columns for name in _stated_columns(pattern, table)}
        return [name for name in free_columns(table, keys) if name in chosen]
    describing = describing_columns(table, plan)
    names = [
        name
        for name in free_columns(table, keys, but=table.unnamed)
        if (name not in describing or is_metric(name)) and usual_role(name) in (None, "metric")
    ]
    numeric = [name for name in names if table.holds_numbers(name) or _nearly(table, name, wide)]
    # Beside numbers, a list or a truth value is more likely a setting.
    others = f"{LIST}|{TRUE_OR_FALSE}"
    return numeric or [name for name in names if table.text(name).str.contains(others).any()]


def _nearly(table: Table, column: str, wide: bool) -> bool:
    """Whether a column holds scores that cannot be parsed, such as `1h 5m`."""
    if is_metric(column):
        return table.distinct_texts(column).str.contains("[0-9]").any()
    if not wide:
        return False
    cells = table.distinct_texts(column)
    return 2 * cells.str.contains(NEARLY_A_NUMBER).sum() > len(cells)


def describing_columns(table: Table, plan: Plan) -> set[str | None]:
    """The columns that settings use to describe the results, and so not as results."""
    named = {find_name(name, table.columns) for name in _named_as_traits(plan) if name}
    return named - {*plan.data.keep, *plan.data.exclude_methods, *plan.data.references}


def _named_as_traits(plan: Plan) -> Iterator[str | None]:
    data = plan.data
    yield str(data.items or "")
    yield from (parse_condition(text).name for text in data.where)
    yield from (parse_condition(text, "failed_where").name for text in data.failed_where)
    yield from (plan.recipe.scenario_weights, data.se, str(data.runs or ""), data.cluster_column)
    yield from (*data.traits_on, *(() if isinstance(data.groups, dict) else data.groups))
    for weights in plan.scenario_weights.values():
        yield from (weights.column, *(weights.traits or ()))
    for metric in (*plan.metrics.values(), *plan.origin.adjustments.values()):
        yield from (x for x in (metric.penalty, *(metric.anchors or ())) if isinstance(x, str))


def _stated_columns(pattern: str, table: Table) -> list[str]:
    """The columns that a name, a glob or `FIRST..LAST` means."""
    names = table.columns
    if exact := find_name(pattern, names):
        return [exact]
    for at in (at for at in range(len(pattern)) if pattern.startswith("..", at)):
        ends = [find_name(end, names) for end in (pattern[:at], pattern[at + 2 :])]
        if ends[0] and ends[1]:
            first, last = sorted(map(names.index, (ends[0], ends[1])))
            return names[first : last + 1]
    found = matching([pattern], names)
    return found or [column_named(pattern, names, f"{table.name}, {setting('columns')}")]


def score_columns(table: Table, keys: Keys, plan: Plan) -> list[str]:
    """The columns that could be metrics: not the errors, ranks and averages of the others."""
    names = numeric_columns(table, keys, plan)
    if plan.data.columns:
        return names
    statistics = statistic_columns(names, plan.data, bool(keys["method"]))
    names = [name for name in names if name not in statistics and folded(name) != "rank"] or names
    # Beside one other column, a Mean is more likely the score than its summary.
    others = [n for n in names if is_metric(n) or not is_summary(n)]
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
        if not found:
            fitting = list(filter(table.holds_numbers, matching([pattern], free)))
            errors = statistic_columns(fitting, plan.data)
            found = [name for name in fitting if errors.get(name, ("", ""))[1] != "se"]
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
    if len(scores) == 1 or plan.data.wide == "metrics" or plan.data.columns:
        return scores
    if not keys["scenario"] and all(map(is_metric, scores)):
        return scores
    # A metric without one plain number could not be chosen, so that is the first thing to say.
    marked = [n for n in scores if is_metric(n) and not table.text(n).str.contains(NUMERAL).any()]
    read_numbers(table, marked, score_remedy)
    text = f"{table.name}: several columns could be metrics: {listed(scores)}."
    raise which_metric(table, text, scores, "replicates", plan)


def which_metric(
    table: Table, text: str, names: Sequence[str], wide: str, plan: Plan
) -> InputError:
    """Ask for the metric. Only one whose direction is known or likely can be suggested."""
    known: dict[str, str | None] = {name: None for name in names if find_card(name)}
    known |= {name: card.better for name in names if (card := card_behind(name))}
    text += (
        f" Name those to use, as in {setting('metrics', 'NAME')}, with =higher or =lower if it has "
        f"no card. If they are {wide}, add {setting('wide', wide)}."
    )
    # A column without a card may be the benchmark's own score.
    unknown = [name for name in names if name not in known and not is_time(name)]
    scores = [name for name in unknown if not table.holds_whole_numbers(name)]
    if known:
        # An offer of the others must not pass over it. An error below zero was negated, though.
        unsigned = (name for name in scores if not table.text(name).str.starts_with("-").any())
        known |= {name: way for name in unsigned if (way := likely_direction(name))}
    # Times and memory are recorded beside the score, and seldom are what a benchmark ranks by.
    chosen = sorted(known, key=_is_cost)[:3]
    likely = bool(chosen) and not plan.metrics and not scores
    answers = [Answer({"metrics": {n: known[n]}}, f"a ranking by {n!r}") for n in chosen]
    return asking([Question(text, answers, likely)])


def _is_cost(name: str) -> bool:
    card = find_card(name) or card_behind(name)
    return card is not None and card.name in ("runtime", "peak_memory")


def _may_rank(table: Table, keys: Keys, name: str) -> bool:
    """A column with one value per scenario describes it, unless it is a known metric."""
    return bool(is_metric(name) or card_behind(name) or table.varies_within(name, keys["scenario"]))


def value_column(table: Table, keys: Keys, plan: Plan) -> str:
    if plan.data.value_column is not None:
        asked_by = f"{table.name}, {setting('value_column')}"
        return column_named(plan.data.value_column, free_columns(table, keys), asked_by)
    numeric = score_columns(table, keys, plan)
    found = [name for name in numeric if folded(name) in VALUE_NAMES] or numeric
    if len(found) == 1:
        return found[0]
    text = (
        f"{table.name}: {keys['metric'][0]!r} names the metrics, but which column holds their "
        f"values? The columns are {listed(table.columns)}. Name it with {setting('value_column')}, "
        f"or use {setting('wide', 'replicates')} if they are repeated runs."
    )
    named = _named_as_values(found)
    answers = [Answer({"value_column": name}, f"the values in {name!r}") for name in named[:3]]
    raise asking([Question(text, answers, likely=len(named) == 1)])


def _named_as_values(names: Sequence[str]) -> list[str]:
    """Such as `test metric`, but not `metric_error_val` beside `metric_error`."""
    said = {name: {*words(name).split()} for name in names}
    named = [n for n in names if said[n] & {"metric", "result", "mean", "estimate", *VALUE_NAMES}]
    return [
        name
        for name in named
        if not said[name] & {"train", "training", "valid", "validation", "p", "id"}
        and not any(said[name] == said[other] | {"val"} for other in named if other != name)
    ]
