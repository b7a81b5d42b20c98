"""The results that can be written to files and read back."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar, Self

from pydantic import Field, ValidationError

from ranklens.api.outputs import OF_DIFFS, OF_RANKINGS
from ranklens.errors import InputError
from ranklens.records.base import Record
from ranklens.releases.result import DiffRecord
from ranklens.report.console import printed
from ranklens.report.files import Location
from ranklens.report.outputs import Outputs, Targets
from ranklens.results import AuditRecord, RankingRecord
from ranklens.results.agreement import disagreements
from ranklens.results.migration import migrated, missing_by_group

_FOR_MORE = "The attributes hold all{more}; .save('report.html') draws it."


class Saved(Record):
    """A result with its outputs, and where it came from."""

    _outputs: ClassVar[Outputs[Any]]
    # The files that were read, which `save` never overwrites.
    input_paths: tuple[str, ...] = Field(default=(), exclude=True, repr=False)
    # The JSON file, if it was loaded from one.
    loaded_from: str | None = Field(default=None, exclude=True, repr=False)

    def save(
        self,
        *files: Location,
        figures: Location | None = None,
        tables: Location | None = None,
        paper_table: Location | None = None,
    ) -> list[Path]:
        """Write files by extension (.html, .json, .md, .tex, .csv), and give their paths.

        `figures` and `tables` are folders for every chart and every table. `paper_table` is a
        .tex, .md or .csv file for the table of methods by scenarios. A diff has neither that nor
        .tex. Files are written atomically, and none over an input.
        """
        targets = Targets(self._outputs, files, figures, tables, paper_table)
        with self.rendering():
            return targets.save(self, self.input_paths)

    def brief(self) -> str:
        """Markdown of at most 40 lines, for a pull request."""
        with self.rendering():
            return self._outputs.brief(self)

    def __str__(self) -> str:
        with self.rendering():
            return printed(lambda console: self._outputs.print_to(console, self, hint=_FOR_MORE))

    __repr__ = __str__

    def _repr_html_(self) -> str:
        with self.rendering():
            return self._outputs.in_a_notebook(self)

    @contextmanager
    def rendering(self) -> Iterator[None]:
        """Loading checks the main tables. An edit elsewhere shows when that part is rendered."""
        try:
            yield
        except Exception as error:
            if self.loaded_from is None or isinstance(error, InputError | Warning):
                raise
            cause = f"{type(error).__name__}: {error}".partition("\n")[0]
            raise InputError(
                f"{self.loaded_from} cannot be rendered ({cause}). "
                f"If it was edited, run the {type(self).__name__.lower()} again."
            ) from error

    @classmethod
    def _validated(cls, document: Any, path: Location) -> Self:
        command = cls.__name__.lower()
        remedy = f"Give a file written by `ranklens {command} --out FILE.json`."
        if isinstance(document, dict) and document.get("schema", 1) != 1:
            remedy = "It has a later schema, so upgrade ranklens."
        try:
            result = cls.model_validate(document)
        except ValidationError as error:
            problem = error.errors()[0]
            cause = f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}"
            raise InputError(f"{path} is not a saved {command} ({cause}). {remedy}") from None
        origin = {"input_paths": (str(Path(path).resolve()),), "loaded_from": str(path)}
        return result.model_copy(update=origin)


class Ranking(Saved, RankingRecord):
    """The ranking, the scenario table and the cells behind it, as `rank` gives them.

    `ranklens.results.RankingRecord` describes the attributes.
    """

    _outputs: ClassVar = OF_RANKINGS


class Audit(Ranking, AuditRecord):
    """The ranking and its audit. A section that does not apply, or was not asked for, is None.

    `ranklens.results.AuditRecord` describes the attributes, which include those of a `Ranking`.
    """

    @classmethod
    def load(cls, path: Location) -> Self:
        """Read an audit that was saved as JSON."""
        return cls._validated(_document(path), path)

    @classmethod
    def _validated(cls, document: Any, path: Location) -> Self:
        audit = super()._validated(migrated(document), path)
        for cause in disagreements(audit):
            raise InputError(f"{path} does not agree with itself: {cause}. Run the audit again.")
        if audit.groups and audit.by_group.is_empty():
            with audit.rendering():
                return audit.model_copy(update={"by_group": missing_by_group(audit)})
        return audit


class Diff(Saved, DiffRecord):
    """Two releases compared, as `diff` gives them.

    `ranklens.releases.result.DiffRecord` describes the attributes.
    """

    _outputs: ClassVar = OF_DIFFS

    @classmethod
    def load(cls, path: Location) -> Self:
        """Read a diff that was saved as JSON."""
        return cls._validated(_document(path), path)


def load(path: Location) -> Audit | Diff:
    """Whichever of the two the file holds."""
    document = _document(path)
    is_diff = isinstance(document, dict) and document.get("kind") == "diff"
    return (Diff if is_diff else Audit)._validated(document, path)


def _document(path: Location) -> Any:
    remedy = "Give a file written by `ranklens audit --out FILE.json`, or by `ranklens diff`."
    try:
        return json.loads(Path(path).read_text("utf-8-sig"))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. {remedy}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not JSON in UTF-8 ({error}). {remedy}") from None
