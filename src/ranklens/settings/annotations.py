"""What a setting's declaration can say beside its type and its default."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal, dataclass_transform

StudyKind = Literal["table", "votes"]
BOTH_KINDS: tuple[StudyKind, ...] = ("table", "votes")


@dataclass_transform(kw_only_default=True)
class PlanKeys:
    """The keys of one table. Its model in `plan` inherits them as fields."""


@dataclass(eq=False)
class Flag:
    """A setting's flag. `--help` lists the options after a colon, and adds a default number."""

    group: str
    help: str
    # Each is the plan's key unless it is given.
    name: str = ""
    keyword: str = ""
    # From what was typed to the keyword's value, where they differ.
    parse: Callable[[Any], Any] | None = None
    # A filter adds to a plan's own. Replacing that would bring back what the plan leaves out.
    adds: bool = False
    # The kinds of study for which it has a meaning.
    studies: tuple[StudyKind, ...] = ("table",)
    # Set for a switch that is neither on nor off until it is stated, and so has a --no- form.
    negatable: bool = False


@dataclass(eq=False)
class Hint:
    """The line that `init` offers for a key: by default its default, with its flag's help."""

    example: Any = None
    remark: str = ""
    # It is offered to these kinds of study, as far as its setting has a meaning for them.
    studies: tuple[StudyKind, ...] = BOTH_KINDS


class Valid:
    """Validators and `Field` constraints that load pydantic only when it builds the plan."""

    # The protocol by which pydantic expands one annotation into several.
    __is_annotated_types_grouped_metadata__ = True

    def __init__(self, *, before: Any = None, after: Any = None, **constraints: Any) -> None:
        self.before, self.after, self.constraints = before, after, constraints

    def __iter__(self) -> Iterator[object]:
        from pydantic import AfterValidator, BeforeValidator, Field

        if self.constraints:
            yield Field(**self.constraints)
        if self.before:
            yield BeforeValidator(self.before)
        if self.after:
            yield AfterValidator(self.after)
