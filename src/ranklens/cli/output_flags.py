"""The flags that say what to print and what to write."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from ranklens.cli.flags import flag


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class OutputFlags:
    json: Annotated[bool, flag("Output", "Print one JSON document and nothing else.")] = False
    brief: Annotated[bool, flag("Output", "Print Markdown of at most 40 lines.")] = False
    details: Annotated[bool, flag("Output", "Print every statement, row and finding.")] = False
    out: Annotated[
        list[Path] | None, flag("Output", "Write .html, .json, .md, .tex or .csv. Repeatable.")
    ] = None
    figures: Annotated[Path | None, flag("Output", "Folder for charts: SVG, PDF and PNG.")] = None
    tables: Annotated[Path | None, flag("Output", "Folder for every table as CSV.")] = None
    paper_table: Annotated[
        Path | None, flag("Output", "Methods by scenarios, for a paper: .tex, .md or .csv.")
    ] = None
