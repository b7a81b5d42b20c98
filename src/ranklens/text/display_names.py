"""What each label is called when people read it. Labels that differ keep different names."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import zip_longest

from ranklens.text.labels import as_number

LONGEST_LABEL = 64
_FEWEST_WORDS_TO_CUT = 6
_MOST_WORDS_KEPT = 12
_WRITTEN_BY_A_PROGRAM = re.compile(r"-?\d+\.(0|\d{10,})")
_BETWEEN_KEYS = " / "


class DisplayNames:
    """Numbers are rounded in the `tidied` labels, and never in those that stay `as_typed`."""

    def __init__(self, as_typed: Iterable[str] = (), tidied: Iterable[str] = ()) -> None:
        self._as_typed = set(as_typed)
        self._tidied = set(tidied) - self._as_typed

    def __contains__(self, label: str) -> bool:
        return label in self._as_typed or label in self._tidied

    def whole(self, label: str) -> str:
        """For a table or a chart: `50.0 / 0.333333333333333` is `50 / 0.333`."""
        return label if label in self._as_typed else _with_numbers(label, self._rounded)

    def brief(self, label: str, beside: Iterable[str] = ()) -> str:
        """For a sentence, in which it stands `beside` other labels. A prompt is cut short."""
        if not _is_long(label):
            return self.whole(label)
        if label in self:
            return self._shortened[label]
        return _shortened({*self._shortened, label, *filter(_is_long, beside)})[label]

    @cached_property
    def _shortened(self) -> dict[str, str]:
        return _shortened(set(filter(_is_long, self._as_typed | self._tidied)))

    @cached_property
    def _rounded(self) -> dict[str, str]:
        """For each number, the fewest digits that keep it apart from all the others."""
        keys = {key for label in self._tidied for key in label.split(_BETWEEN_KEYS)}
        values = {key: value for key in keys if (value := as_number(key)) is not None}
        untidy = set(filter(_WRITTEN_BY_A_PROGRAM.fullmatch, values))
        for digits in range(3, 12) if untidy else ():
            rounded = {key: _round(key, digits) for key in untidy}
            names = {_with_numbers(label, rounded) for label in self._tidied}
            n_values = len({float(rounded.get(key, key)) for key in values})
            if len(names - self._as_typed) == len(self._tidied) and n_values == len(values):
                return rounded
        return {}


def _round(number: str, digits: int) -> str:
    whole, decimals = number.split(".")
    return whole if decimals == "0" else f"{float(number):.{max(digits, len(whole))}g}"


def _with_numbers(label: str, rounded: dict[str, str]) -> str:
    return _BETWEEN_KEYS.join(rounded.get(key, key) for key in label.split(_BETWEEN_KEYS))


def _is_long(label: str) -> bool:
    return len(label) > LONGEST_LABEL and len(label.split()) >= _FEWEST_WORDS_TO_CUT


def _shortened(labels: Collection[str]) -> dict[str, str]:
    cuts = dict(_told_apart(labels, set()))
    n_alike = Counter(cuts.values())
    return {label: cut if n_alike[cut] == 1 else label for label, cut in cuts.items()}


def _told_apart(labels: Iterable[str], kept: set[int]) -> Iterator[tuple[str, str]]:
    """Labels that are cut alike also keep the first word that differs, and the one before it."""
    by_cut = defaultdict(list)
    for label in labels:
        by_cut[_cut(label.split(), kept)].append(label)
    for cut, alike in by_cut.items():
        places = enumerate(zip_longest(*map(str.split, alike)))
        at = next((at for at, words in places if len(set(words)) > 1), None)
        if at is None or at in kept or len(kept) >= _MOST_WORDS_KEPT:
            yield from ((label, cut) for label in alike)
        else:
            yield from _told_apart(alike, kept | {at - 1, at})


def _cut(words: list[str], kept: set[int]) -> str:
    """The first and the last words, since prompts often begin alike, and those that are `kept`."""
    ends = {0, 1, 2, 3, len(words) - 2, len(words) - 1}
    shown = kept | {at for at in ends if len(words[at]) <= 24}
    pieces = (x if at in shown else "…" for at, x in enumerate(words) if {at, at - 1} & shown)
    return f"“{' '.join(pieces) or '…'}”"
