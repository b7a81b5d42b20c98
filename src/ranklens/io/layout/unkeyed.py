"""Tables that lack a key: what might fill it, without taking scores for labels."""

from collections.abc import Sequence

import numpy as np

from ranklens.errors import Answer, InputError, Question, asking
from ranklens.io.layout.columns import free_columns, score_columns
from ranklens.io.layout.keys import FILE, ROW, Keys, Layout, with_file_column
from ranklens.io.layout.numerals import read_numbers
from ranklens.io.layout.repeats import completing, keyed_by, likely_place
from ranklens.io.names import is_setting, listed, may_name_methods
from ranklens.io.table import Table
from ranklens.plan import Data, Plan
from ranklens.text.mentions import setting


class NoColumnOfMethods(InputError):
    """No column could hold the methods, so the table may be that of a single one."""


def use_first_column(table: Table, keys: Keys, kind: str, data: Data) -> None:
    """Row names, or the only text column, fill the role that the table cannot do without."""
    first = table.columns[0]
    if first in keys.all() or not (role := _missing_role(table, keys, kind, data)):
        return
    texts = (
        name
        for name in free_columns(table, keys, but=[first])
        if table.holds_labels(name) and not table.holds_numbers(name)
    )
    if table.holds_labels(first) and (first in table.unnamed or not any(texts)):
        keys.infer(role, first)


def _missing_role(table: Table, keys: Keys, kind: str, data: Data) -> str | None:
    if not keys["method"] and kind != "methods":
        return "method"
    if keys["scenario"] or kind in ("scenarios", "split") or data.replicate_rows:
        return None
    if kind not in ("methods", "replicates") and table.columns[0] not in table.unnamed:
        return None
    return None if keys.all() and table.is_keyed_by(keys.all()) else "scenario"


def use_rows(table: Table, layout: Layout, data: Data) -> None:
    """In a table of nothing but scores, each row is a scenario."""
    first = table.columns[0]
    only_scores = {*table.columns} <= {*layout.values, *table.unnamed}
    if not only_scores or len(table) == 1 or len(table.sheets) > 1:
        return
    if first not in (*table.unnamed, *data.keep) and _is_factor(table):
        raise InputError(
            f"{table.name}: does {first!r} label the rows? If so, add "
            f"{setting('scenario', first)}; if it is a method, add {setting('keep', first)}."
        )
    layout.keys.infer("scenario", first if first in table.unnamed else ROW)


def _is_factor(table: Table) -> bool:
    """Whether the first column looks like a sample size or a level of noise."""
    own, *others = read_numbers(table, table.columns, None).values
    rest = np.array(others)
    if (own % 1 == 0).all() and (rest % 1 > 0).any():
        return True
    apart = (own.max() < rest).all() or (own.min() > rest).all()
    return bool((np.diff(own) >= 0).all() and (len(own) > 2 or apart))


def no_keys(table: Table, plan: Plan) -> InputError:
    if len(table.sheets) > 1 and not any(map(table.holds_labels, table.columns)):
        runs = {"replicate_rows": True} if len(table) > len(table.sheets) else {}
        answers = [
            Answer({"method": [FILE], "wide": "scenarios", **runs}, "each file is a method"),
            Answer({"scenario": [FILE], "wide": "methods", **runs}, "each file is a scenario"),
        ]
        text = f"{table.name} hold only numbers, in the columns {listed(table.columns)}. Which way?"
        questions = [Question(text, answers, likely=False)]
        if not (plan.metrics or plan.data.better):
            questions.append(
                Question(f"Is lower or higher better? Say so with {setting('better')}.")
            )
        return asking(questions)
    if has_column_of_methods(table, Keys()):
        return no_method(table, Keys(), (), score_columns(table, Keys(), plan))
    text = (
        f"{table.name}: no column is called method, model, dataset or the like. They are "
        f"{listed(table.columns)}. If a column names the methods, add "
        f"{setting('method', 'COLUMN')}. If the columns are the methods, use "
        f"{setting('wide', 'methods')}, with {setting('scenario', 'COLUMN')} if one labels "
        "the rows."
    )
    if len(table.sheets) > 1:
        text += f" If each file is a method, add {setting('method', FILE)}."
    return InputError(text)


def has_column_of_methods(table: Table, keys: Keys) -> bool:
    """Whether a column such as `backbone` varies within a scenario, and so is no trait."""
    return any(map(may_name_methods, _labels_within_scenarios(table, keys)))


def refuse_metrics_of_no_method(table: Table, keys: Keys, scores: Sequence[str]) -> None:
    """EM and MAP are metrics, and also methods. Without other methods, the names prove nothing."""
    if keys["method"] or len(table.sheets) > 1 or _labels_within_scenarios(table, keys):
        return
    text = (
        f"{table.name}: are {listed(scores)} metrics or methods? If they are metrics, name the "
        f"column of methods with {setting('method')}, or give a file for each method."
    )
    answer = Answer({"wide": "methods"}, "they are methods")
    raise asking([Question(text, [answer], likely=False)])


def _labels_within_scenarios(table: Table, keys: Keys) -> list[str]:
    labels = filter(table.holds_labels, free_columns(table, keys))
    return [name for name in labels if table.varies_within(name, keys["scenario"])]


def no_method(table: Table, keys: Keys, fields: Sequence[str], values: Sequence[str]) -> InputError:
    """`fields` are the keys held in column names. Each answer gives every row its own keys."""
    table = with_file_column(table)
    free = free_columns(table, keys, but=values)
    texts = [name for name in free if table.holds_labels(name) and table.distinct([name]) > 1]
    unassigned = [name for name in fields if name not in keys.all()]
    answers = {name: Answer({"method": [name]}, "from the column names") for name in unassigned}
    settled = {*unassigned}
    # Methods are usually fewer than scenarios.
    texts.sort(key=lambda name: (not may_name_methods(name), name != FILE, table.distinct([name])))
    for name in texts[:4]:
        tried = Keys(keys.columns | {"method": (name,)})
        more = completing(table, tried, free, shared=True)
        if more or table.is_keyed_by(tried.all()):
            roles = {column: likely_place(table, tried, column) for column in more}
            answers[name] = keyed_by(table, tried, {c: roles[c] or "scenario" for c in more})
            if all(roles.values()):
                settled.add(name)
    # Any column that tells the rows apart would fit, a machine's name too. So the name must say it.
    named = [name for name in answers if may_name_methods(name)]
    if len(answers) == 1 and not named:
        named = [name for name in answers if name in (FILE, *fields) and not is_setting(name)]
    text = (
        f"{table.name}: where are the methods? The columns are {listed(table.columns)}. Name "
        f"theirs with {setting('method')}, or if the columns are the methods, add "
        f"{setting('wide', 'methods')}."
    )
    if not answers:
        return NoColumnOfMethods(text)
    likely = len(named) == 1 and named[0] in settled
    shown = [name for name in answers if name in settled or not likely]
    shown.sort(key=lambda name: name not in named)
    return asking([Question(text, [answers[name] for name in shown], likely)])
