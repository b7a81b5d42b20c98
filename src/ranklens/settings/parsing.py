"""From what is typed after a flag to the value of its keyword."""

import re

from ranklens.errors import InputError

# lighteval writes a metric's parameters into its name, as in pass@k:k=1&n=4 or em:strip=True.
_WITH_PARAMETERS = re.compile(
    r"[^=]+@[kn]:[kn]=\d+|[^=]+:\w+=[^=&]+(&\w+=[^=&]+)+|[^=]+:\w+=(True|False)"
)


def groups(given: list[str]) -> list[str] | dict[str, list[str]]:
    """Traits, outermost first, or the globs of each named group."""
    pairs = [text.split("=", 1) for text in given if "=" in text]
    if not pairs:
        return given
    if len(pairs) < len(given):
        raise InputError("--groups takes either traits or NAME=GLOB, but not both.")
    globs: dict[str, list[str]] = {}
    for name, glob in pairs:
        globs.setdefault(name, []).append(glob)
    return globs


def comma_separated(given: list[str]) -> list[str]:
    return ",".join(given).split(",")


def one_or_several(given: list[str]) -> str | list[str]:
    return given[0] if len(given) == 1 else given


def count_or_name(text: str) -> int | str:
    return int(text) if text.isdecimal() else text


def traits_on(given: list[str]) -> dict[str, str]:
    return dict(_pair("traits-on", text, "COLUMN=SIDE_COLUMN") for text in given)


def anchors(given: list[str]) -> dict[str, list[float | str]]:
    return dict(_values("anchors", text, "NAME=LOW:HIGH") for text in given)


def clip(given: list[str]) -> dict[str, bool]:
    return dict.fromkeys(given, True)


def penalty(given: list[str]) -> dict[str, float | str]:
    penalties = (_values("penalty", text, "NAME=VALUE") for text in given)
    return {name: value for name, (value,) in penalties}


def failed(given: list[str]) -> dict[str, list[float | str]]:
    by_metric: dict[str, list[float | str]] = {}
    for name, values in (_values("failed", text, "NAME=VALUE") for text in given):
        by_metric.setdefault(name, []).extend(values)
    return by_metric


def metrics(given: list[str]) -> dict[str, object]:
    return dict(map(_metric, given))


def _metric(text: str) -> tuple[str, str | float | dict[str, float | str] | None]:
    for comparison, key in (("<=", "at_most"), (">=", "at_least")):
        name, separator, bound = text.rpartition(comparison)
        if separator:
            return name.strip(), {key: _number_or_name(bound)}
    name, separator, direction = text.rpartition("=")
    if not separator or _WITH_PARAMETERS.fullmatch(text):
        return text, None
    return name, _number_or_name(direction)


def _number_or_name(text: str) -> float | str:
    try:
        return float(text)
    except ValueError:
        return text


def _pair(flag_name: str, text: str, form: str) -> tuple[str, str]:
    name, _, value = text.rpartition("=")
    if not name or not value:
        raise InputError(f"--{flag_name} {text!r}: write it as {form}.")
    return name, value


def _values(flag_name: str, text: str, form: str) -> tuple[str, list[float | str]]:
    name, value = _pair(flag_name, text, form)
    parts = value.split(":") if ":" in form else [value]
    if len(parts) != len(form.split(":")) or not all(parts):
        raise InputError(f"--{flag_name} {text!r}: write it as {form}.")
    return name, list(map(_number_or_name, parts))
