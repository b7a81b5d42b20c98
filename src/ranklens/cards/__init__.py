"""Metric cards: the direction, aliases and natural range of the metrics in `cards.toml`."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, Literal

from ranklens.errors import InputError, valid_names

_AMBIGUOUS = ("c_index",)
# A cut-off is a number, a range of them as in mAP@[.5:.95], or lighteval's k:k=1&n=4.
_CUT_OFF = re.compile(r"(@|[ _]at[ _]|_cut_)(\[?\.?\d[\d.:-]*\]?|k(:k=\d+(&n=\d+)?)?)$")
_DURATION = re.compile(r"(?<![a-z])(time|runtime|duration|latency|seconds|secs?|[mnuµ]s)(?![a-z])")


@dataclass(frozen=True)
class Card:
    name: str
    description: str
    better: Literal["lower", "higher"]
    low: float | None = None
    high: float | None = None
    aliases: tuple[str, ...] = ()
    # How a headline writes a name that means something else in another field.
    shown_as: str | None = None
    # What the name means in a field where the other direction is better.
    elsewhere: str | None = None


def _key(name: str) -> str:
    # A leading minus sign negates a metric, so it must not be folded away.
    return re.sub(r"(?<=.)[\s_.@-]", "", name.strip().casefold())


@cache
def all_cards() -> tuple[Card, ...]:
    entries = tomllib.loads((files("ranklens.cards") / "cards.toml").read_text("utf-8"))
    return tuple(
        Card(name, **entry | {"aliases": tuple(entry.get("aliases", ()))})
        for name, entry in entries.items()
    )


@cache
def _by_key() -> dict[str, Card]:
    return {_key(name): card for card in all_cards() for name in (card.name, *card.aliases)}


def find_card(name: str) -> Card | None:
    """The card for a name or alias, in any case and punctuation, and at any cut-off."""
    at_k = _CUT_OFF.sub("@k", name.strip().casefold())
    return _by_key().get(_key(name)) or _by_key().get(_key(at_k))


def is_duration(name: str) -> bool:
    card = find_card(name)
    return card.name == "runtime" if card else bool(_DURATION.search(name.strip().casefold()))


def is_ambiguous(name: str) -> bool:
    """Whether a name is as usual for a metric that points the other way, within the same range."""
    return _key(name) in map(_key, _AMBIGUOUS)


def card_for(name: str) -> Card:
    """Like `find_card`, but an unknown name is an error."""
    card = find_card(name)
    if card is None:
        known = valid_names(name, (card.name for card in all_cards()))
        raise InputError(f"No metric card is called {name!r}, so state its direction. {known}")
    return card


def polarities_for(names: Sequence[str]) -> list[str]:
    """The `polarity` argument of `ranklens.mcda` for these metrics."""
    return [f"{card_for(name).better}_is_better" for name in names]


@dataclass(frozen=True)
class RegistryContext:
    """Arguments for `ranklens.mcda`. Unpacking with `**` passes all but `polarity`."""

    polarity: tuple[str, ...]
    normalization: tuple[str, ...]
    bounds: tuple[tuple[float | None, float | None], ...]
    baselines: tuple[float | None, ...]
    targets: tuple[float | None, ...]

    def keys(self) -> tuple[str, ...]:
        return ("normalization", "bounds", "baselines", "targets")

    def __getitem__(self, key: str) -> Any:
        return vars(self)[key]


def registry_context(names: Sequence[str]) -> RegistryContext:
    """Min-max scaling within each metric's natural range."""
    cards = [card_for(name) for name in names]
    return RegistryContext(
        polarity=tuple(polarities_for(names)),
        normalization=("min_max",) * len(cards),
        bounds=tuple((card.low, card.high) for card in cards),
        baselines=(None,) * len(cards),
        targets=(None,) * len(cards),
    )
