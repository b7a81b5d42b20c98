"""What the noise between replicates or scenarios leaves open."""

from collections.abc import Iterator

from ranklens import phrases
from ranklens.analyses.context import Context
from ranklens.analyses.noise.analysis import Doubt
from ranklens.findings import Finding, warning
from ranklens.results import (
    RankSets,
    Statement,
    Uncertainty,
)
from ranklens.results.noise import Assumption
from ranklens.wording.limits import cut_downs


def of_uncertainty(result: Uncertainty, context: Context) -> Uncertainty:
    replicates = result.replicates and of_rank_sets(result.replicates, "replicates", context)
    scenarios = result.scenarios and of_rank_sets(result.scenarios, "scenarios", context)
    sample_first = (
        (replicates, scenarios) if result.resample == "replicates" else (scenarios, replicates)
    )
    parts = [part for part in sample_first if part]
    return result.saying(
        [each for part in parts for each in part.sentences],
        [each for part in parts for each in part.findings],
        replicates=replicates,
        scenarios=scenarios,
    )


def of_rank_sets(sets: RankSets, over: str, context: Context) -> RankSets:
    fixed_design = over == "scenarios" and context.plan.data.resample == "replicates"
    opening = (
        "If the scenarios were a sample" if fixed_design else f"Given the noise between {over}"
    )
    text = f"{opening}, {_possible_winners(sets, context)}"
    findings = [] if fixed_design else [*_doubts(sets, over, context), *cut_downs(sets.caveats)]
    return sets.saying([Statement(f"rank_sets_{over}", text)], findings)


def _possible_winners(sets: RankSets, context: Context) -> str:
    n, possible, subject = context.n_methods, sets.possible_winners, context.subject
    worst_rank = sets.rank_sets.filter(method=subject)["high"].item()
    if len(possible) == 1:
        answer = f"only {subject} can be first"
    else:
        answer = (
            f"{'at least ' if len(sets.rank_sets) < n else ''}{len(possible):,} methods could "
            f"truly be first ({phrases.listing(possible)}), and {subject} could "
            f"rank from 1 to {worst_rank:,}"
        )
    answer += f" ({phrases.percent(sets.level)} confidence)."
    beaten = int((sets.winner_tests["p_value"] <= 1 - sets.level).sum())
    if worst_rank == n and beaten > n // 2:
        answer += (
            f" That must hold for {n * (n - 1) // 2:,} pairs at once; tested one by one, the "
            f"winner beats {beaten:,} of its {n - 1:,} rivals."
        )
    return answer


def _doubts(sets: RankSets, over: str, context: Context) -> Iterator[Finding]:
    doubts = [_doubt(each, context) for each in sets.caveats if isinstance(each, Doubt)]
    if doubts:
        message = f"The confidence level over {over} is not guaranteed: {'; '.join(doubts)}."
        yield warning("level_not_guaranteed", message)


def _doubt(doubt: Doubt, context: Context) -> str:
    n = int(doubt.number)
    return {
        "few_units": f"there are only {n}",
        "uneven_weights": f"uneven weights leave the worth of only {doubt.number:.2g}",
        "no_mean": f"{context.recipe.pool} is no mean, so its standard error is rough",
        "few_runs": f"a typical cell has only {n}",
        "single_runs": f"the noise of {phrases.count(n, 'cell')} with one run is not seen",
        "skew": "the differences between the leaders are strongly skewed",
        "refusals": f"the recipe cannot run on {n} of {doubt.out_of} resamples",
    }[doubt.reason]


_ASSUMED: dict[Assumption, str] = {
    "sampled_scenarios": "taking the scenarios as an independent sample",
    "independent": "taking runs as independent",
    "reported_errors": "using the reported errors",
}
_ALLOWED_FOR: dict[Assumption, str] = {
    "shared": "replicates that recur across scenarios",
    "folds": "overlapping folds",
    "errors_move_together": "errors that move together across metrics",
    "noisy_distances": "the noise in distances from a target",
}


def assumptions(sets: RankSets) -> str:
    """What the tests assumed, as a few words to follow a comma. Empty if that was not stored."""
    assumed = set(sets.assumed)
    if assumed & {"shared", "folds"}:
        assumed.discard("independent")
    parts = [words for name, words in _ASSUMED.items() if name in assumed]
    if allowed := [words for name, words in _ALLOWED_FOR.items() if name in assumed]:
        parts.append(f"allowing for {' and for '.join(allowed)}")
    if "single_runs" in assumed:
        parts.append("taking a single run to be as noisy as the noisiest method's")
    return phrases.joined(parts)
