"""What the classical rank tests say."""

from collections.abc import Iterator

from ranklens.context import Context
from ranklens.findings import info
from ranklens.records.base import Names, Statement
from ranklens.sections.significance.result import Significance
from ranklens.text import phrases
from ranklens.wording.limits import cut_downs

_MOST_GROUPS = 3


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
    others = [group for group in result.groups if context.subject not in group]
    if others:
        yield Statement("wilcoxon_groups", _other_groups(others))
    n_pairs = context.n_methods * (context.n_methods - 1) // 2
    if n_pairs * 2.0 ** (1 - result.scenarios) > alpha:
        yield Statement(
            "wilcoxon_powerless",
            f"With {result.scenarios} scenarios and {phrases.count(n_pairs, 'pair')} of methods, "
            "those tests could not find a difference however large it was.",
        )
    for cycle in result.cycles[:2]:
        first, *later = map(phrases.short, cycle)
        chain = ", which beats ".join([*later, first])
        yield Statement("cycle", f"Majorities of scenarios go in a circle: {first} beats {chain}.")


def _wilcoxon(result: Significance, context: Context) -> str:
    subject, pairs = context.subject, result.pairs
    ahead = [better for better, worse in result.favoured if worse == subject]
    behind = [worse for better, worse in result.favoured if better == subject]
    undecided = [m for m in result.mean_ranks["method"] if m not in (subject, *ahead, *behind)]
    name, clauses = phrases.short(subject), []
    if ahead:
        clauses.append(f"the test favours {phrases.listing(ahead)} over {name}")
    if undecided:
        clauses.append(f"{name} cannot be told apart from {phrases.listing(undecided)}")
    if not clauses:
        rival = "rival" if len(result.mean_ranks) == context.n_methods else "other leader"
        clauses.append(f"the test favours {name} over every {rival}")
    clauses.append(
        f"{pairs['significant'].sum():,} of {phrases.count(len(pairs), 'pair')} differ (Wilcoxon "
        f"tests with Holm's correction, at {phrases.percent(1 - result.level)})"
    )
    return phrases.sentence("; ".join(clauses))


def _other_groups(groups: list[Names]) -> str:
    listed = [phrases.listing(group) for group in groups[:_MOST_GROUPS]]
    if len(groups) > _MOST_GROUPS:
        listed.append(f"the methods in {phrases.count(len(groups) - _MOST_GROUPS, 'more group')}")
    return f"Those tests find no difference between {'; nor between '.join(listed)}."
