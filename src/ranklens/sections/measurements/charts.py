"""The figures of a simulation study: a nested loop plot, and estimates with their intervals."""

from collections.abc import Sequence
from statistics import NormalDist

import polars as pl

from ranklens.report import failures, views
from ranklens.report.charts.style import (
    FAINT,
    GREY,
    INK,
    LINE_HEIGHT,
    Chart,
    Spec,
    category,
    chart,
    coloured_methods,
    layer,
    method_colours,
    method_legend,
    pixels,
    quantity,
    row_height,
)
from ranklens.report.lettering import in_place, wrapped
from ranklens.report.selection import aim, measured_cells, methods_note
from ranklens.results import MetricUsed, RankingRecord
from ranklens.sections.measurements.result import Factor
from ranklens.text import phrases
from ranklens.text.labels import as_number

_MOST_METHODS, _MOST_METRICS = 8, 4
_MOST_STEPS, _MOST_INTERVALS = 240, 100
_LOOP_WIDTH, _STAIR_HEIGHT = 480, 16


def _title(metric: MetricUsed, width: int) -> list[str]:
    return [*wrapped([metric.name], width)[0], f"({aim(metric)})"]


def _target(metric: MetricUsed, channel: str, scale: Spec) -> list[Spec]:
    if isinstance(metric.better, str):
        return []
    line = layer([{"value": metric.better}], "rule", {channel: scale}, color=INK, strokeDash=[4, 3])
    return [line]


def _notes(result: RankingRecord, methods: list[str], metrics: Sequence[MetricUsed]) -> str:
    has_target = any(not isinstance(metric.better, str) for metric in metrics)
    return phrases.paragraph(
        "A dashed line is a target." if has_target else "",
        methods_note(result, methods),
        views.showing(len(metrics), result.shape.metrics, "metrics", "the first"),
    )


