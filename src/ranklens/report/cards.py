"""Show the metric cards."""

import json
from dataclasses import asdict

from ranklens.cards import Card, all_cards, card_for
from ranklens.report import console as blocks
from ranklens.report.views import View


def _range(card: Card) -> str:
    if card.low is None:
        return "any" if card.high is None else f"up to {card.high:g}"
    return f"from {card.low:g}" if card.high is None else f"{card.low:g} to {card.high:g}"


def show_cards(name: str | None, *, as_json: bool) -> None:
    cards = all_cards() if name is None else (card_for(name),)
    if as_json:
        print(json.dumps({"metrics": [asdict(card) for card in cards]}, indent=2))
        return
    rows = [(card.name, card.better, _range(card), ", ".join(card.aliases)) for card in cards]
    note = f"{cards[0].description}." if name else "Names match in any case and punctuation."
    view = View(("Metric", "Better", "Range", "Also called"), rows, (0, 1, 2, 3), note)
    blocks.print_blocks(blocks.new_console(), [blocks.table(view)])
