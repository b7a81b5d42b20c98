"""The facts about a ranking and its claim that any sentence may refer to."""

from dataclasses import dataclass, field
from typing import Any

from ranklens.benchmark import Metric
from ranklens.core.stages.pooling import POOLS
from ranklens.engine import Board, Claim
from ranklens.plan import Plan, Recipe
from ranklens.records.base import Names
from ranklens.sections.verdict.result import ClaimMade
from ranklens.text.nouns import Nouns


@dataclass(frozen=True)
class Defeats:
    """Where the subject loses in a table."""

    # In how many scenarios enough rivals are better to break the claim,
    # and in how many the subject has no result.
    beaten: int = 0
    skipped: int = 0
    # The scenarios in which it ranks lowest, each with the method that is best there.
    lowest: tuple[tuple[str, str], ...] = ()
    # If only one scenario counts, the metrics on which a rival is better.
    metrics: Names = ()


@dataclass(frozen=True)
class Context:
    plan: Plan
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
    # What to state beside a witness, so that nothing else changes with it.
    witness_settings: dict[str, str | int]
    nouns: Nouns = field(default_factory=Nouns)

    # Of a table. Votes have no scenarios, metrics or replicates.
    recipe: Recipe = field(default_factory=Recipe)
    defeats: Defeats = field(default_factory=Defeats)
    metrics: tuple[Metric, ...] = ()
    scales: Names = ()
    n_scenarios: int = 0
    # The scenarios that have weight.
    n_counted: int = 0
    # The groups of the outermost level, if the recipe averages within groups.
    n_groups: int = 0
    n_replicates: int = 0
    n_failed_runs: int = 0

    # Of votes. A table has none.
    n_votes: int = 0
    # What the values of each stated or suspected column of clusters are, such as "prompt".
    cluster_nouns: Names = ()
    # The methods whose rating is finite only by an added tie.
    provisional: Names = ()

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

    def unit_of(self, over: str) -> str:
        """What this kind of noise is between."""
        return {"scenarios": self.unit, "replicates": self.nouns.replicate, "votes": "vote"}[over]

    @property
    def n_methods(self) -> int:
        return len(self.scores)

    @property
    def n_leaders(self) -> int:
        return min(self.n_methods, self.plan.audit.top)


def claim_made(board: Board, claim: Claim) -> ClaimMade:
    return ClaimMade(
        method=board.name(claim.subject),
        beats=board.names(claim.rivals) if claim.stated and board.plan.claim.beats else (),
        within=claim.within,
        stated=claim.stated,
        true=claim.true,
    )


def context_of_claim(board: Board, claim: Claim, **facts: Any) -> Context:
    """`facts` are the fields that depend on the kind of study."""
    scores = board.shown_scores[board.order]
    return Context(
        plan=board.plan,
        scores=dict(zip(board.names(board.order), scores.tolist(), strict=True)),
        winners=board.names(board.places == 1),
        claim=claim_made(board, claim),
        rank=int(board.places[claim.subject]),
        closest_rival=board.name(claim.closest_rival),
        tied=claim.tied,
        **facts,
    )


def parts_that_follow_the_ranking(board: Board, claim: Claim) -> dict[str, str | int]:
    """An unnamed subject is whoever wins, and a subject alone claims whichever rank it has."""
    stated = board.plan.claim
    if claim.stated and stated.method is None:
        return {"claim": board.name(claim.subject)}
    if claim.stated and not (stated.beats or stated.within):
        return {"within": claim.within}
    return {}
