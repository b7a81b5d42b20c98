"""A folder of figures or tables, which holds those of one result only.

A hidden list gives the hash of each file that was written. The next export replaces or removes
those that have not been changed since, and touches nothing else.
"""

import hashlib
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

_ENTRY = re.compile(r"([0-9a-f]{64})  (.+)")


def sha256_of(path: Path) -> str | None:
    """None for what is no readable file."""
    if not (path.is_file() and os.access(path, os.R_OK)):
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@dataclass(frozen=True)
class Folder:
    path: Path
    # "figures" or "tables", which may share a folder.
    kind: str
    files: Mapping[str, bytes]

    @property
    def contents(self) -> dict[Path, bytes]:
        return {self.path / name: content for name, content in self.files.items()}

    @property
    def list_path(self) -> Path:
        return self.path / f".ranklens-{self.kind}"

    def listing(self) -> bytes:
        lines = (
            f"{hashlib.sha256(data).hexdigest()}  {name}\n" for name, data in self.files.items()
        )
        return "".join(lines).encode()

    def foreign(self) -> list[Path]:
        """What is in this export's way: anything but the unchanged files of an earlier one."""
        own = self._own()
        in_the_way = [
            path
            for path, content in self.contents.items()
            # To write a file's own bytes again loses nothing.
            if os.path.lexists(path)
            and path not in own
            and not _holds(path, hashlib.sha256(content).hexdigest())
        ]
        is_no_list = os.path.lexists(self.list_path) and self._listed() is None
        return [self.list_path, *in_the_way] if is_no_list else in_the_way

    def stale(self) -> list[Path]:
        """What the last export wrote here and this one does not."""
        return [path for path in self._own() if path.name not in self.files]

    def _own(self) -> list[Path]:
        hashes = self._listed()
        if not hashes:
            return []
        listed = (path for path in self.path.iterdir() if path.name in hashes)
        return [path for path in listed if _holds(path, hashes[path.name])]

    def _listed(self) -> dict[str, str] | None:
        """The hash of each name. None if there is no list that an export wrote."""
        if self.list_path.is_symlink() or sha256_of(self.list_path) is None:
            return None
        lines = self.list_path.read_text("utf-8", errors="replace").splitlines()
        entries = [entry for line in lines if (entry := _ENTRY.fullmatch(line))]
        return {entry[2]: entry[1] for entry in entries} if len(entries) == len(lines) else None


def _holds(path: Path, sha256: str) -> bool:
    """An export writes no links, so a link is the user's, whatever it leads to."""
    return not path.is_symlink() and sha256_of(path) == sha256
