"""How numbers and failed runs are written. Both polars and `re` read these expressions."""

import re

_EXPONENT = r"(?:[eE][+-]?[0-9]+)?"
_SPREAD = rf"(?:[0-9.,]+{_EXPONENT}|(?i:nan?))"
_BRACKETS = r"[(\[][\s±+\-−–,;%.eE0-9]*(?:[0-9]|(?i:nan?))[\s%]*[)\]]"
# The first group is the number. A percent sign, a spread or an interval may follow it.
NUMERAL = (
    rf"^\s*([+\-−–]?(?:[0-9][0-9.,'’ \u00a0\u2009\u202f]*?|[.,][0-9]+)(?:[eE][+\-−]?[0-9]+)?)\s*%?"
    rf"\s*(?:(?:±|\+/?-)\s*{_SPREAD}|{_BRACKETS})?\s*%?\s*$"
)
# The size of a spread: after ±, alone in brackets, or as the two ends of an interval.
PLUS_MINUS = rf"(?:±|\+/?-)\s*([0-9.,]+{_EXPONENT})"
BRACKETED = rf"[(\[]\s*([0-9]*[.,]?[0-9]+{_EXPONENT})\s*%?\s*[)\]]"
_END = rf"\s*([\-−]?[0-9]*[.,]?[0-9]+{_EXPONENT})\s*%?\s*"
INTERVAL = rf"[(\[]{_END}(?:[;–-]|,){_END}[)\]]"
PAIR = r"^\s*([\-−]?[0-9.,]+\s*%?)\s*/\s*([\-−]?[0-9.,]+\s*%?)\s*$"
FAILED = (
    r"^\s*(?i:|n/?a|n\.a\.?|[+-]?nan|null|none|nil|missing|<na>|#n/a|#div/0!|#num!|[-–—−]+|[?.])"
    r"\s*%?\s*(?:(?:±|\+/?-)\s*(?i:nan?)|\((?i:nan?)\))?\s*$"
)
INFINITE = r"^\s*[+\-−]?(?i:inf|infinity|∞)\s*$"
TRUE_OR_FALSE = r"^\s*(?i:true|false)\s*$"
# What a decimal point or comma makes of it depends on the rest of the file.
GROUPED_BY_POINT = r"^\s*[+\-−–]?[1-9][0-9]{0,2}\.[0-9]{3}(?:$|[^0-9eE.,])"
# What may stand around a score, as in **.95**, \textbf{.95}, .95a or 12 ms. `$1$2` is kept.
MARKS = (
    r"\\[a-zA-Z]+|</?[a-z]+>|[^\w.,\s()\[\]±%/:+-]|^_+|_+$|_\{|[¹²³ᵃᵇᶜ]"
    r"|([.,][0-9]+)\s*(?:[a-z]{1,4}|\(.*\))\s*$|([0-9])\s*(?:ms|s|sec|min|h)\s*$"
)
# Words that show a column to be one of results. Only `failed_text` makes them failed runs.
FAILURE_WORD = (
    r"^\W*(?i:oo[mt]|dn[fc]|[tm]le|t/o|time[d _-]*(?:out|limit)|out.of.(?:memory|time)"
    r"|fail(?:ed|ure)?|err(?:or)?|crash(?:ed)?|diverged|killed"
    r"|mem[ _-]?out|segfault|abort(?:ed)?|exception)\W*$"
)
# A cell that starts with a number, as 7B and 1h 5m do, but is no date.
NEARLY_A_NUMBER = r"^[\s<>~≈]*[0-9]*([.,][0-9]+|[0-9] ?[a-zA-Z%])"
LIST = r"^\s*\[.*\]\s*$"


def with_mark(mark: str) -> str:
    """Numbers whose decimal mark is `mark`, with any other mark between the thousands."""
    groups = rf"[1-9][0-9]{{0,2}}(?:[{'.' if mark == ',' else ','} ][0-9]{{3}})+"
    fraction = rf"(?:[{mark}][0-9]*)?"
    return rf"^[+-]?(?:[0-9]*{fraction}{_EXPONENT}|{groups}{fraction})$"


def is_numeral(cell: str) -> bool:
    return re.match(NUMERAL, cell) is not None
