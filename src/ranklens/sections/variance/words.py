"""Whether the choices or the data move the ranking."""

from collections.abc import Iterator

import polars as pl

from ranklens.context import Context
from ranklens.findings import Finding, info
from ranklens.records.base import Caveat, Statement
from ranklens.records.caveats import (
    CutDown,
    LevelsLeftOut,
    NothingToResample,
    OptionsLeftOut,
    ResamplesLeftOut,
)
from ranklens.sections.variance.result import Shares, Variance
from ranklens.text import phrases
from ranklens.wording.limits import cut_down

_FACTORS = {
    "missing": "the handling of failed runs",
    "summary": "the summary of replicates",
    "scale": "the scaling",
    "metric_weights": "the metric weights",
    "combine": "the rule that combines metrics",
    "scenario_weights": "the scenario weights",
    "pool": "the rule that pools scenarios",
    "ties": "the tie rule",
    "data": "resampling the data",
    "weighting": "the metric weights",
    "aggregation": "the rule that combines metrics",
    "dataset": "the scenario",
}


def of_variance(result: Variance, context: Context) -> Variance:
    overall, by_scenario = result.overall, result.by_scenario
    if overall:
        text = _overall(overall, result.resampled, context)
        overall = overall.saying([Statement("variance_overall", text, 3)])
    if by_scenario:
        sentence = Statement("variance_by_scenario", context.nouns.of(_by_scenario(by_scenario)), 3)
        by_scenario = by_scenario.saying([sentence])
    sentences = [each for part in (overall, by_scenario) if part for each in part.sentences]
    return result.saying(
        [*sentences, *_agreement(result, context.nouns.scenarios)],
        [_finding(caveat, context) for caveat in result.caveats],
        overall=overall,
        by_scenario=by_scenario,
    )


def _overall(split: Shares, resampled: str | None, context: Context) -> str:
    if split.interaction is None:
        varied = phrases.joined([_FACTORS[factor] for factor in split.levels], "or")
        return context.nouns.of(f"No method's rank moves with {varied}.")
    shares = {factor: share or 0.0 for factor, share in split.shares.items()}
    sources, mostly = {}, ""
    if "data" in shares:
        sources[f"resampling the {resampled}"] = shares.pop("data")
    if shares:
        top = max(shares, key=shares.__getitem__)
        mostly = f" (most of all {_FACTORS[top]})" if shares[top] > 0 and len(shares) > 1 else ""
        sources[f"the analyst's choices{mostly}"] = sum(shares.values())
    moves = f"A method's final rank moves by {split.rank_sd:.2f} places (SD)"
    if resampled is None:
        return context.nouns.of(
            f"{moves} with the analyst's choices{mostly}. What the data add is unknown, since they "
            "could not be resampled."
        )
    return context.nouns.of(f"{moves}: {_split(sources, split)}.")


def _split(sources: dict[str, float], split: Shares) -> str:
    if len(split.levels) > 1:
        sources = sources | {"combinations of these": split.interaction or 0.0}
    percents = phrases.percents_of_whole(list(sources.values()))
    return phrases.joined([f"{n} from {what}" for n, what in zip(percents, sources, strict=True)])


def _by_scenario(split: Shares) -> str:
    if split.interaction is None:
        return "Ranked one scenario at a time, no method's rank ever moves."
    words = dict(_FACTORS)
    if split.noise_reference is not None:
        words["dataset"] += f" (pure noise gives {split.noise_reference:.0%})"
    sources = {words[factor]: share or 0.0 for factor, share in split.shares.items()}
    return (
        f"Ranked one scenario at a time, ranks move by {split.rank_sd:.2f} places (SD): "
        f"{_split(sources, split)}."
    )


def _agreement(result: Variance, scenarios: str) -> Iterator[Statement]:
    if result.kendall_w is not None:
        yield Statement(
            "concordance",
            f"The {scenarios} agree on the order at Kendall's W = {result.kendall_w:.2f} (1 is "
            f"full agreement; chance gives {result.kendall_w_by_chance:.2g}).",
        )
    telling = result.by_trait.head(1).filter(pl.col("share") > pl.col("by_chance"))
    for trait, share, by_chance in telling.iter_rows():
        yield Statement(
            "variance_by_trait",
            f"Of the traits, {trait} explains most movement in rank between {scenarios}: "
            f"{phrases.percent(share)}, where chance gives {phrases.percent(by_chance)}.",
        )


def _finding(caveat: Caveat, context: Context) -> Finding:
    match caveat:
        case CutDown():
            return cut_down(caveat)
        case NothingToResample():
            return info(
                "no_resampling",
                f"There are no {context.plan.data.resample} to resample, so the overall variance "
                "has no data factor.",
            )
        case OptionsLeftOut(choice, options):
            return info(
                "level_dropped",
                f"The overall variance leaves out {choice} = {phrases.listing(options)}, which "
                "cannot run in every recipe.",
            )
        case ResamplesLeftOut(lost, tried):
            return info(
                "level_dropped",
                f"The overall variance leaves out {lost} of {tried} resamples, on which some "
                "recipe cannot run.",
            )
        case LevelsLeftOut(labels, refusal):
            return info(
                "level_dropped",
                f"The variance by scenario leaves out {phrases.listing(labels)}: {refusal}.",
            )
    raise NotImplementedError(caveat)
