"""The flags that say how to read the results."""

import re
from dataclasses import asdict, dataclass
from typing import Annotated, Any

from cyclopts import Parameter

from ranklens.cli.flags import Text, Texts, flag
from ranklens.errors import InputError

# lighteval writes a metric's parameters into its name, as in pass@k:k=1&n=4 or em:strip=True.
_WITH_PARAMETERS = re.compile(
    r"[^=]+@[kn]:[kn]=\d+|[^=]+:\w+=[^=&]+(&\w+=[^=&]+)+|[^=]+:\w+=(True|False)"
)


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class TableFlags:
    method: Annotated[Texts, flag("Table", "Column of methods. Repeat for a composite key.")] = None
    scenario: Annotated[Texts, flag("Table", "Column of scenarios. Repeatable.")] = None
    replicate: Annotated[Texts, flag("Table", "Column of replicates. Repeatable.")] = None
    replicate_rows: Annotated[
        bool, flag("Table", "Rows with the same keys are unpaired replicates.")
    ] = False
    latest: Annotated[bool, flag("Table", "Of a harness's repeated runs, keep the last.")] = False
    filters: Annotated[
        Texts,
        flag("Table", "The harness's filter, for tasks with several. Repeatable.", "--filter"),
    ] = None
    wide: Annotated[
        Text,
        flag("Table", "What the value columns are: methods, scenarios, replicates or metrics."),
    ] = None
    metric_column: Annotated[Text, flag("Table", "Column that names each row's metric.")] = None
    value_column: Annotated[Text, flag("Table", "Column that holds each row's value.")] = None
    split: Annotated[Text, flag("Table", "Keys in column names, as in {metric}_{scenario}.")] = None
    columns: Annotated[
        Texts, flag("Table", "The result columns: a name, a glob or FIRST..LAST. Repeatable.")
    ] = None
    pairs: Annotated[Text, flag("Table", "What 94.2/92.3 counts as: mean, first or second.")] = None
    percent: Annotated[
        Text, flag("Table", "Which shares are percents: all, or mixed (those above 1).")
    ] = None
    se: Annotated[Text, flag("Table", "Column of reported errors, or a pattern: {}_err.")] = None
    spread: Annotated[Text, flag("Table", "What those and a ± are: se, sd or ci95.")] = None
    runs: Annotated[Text, flag("Table", "The runs behind an sd: a number or a column.")] = None
    items: Annotated[Text, flag("Table", "Test items behind a share: a number or a column.")] = None
    where: Annotated[Texts, flag("Table", "Keep rows that pass, as in n<100. Repeatable.")] = None
    ignore_columns: Annotated[Texts, flag("Table", "Leave a column out.", "--ignore-column")] = None
    exclude_methods: Annotated[Texts, flag("Table", "Do not rank it.", "--exclude-method")] = None
    min_results: Annotated[
        float | None,
        flag("Table", "Set aside methods with fewer results. Below 1, a share of the most."),
    ] = None
    keep: Annotated[Texts, flag("Table", "A label that is a result, however it looks.")] = None
    failed_text: Annotated[Texts, flag("Table", "A word that marks a failed run.")] = None
    failed_where: Annotated[Texts, flag("Table", "Rows that pass failed, as in status!=ok.")] = None
    traits: Annotated[Text, flag("Table", "A side table with one row per scenario.")] = None
    traits_on: Annotated[Texts, flag("Table", "Its join: COLUMN=SIDE_COLUMN.")] = None
    encoding: Annotated[Text, flag("Table", "Text encoding, if not UTF-8.")] = None
    decimal: Annotated[Text, flag("Table", "The decimal mark: a point or a comma.")] = None
    sheet: Annotated[Text, flag("Table", "The sheet of a workbook.")] = None

    metrics: Annotated[
        Texts,
        flag(
            "Metrics",
            "NAME; NAME=lower, higher or a target; NAME<=X or NAME>=X. Repeatable.",
            "--metric",
        ),
    ] = None
    better: Annotated[Text, flag("Metrics", "lower or higher, for metrics without a card.")] = None
    anchors: Annotated[
        Texts, flag("Metrics", "NAME=LOW:HIGH, each a number, a column or a method.")
    ] = None
    clip: Annotated[Texts, flag("Metrics", "Clip this metric to its scaling range.")] = None
    references: Annotated[Texts, flag("Metrics", "A method to scale by.", "--reference")] = None
    penalty: Annotated[
        Texts, flag("Metrics", "What a failed run counts as: NAME=VALUE or NAME=COLUMN.")
    ] = None
    failed: Annotated[Texts, flag("Metrics", "A value that marks a failure: NAME=VALUE.")] = None

    def settings(self) -> dict[str, Any]:
        given = {name: value for name, value in asdict(self).items() if value}
        if self.min_results is not None:
            given["min_results"] = self.min_results
        if self.metrics:
            given["metrics"] = dict(map(_metric, self.metrics))
        for name, count in (("runs", self.runs), ("items", self.items)):
            if count and count.isdecimal():
                given[name] = int(count)
        if self.traits_on:
            given["traits_on"] = dict(
                _pair("traits-on", x, "COLUMN=SIDE_COLUMN") for x in self.traits_on
            )
        if self.anchors:
            given["anchors"] = dict(_values("anchors", x, "NAME=LOW:HIGH") for x in self.anchors)
        if self.clip:
            given["clip"] = dict.fromkeys(self.clip, True)
        if self.penalty:
            penalties = (_values("penalty", text, "NAME=VALUE") for text in self.penalty)
            given["penalty"] = {name: value for name, (value,) in penalties}
        if self.failed:
            given["failed"] = {}
            for name, values in (_values("failed", text, "NAME=VALUE") for text in self.failed):
                given["failed"].setdefault(name, []).extend(values)
        return given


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
