"""Write a result to files: all of them or none, and never over an input or a user's own."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ranklens.errors import InputError
from ranklens.records.columns import as_json
from ranklens.report import exports, files, latex, paper, spreadsheets
from ranklens.report.files import Location, as_path
from ranklens.report.folders import Folder, sha256_of
from ranklens.report.naming import for_people
from ranklens.results import AuditRecord, RankingRecord
from ranklens.text import phrases
from ranklens.text.mentions import setting

Writer = Callable[[RankingRecord], str | bytes]
Formats = Mapping[str, Writer]


def _as_html(result: RankingRecord) -> str:
    from ranklens.report import page

    return page.as_html(result)


def _read_by_people(write: Writer) -> Writer:
    def written(result: RankingRecord) -> str | bytes:
        with for_people(result) as shown:
            return write(shown)

    return written


_FORMATS: Formats = {
    ".html": _as_html,
    ".json": as_json,
    ".md": _read_by_people(exports.as_markdown),
    ".tex": _read_by_people(latex.as_latex),
    ".csv": lambda result: spreadsheets.as_csv(spreadsheets.marked_ranking(result)),
}
_PAPER_FORMATS: Formats = {
    ".tex": _read_by_people(paper.as_latex),
    ".md": _read_by_people(paper.as_markdown),
    ".csv": paper.as_csv,
}


@dataclass(frozen=True)
class Targets:
    """Where to write."""

    reports: Sequence[Location] = ()
    figures: Location | None = None
    tables: Location | None = None
    paper_table: Location | None = None

    def check(self) -> None:
        """Refuse what cannot be written, before the work is done."""
        for path in self._writers():
            files.check_file(path)
        for folder in (self.figures, self.tables):
            if folder is not None:
                files.check_folder(as_path(folder))

    def save(self, result: RankingRecord, inputs: Sequence[str]) -> list[Path]:
        self.check()
        contents = {path: _encoded(write(result)) for path, write in self._writers().items()}
        folders = self._folders(result)
        named = {os.path.realpath(path): path for path in contents}
        for folder in folders:
            for shared in named.keys() & map(os.path.realpath, folder.contents):
                raise InputError(
                    f"{named[shared]} is also one of the {folder.kind} in {folder.path}, so "
                    "nothing was written. Choose another name."
                )
            contents |= folder.contents
        for path in contents:
            if _is_input(path, result, inputs):
                raise InputError(
                    f"{path} is an input, so nothing was written. Choose another name."
                )
        if foreign := [path for folder in folders for path in folder.foreign()]:
            raise InputError(
                f"Nothing was written, since it would replace what no earlier export wrote, or "
                f"what has been changed since: {_listed(foreign)}. Choose another folder, or move "
                "that away."
            )
        stale = [path for folder in folders for path in folder.stale()]
        files.write_all(contents | {folder.list_path: folder.listing() for folder in folders})
        for path in stale:
            if not _is_input(path, result, inputs) and not any(map(path.samefile, contents)):
                path.unlink()
        return list(contents)

    def _writers(self) -> dict[Path, Writer]:
        writers = {path: _writer(path, _FORMATS) for path in map(as_path, self.reports)}
        if self.paper_table is not None:
            path = as_path(self.paper_table)
            if os.path.realpath(path) in map(os.path.realpath, writers):
                raise InputError(f"{path} is named twice. Give {setting('paper_table')} its own.")
            writers[path] = _writer(path, _PAPER_FORMATS)
        return writers

    def _folders(self, result: RankingRecord) -> list[Folder]:
        folders = []
        if self.tables is not None:
            folders.append(Folder(as_path(self.tables), "tables", spreadsheets.table_files(result)))
        if self.figures is not None:
            from ranklens.report.charts.rendering import figure_files

            with for_people(result) as shown:
                folders.append(Folder(as_path(self.figures), "figures", figure_files(shown)))
        return folders


def _listed(paths: Sequence[Path]) -> str:
    more = f" and {phrases.count(len(paths) - 1, 'other file')}" if len(paths) > 1 else ""
    return f"{paths[0]}{more}"


def _encoded(content: str | bytes) -> bytes:
    return content.encode() if isinstance(content, str) else content


def _writer(path: Path, formats: Formats) -> Writer:
    if path.suffix.lower() not in formats:
        raise InputError(
            f"Cannot tell what to write to {path}. End it in one of {', '.join(formats)}."
        )
    return formats[path.suffix.lower()]


def _is_input(path: Path, result: RankingRecord, inputs: Sequence[str]) -> bool:
    """A saved audit no longer knows its inputs' paths, but it knows their hashes."""
    if not path.is_file():
        return False
    if any(Path(each).exists() and path.samefile(each) for each in inputs):
        return True
    recorded = result.manifest.inputs if isinstance(result, AuditRecord) else ()
    return sha256_of(path) in {each.sha256 for each in recorded}
