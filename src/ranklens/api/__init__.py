"""The library's entry points."""

from ranklens.report import display

display.install()
