"""Ratings from votes, and the changes that an audit makes to them, in words."""

from collections.abc import Mapping
from typing import Any

from ranklens.context import Context
from ranklens.text import phrases
from ranklens.text.nouns import cluster_noun

# Each completes `if ...`.
CHANGES = {
    "no_ties": "ties are left out",
    "equal_pairs": "every pair of methods counts equally",
    "equal_clusters": "every {cluster} counts equally",
    "side_advantage": "the first side's advantage is taken out",
    "no_side_advantage": "the first side's advantage is left in",
    "no_control": "{column} is not controlled for",
}


def vote_change_in_words(change: str, column: str) -> str:
    return CHANGES[change].format(cluster=cluster_noun(column), column=phrases.short(column))


def rating_in_words(context: Context) -> str:
    plan = context.plan
    controls = [*map(phrases.short, plan.recipe.control)]
    controls += ["the first side's advantage"] if plan.recipe.side_advantage else []
    weighted = f", weighted by {phrases.short(x)}" if (x := plan.data.vote_weights) else ""
    controlled = f", controlling for {phrases.joined(controls)}" if controls else ""
    return (
        f"The rating is the Bradley-Terry fit to the votes{weighted}{controlled}, in which a tie "
        "is half a win."
    )


def sharing_a_cluster(context: Context) -> str:
    return f"votes from the same {phrases.joined(context.cluster_nouns, 'or')}"


def record(row: Mapping[str, Any]) -> str:
    """Wins, losses and ties, as `6–3–1`."""
    return "–".join(f"{row[column]:,}" for column in ("wins", "losses", "ties"))