def nested_loop_chart(result: RankingRecord) -> Chart | None:
    """After Rücker and Schwarzer (2014)."""
    factors = list(result.measurements.factors) if result.measurements else []
    averaged = []
    while factors and len(_steps(factors)) > _MOST_STEPS:
        averaged.append(max(factors, key=lambda factor: len(factor.levels)))
        factors.remove(averaged[-1])
    if len(factors) < 2:
        return None
    methods, metrics = coloured_methods(result, _MOST_METHODS), result.metrics[:_MOST_METRICS]
    steps = _steps(factors)
    means = _by_step(result, factors, methods)
    x = quantity("step", None, domain=[0, len(steps)], nice=False) | {"axis": None}
    colour = method_legend(methods, method_colours(result))
    loops = [{"step": at} for at in range(1, len(steps)) if steps[at][0] != steps[at - 1][0]]
    dividers = layer(loops, "rule", {"x": x}, color=GREY, strokeWidth=0.5)
    panels = []
    for metric in metrics:
        points = means.filter(metric=metric.name).select("step", "method", "value").to_dicts()
        # A step is drawn from its point to the next, so the last one needs an end.
        points += [each | {"step": len(steps)} for each in points if each["step"] == len(steps) - 1]
        y = quantity("value", _title(metric, 22), {"tickCount": 4}, zero=False)
        style = {"interpolate": "step-after", "strokeWidth": 1.5 if len(steps) < 60 else 1}
        lines = layer(points, "line", {"x": x, "y": y, "color": colour}, **style)
        layers = [dividers, *_target(metric, "y", y), lines]
        panels.append({"layer": layers, "width": _LOOP_WIDTH, "height": 100 + 120 // len(metrics)})
    panels.append(_stairs(factors, steps, x))
    over = phrases.joined([in_place(factor.name) for factor in averaged])
    legend, key = failures.marked_names(result, methods, 64)
    caption = phrases.paragraph(
        "A nested loop plot: each method's result in every combination of the factors, whose "
        "levels the grey stairs give.",
        f"Each step is a mean over {over}." if over else "",
        key,
        _notes(result, methods, metrics),
    )
    return chart(caption, {"vconcat": panels, "spacing": 16}, method=legend)


def _steps(factors: list[Factor]) -> list[tuple[int, ...]]:
    """The combinations of levels that occur, with the first factor changing slowest."""
    return sorted(set(zip(*(factor.level_of for factor in factors), strict=True)))


def _by_step(result: RankingRecord, factors: list[Factor], methods: list[str]) -> pl.DataFrame:
    position = {levels: at for at, levels in enumerate(_steps(factors))}
    of_scenarios = zip(*(factor.level_of for factor in factors), strict=True)
    step_of = dict(zip(result.scenario_weights, map(position.get, of_scenarios), strict=True))
    cells = measured_cells(result).filter(pl.col("method").is_in(methods))
    numbered = cells.with_columns(
        step=pl.col("scenario").replace_strict(step_of),
        method=pl.col("method").replace_strict(methods, range(len(methods))),
    )
    means = numbered.group_by("metric", "method", "step").agg(pl.col("value").mean())
    # The leader is drawn last, on top.
    return means.sort("method", "step", descending=[True, False])


def _stairs(factors: list[Factor], steps: list[tuple[int, ...]], x: Spec) -> Spec:
    texts = [f"{in_place(each.name)}: {_levels(each)}" for each in factors]
    points, labels, top = [], [], 0.0
    for index, lines in enumerate(wrapped(texts, 76)):
        labels.append({"y": top + LINE_HEIGHT / 2, "text": lines})
        bottom = top + LINE_HEIGHT * len(lines) + 3 + _STAIR_HEIGHT
        rise = _STAIR_HEIGHT / (len(factors[index].levels) - 1)
        for at, levels in enumerate([*steps, steps[-1]]):
            points.append({"step": at, "y": bottom - rise * levels[index], "factor": index})
        top = bottom + 8
    along = {"x": x, "y": pixels("y"), "detail": {"field": "factor"}}
    layers = [
        layer(points, "line", along, interpolate="step-after", color=GREY, strokeWidth=1),
        layer(labels, "text", {"y": pixels("y"), "text": {"field": "text"}}, x=0, align="left"),
    ]
    return {"layer": layers, "width": _LOOP_WIDTH, "height": top}


def _levels(factor: Factor) -> str:
    numbers = [number for number in map(as_number, factor.levels) if number is not None]
    levels = [in_place(level) for level in factor.levels]
    if len(set(numbers)) == len(levels):
        levels = phrases.numbers_apart(numbers, 3)
    return ", ".join(levels if len(levels) <= 12 else [*levels[:3], "…", levels[-1]])


def estimates_chart(result: RankingRecord) -> Chart | None:
    """For a fixed design, or reported errors, where each scenario's estimates have room."""
    about, scenarios = result.measurements, list(result.scenario_weights)
    methods, metrics = coloured_methods(result, _MOST_METHODS), result.metrics[:_MOST_METRICS]
    if about is None or about.noise.is_empty() or len(scenarios) * len(methods) > _MOST_INTERVALS:
        return None
    if not about.monte_carlo and result.shape.replicates > 1:
        return None
    reach = NormalDist().inv_cdf((1 + about.level) / 2)
    cells = measured_cells(result).filter(pl.col("method").is_in(methods))
    numbered = cells.select(
        "metric",
        "value",
        low=pl.col("value") - reach * pl.col("se"),
        high=pl.col("value") + reach * pl.col("se"),
        scenario=pl.col("scenario").replace_strict(scenarios, range(len(scenarios))),
        method=pl.col("method").replace_strict(methods, range(len(methods))),
    )
    names = wrapped(scenarios if len(scenarios) > 1 else [""], 18)
    height = len(scenarios) * max(row_height(names), 8 + (6 + 12 // len(scenarios)) * len(methods))
    rows = {"scale": {"domain": list(range(len(scenarios))), "padding": 0}}
    colour = method_legend(methods, method_colours(result))
    offset = {"field": "method", "type": "ordinal", "scale": {"paddingOuter": 0.6}}
    stripes = [{"scenario": at} for at in range(1, len(scenarios), 2)]
    panels: list[Spec] = []
    for metric in metrics:
        points = numbered.filter(metric=metric.name).drop("metric").to_dicts()
        y = category("scenario", labels=not panels) | rows
        x = quantity("value", _title(metric, 20), {"tickCount": 3}, zero=False, padding=5)
        at = {"y": y, "yOffset": offset, "color": colour}
        layers = [
            layer(stripes, "rect", {"y": y}, color=FAINT, opacity=0.5),
            *_target(metric, "x", x),
            layer(points, "rule", at | {"x": x | {"field": "low"}, "x2": {"field": "high"}}),
            layer(points, "circle", at | {"x": x}, size=26, opacity=1),
        ]
        panels.append({"layer": layers, "width": max(115, 400 // len(metrics)), "height": height})
    errors = "Monte Carlo errors" if result.shape.replicates > 1 else "reported errors"
    legend, key = failures.marked_names(result, methods, 64)
    caption = phrases.paragraph(
        f"Each estimate, with {reach:.3g} {errors} on either side: a normal "
        f"{phrases.percent(about.level)} interval.",
        key,
        _notes(result, methods, metrics),
    )
    spec = {"hconcat": panels, "spacing": 16}
    return chart(caption, spec, method=legend, scenario=names)
