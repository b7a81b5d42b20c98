"""Each setting, declared once. Nothing here loads pydantic, so that `--help` does not wait."""

from collections.abc import Iterator
from typing import Any, NamedTuple, get_args

from ranklens.settings import tables
from ranklens.settings.annotations import Flag


class Setting(NamedTuple):
    flag: Flag
    kind: Any
    # Its place in a plan, if it is one key.
    table: str = ""
    key: str = ""
    default: Any = None


def _declared(table: str, keys: type) -> Iterator[tuple[str, Setting]]:
    for key, kind in keys.__annotations__.items():
        for flag in get_args(kind):
            if isinstance(flag, Flag):
                yield flag.keyword or key, Setting(flag, kind, table, key, getattr(keys, key))


# Every setting of the command line, by its keyword.
SETTINGS = dict(
    [
        ("metrics", Setting(tables.METRICS, dict)),
        *_declared("recipe", tables.RecipeKeys),
        *_declared("data", tables.DataKeys),
        *_declared("metrics", tables.MetricKeys),
        *_declared("claim", tables.ClaimKeys),
        *_declared("checks", tables.CheckKeys),
        *_declared("audit", tables.AuditKeys),
        ("scheduler", Setting(tables.SCHEDULER, str)),
    ]
)
