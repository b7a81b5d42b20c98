"""Findings on what a ranking assumes, and on whatever its recipe filled in or left out."""

from collections.abc import Callable, Sequence

from ranklens.context import Context
from ranklens.core.stages.choices import CHOICES
from ranklens.findings import Finding, info, warning
from ranklens.records.base import Caveat
from ranklens.sections.ranking.compute.conditions import (
    FailedRuns,
    MetricsAbsent,
    OutsideRange,
    RankingCaveat,
    ScalesDiffer,
    ScenariosDropped,
    TraitShares,
)
from ranklens.text import phrases
from ranklens.text.mentions import setting
from ranklens.wording.recipes import weights_in_words

_SOURCES = {
    "stated": "as stated",
    "file": "as the files say",
    "card": "from its card",
    "definition": "by definition",
}
_DROPPED_WHERE = {
    "failure": "no run was completed by every method",
    "no weight": "every metric has weight zero",
}
# The severity, the fact, and for a warning what to do about it.
_CONDITIONS: dict[str, tuple[Callable[..., Finding], str, *tuple[str, ...]]] = {
    "power_under_null": (
        warning,
        "Where the truth is 0, power is the rate of false rejections, yet higher counts as better.",
        f"Leave those scenarios out with {setting('where')}.",
    ),
    "median_not_used": (
        info,
        "The median is not taken for {}: a rate of zeros and ones keeps its mean, and a "
        "simulation measure its own formula.",
    ),
    "errors_unused": (
        warning,
        "The reported errors are not used, since the pool takes single runs.",
    ),
    "comparable": (info, "Values are taken as comparable across scenarios."),
    "scale_assumed": (
        warning,
        "No scaling is stated for {}, so each scenario's best and worst method set the scale, "
        "and adding a method can reorder the others.",
        f"Fixed {setting('anchors')} avoid that.",
    ),
    "mean_of_ratios": (
        warning,
        "A mean of ratios depends on which method is the reference.",
        f"{setting('pool', 'geometric_mean')} does not.",
    ),
    "zscore_joins": (
        warning,
        "Beside an extreme outlier, zscore makes different values tie in {}.",
    ),
    "replicates_differ": (
        warning,
        "Other methods were run on replicates for which there is no row of {}.",
        f"{setting('missing', 'common')} compares all methods on the same ones.",
    ),
    "penalty_unused": (
        warning,
        "The stated penalties are not used, because runs of {} failed too and have none.",
        f"Add a {setting('penalty')} for each metric.",
    ),
    "provisional": (
        warning,
        "A record of only wins or only losses against some methods gives no finite rating, so a "
        "tie was added to that of {}. Such a rating is provisional.",
    ),
    "fill_suppliers": (
        info,
        "Failed runs took their values from {}, so the scores depend on those methods being "
        "present.",
    ),
}


def conditions(caveats: Sequence[Caveat], context: Context) -> list[Finding]:
    return [
        *(warning("departure", f"Off the plan: {each}") for each in context.plan.origin.departures),
        _directions(context),
        *(_finding(caveat, context) for caveat in caveats),
        info("tie_rule", phrases.sentence(CHOICES["ties"][context.recipe.ties].words)),
    ]


def _directions(context: Context) -> Finding:
    groups: dict[tuple[str, str], list[str]] = {}
    for metric in context.metrics:
        groups.setdefault((metric.direction, metric.direction_from), []).append(metric.name)
    parts = (
        f"{direction} for {phrases.listing(names, 8)} ({_SOURCES[source]})"
        for (direction, source), names in groups.items()
    )
    return info("direction", phrases.sentence("; ".join(parts)))


def _weights(choice: str, context: Context) -> Finding:
    noun, option = choice.removesuffix("_weights"), getattr(context.recipe, choice)
    if option == next(iter(CHOICES[choice])):
        return info("equal_weights", f"Equal {noun} weights are a choice, not a neutral default.")
    words = weights_in_words(choice, option)
    return info("stated_weights", f"The {noun}s get {words}, rescaled to sum to one.")


def _finding(caveat: Caveat, context: Context) -> Finding:
    match caveat:
        case RankingCaveat("scenario_weights" | "metric_weights" as choice):
            return _weights(choice, context)
        case RankingCaveat("scenario_set"):
            counted = phrases.count(context.n_counted, "scenario")
            return info("scenario_set", f"The ranking speaks only for the {counted} counted.")
        case RankingCaveat(code, labels):
            build, fact, *remedy = _CONDITIONS[code]
            return build(code, fact.format(phrases.listing(labels)), *remedy)
        case ScalesDiffer(scenarios, times, share):
            return warning(
                "scales_differ",
                f"The mean is decided by {len(scenarios)} of {context.n_counted} scenarios "
                f"({phrases.listing(scenarios)}): methods lie {phrases.number(times, 2)} times as "
                f"far apart there as in a typical other, which makes {phrases.percent(share)} of "
                "the weighted spread.",
                f"If that is not intended, choose another {setting('scale')} or {setting('pool')}.",
            )
        case TraitShares(trait, shares, as_stated):
            percents = phrases.percents_of_whole(list(shares.values()))
            parts = (
                f"{x} for {trait} = {phrases.short(level)}"
                for level, x in zip(shares, percents, strict=True)
            )
            message = f"The shares of the weight are {phrases.listing(parts, 8)}."
            if as_stated:
                return info("trait_shares", message)
            return warning(
                "trait_shares",
                f"{message} A trait's weight is that of each of its {context.nouns.scenarios}.",
                f"To weigh whole levels, use {setting('groups', trait)}.",
            )
        case OutsideRange(cells, metrics):
            where = f" of {phrases.listing(metrics)}" if len(context.metrics) > 1 else ""
            return warning(
                "outside_anchors",
                f"Scaled values below 0 or above 1 are not clipped, as in "
                f"{phrases.count(cells, 'result')}{where}.",
            )
        case ScenariosDropped(scenarios, because):
            return warning(
                "scenarios_dropped",
                f"The analysis leaves out {phrases.count(len(scenarios), 'scenario')} in which "
                f"{_DROPPED_WHERE[because]}: {phrases.listing(scenarios)}.",
            )
        case MetricsAbsent(by_metric):
            where = phrases.listing(
                f"{phrases.short(metric)} in {n}" for metric, n in by_metric.items()
            )
            return warning(
                "metric_absent",
                f"No method has {where} of the {context.n_scenarios} scenarios. The other metrics "
                "share the weight there.",
            )
        case FailedRuns(by_method, empty):
            who = phrases.listing(
                f"{phrases.short(method)} ({n})" for method, n in by_method.items()
            )
            wholly = f", leaving {phrases.count(empty, 'cell')} empty" if empty else ""
            return warning(
                "failed_runs",
                f"{phrases.count(sum(by_method.values()), 'run')} failed{wholly}: {who}. Here "
                f"{CHOICES['missing'][context.recipe.missing].words}.",
            )
    raise NotImplementedError(caveat)
