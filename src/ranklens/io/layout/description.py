"""How the table was read, in a few sentences."""

from collections.abc import Mapping, Sequence

from ranklens.findings import Finding, info
from ranklens.io.layout.axes import Axis
from ranklens.io.layout.keys import FILE, ROLES, ROW, Layout
from ranklens.io.table import Table
from ranklens.plan import Plan
from ranklens.text import phrases
from ranklens.text.parts import plain


def described(
    table: Table, side: Table | None, layout: Layout, metrics: Sequence[str], plan: Plan
) -> tuple[str, ...]:
    sheets = table.sheets
    origin = sheets[0].name if len(sheets) == 1 else phrases.count(len(sheets), "file")
    sentence = f"Read {phrases.count(len(table), 'row')} from {origin}"
    if side is not None:
        sentence += f", with traits from {side.name}"
    keys = "; ".join(filter(None, (_key(role, table, layout, plan) for role in ROLES)))
    names = phrases.listing(map(repr, metrics), 6)
    values = f"The {'metric is' if len(metrics) == 1 else 'metrics are'} {names}"
    if layout.kind == "split":
        columns_read = phrases.count(len(layout.values), "column")
        named = f"named like {plan.data.split}" if plan.data.split else "with several headers"
        values += f", from {columns_read} {named}"
    elif layout.kind == "values":
        values += f", with values in {layout.values[0]!r}"
    elif plan.simulation and plan.simulation.estimate:
        values += f", with estimates in {plan.simulation.estimate!r}"
    elif layout.kind == "metrics" and not plan.metrics:
        values += " (inferred)"
    if layout.errors:
        values += f", and reported errors in {phrases.listing(map(repr, layout.errors.values()))}"
    return f"{sentence}.", f"{keys[0].upper()}{keys[1:]}.", plain(f"{values}.")


def from_column_names(layout: Layout, axes: Mapping[str, Axis]) -> list[Finding]:
    """Name the methods and scenarios that were headers, so that a stray column is noticed."""
    findings = []
    for role in ("method", "scenario"):
        if layout.headers.keys() & {*layout.keys[role]}:
            labels = axes[role].labels
            names = phrases.listing(labels, 20)
            message = f"{phrases.count(len(labels), role)} from the column names: {names}."
            findings.append(info("from_column_names", message))
    return findings


def _key(role: str, table: Table, layout: Layout, plan: Plan) -> str:
    if role == "replicate" and plan.data.replicate_rows:
        return "repeated rows are unpaired replicates"
    if ROW in layout.keys[role]:
        return "each row is a scenario (inferred)"
    if not layout.keys[role]:
        return "one scenario" if role == "scenario" else ""
    places, inferred = [], False
    for column in layout.keys[role]:
        if column in layout.headers:
            places.append("the column names")
            inferred |= layout.kind != "split" and plan.data.wide is None
        elif column in table.sheets[0].fields or (
            column == FILE and FILE not in table.sheets[0].cells
        ):
            places.append("the file names")
        else:
            places.append(repr(column))
            inferred |= role in layout.keys.inferred
    return f"{role}s in {' × '.join(dict.fromkeys(places))}{' (inferred)' if inferred else ''}"
