"""The verdict: the checks in words, and a conditional paragraph for a paper."""

from collections.abc import Iterator

import polars as pl

from ranklens import phrases
from ranklens.analyses.checks.analysis import NOISE_CHECKS, Judgement
from ranklens.analyses.context import Context
from ranklens.core.stages.choices import CHOICES
from ranklens.results import Statement, Verdict
from ranklens.results.audit import CHECK_RESULTS
from ranklens.wording.evidence import in_words
from ranklens.wording.ranking import first_place, where_it_loses
from ranklens.wording.recipes import metrics_in_words, weights_in_words

_SURVIVES = {
    "weights": "any tilt of the weights of less than {min_tilt:g}-fold",
    "scaling": "other scalings",
    "aggregation": "other ways of aggregating",
    "failures": "other ways of counting failed runs",
    "scenario_removal": "removing any one scenario",
    "metric_removal": "removing any one metric",
    "rival_removal": "removing any one rival",
    "replicate_noise": "the noise between replicates",
    "scenario_sampling": "the noise between scenarios",
}


def verdict(judgement: Judgement, context: Context) -> Verdict:
    clauses = {
        name: [in_words(each, context) for each in check.evidence]
        for name, check in judgement.checks.items()
    }
    checks = CHECK_RESULTS.of_rows(
        {
            "id": name,
            "status": check.status,
            "text": phrases.sentence("; ".join(clauses[name]), context.scores),
            "required": judgement.is_required(name),
            "outcome": judgement.outcome(name),
        }
        for name, check in judgement.checks.items()
    )
    sentences = tuple(_paragraph(judgement, clauses, context))
    text = " ".join(each.text for each in sentences)
    of_noise = checks.filter(pl.col("id").is_in(NOISE_CHECKS), pl.col("status") != "not_applicable")
    return Verdict(
        text=text,
        checks=checks,
        passed=judgement.passed,
        noise=tuple(of_noise["text"]),
        statements=(text,),
        sentences=sentences,
    )


def _paragraph(
    judgement: Judgement, clauses: dict[str, list[str]], context: Context
) -> Iterator[Statement]:
    checks = judgement.checks
    failing = {name: clauses[name][0] for name in checks if checks[name].status == "fails"}
    if "failures" in failing:
        yield Statement("failures", f"Failed runs qualify this result: {failing.pop('failures')}.")
    yield from _conditional_claim(context)
    holding = [
        _SURVIVES[name].format(min_tilt=context.plan.checks.min_tilt)
        + ("" if check.exhaustive else " (as far as was searched)")
        for name, check in checks.items()
        if check.status == "holds"
    ]
    if holding:
        yield Statement("survives", f"The result survives {phrases.joined(holding)}.")
    if context.level:
        # Tied winners are never significantly apart, which needs no saying.
        failing = {name: why for name, why in failing.items() if name not in NOISE_CHECKS}
    if failing:
        yield Statement("however", f"However, {'; '.join(failing.values())}.")
    if not judgement.noise_assessed:
        yield Statement("no_noise", "Noise was not assessed, so the lead may be chance.")
    if context.n_counted > 1 or len(context.metrics) > 1:
        yield Statement("defeats", where_it_loses(context))


def _conditional_claim(context: Context) -> Iterator[Statement]:
    recipe, n = context.recipe, context.n_counted
    basis = metrics_in_words(context)
    if len(context.metrics) > 1:
        weights = weights_in_words("metric_weights", recipe.metric_weights)
        basis += f", combined by {CHOICES['combine'][recipe.combine].words} with {weights}"
    scope, pooled = "In this one scenario", ""
    if n > 1:
        weights = weights_in_words("scenario_weights", recipe.scenario_weights)
        scope = f"Under these {n:,} scenarios and {weights}"
        pooled = f"{CHOICES['pool'][recipe.pool].words} over scenarios, "
    yield Statement("claim", f"{scope}, {first_place(context)}.", priority=0)
    yield Statement("basis", f"The score is {pooled}based on {basis}.")
