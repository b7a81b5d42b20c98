"""What the usual names of columns and labels mean, and patterns that hold `{fields}`."""

import re
from collections.abc import Collection, Iterable, Mapping

from ranklens.cards import Card, find_card
from ranklens.errors import InputError, valid_names
from ranklens.plan import Data

KEY_NAMES = {
    "method": ("method", "model", "algorithm", "estimator", "framework", "tool"),
    "scenario": ("scenario", "dataset", "task"),
    "replicate": ("replicate", "rep", "seed", "fold", "run", "iteration"),
    "metric": ("metric",),
}
VALUE_NAMES = ("value", "score")
FIELD = re.compile(r"\{([^{}/\\]+)\}")

_ROLES = {name: role for role, names in KEY_NAMES.items() for name in names}
_TOTAL = "average|averages|avg|total|totals|subtotal|overall"
_STATISTIC = f"{_TOTAL}|mean|median|sum|rank|ranks|ranking|wins|geomean|gmean|std|stdev|stddev|sd"
_QUALIFIER = "grand|macro|micro|weighted|geometric|geo|arithmetic|harmonic|all|final|no|of|friedman"
_SUMMARY = re.compile(rf"(({_QUALIFIER}) )*(({_STATISTIC}) ?)+(score|dev|all)?|w t l")
_TEST_ROW = re.compile(
    r"((friedman|wilcoxon|holm|nemenyi|t|test|adj|adjusted) )*p ?val(ue)?s?"
    r"|(1st|best|win) counts?|wins? (ties?|draws?) loss(es)?"
)
_AVERAGED = re.compile(r"(?:average|avg|mean|median|overall) (.+)|(.+) (?:average|avg|mean)")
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
_SIZE = re.compile(r"year|weights?|((n|num|model) )?(params|parameters|size)( [kmb]b?)?")
_COUNT = re.compile(
    r"[np]|id|no|index|(n|num|no|number)( of)? .+|.+ (size|id|count)"
    r"|n?(samples|rows|instances|features|classes)"
)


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


def is_summary(label: str) -> bool:
    """Whether a label reads like Average, Total or Mean rank."""
    without_note = re.sub(r"(?<=.)\(.*\)$", "", label)
    return _SUMMARY.fullmatch(words(without_note[:40])) is not None


def is_total(label: str) -> bool:
    """Whether a label is a summary that, unlike `mean` or `rank`, is no level of a factor."""
    return re.fullmatch(_TOTAL, words(label)) is not None


def is_size(name: str) -> bool:
    return name.startswith("#") or _SIZE.fullmatch(words(name)) is not None


def may_be_count(name: str) -> bool:
    """Whether a column is named like `n_rows`, as the method N-BEATS also is."""
    return _COUNT.fullmatch(words(name)) is not None


def is_summary_row(label: str) -> bool:
    """Whether a label is a summary, or reads like Mean accuracy or p-value."""
    plain = words(_UNIT.sub("", label[:60]) if label.endswith((")", "]")) else label[:60])
    averaged = _AVERAGED.fullmatch(plain)
    of_metric = averaged and find_card(averaged[1] or averaged[2])
    return bool(of_metric or _TEST_ROW.fullmatch(plain)) or is_summary(label)


def is_metric(name: str) -> bool:
    return find_card(name) is not None or folded(name) in (*VALUE_NAMES, "result")


def card_behind(name: str) -> Card | None:
    """The card that a header such as `Acc (%)`, `Time (s)` or `f1_mean` points to."""
    bare = _UNIT.sub("", name)
    return find_card(_WITH_A_UNIT.get(folded(bare), bare)) if bare != name else None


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
    readings: list[dict[str, str]] = []
    for repeat in ("+?", "+"):
        expression = pieces[0]
        for field, after in zip(pieces[1::2], pieces[2::2], strict=True):
            group = f"field{fields.index(field)}"
            content = (fixed or {}).get(field, anything + repeat)
            seen = f"(?P<{group}>" in expression
            expression += (f"(?P={group})" if seen else f"(?P<{group}>{content})") + after
        if match := re.fullmatch(expression, text, re.DOTALL):
            reading = {field: match[f"field{index}"] for index, field in enumerate(fields)}
            readings += [reading] * (reading not in readings)
    return readings
