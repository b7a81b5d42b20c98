"""Steps that are computed on first use, and again only when something that they read changes."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any, Generic, Self, TypeVar

from ranklens.core.options import CannotRun

Output = TypeVar("Output")


class Stage(Generic[Output]):
    """A property of a `Staged` object. `reads` names the choices and earlier stages it uses."""

    def __init__(self, compute: Callable[[Any], Output], reads: tuple[str, ...]) -> None:
        self.compute, self.reads, self.name = compute, reads, compute.__name__
        self.__doc__ = compute.__doc__

    def __get__(self, staged: "Staged", _: type) -> Output:
        if self.name not in staged.outputs:
            try:
                staged.outputs[self.name] = self.compute(staged)
            except CannotRun as refusal:
                # Remembered, so that the recipes that share this stage do not each try it again.
                staged.outputs[self.name] = refusal
        output: Output | CannotRun = staged.outputs[self.name]
        if isinstance(output, CannotRun):
            raise output.with_traceback(None)
        return output


def stage(*reads: str) -> Callable[[Callable[[Any], Output]], Stage[Output]]:
    return lambda compute: Stage(compute, reads)


class Staged:
    """A subclass lists its stages in order, as methods marked with `@stage`."""

    def __init__(self) -> None:
        self.outputs: dict[str, Any] = {}
        self._given: frozenset[str] = frozenset()

    @classmethod
    @cache
    def stages(cls) -> Mapping[str, Stage[Any]]:
        return {name: each for name, each in vars(cls).items() if isinstance(each, Stage)}

    def given(self, **outputs: Any) -> Self:
        """A copy in which these stages have these outputs, and the later ones follow from them."""
        if unknown := outputs.keys() - self.stages().keys():
            raise TypeError(f"There is no stage called {unknown.pop()!r}.")
        changed = self._forgetting(outputs)
        changed._given = self._given.union(outputs)
        changed.outputs |= outputs
        return changed

    def _forgetting(self, changed: Iterable[str]) -> Self:
        """A copy without the outputs that depend on these choices or stages."""
        other = object.__new__(type(self))
        vars(other).update(vars(self))
        other.outputs = dict(self.outputs)
        for name in self._downstream(frozenset(changed), self._given):
            other.outputs.pop(name, None)
        return other

    @classmethod
    @cache
    def _downstream(cls, changed: frozenset[str], given: frozenset[str]) -> tuple[str, ...]:
        stale: list[str] = []
        for name, each in cls.stages().items():
            if name not in given and changed.union(stale).intersection(each.reads):
                stale.append(name)
        return tuple(stale)
