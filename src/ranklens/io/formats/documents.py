"""What the readers of one tool's JSON share: finding its files, and accounting for the others."""

import json
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import polars as pl

from ranklens.errors import InputError
from ranklens.findings import Finding, warning
from ranklens.io.formats.decoding import as_utf8, unzipped
from ranklens.io.formats.files import File, traced_to
from ranklens.io.table import Sheet
from ranklens.plan import Data
from ranklens.text import phrases

Json = dict[str, Any]
_OTHER_FORMAT = re.compile(r"(?i).*\.([ct]sv|jsonl|ndjson|parquet|xlsx)(\.gz)?")


def marked_document(file: File, mark: re.Pattern[bytes], data: Data) -> Json | None:
    """The file's JSON object, if it has the mark: a quick sign that it is worth parsing."""
    if _OTHER_FORMAT.fullmatch(file.base_name):
        return None
    content = unzipped(file.name, file.content())
    try:
        content = as_utf8(file.name, content, data.encoding)
        document = json.loads(content) if mark.search(content) else None
    except (ValueError, RecursionError):
        # The reader of plain records says what is wrong with it.
        return None
    return document if isinstance(document, dict) else None


@contextmanager
def as_written_by(tool: str, file: File) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError) as error:
        raise InputError(
            f"{file.name} is not laid out as {tool} writes it ({error!r}). Write it again."
        ) from None


def on_other_files(files: Sequence[File], read: Collection[str], tool: str) -> list[Finding]:
    """A folder may hold other files too. One that was named, or may be damaged, is an error."""
    others = [file for file in files if file.name not in read]
    for file in others:
        if not file.in_folder or _is_damaged(file):
            raise InputError(
                f"{file.name} holds no results of {tool}, as the other files do. It may be "
                "damaged. Write it again, or leave it out."
            )
    names = phrases.listing(file.name for file in others)
    message = f"Not read, since they hold no results of {tool}: {names}."
    return [warning("files_not_read", message)] if others else []


def _is_damaged(file: File) -> bool:
    if not file.base_name.lower().endswith((".json", ".json.gz")):
        return False
    try:
        return json.loads(unzipped(file.name, file.content())) is None
    except (ValueError, RecursionError):
        return True


def model_sheet(file: File, model: str, cells: pl.DataFrame, rows: pl.Series, noun: str) -> Sheet:
    """One model's scores, with a column that names it unless the file's name does."""
    if not file.method_field:
        cells = cells.select(pl.lit(model).alias("model"), pl.all())
    return traced_to(file, file.content(), Sheet(file.name, cells, rows, noun))
