"""The one policy for a column or a label that may not be a result.

It is set aside if its values prove it derived, or if its whole name is beyond doubt. If it is
only suspect, the user is asked. A doubtful name alone never drops anything.
"""

import re
import warnings
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ranklens import phrases
from ranklens.core.arrays import Floats
from ranklens.findings import Finding, warning
from ranklens.io.layout.proofs import derivation, is_ranking
from ranklens.mentions import setting

_NAMES = {
    "total": r"((grand|macro|micro|weighted|overall) )?(average|avg|total|subtotal|overall)s?"
    r"( score)?|(average|avg|mean|friedman) rank|w t l|p[ -]?value",
    "summary": r"all( (data ?sets|tasks|methods|models))?|((geometric|final) )?(mean|median|sum"
    r"|geomean|gmean|score|rank|ranks|ranking|win|wins|win rate|elo|best|worst)( score| count)?",
    "statistic": r"sd|std|stdev|std dev|se|sem|stderr|ci|min|max|minimum|maximum",
    "size": r"#.*|(n|num|no|number) .+|(.+ )?(params|parameters|tokens|dimensions?)( [kmb])?"
    r"|.+ (size|id|count|length)|(.+ )?(diff|difference|improvement|δ)",
    "partly_summary": r"(.+ )?(average|avg|mean|median|overall|total|rank|win rate|elo)( .+)?",
    "common_word": r"year|size|weights?|count|id|no|index|time|cost|price|date|epochs?|steps?",
}
_ANY_NAME = re.compile("|".join(f"(?P<{kind}>{rule})" for kind, rule in _NAMES.items()))
_FAR = 10


@dataclass(frozen=True)
class Doubt:
    """`aside` needs no question. Under `out` and `in`, that is the answer to suggest."""

    action: Literal["aside", "out", "in"]
    why: str


def name_kind(name: str) -> str:
    """What a name suggests, if anything. A hyphen makes one word, as in Total-Text or N-BEATS."""
    plain = " ".join(re.findall(r"(?:[^\W_]|[#@=-])+", re.sub(r"(?<=.)[(\[].*", "", name[:80])))
    if plain == "ALL":  # Acute lymphoblastic leukaemia is a well-known data set.
        return "statistic"
    match = _ANY_NAME.fullmatch(plain.lower())
    return match.lastgroup or "" if match else ""


def is_beyond_doubt(name: str, noun: str) -> bool:
    """A method may be an average of others, and a scenario the estimation of a mean."""
    kinds = {"scenario": ("total",), "replicate": ("total", "summary", "statistic")}
    return name_kind(name) in kinds.get(noun, ())


def doubts(
    names: Sequence[str], values: Floats, noun: str, keep: Collection[str], *, in_columns: bool
) -> dict[int, Doubt]:
    """Judge the methods, scenarios or replicates with these names. `values` has a row for each.

    Only columns mix results with other things, so the labels of rows are judged more kindly.
    """
    kinds = ["" if name in keep else name_kind(name) for name in names]
    if kinds.count("partly_summary") > kinds.count(""):
        kinds = [kind.replace("partly_summary", "") for kind in kinds]
    if not in_columns:
        kinds = ["" if kind in ("size", "common_word") else kind for kind in kinds]
    plain = [at for at, kind in enumerate(kinds) if not kind]
    if not plain and len(names) > 1 and {"size", "common_word"} & {*kinds}:
        return dict.fromkeys(range(len(names)), Doubt("in", "has a doubtful name"))
    if not plain or (len(plain) == len(names) and not in_columns):
        return {}
    values = np.where(np.isfinite(values), values, np.nan).reshape(len(names), -1)
    with warnings.catch_warnings(action="ignore"):
        found = _unlike_the_rest(values, plain) if in_columns else {}
        found = {at: doubt for at, doubt in found.items() if names[at] not in keep}
        results = [at for at in plain if at not in found]
        # A board's own average, under a name such as GLUE, stands first or last.
        for at in results[:: len(results) - 1] if in_columns and len(results) > 3 else ():
            statistic, chance = derivation(values[at], values[[r for r in results if r != at]])
            if statistic in ("mean", "sum") and chance < 1e-6 and names[at] not in keep:
                found[at] = Doubt("aside", f"is the {statistic} of the others")
                break
        rest = values[[at for at in plain if at not in found or found[at].action == "in"] or plain]
        for at, kind in enumerate(kinds):
            if kind and (doubt := _by_name(names[at], kind, values[at], rest, noun, in_columns)):
                found[at] = doubt
    return dict(sorted(found.items()))


