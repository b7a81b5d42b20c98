"""Would new replicates, or other scenarios like these, change the ranking?"""

from collections.abc import Iterator
from typing import Annotated, Literal

import numpy as np

from ranklens import phrases
from ranklens.analyses.noise import Noise, scenario_noise, tested_scores
from ranklens.analyses.replicate_noise import replicate_noise
from ranklens.analyses.results import Names, Result, Table, columns
from ranklens.core.arrays import Floats, divide
from ranklens.core.losses import TOLERANCE
from ranklens.core.stages.pooling import POOLS
from ranklens.core.stats.inference import rank_sets
from ranklens.engine import Pipeline
from ranklens.findings import Finding, info, warning

Over = Literal["replicates", "scenarios"]
_MOST_PAIRS = 4e6
_FEWEST_UNITS = 6


class RankSets(Result):
    level: float
    units: int
    estimator: Literal["jackknife", "bootstrap"]
    # Simultaneous: at `level`, all of them hold their method's true rank together.
    rank_sets: Annotated[Table, columns(method=str, low=int, high=int)]
    possible_winners: Names
    # One interval for each score, not simultaneous.
    intervals: Annotated[Table, columns(method=str, score=float, low=float, high=float)]
    # Unadjusted two-sided tests. The lead is in logs for a geometric mean.
    winner_tests: Annotated[Table, columns(rival=str, lead=float, se=float, p_value=float)]


class Uncertainty(Result):
    # Which of the two the plan treats as the sample.
    resample: Over
    replicates: RankSets | None
    scenarios: RankSets | None


def uncertainty(pipeline: Pipeline) -> Uncertainty:
    resample = pipeline.plan.data.resample
    replicates, scenarios = over_units(pipeline, "replicates"), over_units(pipeline, "scenarios")
    parts = [part for part in (scenarios, replicates) if part]
    parts = parts[::-1] if resample == "replicates" else parts
    return Uncertainty(
        resample=resample,
        replicates=replicates,
        scenarios=scenarios,
        statements=tuple(each for part in parts for each in part.statements),
        findings=tuple(each for part in parts for each in part.findings),
    )


def over_units(pipeline: Pipeline, over: Over) -> RankSets | None:
    """None if there are not two of these units."""
    n, level = len(pipeline.order), pipeline.plan.checks.level
    rows = pipeline.order[: pipeline.affordable(n, n, _MOST_PAIRS, pipeline.plan.audit.top)]
    noise = (scenario_noise if over == "scenarios" else replicate_noise)(pipeline, rows)
    if noise is None:
        return None
    scores = tested_scores(pipeline, pipeline.declared.combined)
    gaps, p = noise.gaps, noise.p
    low, high = rank_sets(gaps, p, rows, level)
    possible, rivals = pipeline.names(rows[low == 1]), pipeline.order[1:]
    fixed = over == "scenarios" and pipeline.plan.data.resample == "replicates"
    opening = "If the scenarios were a sample" if fixed else f"Given the noise between {over}"
    winner = pipeline.names(rows[:1])[0]
    if len(possible) == 1:
        answer = f"only {winner} can be first"
    else:
        answer = (
            f"{'at least ' if len(rows) < n else ''}{len(possible):,} methods could truly be first "
            f"({phrases.listing(possible)}), and {winner} could rank from 1 to {high[0]:,}"
        )
    statement = f"{opening}, {answer} ({phrases.percent(level)} confidence)."
    beaten = int((p[0] <= 1 - level).sum())
    if high[0] == n and beaten > n // 2:
        statement += (
            f" That must hold for {n * (n - 1) // 2:,} pairs at once; tested one by one, the "
            f"winner beats {beaten:,} of its {n - 1:,} rivals."
        )
    return RankSets.model_validate(
        {
            "level": level,
            "units": noise.n_units,
            "estimator": "bootstrap" if noise.resamples[1] else "jackknife",
            "rank_sets": {"method": pipeline.names(rows), "low": low, "high": high},
            "possible_winners": possible,
            "intervals": _intervals(pipeline, scores.value, noise),
            "winner_tests": {
                "rival": pipeline.names(rivals),
                "lead": gaps[0, rivals],
                "se": noise.se[0, rivals],
                "p_value": p[0, rivals],
            },
            "statements": [statement],
            "findings": [] if fixed else list(_caveats(pipeline, over, noise, len(rows))),
        }
    )


