"""The one policy for a column or a label that may not be a result.

It is set aside if its values prove it derived, or if its whole name is beyond doubt. If it is
only suspect, the user is asked. A doubtful name alone never drops anything, and an answer is
suggested only where the other would make no sense.
"""

import re
import warnings
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ranklens.core.arrays import Floats
from ranklens.findings import Finding, warning
from ranklens.io.layout.proofs import derivation, is_ranking
from ranklens.io.names import likely_direction, words
from ranklens.text import phrases
from ranklens.text.mentions import setting

_SPREADS = r"sd|std|stdev|stddev|std dev|se|sem|stderr|ci"
_NAMES = {
    "total": r"((grand|macro|micro|weighted|overall) )?(average|avg|total|subtotal|overall)s?"
    r"( score)?|(average|avg|mean|friedman) rank|w t l|p[ -]?value",
    "summary": r"all( (data ?sets|tasks|methods|models))?|((geometric|final) )?(mean|median|sum"
    r"|geomean|gmean|score|rank|ranks|ranking|win|wins|win rate|elo|best|worst)( score| count)?",
    "statistic": rf"{_SPREADS}|min|max|minimum|maximum",
    "description": r"(.+ |#)?(params|parameters|tokens|dimensions?)( [kmb])?|model size|.+ id"
    r"|diff|difference|improvement|δ",
    "size": r"#.*|(n|num|no|number) .+|.+ (size|count|length|diff|difference|improvement|δ)",
    "partly_summary": r"(.+ )?(average|avg|mean|median|overall|total|rank|win rate|elo)( .+)?",
    "common_word": r"year|size|weights?|count|id|no|index|time|cost|price|date|epochs?|steps?"
    r"|lr|learning rate|weight decay|dropout",
}
_ANY_NAME = re.compile("|".join(f"(?P<{kind}>{rule})" for kind, rule in _NAMES.items()))
# A table has columns that describe its rows, but no such rows.
_DESCRIPTIONS = ("description", "size", "common_word")
_FAR = 10
# The values of each method, scenario or replicate.
Scores = Mapping[str, Floats]


@dataclass(frozen=True)
class Doubt:
    """`aside` needs no question. `out` and `in` are answers to suggest, and `open` has none."""

    action: Literal["aside", "out", "in", "open"]
    why: str
    # The statistic of the other results that it was proved to be.
    statistic: str = ""
    # The column whose error, or other statistic, it is.
    owner: str = ""

    @property
    def is_dropped(self) -> bool:
        """Whether the reading goes on without it, until the user has answered."""
        return self.action in ("aside", "out")


def name_kind(name: str) -> str:
    """What a name suggests, if anything. A hyphen makes one word, as in Total-Text or N-BEATS."""
    plain = " ".join(re.findall(r"(?:[^\W_]|[#@=-])+", re.sub(r"(?<=.)[(\[].*", "", name[:80])))
    if plain == "ALL":  # Acute lymphoblastic leukaemia is a well-known data set.
        return "statistic"
    match = _ANY_NAME.fullmatch(plain.lower())
    return match.lastgroup or "" if match else ""


def is_summary(name: str) -> bool:
    return name_kind(name) in ("total", "summary")


def _is_spread(name: str) -> bool:
    return bool(re.fullmatch(_SPREADS, words(name)))


def is_beyond_doubt(name: str, noun: str) -> bool:
    """A method may be an average of others, and a scenario the estimation of a mean."""
    kinds = {"scenario": ("total",), "replicate": ("total", "summary", "statistic")}
    return name_kind(name) in kinds.get(noun, ())


def row_doubts(scores: Scores, noun: str, keep: Collection[str]) -> dict[str, Doubt]:
    """Judge the methods or scenarios that label rows. Only their names can make them suspect."""
    suspects = {n: kind for n, kind in _suspects(scores, keep).items() if kind not in _DESCRIPTIONS}
    if len(suspects) in (0, len(scores)):
        return {}
    rest = _stacked(scores, [name for name in scores if name not in suspects])
    return _by_name(scores, suspects, rest, noun, in_columns=False)


def column_doubts(scores: Scores, noun: str, keep: Collection[str]) -> dict[str, Doubt]:
    """Judge columns by their names, and by how they compare with the others."""
    suspects = _suspects(scores, keep)
    if not (plain := [name for name in scores if name not in suspects]):
        # Methods may be called mean and max, but not time and cost, or max and stddev.
        describes = len(scores) > 1 and any(
            name_kind(name) in _DESCRIPTIONS
            or (name_kind(name) == "statistic" and (noun != "method" or _is_spread(name)))
            for name in scores
        )
        return dict.fromkeys(scores, Doubt("open", "has a doubtful name")) if describes else {}
    unlike = _unlike_the_rest(plain, _stacked(scores, plain))
    unlike |= _unnamed_summary(scores, [name for name in plain if name not in unlike])
    found = {name: doubt for name, doubt in unlike.items() if name not in keep}
    likely = [name for name in plain if name not in found or not found[name].is_dropped]
    rest = _stacked(scores, likely or plain)
    return found | _by_name(scores, suspects, rest, noun, in_columns=True)


def _suspects(names: Collection[str], keep: Collection[str]) -> dict[str, str]:
    """The doubtful names, each with its kind. A word that most names have is no sign."""
    kinds = {name: kind for name in names if name not in keep and (kind := name_kind(name))}
    others = {name: kind for name, kind in kinds.items() if kind != "partly_summary"}
    return others if len(kinds) - len(others) > len(names) - len(kinds) else kinds


def _stacked(scores: Scores, names: Iterable[str]) -> Floats:
    """A row for each name, with NaN for whatever is not finite."""
    values = np.array([scores[name].ravel() for name in names])
    return np.where(np.isfinite(values), values, np.nan)


