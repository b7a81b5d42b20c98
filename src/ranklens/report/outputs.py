"""Write a result to files: all of them or none, and never over an input or a user's own."""

import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from ranklens.errors import InputError, OutputWarning
from ranklens.report import files
from ranklens.report.charts import renderer
from ranklens.report.files import Location, as_path
from ranklens.report.folders import Folder, sha256_of
from ranklens.results.audit import InputFile
from ranklens.text import phrases
from ranklens.text.mentions import setting

_ELSEWHERE = "`ranklens report` can draw an audit that is saved as JSON on another machine."

Saved = TypeVar("Saved")
Writer = Callable[[Saved], str | bytes]


@dataclass(frozen=True)
class Outputs(Generic[Saved]):
    """All the ways in which one kind of result is shown. Writers of files go by extension."""

    reports: Mapping[str, Writer[Saved]]
    paper_tables: Mapping[str, Writer[Saved]]
    tables: Callable[[Saved], dict[str, bytes]]
    figures: Callable[[Saved], dict[str, bytes]]
    brief: Callable[[Saved], str]
    # Takes a console and the result, and the keywords `details` and `hint`.
    print_to: Callable[..., None]
    in_a_notebook: Callable[[Saved], str]
    # The files that the result records as having been read.
    inputs: Callable[[Saved], Sequence[InputFile]]


@dataclass(frozen=True)
class Targets(Generic[Saved]):
    """Where to write."""

    outputs: Outputs[Saved]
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

    def save(self, result: Saved, inputs: Sequence[str]) -> list[Path]:
        self.check()
        written = {path: write(result) for path, write in self._writers().items()}
        contents = {path: x.encode() if isinstance(x, str) else x for path, x in written.items()}
        folders, recorded = self._folders(result), self.outputs.inputs(result)
        named = {os.path.realpath(path): path for path in contents}
        for folder in folders:
            for shared in named.keys() & map(os.path.realpath, folder.contents):
                raise InputError(
                    f"{named[shared]} is also one of the {folder.kind} in {folder.path}, so "
                    "nothing was written. Choose another name."
                )
            contents |= folder.contents
        for path in contents:
            if _is_input(path, recorded, inputs):
                raise InputError(
                    f"{path} is an input, so nothing was written. Choose another name."
                )
        if foreign := [path for folder in folders for path in folder.foreign()]:
            more = f" and {phrases.count(len(foreign) - 1, 'other file')}" if foreign[1:] else ""
            raise InputError(
                f"Nothing was written, since it would replace what no earlier export wrote, or "
                f"what has been changed since: {foreign[0]}{more}. Choose another folder, or move "
                "that away."
            )
        stale = [path for folder in folders for path in folder.stale()]
        files.write_all(contents | {folder.list_path: folder.listing() for folder in folders})
        for path in stale:
            if not _is_input(path, recorded, inputs) and not any(map(path.samefile, contents)):
                path.unlink()
        if self.has_charts and (cause := renderer.why_unavailable()):
            warnings.warn(f"{self._without_charts()} {cause} {_ELSEWHERE}", OutputWarning, 3)
        return list(contents)

    @property
    def has_charts(self) -> bool:
        return self.figures is not None or bool(self._pages())

    def _pages(self) -> list[Path]:
        return [path for path in map(as_path, self.reports) if path.suffix.lower() == ".html"]

    def _without_charts(self) -> str:
        missing = [f"{page} has no charts." for page in self._pages()]
        if self.figures is not None:
            missing.append(f"No figures were written to {self.figures}.")
        return " ".join(missing)

    def _writers(self) -> dict[Path, Writer[Saved]]:
        writers = {path: _writer(path, self.outputs.reports) for path in map(as_path, self.reports)}
        if self.paper_table is not None:
            if not self.outputs.paper_tables:
                raise InputError(f"{setting('paper_table')} is for the ranking of one board.")
            path = as_path(self.paper_table)
            if os.path.realpath(path) in map(os.path.realpath, writers):
                raise InputError(f"{path} is named twice. Give {setting('paper_table')} its own.")
            writers[path] = _writer(path, self.outputs.paper_tables)
        return writers

    def _folders(self, result: Saved) -> list[Folder]:
        folders = []
        if self.tables is not None:
            folders.append(Folder(as_path(self.tables), "tables", self.outputs.tables(result)))
        if self.figures is not None and not renderer.why_unavailable():
            folders.append(Folder(as_path(self.figures), "figures", self.outputs.figures(result)))
        return folders


def _writer(path: Path, formats: Mapping[str, Writer[Saved]]) -> Writer[Saved]:
    if path.suffix.lower() not in formats:
        raise InputError(
            f"Cannot tell what to write to {path}. End it in one of {', '.join(formats)}."
        )
    return formats[path.suffix.lower()]


def _is_input(path: Path, recorded: Sequence[InputFile], inputs: Sequence[str]) -> bool:
    """A saved audit no longer knows its inputs' paths, but it knows their hashes."""
    if not path.is_file():
        return False
    if any(Path(each).exists() and path.samefile(each) for each in inputs):
        return True
    return sha256_of(path) in {each.sha256 for each in recorded}
