"""A table of cells that remembers where each row came from."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ranklens.core.arrays import Bools
from ranklens.errors import InputError
from ranklens.findings import Finding
from ranklens.io.spelling import FAILED, FAILURE_WORD, MARKS, NUMERAL, PAIR, is_numeral

Codes = NDArray[np.integer[Any]]
# The one column of values that were in many. No header keeps a leading space.
STACKED = " value"
STACKED_ERROR = " error"
_GLANCE = 50
_REMARKS = re.compile(
    r"(?i)(^|[ _.])(err(or)?|exception|failure|status|note|remark|comment|message|reason)s?$"
)


@dataclass(frozen=True, eq=False)
class Sheet:
    """One file, worksheet or frame. A column is text, or numbers if it was stored as such."""

    name: str
    cells: pl.DataFrame
    # What the user's editor calls each row.
    rows: pl.Series
    row_noun: str = "row"
    # None where the format itself says what is a number.
    separator: str | None = None
    unnamed: frozenset[str] = frozenset()
    # Columns that come from the file's name.
    fields: frozenset[str] = frozenset()
    findings: tuple[Finding, ...] = ()
    # Below a header of several named rows, each column's label in each row.
    headers: Mapping[str, dict[str, str]] = field(default_factory=dict)
    # Whether one label is repeated above every column but the first, as pandas may write it.
    below_one_label: bool = False
    file: str = ""
    # None for a frame.
    sha256: Future[str] | None = None
    # For timings, the `median` and `scatter` of each row's benchmark. See `Sittings`.
    sittings: pl.DataFrame | None = None


@dataclass(frozen=True)
class Implied:
    """What a format with a fixed layout says itself, of all its files together."""

    settings: Mapping[str, Any] = field(default_factory=dict)
    directions: Mapping[str, str] = field(default_factory=dict)
    findings: Sequence[Finding] = ()
    # Gives those that depend on which rows are ranked, from their origins and `scenario`.
    on_ranked_rows: Callable[[pl.DataFrame], list[Finding]] | None = None
    # See `Source`.
    group_weights: Mapping[str, str] = field(default_factory=dict)
    scores_groups: bool = False
    units_by_scenario: bool = False


@dataclass(frozen=True, eq=False)
class Table:
    cells: pl.DataFrame
    # For each row its `sheet`, its `row` and any of the sheet's `sittings`. Stacking adds its
    # `column`, and its position `before`.
    origins: pl.DataFrame
    sheets: tuple[Sheet, ...]
    implied: Implied
    # The decimal mark that the user stated, and their words for a failed run.
    decimal: str | None = None
    failed_text: tuple[str, ...] = ()

    @classmethod
    def of(
        cls, sheets: Sequence[Sheet], implied: Implied | None = None, decimal: str | None = None
    ) -> "Table":
        """The sheets one below the other, with the union of their columns."""
        sheets = _with_one_spelling(sheets)
        cells = pl.concat([sheet.cells for sheet in sheets], how="diagonal_relaxed")
        origins = pl.concat(_origins(sheet, index) for index, sheet in enumerate(sheets))
        return cls(cells, origins, tuple(sheets), implied or Implied(), decimal)

    def __len__(self) -> int:
        return self.origins.height

    @property
    def name(self) -> str:
        others = len(self.sheets) - 1
        return self.sheets[0].name + (f" and {others} more" if others else "")

    @cached_property
    def columns(self) -> list[str]:
        return self.cells.columns

    @cached_property
    def unnamed(self) -> frozenset[str]:
        return frozenset().union(*(sheet.unnamed for sheet in self.sheets))

    @property
    def headers(self) -> dict[str, dict[str, str]]:
        return {name: labels for sheet in self.sheets for name, labels in sheet.headers.items()}

    def take(self, rows: Codes) -> "Table":
        return replace(self, cells=self.cells[rows], origins=self.origins[rows])

    def with_columns(self, columns: Sequence[pl.Series]) -> "Table":
        return replace(self, cells=self.cells.hstack(list(columns)))

    def without(self, columns: Collection[str]) -> "Table":
        # Polars would read a name such as * as a selector.
        dropped = set(columns)
        kept = [cells for cells in self.cells if cells.name not in dropped]
        return replace(self, cells=pl.DataFrame(kept)) if dropped else self

    def place(self, row: int | np.intp, column: str | None = None) -> str:
        origin = self.origins.row(int(row), named=True)
        sheet = self.sheets[origin["sheet"]]
        column = origin["column"] if column in (STACKED, STACKED_ERROR) else column
        within = "" if column is None or column in sheet.unnamed else f", column {column!r}"
        return f"{sheet.name}, {sheet.row_noun} {origin['row']}{within}"

    def cell(self, row: int | np.intp, column: str) -> str:
        """The place and the text of a cell, for a message."""
        return f"{self.place(row, column)}: {(self.text(column)[int(row)] or '').strip()[:60]!r}"

    def refuse(self, wrong: Bools, column: str, problem: str) -> None:
        """Raise an error about the first of these cells, if there is one."""
        if wrong.any():
            raise InputError(f"{self.cell(wrong.argmax(), column)} {problem}")

    def text(self, column: str) -> pl.Series:
        return as_text(self.cells.get_column(column))

    def scores(self, column: str) -> pl.Series:
        """A column with NA for the user's words, which stay as typed where they are labels."""
        cells = self.cells.get_column(column).alias("")
        if not self.failed_text:
            return cells
        rows = self.has_failed_text(column).arg_true()
        return cells.clone().scatter(rows, "NA" if cells.dtype == pl.String else None)

    def has_failed_text(self, column: str) -> pl.Series:
        words = [word.strip().lower() for word in self.failed_text]
        return self.text(column).str.strip_chars().str.to_lowercase().is_in(words).fill_null(False)

    def distinct_texts(self, column: str) -> pl.Series:
        """The different texts of a column, blanks aside."""
        different = self.cells.get_column(column).alias("").unique(maintain_order=True)
        texts = as_text(different).str.strip_chars()
        return texts.filter(texts != "")

    def rows_with(self, column: str, texts: Iterable[str]) -> Bools:
        return self.text(column).str.strip_chars().is_in(list(texts)).fill_null(False).to_numpy()

    def distinct(self, keys: Sequence[str]) -> int:
        """How many different rows these have. A key that is held in column names is passed over."""
        cells = {str(at): self.cells[name] for at, name in enumerate(keys) if name in self.cells}
        return pl.DataFrame(cells).n_unique() if cells else 1

    def is_keyed_by(self, keys: Sequence[str]) -> bool:
        """Whether these tell every row apart."""
        return self.distinct(keys) == len(self)

    def varies_within(self, column: str, keys: Sequence[str]) -> bool:
        return self.distinct([*keys, column]) > self.distinct(keys)

    def holds_numbers(self, column: str) -> bool:
        """One number is enough, so that a typing error cannot turn scores into a text column."""
        cells = self.cells.get_column(column)
        if cells.dtype.is_numeric() or any(is_numeral(c or "") for c in cells.head(_GLANCE)):
            return True
        texts = self.distinct_texts(column)
        if texts.is_empty():
            return False
        if texts.str.contains(FAILED).all() or texts.str.contains(f"{NUMERAL}|{PAIR}").any():
            return True
        words = self.scores(column).unique().drop_nulls()
        failed = words.str.contains(f"{FAILED}|{FAILURE_WORD}")
        if failed.all():
            # A column of remarks may say "timeout" too.
            return _REMARKS.search(column) is None
        marked = words.filter(~failed).str.replace_all(MARKS, "$1$2").str.contains(NUMERAL)
        return 2 * marked.sum() > len(marked)

    def holds_labels(self, column: str) -> bool:
        """Whether most of a column's different cells are words."""
        if self.cells.get_column(column).dtype.is_numeric():
            return False
        texts = self.distinct_texts(column)
        texts = texts.filter(~texts.str.contains(FAILED))
        return 2 * texts.str.contains(NUMERAL).sum() < len(texts)

    def holds_whole_numbers(self, column: str) -> bool:
        whole = r"^\s*([+-]?[0-9]+([.,]0+)?|[1-9][0-9]{0,2}([, ][0-9]{3})+)?\s*$"
        if not as_text(self.cells.get_column(column).head(_GLANCE)).str.contains(whole).all():
            return False
        texts = self.distinct_texts(column)
        return len(texts) > 0 and texts.str.contains(whole).all()


