"""The facts about a ranking and its claim that any sentence may refer to."""

from dataclasses import dataclass

from ranklens.benchmark import Metric
from ranklens.core.stages.pooling import POOLS
from ranklens.engine import Baseline, Claim
from ranklens.plan import Plan, Recipe
from ranklens.records.base import Names
from ranklens.sections.verdict.result import ClaimMade
from ranklens.tables.defeats import Defeats, defeats
from ranklens.tables.witnesses import witness_settings
from ranklens.text.nouns import Nouns


@dataclass(frozen=True)
class Context:
    plan: Plan
    recipe: Recipe
    # Every method's score as it is shown, best first.
    scores: dict[str, float]
    better: str
    winners: Names
    claim: ClaimMade
    closest_rival: str
    # Whether that rival is level with the subject already.
    tied: bool
    # Where the subject ranks among all methods, a tie counting as its best place.
    rank: int
    nouns: Nouns
    defeats: Defeats
    metrics: tuple[Metric, ...]
    scales: Names
    n_scenarios: int
    # The scenarios that have weight.
    n_counted: int
    # The groups of the outermost level, if the recipe averages within groups.
    n_groups: int
    n_replicates: int
    n_failed_runs: int
    # What to state beside a witness, so that nothing else changes with it.
    witness_settings: dict[str, str | int]

    @property
    def subject(self) -> str:
        return self.claim.method

    @property
    def pool_matters(self) -> bool:
        """Whether a score is anything but the one scenario's own."""
        pool = POOLS[self.recipe.pool]
        return self.n_counted > 1 or pool.depends_on_rivals or pool.of_runs is not None

    @property
    def unit(self) -> str:
        """What the scenarios are sampled and removed as."""
        return "cluster" if self.plan.data.cluster_column else self.nouns.scenario

    @property
    def n_methods(self) -> int:
        return len(self.scores)

    @property
    def n_leaders(self) -> int:
        return min(self.n_methods, self.plan.audit.top)


def claim_made(baseline: Baseline, claim: Claim) -> ClaimMade:
    return ClaimMade(
        method=baseline.name(claim.subject),
        beats=baseline.names(claim.rivals) if claim.stated and baseline.plan.claim.beats else (),
        within=claim.within,
        stated=claim.stated,
        true=claim.true,
    )


def context_of(baseline: Baseline, claim: Claim) -> Context:
    bench, declared, order = baseline.bench, baseline.pipeline, baseline.order
    scores = baseline.shown_scores[order]
    partitions = declared.scenario_groups.partitions
    return Context(
        plan=baseline.plan,
        recipe=declared.recipe,
        scores=dict(zip(baseline.names(order), scores.tolist(), strict=True)),
        better="lower" if declared.score_sign > 0 else "higher",
        winners=baseline.names(baseline.places == 1),
        claim=claim_made(baseline, claim),
        rank=int(baseline.places[claim.subject]),
        nouns=Nouns.from_columns(bench.source.keys),
        closest_rival=baseline.name(claim.closest_rival),
        tied=claim.tied,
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
