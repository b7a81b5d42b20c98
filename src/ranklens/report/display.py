"""How any result prints and shows in a notebook."""

import io
from collections.abc import Callable
from functools import partial
from html import escape

from rich.console import Console

from ranklens.report import console as layout
from ranklens.report import terminal, views
from ranklens.results import RankingRecord, Result

_ROWS = 10
FOR_MORE = "The attributes hold all{more}; .save('report.html') draws it."


def _views(result: Result) -> dict[str, views.View]:
    tables = result.tables().items()
    return {
        name: views.frame_view(frame, _ROWS)
        for name, frame in tables
        if frame.height and frame.width <= 8
    }


def printed(print_to: Callable[[Console], None]) -> str:
    page = io.StringIO()
    print_to(layout.new_console(file=page, width=80, force_jupyter=False, color_system=None))
    return page.getvalue().rstrip()


def as_text(result: Result) -> str:
    return printed(partial(_print, result))


def _print(result: Result, console: Console) -> None:
    if isinstance(result, RankingRecord):
        terminal.print_to(console, result, hint=FOR_MORE)
    else:
        shown = _views(result)
        blocks = [layout.bullets(type(result).__name__, result.statements)]
        blocks += [layout.table(view) for view in list(shown.values())[:1]]
        blocks += [layout.text(f.message) for f in result.findings if f.severity == "warning"]
        layout.print_blocks(
            console, [*blocks, layout.text(f".tables(): {', '.join(result.tables())}")]
        )


def as_html(result: Result) -> str:
    from ranklens.report import page

    if isinstance(result, RankingRecord) and hasattr(result, "verdict"):
        return in_a_frame(page.as_html(result), "ranklens audit")
    shown = _views(result)
    if isinstance(result, RankingRecord):
        shown = {"ranking": views.ranking_view(result, 30)}
    return page.as_fragment(result, shown)


def in_a_frame(page: str, title: str) -> str:
    """A frame keeps the page's styles and script apart from the notebook's."""
    style = "width:100%;height:640px;border:0"
    return f'<iframe title="{title}" style="{style}" srcdoc="{escape(page)}"></iframe>'


def install() -> None:
    """Make every result print and show this way."""
    Result.as_text, Result.as_html = as_text, as_html
