"""Metric cards: the direction, aliases and natural range of well-known metrics."""

from ranklens.cards.registry import (
    Card,
    RegistryContext,
    all_cards,
    card_for,
    find_card,
    is_ambiguous,
    is_duration,
    polarities_for,
    registry_context,
)

__all__ = [
    "Card",
    "RegistryContext",
    "all_cards",
    "card_for",
    "find_card",
    "is_ambiguous",
    "is_duration",
    "polarities_for",
    "registry_context",
]
