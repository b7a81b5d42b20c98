"""JSON and JSON Lines, as a table of text with dotted names for nested values."""

import json
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from typing import Any

import polars as pl

from ranklens.errors import InputError
from ranklens.io.formats.header import named_sheet
from ranklens.io.formats.header_rows import Header
from ranklens.io.names import folded, is_metric, likely_role
from ranklens.io.spelling import is_numeral
from ranklens.io.table import Sheet

MAX_DEPTH = 32
_SPACE = re.compile(r"\s*")
Entry = dict[str, Any]


def read_records(name: str, text: str, expected: Collection[str] | None, one_run: bool) -> Sheet:
    """With `one_run`, an object of objects is one nested record and not a row for each key."""
    try:
        documents, lines = _documents(text)
        records = documents if len(documents) > 1 else _records(documents[0], expected, one_run)
        rows, owners = _unnested([_flattened(record) for record in records])
        header = list(dict.fromkeys(key for row in rows for key in row))
        body = [pl.Series([_text(row.get(key)) for row in rows], dtype=pl.String) for key in header]
    except json.JSONDecodeError as error:
        raise InputError(
            f"{name}, line {error.lineno}, column {error.colno} is not valid JSON: {error.msg}. "
            "Correct it, or write the file again if it was cut short."
        ) from None
    except RecursionError:
        raise InputError(
            f"{name} is nested more than {MAX_DEPTH} deep. Save flatter records."
        ) from None
    except ValueError as error:
        raise InputError(f"{name}: {error}") from None
    sheet = named_sheet(name, Header(header), body, 1, row_noun="record")
    positions = pl.Series(owners).gather(sheet.rows - 1)
    if len(documents) == 1:
        return replace(sheet, rows=positions + 1)
    return replace(sheet, rows=pl.Series(lines).gather(positions), row_noun="line")


def _documents(text: str) -> tuple[list[Any], list[int]]:
    """Every value in the text, and the line it starts on."""
    # Numbers stay text: the label 1.10 is not 1.1. Polars would also give each key one type.
    decoder = json.JSONDecoder(
        parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=_object
    )
    documents, lines, line, start, end = [], [], 1, 0, 0
    while (gap := _SPACE.match(text, end)) and gap.end() < len(text):
        line += text.count("\n", start, gap.end())
        start = gap.end()
        document, end = decoder.raw_decode(text, start)
        documents.append(document)
        lines.append(line)
    return documents, lines


def _object(pairs: list[tuple[str, Any]]) -> Entry:
    record = dict(pairs)
    if len(record) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise ValueError(f"an object has the key {key!r} twice. Remove or rename one.")
    return record


def _records(document: Any, expected: Collection[str] | None, one_run: bool) -> list[Any]:
    """The rows of a document: a list of records, or one of the shapes that pandas writes."""
    if not isinstance(document, dict):
        if _all(list, document):
            return _zipped(document[0], document[1:])
        return document if isinstance(document, list) else [document]
    values = list(document.values())
    if _all(str, document.get("columns")) and _all(list, document.get("data")):
        rows = _zipped(document["columns"], document["data"])
        labels = dict(enumerate(document["index"] if _all(str, document.get("index")) else ()))
        return [{"": labels.get(at), **row} for at, row in enumerate(rows)]
    if isinstance(schema := document.get("schema"), dict) and _all(dict, document.get("data")):
        unnamed = {"index": ""} if schema.get("primaryKey") == ["index"] else {}
        return [{unnamed.get(key, key): row[key] for key in row} for row in document["data"]]
    lists = [key for key, value in document.items() if _all(dict, value)]
    if len(lists) > 1:
        if len(lists) < len(document):
            raise ValueError(f"{' and '.join(map(repr, lists))} each hold records. Keep one list.")
        return [{"": key, **record} for key in lists for record in document[key]]
    if lists:
        shared = {key: value for key, value in document.items() if key != lists[0]}
        return [shared | record for record in document[lists[0]]]
    if _all(list, values):
        if len(set(map(len, values))) > 1:
            if all(is_numeral(str(cell)) for cells in values for cell in cells if cell):
                return [document]
            raise ValueError("its lists differ in length. Give each column one value per row.")
        return _zipped(list(document), list(zip(*values, strict=True)))
    if _all(dict, values) and any(folded(key) in (expected or ()) for key in document):
        index = dict.fromkeys(label for column in values for label in column)
        return [{"": at} | {key: cells.get(at) for key, cells in document.items()} for at in index]
    if _all(dict, values) and not one_run:
        return [{"": label, **record} for label, record in document.items()]
    if expected is None:
        return [{"label": label, "value": value} for label, value in document.items()]
    return [document]


def _all(kind: type, values: Any) -> bool:
    return isinstance(values, list) and bool(values) and all(isinstance(v, kind) for v in values)


def _zipped(header: list[Any], rows: list[Any]) -> list[Entry]:
    for number, row in enumerate(rows, 1):
        if len(row) != len(header):
            raise ValueError(
                f"record {number} has {len(row)} values for {len(header)} columns. Complete it."
            )
    return [_object(list(zip(map(str, header), row, strict=True))) for row in rows]


def _flattened(record: Any, prefix: str = "", depth: int = 1) -> Entry:
    if not isinstance(record, dict):
        raise ValueError(
            f"{json.dumps(record)[:40]} is not a record. Write one object per result, such as "
            '{"method": "A", "dataset": "iris", "accuracy": 0.9}.'
        )
    if depth > MAX_DEPTH:
        raise RecursionError
    cells: list[tuple[str, Any]] = []
    for key, value in record.items():
        if isinstance(value, dict):
            cells += _flattened(value, f"{prefix}{key}.", depth + 1).items()
        else:
            cells.append((prefix + key, value))
    return _object(cells)


def _text(value: Any) -> str | None:
    if isinstance(value, list):
        # Numbers were kept as text, and had no quotes in the file.
        return json.dumps(value).replace('"', "")
    return value if value is None or isinstance(value, str) else json.dumps(value)


def _unnested(records: list[Entry]) -> tuple[list[Entry], list[int]]:
    """A row for each result that a record lists, and the position of each row's record."""
    lists = {
        key: (record, value)
        for record in records
        for key, value in record.items()
        if isinstance(value, list) and _all(dict, value)
    }
    if not (keys := [key for key in lists if _lists_results(*lists[key])]):
        return records, list(range(len(records)))
    if len(keys) > 1:
        raise ValueError(f"{' and '.join(map(repr, keys))} each hold records. Keep one list.")
    rows, owners = [], []
    for at, record in enumerate(records):
        listed = record.pop(keys[0], None) or [{}]
        for inner in map(_flattened, listed if isinstance(listed, list) else [listed]):
            rows.append(record | {f"{keys[0]}.{k}" if k in record else k: inner[k] for k in inner})
            owners.append(at)
    rows, positions = _unnested(rows)
    return rows, [owners[at] for at in positions]


def _lists_results(record: Entry, listed: list[Entry]) -> bool:
    """A record with a score of its own may list something else, such as its training history."""
    texts = {key: value for key, value in record.items() if isinstance(value, str)}
    has_score = any(is_metric(k) or re.fullmatch(r"-?[0-9]+\.[0-9]+", texts[k]) for k in texts)
    return not has_score or bool({*map(likely_role, listed[0])} - {None, "replicate"})
