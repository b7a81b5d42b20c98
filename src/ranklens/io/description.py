"""How the table was read, in a few sentences."""

from collections.abc import Sequence

from ranklens import phrases
from ranklens.io.keys import ROLES
from ranklens.io.layout import Layout
from ranklens.io.table import Table
from ranklens.plan import Plan


def described(table: Table, layout: Layout, metrics: Sequence[str], plan: Plan) -> tuple[str, ...]:
    sheets = table.sheets
    origin = sheets[0].name if len(sheets) == 1 else phrases.count(len(sheets), "file")
    sentence = f"Read {phrases.count(len(table), 'row')} from {origin}"
    if plan.data.traits:
        sentence += f", with traits from {plan.data.traits}"
    keys = []
    for role in ROLES:
        inferred = role in layout.keys.inferred
        if layout.kind == f"{role}s" and role != "metric":
            note = "" if plan.data.wide else " (inferred)"
            keys.append(f"{role}s are {phrases.count(len(layout.values), 'column')}{note}")
        if columns := [
            repr(name)
            for name in layout.keys[role]
            if name not in layout.headers or layout.kind == "split"
        ]:
            keys.append(f"{role}s in {' × '.join(columns)}{' (inferred)' if inferred else ''}")
        elif role == "scenario" and not layout.keys[role]:
            keys.append("one scenario")
        elif role == "replicate" and plan.data.replicate_rows:
            keys.append("repeated rows are unpaired replicates")
    names = phrases.listing(map(repr, metrics), 6)
    values = f"The {'metric is' if len(metrics) == 1 else 'metrics are'} {names}"
    if layout.kind == "split":
        columns_read = phrases.count(len(layout.values), "column")
        values += f", from {columns_read} named like {plan.data.split}"
    elif layout.kind == "values":
        values += f", with values in {layout.values[0]!r}"
    elif plan.simulation:
        values += f", with estimates in {plan.simulation.estimate!r}"
    elif layout.kind == "metrics" and not plan.metrics:
        values += " (inferred)"
    layout_sentence = "; ".join(keys)
    return f"{sentence}.", f"{layout_sentence[0].upper()}{layout_sentence[1:]}.", f"{values}."