def _intervals(pipeline: Pipeline, scores: Floats, noise: Noise) -> dict[str, object]:
    from scipy.special import stdtrit

    recipe, order = pipeline.recipe, pipeline.order
    critical = stdtrit(noise.df, (1 + pipeline.plan.checks.level) / 2)
    reach = critical * np.hypot.reduce(noise.deviations, axis=0)
    sign = pipeline.score_sign(recipe)
    ends = sign * scores + np.array([[-1], [1]]) * reach
    if POOLS[recipe.pool].in_logs:
        ends = np.exp(np.minimum(ends, 700))
    return {
        "method": pipeline.names(order),
        "score": sign * pipeline.declared.scores.value[order],
        "low": ends[0, order],
        "high": ends[1, order],
    }


def _caveats(pipeline: Pipeline, over: Over, noise: Noise, n_rows: int) -> Iterator[Finding]:
    doubts = []
    if over == "scenarios":
        effective = round(1 / (pipeline.weights**2).sum(), 6)
        if noise.n_units < _FEWEST_UNITS:
            doubts.append(f"there are only {noise.n_units}")
        elif effective < _FEWEST_UNITS:
            doubts.append(f"uneven weights leave the worth of only {effective:.2g}")
        if not POOLS[pipeline.recipe.pool].linear:
            doubts.append(f"{pipeline.recipe.pool} is no mean, so its standard error is rough")
    else:
        n = pipeline.runs(pipeline.recipe.summary).n[pipeline.weights > 0, :, : len(pipeline.order)]
        if (typical := int(np.median(n[n > 0]))) < _FEWEST_UNITS:
            doubts.append(f"a typical cell has only {typical}")
        if single := int((n == 1).sum()):
            doubts.append(f"the noise of {phrases.count(single, 'cell')} with one run is not seen")
    if not noise.resamples[1] and _strongly_skewed(pipeline, noise):
        doubts.append("the differences between the leaders are strongly skewed")
    used, tried = noise.resamples
    if used < tried:
        doubts.append(f"the recipe cannot run on {tried - used} of {tried} resamples")
    if doubts:
        message = f"The confidence level over {over} is not guaranteed: {'; '.join(doubts)}."
        yield warning("level_not_guaranteed", message)
    if 0 < tried < pipeline.plan.audit.resamples:
        message = f"Standard errors over {over} use {tried} resamples."
        yield info("cut_down", f"{message} --full uses all {pipeline.plan.audit.resamples:,}.")
    if n_rows < len(pipeline.order):
        message = f"Rank sets over {over} cover the {n_rows:,} leading methods."
        yield info("cut_down", f"{message} --full covers all.")


def _strongly_skewed(pipeline: Pipeline, noise: Noise) -> bool:
    """For the runner-up or half the leaders, and with too few units to average it away."""
    gaps = noise.deviations[:, pipeline.leaders[1:]] - noise.deviations[:, pipeline.order[:1]]
    length = np.hypot.reduce(gaps, axis=0)
    varies = length > TOLERANCE * np.abs(pipeline.declared.scores.size[pipeline.leaders[1:]])
    of_mean = np.abs((divide(gaps, length, 0.0) ** 3).sum(0)) * varies
    strong = (of_mean * np.sqrt(noise.n_units) > 1.5) & (of_mean > 0.2)
    return bool(strong[0] or strong.mean() >= 0.5)
