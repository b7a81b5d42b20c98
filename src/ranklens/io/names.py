"""What the usual names of columns and labels mean, and patterns that hold `{fields}`."""

import re
from collections.abc import Collection, Iterable, Mapping

from ranklens.cards import Card, find_card
from ranklens.errors import InputError, valid_names
from ranklens.plan import Data, Plan
from ranklens.text import phrases

KEY_NAMES = {
    "method": ("method", "model", "algorithm", "estimator", "framework", "tool"),
    "scenario": ("scenario", "dataset", "task"),
    "replicate": ("replicate", "rep", "seed", "fold", "run", "iteration"),
    "metric": ("metric",),
}
VALUE_NAMES = ("value", "score")
FIELD = re.compile(r"\{([^{}/\\]+)\}")

_ROLES = {name: role for role, names in KEY_NAMES.items() for name in names}
_UNIT = re.compile(
    r"(?i)(\s*([%↑↓]|[(\[]\s*(in )?([%↑↓]|[mµμn]?s|sec(ond)?s?|min(ute)?s?|h(ours?)?|[kmg]i?b|db)"
    r"\s*[)\]]))+$|_(mean|avg)$|^(mean|avg)_"
)
# Words that are metrics only with a unit, and the card that each then resembles.
_WITH_A_UNIT = {
    "time": "runtime",
    "memory": "peak_memory",
    "error": "error_rate",
    "err": "error_rate",
}
# These are too loose to read a table by. They only decide which answer to a question is likely.
_METHOD_WORDS = (
    r"(learner|backbone|architecture|arch|solver|agent|classifier|regressor|approach|baseline"
    r"|implementation|impl|library|team|submission|system|command|llm)s?( name| id)?"
)
_SETTING_WORDS = (
    r"(.+ )?(lr|learning rate|weight decay|batch size|dropout|momentum|temperature|optimi[sz]er"
    r"|config|precision|dtype|shots?|fewshot|threads?|version|commit|date|timestamp|split|phase"
    r"|stage|mode|units?|machine|host|hostname|node|device|gpu|cpu)( name| id)?|machine .+"
    r"|(created|started|finished)( at)?"
)
_QUALIFIERS = (
    r"((test|val|valid|validation|eval|metric|overall|mean|avg|macro|micro|weighted|binary"
    r"|multiclass|multilabel|segm|bbox) )*"
)
_BETTER = dict.fromkeys(("error", "err", "loss", "regret", "rank", "cost", "time"), "lower")
_BETTER |= dict.fromkeys(("reward", "speedup", "throughput"), "higher")


def folded(name: str) -> str:
    """A name without its letter case, spaces, underscores and hyphens."""
    return re.sub(r"[\s_-]+", "", name.casefold())


def words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", name.casefold()))


def usual_role(name: str) -> str | None:
    return _ROLES.get(folded(name))


def likely_role(name: str) -> str | None:
    """The role of a usual name, or of one such as `models`, `model_name` or `dataset.id`."""
    return usual_role(name) or usual_role(re.sub(r"(name|id|s)$", "", words(name)))


def is_metric(name: str) -> bool:
    return find_card(name) is not None or folded(name) in (*VALUE_NAMES, "result")


def card_behind(name: str) -> Card | None:
    """The card that a header such as `Acc (%)`, `Time (s)` or `f1_mean` points to."""
    bare = _UNIT.sub("", name)
    return find_card(_WITH_A_UNIT.get(folded(bare), bare)) if bare != name else None


def is_time(name: str) -> bool:
    if card := find_card(name) or card_behind(name):
        return card.name == "runtime"
    return bool({"time", "duration"} & {*words(name).split()})


def may_name_methods(name: str) -> bool:
    return likely_role(name) == "method" or bool(re.fullmatch(_METHOD_WORDS, words(name)))


def is_setting(name: str) -> bool:
    """Whether a column says how or where a run was made, as a learning rate or a machine does."""
    return bool(re.fullmatch(_SETTING_WORDS, words(name)))


def likely_direction(name: str) -> str | None:
    """Which way a name such as `test_error` or `Overall_Accuracy` points, if it has no card."""
    if name.lstrip().startswith("-"):
        return None
    bare = re.sub(f"^{_QUALIFIERS}", "", words(_UNIT.sub("", name)))
    card = find_card(name) or find_card(bare)
    return card.better if card else _BETTER.get(bare)


def value_name(plan: Plan, default: str) -> str:
    """The name of values that come without one."""
    names = [name for name in plan.metrics if not re.search(r"[*?]", name)]
    return names[0].strip() if len(names) == 1 else default


def listed(names: Iterable[str]) -> str:
    return phrases.listing(map(repr, names), 20)


def expected_headers(data: Data) -> frozenset[str]:
    """Folded names that mark a row as the header."""
    stated = (*data.method, *data.scenario, *data.replicate, *data.traits_on.values())
    return frozenset({*_ROLES, *map(folded, stated)})


def find_name(name: str, names: Collection[str]) -> str | None:
    """The one name that is meant, preferring the closest spelling."""
    if name in names:
        return name
    for loose in (lambda text: text.strip().casefold(), folded):
        if len(found := [each for each in names if loose(each) == loose(name)]) == 1:
            return found[0]
    return None


def column_named(name: str, columns: Collection[str], asked_by: str) -> str:
    if (found := find_name(name, columns)) is None:
        raise InputError(f"{asked_by}: no column is called {name!r}. {valid_names(name, columns)}")
    return found


def unused_name(name: str, taken: Iterable[str], prefix: str) -> str:
    names = set(taken)
    while name in names:
        name = f"{prefix}.{name}"
    return name


def field_values(
    pieces: list[str], text: str, anything: str = ".", fixed: Mapping[str, str] | None = None
) -> list[dict[str, str]]:
    """The ways to read `text`: none, one, or two if it is ambiguous.

    `pieces` alternates regular expressions and field names, like the result of `FIELD.split`.
    """
    fields = list(dict.fromkeys(pieces[1::2]))
    parses: list[dict[str, str]] = []
    for repeat in ("+?", "+"):
        expression = pieces[0]
        for field, after in zip(pieces[1::2], pieces[2::2], strict=True):
            group = f"field{fields.index(field)}"
            content = (fixed or {}).get(field, anything + repeat)
            seen = f"(?P<{group}>" in expression
            expression += (f"(?P={group})" if seen else f"(?P<{group}>{content})") + after
        if match := re.fullmatch(expression, text, re.DOTALL):
            parse = {field: match[f"field{index}"] for index, field in enumerate(fields)}
            parses += [parse] * (parse not in parses)
    return parses
