"""The results that can be written to files and read back."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from pydantic import Field, ValidationError

from ranklens.errors import InputError
from ranklens.report.files import Location
from ranklens.report.outputs import Targets
from ranklens.results import AuditRecord, RankingRecord
from ranklens.results.agreement import disagreements
from ranklens.results.migration import migrated


class Ranking(RankingRecord):
    """The ranking, the scenario table and the cells behind it, as `rank` gives them.

    `ranklens.results.RankingRecord` describes the attributes.
    """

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
        .tex, .md or .csv file for the table of methods by scenarios. Files are written
        atomically, and none over an input.
        """
        with self.rendering():
            return Targets(files, figures, tables, paper_table).save(self, self.input_paths)

    def __str__(self) -> str:
        with self.rendering():
            return super().__str__()

    __repr__ = __str__

    def _repr_html_(self) -> str | None:
        with self.rendering():
            return super()._repr_html_()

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
                "If it was edited, run the audit again."
            ) from error


class Audit(Ranking, AuditRecord):
    """The ranking and its audit. A section that does not apply, or was not asked for, is None.

    `ranklens.results.AuditRecord` describes the attributes, which include those of a `Ranking`.
    """

    @classmethod
    def load(cls, path: Location) -> Self:
        """Read an audit that was saved as JSON."""
        remedy = "Give a file written by `ranklens audit --out FILE.json`."
        try:
            document = json.loads(Path(path).read_text("utf-8-sig"))
            if isinstance(document, dict) and document.get("schema", 1) != 1:
                remedy = "It has a later schema, so upgrade ranklens."
            audit = cls.model_validate(migrated(document))
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}. {remedy}") from None
        except ValidationError as error:
            problem = error.errors()[0]
            cause = f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}"
            raise InputError(f"{path} is not a saved audit ({cause}). {remedy}") from None
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path} is not JSON in UTF-8 ({error}). {remedy}") from None
        for cause in disagreements(audit):
            raise InputError(f"{path} does not agree with itself: {cause}. Run the audit again.")
        origin = {"input_paths": (str(Path(path).resolve()),), "loaded_from": str(path)}
        return audit.model_copy(update=origin)
