"""The error for bad input, and the one that asks where a guess would decide."""

import difflib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from ranklens.text.mentions import setting, spelt
from ranklens.text.parts import plain

_LISTED_NAMES = 20


class InputError(ValueError):
    """Bad input or usage. The message gives the place, the value and the remedy."""

    def __str__(self) -> str:
        return plain(spelt(self.args[0]))


class OutputWarning(UserWarning):
    """A file was written, but not quite as asked. A finished result can gain no finding."""


@dataclass(frozen=True)
class Answer:
    """The settings that answer a question, and what they would give."""

    settings: Mapping[str, object]
    gives: str

    def __post_init__(self) -> None:
        object.__setattr__(self, "gives", plain(self.gives))

    def __str__(self) -> str:
        typed = " ".join(setting(name, value) for name, value in self.settings.items())
        return f"{typed}: {self.gives}"


@dataclass(frozen=True)
class Question:
    """Something that only the user can know, and the answers that can be seen.

    The first is suggested if it is `likely`, which takes evidence from the input. People run a
    suggested command without checking it, so a mere guess is only listed.
    """

    text: str
    answers: Sequence[Answer] = ()
    likely: bool = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", plain(self.text))

    @property
    def suggested(self) -> Mapping[str, object]:
        return self.answers[0].settings if self.answers and self.likely else {}

    def __str__(self) -> str:
        return "\n  ".join([self.text, *map(str, self.answers)])


class OpenQuestions(InputError):
    """A guess would decide the result. This asks everything that can be seen, at once."""

    def __init__(self, questions: Sequence[Question]) -> None:
        super().__init__("\n".join(map(str, questions)))
        self.questions = tuple(questions)

    def __reduce__(self) -> tuple[type["OpenQuestions"], tuple[Sequence[Question]]]:
        return OpenQuestions, (self.questions,)

    @property
    def suggested(self) -> dict[str, object]:
        """The settings of every likely answer. Lists for one setting are joined."""
        merged: dict[str, object] = {}
        for question in self.questions:
            for name, value in question.suggested.items():
                earlier = merged.get(name)
                if isinstance(earlier, list) and isinstance(value, list):
                    value = [*earlier, *(item for item in value if item not in earlier)]
                elif isinstance(earlier, dict) and isinstance(value, dict):
                    value = earlier | {k: v for k, v in value.items() if v or k not in earlier}
                merged[name] = value
        return merged


def asking(questions: Sequence[Question]) -> InputError:
    """The error that asks these. It is a plain one if none of them has an answer."""
    if any(question.answers for question in questions):
        return OpenQuestions(questions)
    return InputError("\n".join(map(str, questions)))


def valid_names(given: object, valid: Iterable[str]) -> str:
    """The end of a message about an unknown name: the likely one, then the valid ones."""
    names = list(valid)
    by_folded = {name.casefold(): name for name in names}
    close = difflib.get_close_matches(str(given).casefold(), by_folded, n=1)
    guess = f"Did you mean {by_folded[close[0]]!r}? " if close else ""
    more = f" and {len(names) - _LISTED_NAMES} more" if len(names) > _LISTED_NAMES else ""
    return f"{guess}Choose from: {', '.join(names[:_LISTED_NAMES])}{more}."
