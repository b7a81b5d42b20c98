"""Anchors and penalties that the plan names instead of giving a number."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ranklens.benchmark.metrics import Metric
from ranklens.core.arrays import Floats, average, highest
from ranklens.errors import InputError, valid_names
from ranklens.findings import Finding, warning
from ranklens.text import phrases
from ranklens.text.labels import as_number
from ranklens.text.mentions import setting


@dataclass(frozen=True)
class Named:
    """What a name can mean: a method, with its runs (scenario, metric, replicate), or a trait."""

    scenarios: Sequence[str]
    runs: Mapping[str, Floats]
    traits: Mapping[str, Sequence[str | None]]

    def by_scenario(self, place: str, name: float | str, metric: int) -> Floats:
        """A method stands for the mean of its successful runs. NaN where there is no value."""
        if not isinstance(name, str):
            return np.full(len(self.scenarios), name)
        if name in self.runs and name in self.traits:
            raise InputError(f"{place}: {name!r} is both a method and a column. Rename one.")
        if name in self.runs:
            return average(self.runs[name][:, metric])[:, 0]
        if name not in self.traits:
            known = valid_names(name, [*self.traits, *self.runs])
            raise InputError(
                f"{place}: {name!r} is no number, method or column with one value per scenario. "
                f"{known}"
            )
        return np.array([as_number(text) for text in self.traits[name]], dtype=float)


def anchor_values(
    named: Named, specs: Sequence[Metric], runs: Floats
) -> tuple[Floats, list[Finding]]:
    """(2, scenario, metric): the low and the high anchor. `runs` are the ranked methods'."""
    values, findings = np.full((2, len(named.scenarios), len(specs)), np.nan), []
    for k, metric in enumerate(specs):
        if metric.anchors is None:
            continue
        place = f"{setting('anchors')}, metric {metric.name!r}"
        low, high = values[:, :, k] = [named.by_scenario(place, end, k) for end in metric.anchors]
        measured = np.asarray(~np.isnan(runs[:, :, k]).all(axis=(0, 2)))
        for end, numbers in zip(metric.anchors, (low, high), strict=True):
            if (lacking := np.isnan(numbers) & measured).any():
                scenario = named.scenarios[int(lacking.argmax())]
                raise InputError(
                    f"{place}: {end!r} has no number in scenario {scenario!r}. Give it one."
                )
        findings += _check_order(
            place, metric, np.where(measured, high - low, np.nan), named.scenarios
        )
    return values, findings


def _check_order(
    place: str, metric: Metric, spans: Floats, scenarios: Sequence[str]
) -> list[Finding]:
    low, high = metric.anchors or ("", "")
    if (spans == 0).any():
        scenario = scenarios[int((spans == 0).argmax())]
        raise InputError(
            f"{place}: {low!r} and {high!r} are equal in scenario {scenario!r}, so they set no "
            f"scale. Leave it out with {setting('where')}, or choose other anchors."
        )
    backwards = [scenarios[index] for index in np.flatnonzero(spans < 0).tolist()]
    if len(backwards) >= (spans > 0).sum() and backwards:
        raise InputError(
            f"{place}: {low!r} is above {high!r} in {len(backwards)} of the scenarios, which would "
            "turn the ranking round. Give the lower one first, whichever direction is better."
        )
    message = (
        f"The anchor {low} is above {high} in {phrases.named('scenario', backwards)}, so there a "
        f"better {metric.name} gets a worse score."
    )
    return [warning("anchors_reversed", message)] if backwards else []


def penalty_values(
    named: Named, specs: Sequence[Metric], runs: Floats, by_run: Floats | None
) -> Floats | None:
    """Shaped like `runs`, for the metrics whose penalty is a column, and NaN for the others.

    `by_run` holds that column as the reader found it. A run without a row takes the harshest
    penalty in its scenario.
    """
    if not any(isinstance(metric.penalty, str) for metric in specs):
        return None
    values = np.full(runs.shape, np.nan) if by_run is None else by_run.copy()
    for k, metric in enumerate(specs):
        if not isinstance(metric.penalty, str):
            continue
        place = f"{setting('penalty')}, metric {metric.name!r}"
        if metric.target is not None or metric.statistic:
            raise InputError(f"{place}: its runs are not filled one by one, so give a number.")
        own, sign = values[:, :, k], -1 if metric.better == "higher" else 1
        if np.isnan(own).all():
            own[:] = named.by_scenario(place, metric.penalty, k)[:, None]
        harshest = sign * highest(np.fmax.reduce(sign * own, axis=0))
        np.copyto(own, harshest, where=np.isnan(own))
    return values