def _unnamed_summary(scores: Scores, names: list[str]) -> dict[str, Doubt]:
    """A board's own average, under a name such as GLUE, stands first or last."""
    for name in (names[0], names[-1]) if len(names) > 3 else ():
        statistic, chance = derivation(
            scores[name], _stacked(scores, [n for n in names if n != name])
        )
        if statistic in ("mean", "sum") and chance < 1e-6:
            return {name: Doubt("aside", f"is the {statistic} of the others", statistic)}
    return {}


def _by_name(
    scores: Scores, suspects: Iterable[str], rest: Floats, noun: str, *, in_columns: bool
) -> dict[str, Doubt]:
    with warnings.catch_warnings(action="ignore"):
        found = {
            name: _judged(name, _stacked(scores, [name])[0], rest, noun, in_columns)
            for name in suspects
        }
    return {name: doubt for name, doubt in found.items() if doubt}


def _judged(name: str, own: Floats, rest: Floats, noun: str, in_columns: bool) -> Doubt | None:
    """None if the name is one that results have, and the values are like those of results."""
    kind = name_kind(name)
    statistic, chance = derivation(own, rest)
    # A fit that the name predicts needs less evidence than any other.
    predicted = is_summary(name) or (kind == "statistic" and statistic != "mean")
    if chance < (0.1 if predicted else 0.001):
        return Doubt("aside", f"is the {statistic} of the others", statistic)
    if is_beyond_doubt(name, noun):
        return Doubt("aside", "is named as a summary")
    if in_columns and is_ranking(own) and (len(own) > 2 or not _whole(rest)):
        return Doubt("aside", "only numbers the rows")

    low, high, middle = np.nanmin(rest), np.nanmax(rest), np.nanmedian(own)
    in_range = min(low, low / 3) <= middle <= max(high, 3 * high)
    is_count = _whole(own) and not _whole(rest)
    # Methods are called mean, Best or Moving average, and data sets SD or mean_shift.
    usual_name = noun == "method" or (not in_columns and (kind == "statistic" or "_" in name))
    usual_name = usual_name and kind not in ("total", "description", "size") and name != "All"
    if usual_name and in_range and not is_count and not statistic:
        return None
    # An average of any kind lies among what it averages.
    outside = (own < np.nanmin(rest, 0)) | (own > np.nanmax(rest, 0))
    if not in_columns and in_range and outside.any() and re.search("(?i)mean|median|average", name):
        return Doubt("in", "is named like an average, but is none")
    if kind in ("statistic", "common_word") or (usual_name and chance > 0.3):
        is_spread = kind == "statistic" and middle < low / 3 and not in_columns
        is_place = is_count and any(map(is_summary, words(name).split()))
        return Doubt("out" if is_spread or is_place else "open", "has a name that results may have")
    # Median income and Number of patents are indicators, and a mean beside its parts is the score.
    is_indicator = kind in ("size", "partly_summary") and not _only_summary_words(name)
    is_score = in_columns and outside.mean() > 0.5 and re.search("(?i)mean|median|score", name)
    is_open = is_indicator or (is_score and not re.search("(?i)rank|win|elo", name))
    return Doubt("open" if is_open else "out", "is not named like a result")


def _only_summary_words(name: str) -> bool:
    """As in Mean win rate or Average accuracy."""
    rest = [word for word in words(name).split() if word != "rate" and not is_summary(word)]
    return not rest or likely_direction(" ".join(rest)) is not None


def _unlike_the_rest(names: list[str], values: Floats) -> dict[str, Doubt]:
    """The columns of another kind or magnitude than most."""
    whole = np.array([_whole(own) for own in values])
    odd_kind = whole & (2 * whole.sum() <= len(whole))
    with warnings.catch_warnings(action="ignore"):
        sizes = np.nanmedian(np.abs(values), axis=1)
        typical = np.nanmedian(sizes[~odd_kind])
        usual = ~odd_kind & (typical / 3 <= sizes) & (sizes <= 3 * typical)
        # Scenarios may differ in size, if two thirds of them do not share one.
        if 3 * usual.sum() < 2 * (~odd_kind).sum():
            usual = ~odd_kind
        low, high = np.nanmin(values[usual]), np.nanmax(values[usual])
    # Shares and percentages have an upper end.
    ceiling = next((top for top in (1, 100) if low >= 0 and high <= top), np.inf)
    found = {}
    for at in np.flatnonzero(~usual & ~np.isnan(sizes)):
        name, own, size = names[at], values[at], sizes[at]
        in_range = low - 2 * abs(low) / 3 <= np.nanmedian(own) <= min(ceiling, high + 2 * abs(high))
        is_share_among_percents = np.nanmax(own) <= 1 and low > _FAR
        if odd_kind[at] and len(own) > 3 and is_ranking(own):
            found[name] = Doubt("aside", "only numbers the rows")
        elif odd_kind[at] and len(own) > (4 if in_range else 1):
            found[name] = Doubt("open", "alone holds whole numbers")
        elif size > max(ceiling, _FAR * typical) or is_share_among_percents:
            found[name] = Doubt("open", f"is near {size:.3g}, and the rest near {typical:.3g}")
    return found


def _whole(values: Floats) -> bool:
    return not (values % 1 > 0).any()


def set_aside(found: Mapping[str, Doubt], noun: str) -> list[Finding]:
    """The finding on those that need no question."""
    if not (reasons := {name: each.why for name, each in found.items() if each.action == "aside"}):
        return []
    listed = phrases.listing((f"{name!r} {why}" for name, why in reasons.items()), 12)
    keep = setting("keep", next(iter(reasons)))
    fact = f"Not read as {noun}s: {listed}."
    return [warning("summary_set_aside", fact, f"To keep one, add {keep}.")]
