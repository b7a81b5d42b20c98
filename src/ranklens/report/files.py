"""Put bytes into files, so that a failure or an interruption loses nothing and leaves nothing."""

import os
import secrets
import stat
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from ranklens.errors import InputError

Location = str | os.PathLike[str]


def as_path(location: Location) -> Path:
    """A shell leaves the ~ in `--out=~/report.html`."""
    return Path(os.path.expanduser(location))  # noqa: PTH111 (Path's can raise)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise InputError(f"Cannot write {path}: {reason}. Choose another place.") from None


def _mode(path: Path) -> int | None:
    try:
        return path.stat().st_mode
    except FileNotFoundError:
        return None


def _is_stream(mode: int | None) -> bool:
    """A pipe or a device takes bytes as they come, and must stay what it is."""
    return mode is not None and not stat.S_ISREG(mode)


def check_file(path: Path) -> None:
    """Refuse a file that cannot be written, or must not be."""
    with _writing(path):
        mode = _mode(path)
        if mode is not None and stat.S_ISDIR(mode):
            raise InputError(f"{path} is a folder. Name a file.")
        if mode is not None and not (mode & 0o222 and os.access(path, os.W_OK)):
            raise InputError(f"{path} is read-only. Choose another name, or make it writable.")
        if not _is_stream(mode):
            target = Path(os.path.realpath(path))
            _try_folder(target.parent, target.name)


def check_folder(path: Path) -> None:
    with _writing(path):
        mode = _mode(path)
        if mode is not None and not stat.S_ISDIR(mode):
            raise InputError(f"{path} is a file. Name a folder for figures and tables.")
        _try_folder(Path(os.path.realpath(path)))


def _try_folder(folder: Path, *names: str) -> None:
    """Raise what making this folder, and these names in it, would raise."""
    existing = next(each for each in (folder, *folder.parents) if _mode(each) is not None)
    for name in (*folder.relative_to(existing).parts, *names):
        _mode(existing / name)
    tempfile.TemporaryFile(dir=existing).close()


def write_all(contents: Mapping[Path, bytes]) -> None:
    """No file is replaced until every one has been drafted in full."""
    for path in contents:
        check_file(path)
    drafts: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            with _writing(path):
                if not _is_stream(mode := _mode(path)):
                    name = f".ranklens-{secrets.token_hex(8)}.tmp"
                    draft = drafts[path] = path.resolve().with_name(name)
                    draft.parent.mkdir(parents=True, exist_ok=True)
                    draft.write_bytes(content)
                    if mode is not None:
                        draft.chmod(mode)
        for path, content in contents.items():
            with _writing(path):
                if path in drafts:
                    drafts[path].replace(path.resolve())
                else:
                    path.write_bytes(content)
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()
