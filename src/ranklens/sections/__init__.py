"""One folder for each question, and the one list of them.

`ranking`, with its `measurements`, and `verdict` are the frame that every other section stands in.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any, Literal, get_args

if TYPE_CHECKING:
    from ranklens.sections.definition import Section

# In the order in which they are shown. Each is also a field of the audit.
OrdinarySection = Literal[
    "ordering",
    "head_to_head",
    "fewest_votes",
    "categories",
    "refits",
    "weights",
    "influence",
    "choices",
    "score_vs_rank",
    "scaling",
    "failures",
    "variance",
    "uncertainty",
    "settle",
    "significance",
    "runs",
    "health",
]
SectionName = Literal[OrdinarySection, "verdict"]

ORDINARY: tuple[str, ...] = get_args(OrdinarySection)
SECTIONS: tuple[str, ...] = get_args(SectionName)


def section(name: str) -> "Section[Any, Any, Any]":
    """Loaded on first use, so that a plain ranking does not wait for the audit's code."""
    found: Section[Any, Any, Any] = import_module(f"{__name__}.{name}.section").SECTION
    return found


def documentation(name: str) -> str:
    """The docstring of a section's folder becomes that of its public function."""
    return str(import_module(f"{__name__}.{name}").__doc__)
