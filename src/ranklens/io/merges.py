"""Cells that are merged down a column of an xlsx sheet, which fastexcel does not report."""

import io
import re
import zipfile
import zlib
from collections import defaultdict
from functools import reduce
from xml.etree import ElementTree

import numpy as np
import polars as pl

from ranklens.errors import InputError

_DOWN_A_COLUMN = re.compile(rb'mergeCell ref="([A-Z]+)([0-9]+):\1([0-9]+)"')


def merged_rows(name: str, content: bytes, sheet: str) -> dict[int, list[range]]:
    """The rows of each merged cell, by column. Both count from 0."""
    merges: dict[int, list[range]] = defaultdict(list)
    try:
        found = _DOWN_A_COLUMN.findall(_sheet_xml(content, sheet))
    except (
        zipfile.BadZipFile,
        zlib.error,
        ElementTree.ParseError,
        KeyError,
        RuntimeError,
    ) as error:
        raise InputError(f"{name} is damaged ({error}). Save it again.") from None
    for letters, first, last in found:
        column = reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, letters, 0)
        merges[column - 1].append(range(int(first) - 1, int(last)))
    return merges


def _sheet_xml(content: bytes, sheet: str) -> bytes:
    """Nothing, for a workbook in another format."""
    if not content.startswith(b"PK"):
        return b""
    with zipfile.ZipFile(io.BytesIO(content)) as book:
        if "xl/workbook.xml" not in book.namelist():
            return b""
        sheets = ElementTree.fromstring(book.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        links = ElementTree.fromstring(book.read("xl/_rels/workbook.xml.rels"))
        entry = {each.get("name"): each for each in sheets}[sheet]
        link = {key.rpartition("}")[2]: value for key, value in entry.items()}["id"]
        target = {each.get("Id"): each.attrib["Target"] for each in links}[link]
        return book.read(target[1:] if target.startswith("/") else f"xl/{target}")


def filled_down(cells: pl.Series, merges: list[range], start: int) -> pl.Series:
    """The cells from row `start` on, with a merged one in each of its rows."""
    source = np.arange(len(cells))
    for rows in merges:
        if rows.start >= start:
            source[rows.start : rows.stop] = rows.start
    return cells.gather(source[start:])
