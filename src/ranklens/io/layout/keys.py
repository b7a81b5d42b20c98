"""The role of each column, and the keys: those that say whose result a row is."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePath

import polars as pl

from ranklens.errors import InputError, Question
from ranklens.findings import Finding
from ranklens.io.names import column_named, find_name, folded, likely_role, listed, usual_role
from ranklens.io.table import Table
from ranklens.plan import Data, matching
from ranklens.text.mentions import setting

ROLES = ("method", "scenario", "replicate", "metric")
# The column that tells several files apart. It is made when a setting names it.
FILE = "file"
# The scenario key of a table that has nothing but scores.
ROW = " row"


@dataclass
class Keys:
    """The columns of each role, and the roles that the user did not state."""

    columns: dict[str, tuple[str, ...]] = field(default_factory=dict)
    inferred: set[str] = field(default_factory=set)

    def __getitem__(self, role: str) -> tuple[str, ...]:
        return self.columns.get(role, ())

    def all(self) -> list[str]:
        return [column for role in ROLES for column in self[role]]

    def add(self, role: str, column: str) -> None:
        self.columns[role] = (*self[role], column)

    def infer(self, role: str, column: str) -> None:
        self.add(role, column)
        self.inferred.add(role)


@dataclass
class Layout:
    """How to read a table. While there are questions, it follows their first answers."""

    # What the value columns are: an option of `wide`, `split`, or the one column of `values`.
    kind: str
    keys: Keys
    values: list[str] = field(default_factory=list)
    # The keys held in the value columns' names, each with a label per column.
    headers: dict[str, list[str]] = field(default_factory=dict)
    # For a value column, the column of its errors.
    errors: dict[str, str] = field(default_factory=dict)
    pairs: str | None = None
    # The direction that the table's own ranks show.
    better: str | None = None
    # What else may help if a cell is not a number.
    remedy: str = ""
    findings: list[Finding] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)

    @property
    def numbers(self) -> list[str]:
        return [*self.values, *self.errors.values()]


def flag_of(role: str, value: object = None) -> str:
    return setting("metric_column" if role == "metric" else role, value)


def prepared(table: Table, data: Data) -> Table:
    """The table without its ignored columns, and with the files' names if they are a key."""
    ignored = set()
    for pattern in data.ignore_columns:
        found = matching([pattern], table.columns)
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
            column = column_named(name, names, f"{table.name}, {flag_of(role)}")
            if column in keys[role]:
                continue
            if column in keys.all():
                raise InputError(f"Column {column!r} is named twice as a key. Give it one role.")
            keys.add(role, column)
    for role in ROLES:
        if keys[role] or (role == "replicate" and data.replicate_rows):
            continue
        found = _candidates(table, [name for name in names if name not in keys.all()], role)
        if len(found) > 1:
            both = "" if role == "metric" else f", or use them together: {flag_of(role, found)}"
            raise InputError(
                f"{table.name}: {listed(found)} could each be the {role}. Choose one, as in "
                f"{flag_of(role, found[0])}{both}."
            )
        if found and _may_number_replicates(table, found[0], role):
            others = keys["replicate"] or [n for n in names if usual_role(n) == "replicate"]
            as_replicate = flag_of("replicate", [*others, *found] if others else found[0])
            raise InputError(
                f"{table.name}: column {found[0]!r} holds whole numbers, which may number "
                f"scenarios or replicates. Say which: {flag_of(role, found[0])}, or {as_replicate}."
            )
        if found:
            keys.infer(role, found[0])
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
