"""Footnotes and section headings, which look like a method that failed everywhere."""

from dataclasses import replace

import numpy as np
import polars as pl

from ranklens import phrases
from ranklens.core.arrays import Bools
from ranklens.errors import InputError
from ranklens.findings import warning
from ranklens.io.names import usual_role
from ranklens.io.spelling import is_numeral
from ranklens.io.table import Sheet, as_text, is_blank
from ranklens.mentions import as_flag, setting
from ranklens.plan import Data

_GLANCE = 200
_NOTE = r"(?i)^(notes?|sources?|n\.?b\.?|legend|bold)\s*[:.=]|^([*†‡]|# )|:$"
_SENTENCE = r"^(\S+\s+){4,}\S+$"
_HEADING = r"(?i)\b(baselines|methods|models|approaches|algorithms|datasets|tasks|benchmarks)$"
_OWN_WORK = r"(?i)^(ours|proposed|this work)$"


def without_notes(sheet: Sheet, data: Data) -> Sheet:
    """Leave out the rows with only a first cell, if their wording or place shows them as notes."""
    _refuse_index_names(sheet, data)
    first, *others = (cells for cells in sheet.cells if cells.name not in sheet.fields)
    if sheet.row_noun != "row" or not others or (alone := _alone(first, others)) is None:
        return sheet
    labels = as_text(first.alias("")).str.strip_chars().fill_null("")

    def worded(pattern: str) -> Bools:
        return labels.str.contains(pattern).to_numpy()

    at_end = np.logical_and.accumulate(alone[::-1])[::-1]
    # Blank rows are gone, but have left gaps in the numbering. Some tables are double-spaced.
    spaced = (sheet.rows.diff() > 1).fill_null(False).to_numpy()
    spaced = spaced & (2 * spaced[~alone].sum() < (~alone).sum() - 1 or not spaced[~alone].any())
    footnotes = np.logical_or.accumulate(at_end & spaced)
    headings = ~at_end & worded(_HEADING)
    # A table in sections starts with a heading.
    notes = footnotes | worded(_NOTE) | (headings & (spaced | alone[0]))
    alone &= ~labels.is_in(data.keep).to_numpy()
    notes &= alone
    has_sections = (notes & ~at_end).any()
    notes |= alone & ~at_end & worded(_OWN_WORK) & has_sections
    # With a second key column, such a row has a blank key and cannot be taken for a result.
    if not any(usual_role(cells.name) for cells in others):
        doubtful = np.where(at_end, worded(_SENTENCE), spaced | headings | has_sections)
        for at in np.flatnonzero(alone & ~notes & doubtful):
            _refuse_unless_settled(sheet, first.name, labels[int(at)], sheet.rows[int(at)], data)
    if not notes.any() or notes.all():
        return sheet
    start = int(np.argmax(notes))
    message = (
        f"{sheet.name}: skipped {phrases.count(int(notes.sum()), 'row')} with a single cell, as "
        f"notes or headings, starting at row {sheet.rows[start]}: {labels[start][:60]!r}. If its "
        f"runs all failed, add {as_flag('keep', labels[start])}."
    )
    return replace(
        sheet,
        cells=sheet.cells.filter(~notes),
        rows=sheet.rows.filter(~notes),
        findings=(*sheet.findings, warning("rows_skipped", message)),
    )


def _refuse_index_names(sheet: Sheet, data: Data) -> None:
    """A header from pandas that was edited since would be read with its last row as a method."""
    if not any(finding.code == "title_skipped" for finding in sheet.findings):
        return
    texts = [str(cell or "") for cell in sheet.cells.row(0)]
    label = next((text.strip() for text in texts if usual_role(text)), None)
    is_bare = "" in texts and not any(map(is_numeral, texts))
    if label and is_bare and label not in data.keep:
        raise InputError(
            f"{sheet.name}, row {sheet.rows[0]} holds {label!r} and no scores, like the end of a "
            "header of several rows. Give each column its name in one header row, or if it is a "
            f"label whose runs all failed, add {setting('keep', label)}."
        )


def _alone(first: pl.Series, others: list[pl.Series]) -> Bools | None:
    """The rows with nothing but their first cell, or None if there are none."""
    if not others[-1].has_nulls() and not is_blank(others[-1].tail(_GLANCE)).any():
        return None
    rows = is_blank(others[-1]).arg_true()
    for cells in others[:-1]:
        rows = rows.filter(is_blank(cells.gather(rows)))
    alone = np.zeros(len(first), dtype=bool)
    alone[rows.to_numpy()] = True
    return alone if len(rows) else None


def _refuse_unless_settled(sheet: Sheet, column: str, label: str, row: int, data: Data) -> None:
    if label not in data.exclude_methods and not any(label in text for text in data.where):
        raise InputError(
            f"{sheet.name}, row {row} holds only {label!r}. If it is a note or a heading, add "
            f"{setting('where', f'{column}!={label}')}; if its runs all failed, add "
            f"{setting('keep', label)}."
        )
