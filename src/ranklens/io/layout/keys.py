"""Which columns say whose result a row is: stated, or known by their names."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePath

import polars as pl

from ranklens import phrases
from ranklens.errors import InputError
from ranklens.io.names import column_named, find_name, folded, likely_role, usual_role
from ranklens.io.table import Table
from ranklens.mentions import setting
from ranklens.plan import Data, matches

ROLES = ("method", "scenario", "replicate", "metric")
# The column that tells several files apart. It is made when a setting names it.
FILE = "file"


@dataclass
class Keys:
    """The columns of each role, and the roles that the user did not state."""

    columns: dict[str, tuple[str, ...]] = field(default_factory=dict)
    inferred: set[str] = field(default_factory=set)

    def __getitem__(self, role: str) -> tuple[str, ...]:
        return self.columns.get(role, ())

    def all(self) -> list[str]:
        return [column for role in ROLES for column in self[role]]

    def infer(self, role: str, column: str) -> None:
        self.columns[role] = (*self[role], column)
        self.inferred.add(role)

    def settings(self, **more: object) -> str:
        """What was understood, as settings, with `more` in addition or instead."""
        known = {_setting_name(role): self[role] for role in ROLES if self[role]} | more
        return " ".join(
            setting(name, value[0] if isinstance(value, tuple) and len(value) == 1 else value)
            for name, value in known.items()
            if value
        )


def _setting_name(role: str) -> str:
    return "metric_column" if role == "metric" else role


def prepared(table: Table, data: Data) -> Table:
    """The table without its ignored columns, and with the files' names if they are a key."""
    ignored = set()
    for pattern in data.ignore_columns:
        found = [name for name in table.columns if matches(pattern, name)]
        if pattern in found or not found:
            asked_by = f"{table.name}, {setting('ignore_columns')}"
            found = [column_named(pattern, table.columns, asked_by)]
        ignored.update(found)
    if len(ignored) == len(table.columns):
        raise InputError(f"{setting('ignore_columns')} leaves no column of {table.name}.")
    table = table.without(ignored)
    is_key = FILE in (*data.method, *data.scenario, *data.replicate)
    return with_file_column(table) if is_key else table


def with_file_column(table: Table) -> Table:
    """Label each row by the folders and the name in which its file differs from the others."""
    if len(table.sheets) == 1 or find_name(FILE, table.columns):
        return table
    paths = [PurePath(sheet.file.removesuffix(".gz")).with_suffix("") for sheet in table.sheets]
    shared = set.intersection(*({*path.parts} for path in paths))
    labels = ["/".join(p for p in path.parts if p not in shared) or path.name for path in paths]
    return table.with_columns([pl.Series(FILE, labels).gather(table.origins["sheet"])])


def find_keys(table: Table, fields: Sequence[str], data: Data) -> Keys:
    """`fields` are the keys held in column names."""
    names = [*table.columns, *fields]
    keys = Keys()
    metric = () if data.metric_column is None else (data.metric_column,)
    for role, stated in zip(
        ROLES, (data.method, data.scenario, data.replicate, metric), strict=True
    ):
        for name in stated:
            column = column_named(name, names, f"{table.name}, {setting(_setting_name(role))}")
            if column in keys[role]:
                continue
            if column in keys.all():
                raise InputError(f"Column {column!r} is named twice as a key. Give it one role.")
            keys.columns[role] = (*keys[role], column)
    doubts = []
    for role in ROLES:
        if keys[role] or (role == "replicate" and data.replicate_rows):
            continue
        found = _candidates(table, [name for name in names if name not in keys.all()], role)
        if len(found) == 1 and not _may_number_replicates(table, found[0], role):
            keys.infer(role, found[0])
        elif found:
            doubts.append((role, found))
    if doubts:
        raise _in_doubt(table, keys, *doubts[0])
    return keys


def _candidates(table: Table, names: list[str], role: str) -> list[str]:
    found = [name for name in names if usual_role(name) == role]
    if role == "metric":
        return [name for name in found if name not in table.cells or not table.holds_numbers(name)]
    if role == "replicate":
        return found
    if found:
        return [name for name in found if not _may_number_replicates(table, name, role)] or found
    return [
        name
        for name in names
        if likely_role(name) == role and (name not in table.cells or table.holds_labels(name))
    ]


def _may_number_replicates(table: Table, name: str, role: str) -> bool:
    return (
        role == "scenario"
        and folded(name) != "scenario"
        and name in table.cells
        and table.holds_whole_numbers(name)
    )


def _in_doubt(table: Table, keys: Keys, role: str, found: list[str]) -> InputError:
    if len(found) == 1:
        as_replicate = keys.settings(replicate=(*keys["replicate"], found[0]))
        return InputError(
            f"{table.name}: column {found[0]!r} holds whole numbers, which may number scenarios "
            f"or replicates. Say which: {keys.settings(scenario=found[0])}, or {as_replicate}."
        )
    name = _setting_name(role)
    both = "" if role == "metric" else f", or use them together: {setting(name, found)}"
    return InputError(
        f"{table.name}: {phrases.listing(map(repr, found))} could each be the {role}. "
        f"Choose one, as in {keys.settings(**{name: found[0]})}{both}."
    )
