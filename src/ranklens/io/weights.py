"""A file of labels and weights."""

import re
from pathlib import Path

import numpy as np

from ranklens.errors import InputError
from ranklens.io.formats.files import File
from ranklens.io.formats.sources import read_file
from ranklens.io.layout.axes import axis_of, check_labels, first_repeat
from ranklens.io.layout.numerals import in_percent, numbers_in
from ranklens.io.spelling import FAILED, is_numeral
from ranklens.io.table import Table
from ranklens.plan import Plan


def read_weights(path: Path, plan: Plan) -> tuple[dict[str, float], str]:
    """The weight of each label, and the file's SHA-256. The last column holds the weights."""
    data = plan.data.model_copy(update={"sheet": None})
    sheet = read_file(File(str(path), path), data, None)
    table = Table.of([sheet], decimal=data.decimal)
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
    weights = numbers_in(table, column)
    percent = in_percent(table, column)
    is_weight = np.isfinite(weights) & (weights >= 0)
    table.refuse(~is_weight, column, "is not a weight. Use a number of 0 or more.")
    bare = percent.any() & ~percent & (weights > 0)
    table.refuse(bare, column, "lacks the percent sign of the others. Add it.")
    axis = axis_of(table, labels)
    check_labels(axis, "label")
    if twice := first_repeat(axis.codes):
        places, label = " and ".join(map(table.place, twice)), axis.labels[axis.codes[twice[0]]]
        raise InputError(f"{places} both weight {label!r}. Keep one.")
    if not weights.any():
        raise InputError(f"{path}: every weight is zero. Make at least one positive.")
    sha256 = sheet.sha256.result() if sheet.sha256 else ""
    return dict(zip(axis.labels, weights.tolist(), strict=True)), sha256
