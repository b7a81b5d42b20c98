"""The `ranklens` command."""

from ranklens.cli.commands import main

__all__ = ["main"]
