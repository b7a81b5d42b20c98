"""The `ranklens` command."""

from ranklens.cli.entry import main

__all__ = ["main"]
