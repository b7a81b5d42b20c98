"""A file of labels and weights."""

import re
from pathlib import Path

import numpy as np

from ranklens.errors import InputError
from ranklens.io.formats.files import File
from ranklens.io.formats.sources import read_file
from ranklens.io.layout.axes import axis_of, check_labels
from ranklens.io.layout.numerals import read_numbers
from ranklens.io.spelling import FAILED, is_numeral
from ranklens.io.table import Table
from ranklens.plan import Plan


def read_weights(path: Path, plan: Plan) -> tuple[dict[str, float], str]:
    """The weight of each label, and the file's SHA-256. The last column holds the weights."""
    data = plan.data.model_copy(update={"sheet": None})
    sheet = read_file(File(str(path), path), data, None)
    table = Table.of([sheet])
    *labels, column = table.columns
    first = table.text(column)[0] or ""
    is_title = not is_numeral(first) and not re.match(FAILED, first)
    # pandas heads an unnamed series with 0, below a blank corner.
    no_label = not any((table.text(name)[0] or "").strip() for name in labels)
    if column in sheet.unnamed and (no_label or is_title):
        blank_corner = labels[1:] and not (table.text(labels[0])[0] or "").strip()
        table = table.take(np.arange(1, len(table)))
        if blank_corner and table.holds_whole_numbers(labels[0]):
            labels = labels[1:]
    if not labels or not len(table):
        raise InputError(f"{path} holds no weights. Give each row a label and then its weight.")
    numbers = read_numbers(table, [column], data.decimal)
    weights, percent = numbers.values[0], numbers.percent[0]
    for wrong, problem in (
        (~(np.isfinite(weights) & (weights >= 0)), "is not a weight. Use a number of 0 or more."),
        (percent.any() & ~percent & (weights > 0), "lacks the percent sign of the others. Add it."),
    ):
        if wrong.any():
            row = int(np.argmax(wrong))
            raise InputError(f"{table.place(row)}: {table.text(column)[row] or ''!r} {problem}")
    axis = axis_of(table, labels)
    check_labels(axis, "label")
    if len(axis) < len(table):
        code = int(np.argmax(np.bincount(axis.codes) > 1))
        places = [table.place(row) for row in np.flatnonzero(axis.codes == code)[:2]]
        raise InputError(f"{' and '.join(places)} both weight {axis.labels[code]!r}. Keep one.")
    if not weights.any():
        raise InputError(f"{path}: every weight is zero. Make at least one positive.")
    return dict(zip(axis.labels, weights.tolist(), strict=True)), sheet.sha256
