"""A plan as a document of plain values, and that document as TOML."""

import re
from collections.abc import Callable, Mapping
from pathlib import PurePath
from typing import Any

import tomli_w

Document = dict[str, Any]

_WILDCARD_OR_FIELD = re.compile(r"[*?]|\[.+\]|\{.+\}")


def as_toml(document: Mapping[str, Any]) -> str:
    text = tomli_w.dumps(document, indent=0)
    # The writer gives each item of a list its own line. Line breaks in text are escaped.
    return text.replace("[\n", "[").replace(",\n]", "]").replace(",\n", ", ")


def named_files(document: Document) -> list[str]:
    """The paths and patterns that a plan reads."""
    data = document.get("data", {})
    return [*data.get("files", ()), *([data["traits"]] if "traits" in data else ())]


def with_files_renamed(document: Document, rename: Callable[[str], str]) -> Document:
    data = dict(document.get("data", {}))
    if "files" in data:
        data["files"] = [rename(pattern) for pattern in data["files"]]
    if "traits" in data:
        data["traits"] = rename(data["traits"])
    return document | {"data": data} if data else document


def fixed_folder(pattern: str) -> tuple[PurePath, PurePath]:
    """The folder that holds everything a path or pattern can match, and the rest of it.

    >>> [part.as_posix() for part in fixed_folder("runs/2024/{method}/scores.csv")]
    ['runs/2024', '{method}/scores.csv']
    """
    path = PurePath(pattern)
    folders = (each for each in path.parents if not _WILDCARD_OR_FIELD.search(each.as_posix()))
    folder = next(folders, path)
    return folder, path.relative_to(folder)
