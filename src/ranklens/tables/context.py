"""The facts about a table that any sentence may refer to."""

from ranklens.context import Context, context_of_claim
from ranklens.engine import Baseline, Claim
from ranklens.tables.defeats import defeats
from ranklens.tables.witnesses import witness_settings
from ranklens.text.nouns import Nouns


def context_of(baseline: Baseline, claim: Claim) -> Context:
    bench, declared = baseline.bench, baseline.pipeline
    partitions = declared.scenario_groups.partitions
    return context_of_claim(
        baseline,
        claim,
        recipe=declared.recipe,
        better="lower" if declared.score_sign > 0 else "higher",
        nouns=Nouns.from_columns(bench.source.keys),
        defeats=defeats(baseline, claim),
        metrics=bench.specs,
        scales=tuple(declared.scale_names),
        n_scenarios=len(bench.scenarios),
        n_counted=int(baseline.counted.sum()),
        n_groups=len({*partitions[0][baseline.counted]}) if partitions else 0,
        n_replicates=bench.n_replicates,
        n_failed_runs=int(bench.failed_runs.sum()),
        witness_settings=witness_settings(baseline, claim),
    )
