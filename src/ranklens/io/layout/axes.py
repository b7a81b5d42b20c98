"""The labels of a key, and each row's position among them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from ranklens.core.arrays import Bools
from ranklens.errors import InputError
from ranklens.findings import Finding, warning
from ranklens.io.table import Codes, Table, cast
from ranklens.text import phrases
from ranklens.text.mentions import setting

JOINER = " / "
_BETWEEN_PARTS = "\x1f"
_GLANCE = 1000
# Emphasis that is left in a label from a terminal, a web page or Markdown.
_MARKUP = re.compile(r"\x1b\[[0-9;]*m|</?[a-z]+>|&nbsp;|\*\*|`")


@dataclass(frozen=True)
class Axis:
    # One row per label, in order of first appearance, and one column per column of the key.
    parts: pl.DataFrame
    codes: Codes

    @cached_property
    def labels(self) -> list[str]:
        return [JOINER.join(parts) for parts in self.parts.iter_rows()]

    def __len__(self) -> int:
        return self.parts.height

    def rows_where(self, chosen: ArrayLike) -> Bools:
        """The rows that have a chosen label."""
        flags = np.asarray(chosen, dtype=bool)
        return flags[self.codes] if flags.any() else np.zeros(len(self.codes), dtype=bool)

    def as_column(self, name: str) -> pl.Series:
        """Each row's label."""
        return pl.Series(name, self.labels).gather(self.codes)

    def take(self, rows: Codes) -> "Axis":
        used, codes = compact(self.codes[rows], len(self))
        return Axis(self.parts[used], codes)


def axis_of(table: Table, columns: Sequence[str], *, whole_by_value: bool = False) -> Axis:
    """Labels stay as typed, but for the spaces around them."""
    texts = [table.text(column).fill_null("") for column in columns]
    typed, codes = _encoded(reduce(lambda left, right: left + _BETWEEN_PARTS + right, texts))
    tidy = typed.str.replace_all(rf"^\s+|\s+$|\s*({_BETWEEN_PARTS})\s*", "$1")
    if whole_by_value:
        tidy = tidy.str.replace_all(rf"([0-9])\.0+($|{_BETWEEN_PARTS})", "$1$2")
    labels, recoded = _encoded(tidy)
    parts = labels.str.splitn(_BETWEEN_PARTS, len(columns)).struct.unnest()
    codes = codes if len(labels) == len(typed) else recoded[codes]
    return Axis(pl.DataFrame(dict(zip(columns, parts, strict=True))), codes)


def _encoded(texts: pl.Series) -> tuple[pl.Series, Codes]:
    """The different texts, and the position of each text among them."""
    head = texts.head(_GLANCE)
    # A long table repeats a label for many rows on end, or soon cycles through all of them.
    if len(head.rle()) < len(head) // 4:
        lengths, labels = texts.rle().struct.unnest()
        different, codes = _encoded(labels)
        return different, np.repeat(codes, lengths.to_numpy())
    for seen in (head, texts):
        different = seen.unique(maintain_order=True)
        encoded = cast(texts, pl.Enum(different))
        if not encoded.has_nulls():
            break
    return different, encoded.to_physical().to_numpy()


def compact(codes: Codes, size: int) -> tuple[Codes, Codes]:
    """The codes in use, ascending, and each code's position among them. All are below `size`."""
    if size > 4 * len(codes):
        used, positions = np.unique(codes, return_inverse=True)
        return used, positions
    present = np.zeros(size, dtype=bool)
    present[codes] = True
    return np.flatnonzero(present), codes if present.all() else (np.cumsum(present) - 1)[codes]


def first_repeat(values: Codes | list[str]) -> tuple[int, ...]:
    """The positions of the first two equal values, or nothing if all differ."""
    series = pl.Series(values)
    again = (~series.is_first_distinct()).arg_true()
    return ((series == series[again[0]]).arg_true()[0], again[0]) if len(again) else ()


def check_labels(axis: Axis, noun: str) -> None:
    """Refuse two keys with one label."""
    if twice := first_repeat(axis.labels):
        first, second = map(axis.parts.row, twice)
        raise InputError(
            f"The {noun}s {first} and {second} would both be called {axis.labels[twice[0]]!r}. "
            f"Rename one, without {JOINER!r} in it."
        )


def look_alikes(axes: Mapping[str, Axis], noun: str, keep: Collection[str]) -> list[Finding]:
    """Ask about one label that seems spelt in two ways, and report any others that look alike."""
    axis = axes[noun]
    groups = defaultdict(list)
    for code, label in enumerate(axis.labels):
        bare = _MARKUP.sub("", label).casefold()
        composed = unicodedata.normalize("NFKC", bare).removesuffix(".")
        groups[re.sub(r"\s+|(?<=\d)\.0+(?=$| / )", "", composed)].append(code)
    alike = []
    for codes in (group for group in groups.values() if len(group) > 1):
        labels = [axis.labels[code] for code in codes]
        # An accent may be one character or two, which only their codes show.
        look_same = len({unicodedata.normalize("NFC", label) for label in labels}) < len(labels)
        alike.append(" and ".join(map(ascii if look_same else repr, labels)))
        if not {*labels} & {*keep} and not _stand_side_by_side(axes, noun, codes):
            raise InputError(
                f"Are the {noun}s {alike[-1]} the same? They look alike, and one has results that "
                f"another lacks. If so, spell them alike; if not, add {setting('keep', labels[0])}."
            )
    if not alike:
        return []
    message = (
        f"These {noun}s differ only in letter case, spaces, emphasis or a final . or .0, and "
        f"are kept apart: {phrases.listing(alike, last='and also')}."
    )
    return [warning("similar_labels", message, "If they are the same, spell them alike.")]


def _stand_side_by_side(axes: Mapping[str, Axis], noun: str, codes: Sequence[int]) -> bool:
    """Whether these labels have the same cells, and some run in common, as two spellings cannot."""
    keys = pl.DataFrame({role: axis.codes for role, axis in axes.items()})
    runs = keys.filter(pl.col(noun).is_in(codes)).unique()
    cells = runs.drop("replicate", strict=False).unique()
    same_cells = len(cells) == len(codes) * cells.with_columns(pl.lit(0).alias(noun)).n_unique()
    return same_cells and runs.with_columns(pl.lit(0).alias(noun)).n_unique() < len(runs)
