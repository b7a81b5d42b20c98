"""The verdict: a list of checks, and a conditional paragraph for a paper. It gives no score."""

from typing import Annotated

import numpy as np

from ranklens import phrases
from ranklens.analyses.checks import Outcome
from ranklens.analyses.headline import headline, where_it_loses
from ranklens.analyses.recipe_words import metrics_in_words, weights_in_words
from ranklens.analyses.results import Names, Result, Table, columns
from ranklens.core.stages.choices import CHOICES
from ranklens.engine import Pipeline

_SURVIVES = {
    "weights": "tilting the weights up to {min_tilt:g}-fold towards any rival",
    "scaling": "other scalings",
    "aggregation": "other ways of aggregating",
    "failures": "other ways of counting failed runs",
    "scenario_removal": "removing any one scenario",
    "metric_removal": "removing any one metric",
    "rival_removal": "removing any one rival",
    "replicate_noise": "the noise between replicates",
    "scenario_sampling": "the noise between scenarios",
}
_NOISE = ("replicate_noise", "scenario_sampling")


class Verdict(Result):
    text: str
    checks: Annotated[Table, columns(id=str, status=str, text=str, required=bool)]
    # Whether no required check fails.
    passed: bool
    # What the checks of noise found, as sentences.
    noise: Names


def verdict(pipeline: Pipeline, outcomes: dict[str, Outcome]) -> Verdict:
    labels, required = pipeline.bench.methods, pipeline.plan.checks.require
    rows = [
        {
            "id": name,
            "status": outcome.status,
            "text": phrases.sentence("; ".join(outcome.reasons), labels),
            "required": outcome.status != "not_applicable"
            if required is None
            else name in required,
        }
        for name, outcome in outcomes.items()
    ]
    failing = {name: each.reasons[0] for name, each in outcomes.items() if each.status == "fails"}
    holding = [
        _SURVIVES[name].format(min_tilt=pipeline.plan.checks.min_tilt)
        + ("" if each.exhaustive else " (as far as was searched)")
        for name, each in outcomes.items()
        if each.status == "holds"
    ]
    sentences = []
    if "failures" in failing:
        sentences.append(f"Failed runs qualify this result: {failing.pop('failures')}.")
    sentences.append(_conditional_claim(pipeline))
    if holding:
        sentences.append(f"The result survives {phrases.joined(holding)}.")
    if pipeline.tied:
        # Tied winners are never significantly apart, which needs no saying.
        failing = {name: why for name, why in failing.items() if name not in _NOISE}
    if failing:
        sentences.append(f"However, {'; '.join(failing.values())}.")
    if np.count_nonzero(pipeline.weights) > 1 or len(pipeline.bench.metrics) > 1:
        sentences.append(where_it_loses(pipeline))
    text = " ".join(sentences)
    return Verdict.model_validate(
        {
            "text": text,
            "checks": rows,
            "passed": not any(row["required"] and row["status"] == "fails" for row in rows),
            "noise": [
                row["text"]
                for row in rows
                if row["id"] in _NOISE and row["status"] != "not_applicable"
            ],
            "statements": [text],
        }
    )


def _conditional_claim(pipeline: Pipeline) -> str:
    recipe, n = pipeline.recipe, np.count_nonzero(pipeline.weights)
    basis = metrics_in_words(pipeline)
    if len(pipeline.bench.metrics) > 1:
        weights = weights_in_words("metric_weights", recipe.metric_weights)
        basis += f", combined by {CHOICES['combine'][recipe.combine].words} with {weights}"
    if n == 1:
        return f"In this one scenario, {headline(pipeline)}. The score is based on {basis}."
    weights = weights_in_words("scenario_weights", recipe.scenario_weights)
    return (
        f"Under these {n:,} scenarios and {weights}, {headline(pipeline)}. The score is "
        f"{CHOICES['pool'][recipe.pool].words} over scenarios, based on {basis}."
    )