def _by_name(
    name: str, kind: str, own: Floats, rest: Floats, noun: str, in_columns: bool
) -> Doubt | None:
    statistic, chance = derivation(own, rest)
    # A fit that the name predicts needs less evidence than any other.
    predicted = kind in ("total", "summary") or (kind == "statistic" and statistic != "mean")
    if statistic and chance < (0.1 if predicted else 0.001):
        return Doubt("aside", f"is the {statistic} of the others")
    if is_beyond_doubt(name, noun):
        return Doubt("aside", "is named as a summary")
    if in_columns and is_ranking(own) and (len(own) > 2 or not _whole(rest)):
        return Doubt("aside", "only numbers the rows")
    low, high, middle = np.nanmin(rest), np.nanmax(rest), np.nanmedian(own)
    alike = low / 3 <= middle <= 3 * high or low <= middle <= high
    # Methods are called mean, Best or Moving average, and data sets SD or mean_shift.
    may_be_named_so = noun == "method" or (not in_columns and (kind == "statistic" or "_" in name))
    is_result = may_be_named_so and kind not in ("total", "size") and name != "All"
    if is_result and not statistic and alike and (_whole(rest) or not _whole(own)):
        return None
    # An average of any kind lies among what it averages.
    outside = (own < np.nanmin(rest, 0)) | (own > np.nanmax(rest, 0))
    if not in_columns and alike and outside.any() and re.search("(?i)mean|median|average", name):
        return Doubt("in", "is named like an average, but is none")
    if kind in ("statistic", "common_word") or (is_result and chance > 0.3):
        foreign = (_whole(own) and not _whole(rest)) or (kind == "statistic" and middle < low / 3)
        return Doubt("out" if foreign else "in", "has a name that also describes results")
    return Doubt(
        "out", "is not named like a result" if kind == "size" else "is named like a summary"
    )


def _unlike_the_rest(values: Floats, plain: list[int]) -> dict[int, Doubt]:
    """The columns of another kind or magnitude. Scenarios may differ, if there is no usual size."""
    values = values[plain]
    sizes = np.nanmedian(np.abs(values), axis=1)
    whole = np.asarray(~(values % 1 > 0).any(1))
    usual = ~whole if 2 * whole.sum() <= len(whole) else np.ones_like(whole)
    typical = np.nanmedian(sizes[usual])
    core = usual & (sizes <= 3 * typical) & (3 * sizes >= typical)
    if 3 * core.sum() < 2 * usual.sum():
        core = usual
    low, high = np.nanmin(values[core]), np.nanmax(values[core])
    ceiling = next((top for top in (1, 100) if low >= 0 and high <= top), np.inf)
    found = {}
    for at in np.flatnonzero(~core).tolist():
        own, size = values[at], sizes[at]
        outside = (
            not low - 2 * abs(low) / 3 <= np.nanmedian(own) <= min(ceiling, high + 2 * abs(high))
        )
        if not usual[at] and len(own) > 3 and is_ranking(own):
            found[plain[at]] = Doubt("aside", "only numbers the rows")
        elif not usual[at] and len(own) > 1 and (outside or len(own) > 4):
            # A method may score 0 everywhere, or always reach the time limit.
            foreign = outside and np.nanmin(own) < np.nanmax(own)
            found[plain[at]] = Doubt("out" if foreign else "in", "alone holds whole numbers")
        elif size > max(ceiling, _FAR * typical) or (np.nanmax(own) <= 1 < _FAR < low):
            found[plain[at]] = Doubt("in", f"is near {size:.3g}, and the rest near {typical:.3g}")
    return found


def _whole(values: Floats) -> bool:
    return not (values % 1 > 0).any()


def set_aside(reasons: dict[str, str], noun: str) -> list[Finding]:
    """The finding on these labels, each with what it is."""
    if not reasons:
        return []
    listed = phrases.listing((f"{name!r} {why}" for name, why in reasons.items()), 12)
    keep = setting("keep", next(iter(reasons)))
    message = f"Not read as {noun}s: {listed}. To keep one, add {keep}."
    return [warning("summary_set_aside", message)]
