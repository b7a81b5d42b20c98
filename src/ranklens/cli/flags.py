"""The flags, most of which follow from the settings, and their translation into keywords."""

from collections.abc import Collection
from dataclasses import dataclass, make_dataclass
from pathlib import Path
from typing import Annotated, Any, get_args, get_origin

from cyclopts import Group, Parameter

from ranklens.core.stages.choices import CHOICES
from ranklens.settings import SETTINGS, Setting
from ranklens.settings.tables import GROUPS, READING_GROUPS

_GROUPS = {name: Group(name, sort_key=at) for at, name in enumerate((*GROUPS, "Output"))}


def flag(group: str, help: str, name: str | None = None, negative: str | None = None) -> Parameter:
    return Parameter(name=name, negative=negative or (), group=_GROUPS[group], help=help)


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


def negative_name(keyword: str) -> str:
    return "--no-" + flag_name(keyword).removeprefix("--")


def flag_name(keyword: str) -> str:
    own_name = SETTINGS[keyword].flag.name if keyword in SETTINGS else ""
    return own_name or "--" + keyword.replace("_", "-")


def flags_of(groups: Collection[str]) -> Any:
    """A dataclass that gives a command the flags of these groups. Files are its argument."""
    fields = [
        (keyword, _annotation(keyword, setting), None)
        for keyword, setting in SETTINGS.items()
        if setting.flag.group in groups and keyword != "files"
    ]
    # cyclopts does not look inside a class that seems to be the standard library's.
    flags = make_dataclass("Flags", fields, namespace={"__module__": __name__}, kw_only=True)
    return Parameter(name="*")(flags)


def as_keywords(flags: Any) -> dict[str, Any]:
    keywords = {}
    for keyword, typed in vars(flags).items():
        declared = SETTINGS[keyword].flag
        # A script may pass --sheet "$SHEET" for a file that has no sheets.
        if typed is not None and (typed != "" or declared.group not in READING_GROUPS):
            keywords[keyword] = declared.parse(typed) if declared.parse else typed
    return keywords


def _annotation(keyword: str, setting: Setting) -> Any:
    parts, help = _parts(setting.kind), setting.flag.help
    types = {part for part in parts if part in (bool, int, float, str, tuple, dict)}
    typed: Any = next(iter(types)) if types in ({bool}, {int}, {float}) else str
    if setting.table == "metrics" or types & {tuple, dict}:
        typed, help = list[str], f"{help} Repeatable."
    elif help.endswith(":"):
        first, *others = CHOICES.get(keyword) or [x for x in parts if isinstance(x, str)]
        first += " (default)" if keyword in CHOICES else ""
        help = f"{help} {', '.join([first, *others])}."
    elif typed in (int, float) and setting.default is not None:
        help = f"{help.removesuffix('.')} ({setting.default:,g})."
    negative = negative_name(keyword) if setting.flag.negatable else None
    return Annotated[
        typed | None, flag(setting.flag.group, help, setting.flag.name or None, negative)
    ]


def _parts(kind: Any) -> list[Any]:
    """The types and the literal values that an annotation is made of."""
    return [get_origin(kind) or kind, *(part for each in get_args(kind) for part in _parts(each))]
