"""Write results to files: atomically, and never over an input."""

import hashlib
import json
import os
import secrets
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from ranklens.errors import InputError
from ranklens.mentions import setting
from ranklens.report import exports
from ranklens.results import AuditRecord, RankingRecord

Location = str | os.PathLike[str]


def as_json(result: RankingRecord) -> str:
    return json.dumps(result.to_dict(), allow_nan=False)


def _as_html(result: RankingRecord) -> str:
    from ranklens.report import page

    return page.as_html(result)


_FORMATS: dict[str, Callable[[RankingRecord], str]] = {
    ".html": _as_html,
    ".json": lambda result: as_json(result) + "\n",
    ".md": exports.as_markdown,
    ".tex": exports.as_latex,
    ".csv": lambda result: exports.as_csv(result.ranking),
}


def check_targets(files: Iterable[Location], *folders: Location | None) -> None:
    """Refuse what cannot be written, before the work is done."""
    for path in map(Path, files):
        if path.suffix.lower() not in _FORMATS:
            raise InputError(
                f"Cannot tell what to write to {path}. End it in one of {', '.join(_FORMATS)}."
            )
        if path.is_dir():
            raise InputError(f"{path} is a folder. Name a file.")
    for folder in (Path(each) for each in folders if each is not None):
        if folder.exists() and not folder.is_dir():
            raise InputError(f"{folder} is a file. Name a folder for figures and tables.")


def save(
    result: RankingRecord,
    files: Sequence[Location],
    figures: Location | None,
    tables: Location | None,
    inputs: Sequence[str],
) -> list[Path]:
    check_targets(files, figures, tables)
    contents = {path: _FORMATS[path.suffix.lower()](result).encode() for path in map(Path, files)}
    if tables is not None:
        for name, frame in result.tables().items():
            contents[Path(tables, f"{name}.csv")] = exports.as_csv(frame).encode()
    if figures is not None:
        from ranklens.report.charts import figure_files

        contents |= {Path(figures, name): content for name, content in figure_files(result).items()}
    for path in contents:
        if path.is_file() and _is_input(path, result, inputs):
            raise InputError(
                f"{path} is an input, so nothing was written. Give {setting('out')}, "
                f"{setting('figures')} or {setting('tables')} another name."
            )
    for path, content in contents.items():
        write_atomically(path, content)
    return list(contents)


def _is_input(path: Path, result: RankingRecord, inputs: Sequence[str]) -> bool:
    """A saved audit no longer knows its inputs' paths, but it knows their hashes."""
    if any(Path(each).exists() and path.samefile(each) for each in inputs):
        return True
    if not isinstance(result, AuditRecord) or not os.access(path, os.R_OK):
        return False
    with path.open("rb") as file:
        sha256 = hashlib.file_digest(file, "sha256").hexdigest()
    return any(sha256 == each.sha256 for each in result.manifest.inputs)


def write_atomically(path: Path, content: bytes) -> None:
    target = path.resolve()
    draft = target.with_name(f".ranklens-{secrets.token_hex(8)}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(content)
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another place.") from None