def as_text(cells: pl.Series) -> pl.Series:
    """Stored numbers as people write them: `50`, not `50.0`."""
    # Polars would read a name such as ^a$ as a selector.
    cells = cells.alias("")
    if cells.dtype.is_float():
        return cells.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    return cells if cells.dtype == pl.String else cells.cast(pl.String)


def cast(cells: pl.Series, dtype: pl.DataType) -> pl.Series:
    """None where a cell has no such value. Unlike `Series.cast`, this uses every core."""
    converted = cells.to_frame("cells").lazy().cast(dtype, strict=False)
    return converted.collect(engine="streaming").to_series()


def is_blank(cells: pl.Series) -> pl.Series:
    return (as_text(cells).str.strip_chars() == "").fill_null(True)


def blank_rows(columns: Sequence[pl.Series]) -> pl.Series:
    """The rows that are blank in all of these columns."""
    first = columns[0].alias("")
    # Whatever is blank sorts before "!", and comparing is far quicker than trimming.
    rows = (first < "!" if first.dtype == pl.String else is_blank(first)).fill_null(True).arg_true()
    for cells in columns:
        rows = rows.filter(is_blank(cells.gather(rows))) if len(rows) else rows
    return rows


def _origins(sheet: Sheet, index: int) -> pl.DataFrame:
    rows = sheet.rows.cast(pl.UInt32).to_frame("row").with_columns(sheet=pl.lit(index, pl.UInt32))
    return rows if sheet.sittings is None else rows.hstack(sheet.sittings)


def _with_one_spelling(sheets: Sequence[Sheet]) -> list[Sheet]:
    """Give `ACC` in one file the name that `acc` has in an earlier one."""
    spellings: dict[str, str] = {}
    respelled = []
    for sheet in sheets:
        names = dict.fromkeys(sheet.cells.columns)
        for name in list(names):
            usual = spellings.setdefault(name.casefold(), name)
            if usual not in names:
                names[usual] = None
                sheet = replace(sheet, cells=sheet.cells.rename({name: usual}))
        respelled.append(sheet)
    return respelled
