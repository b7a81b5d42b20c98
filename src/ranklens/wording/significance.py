"""What the classical rank tests say."""

from collections.abc import Iterator

import polars as pl

from ranklens import phrases
from ranklens.analyses.context import Context
from ranklens.findings import info
from ranklens.results import (
    Significance,
    Statement,
)
from ranklens.wording.limits import cut_downs


def of_significance(result: Significance, context: Context) -> Significance:
    n = result.scenarios
    partly = f" They use the {n} scenarios that no method skips." if n < context.n_counted else ""
    equally = info(
        "tests_weigh_equally",
        "The Friedman and Wilcoxon tests weigh scenarios equally, whatever the recipe's weights, "
        f"and Wilcoxon's drops zero differences.{partly}",
    )
    return result.saying(_statements(result, context), [*cut_downs(result.caveats), equally])


def _statements(result: Significance, context: Context) -> Iterator[Statement]:
    p, alpha = result.friedman.p_value, 1 - result.level
    if p is None:
        text = "All methods tie in every scenario, so there is nothing to test."
        yield Statement("friedman", text)
        return
    outcome = "differ by more than chance" if p <= alpha else "could differ by chance"
    yield Statement(
        "friedman",
        f"The methods' ranks over {result.scenarios:,} scenarios {outcome} (Friedman test, "
        f"corrected for ties, {phrases.p_value(p)}).",
    )
    yield Statement("wilcoxon", _wilcoxon(result, context))
    n_pairs = context.n_methods * (context.n_methods - 1) // 2
    if n_pairs * 2.0 ** (1 - result.scenarios) > alpha:
        yield Statement(
            "wilcoxon_powerless",
            f"With {result.scenarios} scenarios and {phrases.count(n_pairs, 'pair')} of methods, "
            "those tests could not find a difference however large it was.",
        )
    for cycle in result.cycles[:2]:
        chain = ", which beats ".join([*cycle[1:], cycle[0]])
        yield Statement(
            "cycle", f"Majorities of scenarios go in a circle: {cycle[0]} beats {chain}."
        )


def _wilcoxon(result: Significance, context: Context) -> str:
    subject, pairs = context.subject, result.pairs
    own = pairs.filter((pl.col("a") == subject) | (pl.col("b") == subject))
    undecided = [
        b if a == subject else a for a, b in own.filter(significant=False).select("a", "b").rows()
    ]
    rival = "rival" if context.n_leaders == context.n_methods else "other leader"
    versus = (
        f"cannot be told apart from {phrases.listing(undecided)}"
        if undecided
        else f"differs from every {rival}"
    )
    return (
        f"{subject} {versus}; {pairs['significant'].sum():,} of "
        f"{phrases.count(len(pairs), 'pair')} differ (Wilcoxon tests with Holm's correction, "
        f"at {phrases.percent(1 - result.level)})."
    )
