"""How a section's result prints and shows in a notebook."""

from ranklens.report import console as layout
from ranklens.report import page, views
from ranklens.results import Result

_ROWS = 10


def _views(result: Result) -> dict[str, views.View]:
    tables = result.tables().items()
    return {
        name: views.frame_view(frame, _ROWS)
        for name, frame in tables
        if frame.height and frame.width <= 8
    }


def _as_text(result: Result) -> str:
    blocks = [
        layout.bullets(type(result).__name__, result.statements),
        *map(layout.table, list(_views(result).values())[:1]),
        *map(layout.text, result.warnings),
        layout.text(f".tables(): {', '.join(result.tables())}"),
    ]
    return layout.printed(lambda console: layout.print_blocks(console, blocks))


def install() -> None:
    """Make every result print and show this way."""
    Result.as_text = _as_text
    Result.as_html = lambda result: page.as_fragment(result, _views(result))
