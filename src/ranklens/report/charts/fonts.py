"""Keep labels whole in fonts other than those that a chart was laid out with."""

import json
import unicodedata
from collections.abc import Iterable
from functools import cache

from ranklens.report.charts import renderer
from ranklens.report.charts.style import FONT, Chart

# A viewer without Arial's widths scales its own font until a digit is as wide as Arial's.
_SAME_WIDTHS = 'style="font-size-adjust:ch-width 0.556"'
# Where no font here has a wide character, it is measured as an empty box, a quarter too narrow.
_SPACER = "-"
_UNASSIGNED = "\u0378"


def as_measured(chart: Chart) -> str:
    """Its specification for the renderer, with a spacer after each wide character."""
    spec = json.dumps(chart.spec, ensure_ascii=False)
    return spec.translate({ord(each): each + _SPACER for each in _wide_characters(spec)})


def _wide_characters(text: str) -> list[str]:
    return [each for each in set(text) if unicodedata.east_asian_width(each) in "WF"]


def as_svg(chart: Chart) -> str:
    """The same layout suits any viewer's fonts, whichever are installed here."""
    spec = as_measured(chart)
    svg = renderer.to_svg(spec)
    for character in _wide_characters(spec):
        svg = svg.replace(character + _SPACER, character)
    # Each text states its own font, but inherits this.
    return svg.replace("<g ", f"<g {_SAME_WIDTHS} ", 1)


def undrawable(text: str) -> list[str]:
    """The characters that a PDF or PNG made on this machine cannot show."""
    return [each for each in sorted(set(text)) if not each.isascii() and not _can_draw(each)]


def with_spelt_out(chart: Chart, characters: Iterable[str]) -> Chart:
    """These characters as their names or code points, which differ where empty boxes would not."""
    spelt = {ord(character): _spelling(character) for character in characters}
    spec = json.dumps(chart.spec, ensure_ascii=False).translate(spelt)
    return Chart(chart.caption, json.loads(spec))


def _spelling(character: str) -> str:
    if unicodedata.category(character) == "So":
        return f"[{unicodedata.name(character).lower()}]"
    return f"[{ord(character):04X}]"


@cache
def _can_draw(character: str) -> bool:
    # Some vowels, such as Thai's sara am, are drawn in parts, and so as more than one empty box.
    parts = unicodedata.normalize("NFKD", character).replace(character, "")
    if not all(_can_draw(part) for part in parts if unicodedata.category(part).startswith("M")):
        return False
    try:
        # A font of bitmaps, as for colour emoji, cannot be embedded.
        renderer.to_pdf(_sample(character))
    except RuntimeError:
        return False
    return _picture(character) != _picture(_UNASSIGNED)


@cache
def _picture(character: str) -> bytes:
    return renderer.to_png(_sample(character))


def _sample(character: str) -> str:
    text = f'<text x="8" y="16" font-size="12" font-family="{FONT}">{character}</text>'
    return f'<svg xmlns="http://www.w3.org/2000/svg" width="32" height="24">{text}</svg>'
