"""A folder of figures or tables, which holds those of one result only.

A hidden list gives the hash of each file that was written. The next export removes those that it
does not replace, unless they have been changed since.
"""

import hashlib
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path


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

    def stale(self) -> list[Path]:
        """What the last export wrote here and this one does not."""
        if sha256_of(self.list_path) is None:
            return []
        listed = self.list_path.read_text("utf-8", errors="replace").splitlines()
        hashes = {name: sha256 for sha256, _, name in (line.partition("  ") for line in listed)}
        not_replaced = hashes.keys() - self.files
        return [
            path
            for path in self.path.iterdir()
            if path.name in not_replaced and sha256_of(path) == hashes[path.name]
        ]
