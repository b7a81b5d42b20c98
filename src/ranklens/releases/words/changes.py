"""Who came, left and moved, what was revised, and what that did to the lead."""

from collections.abc import Iterator
from math import isclose
from typing import Any

import polars as pl

from ranklens.records.base import Names, Statement
from ranklens.releases.result import ROUNDING, DiffRecord
from ranklens.text import phrases
from ranklens.text.nouns import Nouns

Row = dict[str, Any]


def results_were_revised(diff: DiffRecord) -> str:
    n = len(diff.revised)
    return f"{phrases.count(n, 'result')} {'was' if n == 1 else 'were'} revised"


def from_to(old: float, new: float) -> str:
    was, now = phrases.numbers_apart([old, new], 3)
    return f"from {was} to {now}"


def signed(change: float) -> str:
    return f"{'+' * (change > 0)}{phrases.number(change, 3)}"


def revision_in_words(row: Row, diff: DiffRecord) -> str:
    """Of `A's result on t3`, or `A's rmse on t3` where there are several metrics."""
    what = phrases.short(row["metric"]) if diff.has_several_metrics else "result"
    where = f" on {phrases.short(row['scenario'])}" if diff.has_several_scenarios else ""
    result = f"{phrases.short(row['method'])}'s {what}{where}"
    if row["new"] is None:
        return f"{result} is gone"
    if row["old"] is None:
        return f"{result} appeared"
    if isclose(row["old"], row["new"], rel_tol=ROUNDING):
        return f"{result} has the same value, from other runs"
    return f"{result} was revised {values_in_words(row, diff)}"


def values_in_words(row: Row, diff: DiffRecord) -> str:
    """Of a revised or worse result. It says so if a value is not that of all its runs."""
    values = from_to(row["old"], row["new"])
    if not any(diff.has_gaps(row["method"], row["scenario"], row["metric"])):
        return values
    return f"{values}, with failed runs {'filled in' if diff.filled else 'left out'}"


def newly_failed_runs(diff: DiffRecord, most: int) -> str:
    """A run that failed on several metrics is named once."""
    cells = diff.newly_failed.unique(["method", "scenario"], keep="first", maintain_order=True)

    def in_words(row: Row) -> str:
        where = f" on {phrases.short(row['scenario'])}" if diff.has_several_scenarios else ""
        now = f"{row['new_failed']:,} of {row['new_runs']:,}"
        before = f"{row['old_failed']:,} of {row['old_runs']:,}" if row["old_failed"] else "none"
        return f"{phrases.short(row['method'])}{where} ({now} failed, {before} before)"

    named = [in_words(row) for row in cells.head(most).iter_rows(named=True)]
    others = [phrases.count(len(cells) - most, "other result")] if len(cells) > most else []
    return f"Runs newly failed: {phrases.joined([*named, *others])}." if named else ""


def what_changed(diff: DiffRecord, nouns: Nouns) -> list[str]:
    """Short clauses, such as `2 tasks came`."""
    clauses = []
    for noun, turnover in (
        (nouns.method, diff.methods),
        (nouns.scenario, diff.scenarios),
        ("metric", diff.metrics),
    ):
        for verb, labels in (("came", turnover.came), ("left", turnover.left)):
            clauses += [f"{phrases.count(len(labels), noun)} {verb}"] * bool(labels)
    if len(diff.revised):
        clauses.append(results_were_revised(diff))
    elif len(diff.revised_votes):
        clauses.append("the votes changed")
    elif "revised" in diff.steps["step"]:
        clauses.append("the runs behind the results changed")
    return clauses + ["the recipe changed"] * ("recipe" in diff.steps["step"])


def changes(diff: DiffRecord, nouns: Nouns) -> Iterator[Statement]:
    for name, texts in (
        ("turnover", _turnover(diff, nouns)),
        ("revised", _revised(diff, nouns)),
        ("failed", filter(None, [newly_failed_runs(diff, 5)])),
        ("recipe", _recipe(diff)),
        ("moves", _moves(diff, nouns)),
        ("worse", _worse(diff, nouns)),
    ):
        yield from (Statement(name, text, 1) for text in texts)
    yield from _lead(diff, nouns)
    if diff.fail_on:
        yield Statement("gate", _gate(diff, nouns), 1)


def _gate(diff: DiffRecord, nouns: Nouns) -> str:
    worse = (diff.subject,) if diff.subject else methods_that_got_worse(diff)
    got_worse = f"{phrases.listing(worse)} got worse{extent_of_worse(diff, worse, nouns)}"
    nobody = f"{phrases.short(diff.subject)} is not" if diff.subject else f"no {nouns.method} is"
    if len(diff.moves) == 1:
        got_worse = f"{'a result' if len(diff.worse) == 1 else 'results'} got worse"
        nobody = "no result is"
    # What is said if the condition is met, and if it is not.
    words = {
        "worse": (got_worse, f"{nobody} clearly worse"),
        "winner": ("first place changed", "first place is unchanged"),
        "revised": ("results were revised", "no result was revised"),
    }
    reasons = phrases.joined([words[gate][diff.passed] for gate in diff.failed_on or diff.fail_on])
    return f"The gate {'passes' if diff.passed else 'fails'}: {reasons}."


def _turnover(diff: DiffRecord, nouns: Nouns) -> Iterator[str]:
    for verb, labels, column, tense in (
        ("came", diff.methods.came, "new_rank", "rank"),
        ("left", diff.methods.left, "old_rank", "was rank"),
    ):
        if labels:
            rank = dict(diff.moves.select("method", column).iter_rows())
            names = (
                f"{phrases.short(x)} ({tense} {rank[x]:g})" if diff.ranked else x for x in labels
            )
            yield f"{phrases.count(len(labels), nouns.method)} {verb}: {phrases.listing(names)}."
    if pairs := [f"{phrases.short(a)} to {phrases.short(b)}" for a, b in diff.renamed.iter_rows()]:
        yield f"Probably renamed, since the results are the same: {phrases.listing(pairs)}."
    for noun, turnover in ((nouns.scenario, diff.scenarios), ("metric", diff.metrics)):
        for verb, labels in (("came", turnover.came), ("left", turnover.left)):
            if labels:
                yield f"{phrases.count(len(labels), noun)} {verb}: {phrases.listing(labels)}."


def _revised(diff: DiffRecord, nouns: Nouns) -> Iterator[str]:
    revised, votes = diff.revised, diff.revised_votes
    if len(votes):
        n_pairs = len({frozenset(pair) for pair in votes.select("method", "rival").iter_rows()})
        net = round((votes["new"] - votes["old"]).sum())
        more = f"{abs(net):,} {'more' if net > 0 else 'fewer'}" if net else "as many"
        pairs = phrases.count(n_pairs, "pair")
        yield f"The votes changed for {pairs} of shared {nouns.methods}. There are {more} in all."
    if len(revised) == 1:
        yield f"{revision_in_words(revised.row(0, named=True), diff)}."
    if len(revised) < 2:
        return
    old, new, improved = revised["old"], revised["new"], revised["improved"]
    kinds = {
        "better": improved.sum(),
        "worse": (~improved).sum(),
        "as good": (improved.is_null() & old.is_not_null() & new.is_not_null()).sum(),
        "added": old.null_count(),
        "gone": new.null_count(),
    }
    tally = phrases.joined([f"{n:,} {kind}" for kind, n in kinds.items() if n])
    counts = revised.group_by("method").len().sort(-pl.col("len").cast(int), "method")
    whose = phrases.listing(f"{phrases.short(name)} ({n:,})" for name, n in counts.iter_rows())
    of_whom = f" By {nouns.method}: {whose}." if len(diff.moves) > 1 else ""
    yield f"{results_were_revised(diff)}: {tally}.{of_whom}"


def _recipe(diff: DiffRecord) -> Iterator[str]:
    if "recipe" in diff.steps["step"]:
        fresh = [text for text in diff.new.recipe_words if text not in diff.old.recipe_words]
        now = [f"In the new release: {' '.join(fresh)}"] * bool(fresh)
        yield " ".join(["The recipe or its weights changed.", *now])


def _moves(diff: DiffRecord, nouns: Nouns) -> Iterator[str]:
    shared = diff.moves.drop_nulls(["old_among_shared", "new_among_shared"])
    if len(shared) < 2 or not what_changed(diff, nouns):
        return
    rise = pl.col("old_among_shared") - pl.col("new_among_shared")
    moved = shared.filter(rise != 0).sort(-rise.abs(), "new_among_shared", "method")
    are_all = len(shared) == len(diff.moves)
    who = f"the {len(shared):,} {'' if are_all else 'shared '}{nouns.methods}"
    if not len(moved):
        yield phrases.sentence(f"{who} keep their order")
        return
    named = moved.head(3 if len(moved) < 4 else 2)
    clauses = [
        f"{phrases.short(method)} {'rose' if new < old else 'fell'} from rank {old:g} to {new:g}"
        for method, old, new in named["method", "old_among_shared", "new_among_shared"].iter_rows()
    ]
    clauses += [f"{len(moved) - len(named):,} others moved"] * (len(moved) > len(named))
    yield f"Among {who}, {phrases.joined(clauses)}."


def _lead(diff: DiffRecord, nouns: Nouns) -> Iterator[Statement]:
    steps = diff.steps
    if not diff.pair or len(steps) < 2:
        return
    first, second = map(phrases.short, diff.pair)
    lead, old, new = f"{first}'s lead over {second}", steps["lead"][0], steps["lead"][-1]
    if steps["change"][1:].has_nulls():
        text = (
            f"{lead} was {phrases.number(old, 3)}. In the new units it is {phrases.number(new, 3)}."
        )
    elif steps["change"].abs().sum():
        moving = steps.filter(pl.col("change") != 0)["step"]
        through = f", through {_cause(moving[0], diff, nouns)} alone" if len(moving) == 1 else ""
        text = f"{lead} went {from_to(old, new)}{through if len(steps) > 2 else ''}."
    else:
        text = f"{lead} stays at {phrases.number(new, 3)}."
    yield Statement("lead", text, 2)
    for row in steps.filter(pl.col("change") != 0).iter_rows(named=True):
        if text := _largest_part(row["step"], diff, nouns):
            yield Statement("part", text, 3)
    if (steps["change"][1:] != 0).fill_null(True).sum() > 1:
        yield Statement(
            "order", "Another order of the steps could share out the change otherwise.", 4
        )


def _cause(step: str, diff: DiffRecord, nouns: Nouns) -> str:
    """A step as a noun, with those that were merged into it."""
    causes = {
        "methods_left": f"the {nouns.methods} that left",
        "scenarios_left": "what left" if diff.metrics.left else f"the {nouns.scenarios} that left",
        "revised": "the new votes" if len(diff.revised_votes) else "the revisions",
        "recipe": "the new recipe",
        "scenarios_came": "what came" if diff.metrics.came else f"the {nouns.scenarios} that came",
        "methods_came": f"the {nouns.methods} that came",
    }
    merged = diff.steps.filter(step=step)["merged"][0]
    return phrases.joined([causes[name] for name in (*merged, step)])


def _largest_part(step: str, diff: DiffRecord, nouns: Nouns) -> str:
    parts = diff.parts.filter(step=step)
    if not len(parts):
        return ""
    _, method, scenario, change = parts.row(0)
    labels = [method] * bool(method) + [scenario] * diff.has_several_scenarios
    if not labels:
        return ""
    share = "The whole effect" if len(parts) == 1 else "The largest part of the effect"
    effect, where = f"{share} of {_cause(step, diff, nouns)}", map(phrases.short, labels)
    part = f"{' on '.join(where)} ({signed(change)})"
    if not method:
        return f"{effect} is from {part}."
    has_gaps = any(diff.has_gaps(method, scenario, None))
    if len(diff.revised.filter(method=method, scenario=scenario)):
        return f"{effect} is from {part}{', which has failed runs' * has_gaps}."
    moved = "it has failed runs, and its score" if has_gaps else "its score"
    return (
        f"{effect} falls on {part}. That result was not revised: {moved} there depends on others."
    )


def methods_that_got_worse(diff: DiffRecord) -> Names:
    """The subject of the claim first, and then by the weight of the evidence."""
    methods = diff.worse["method"].unique(maintain_order=True)
    return tuple(sorted(methods, key=lambda method: method != diff.subject))


def better_elsewhere(diff: DiffRecord, method: str) -> int:
    """On how many other scenarios a result improved, unless the method got worse overall."""
    worse = diff.worse.filter(method=method)
    # The means of timings from one sitting may improve by drift alone.
    if worse["scenario"].has_nulls() or "slower" in worse["reason"]:
        return 0
    improved = diff.revised.filter("improved", method=method)
    improved = improved.join(diff.newly_failed, ["method", "scenario"], "anti")
    return len({*improved["scenario"]} - {*worse["scenario"]})


def extent_of_worse(diff: DiffRecord, methods: Names, nouns: Nouns) -> str:
    """Completes `... got worse`, so that a few worse results do not read as a worse method."""
    overall = {*diff.worse.filter(pl.col("scenario").is_null())["method"]}
    if overall >= {*methods} or not diff.has_several_scenarios:
        return ""
    scenarios = diff.worse.filter(pl.col("method").is_in(methods))["scenario"]
    if overall.isdisjoint(methods) and scenarios.n_unique() == 1:
        return f" on {phrases.short(scenarios[0])}"
    return f" {'' if overall.isdisjoint(methods) else 'overall or '}on some {nouns.scenarios}"


def _worse(diff: DiffRecord, nouns: Nouns) -> Iterator[str]:
    by_method = diff.worse.partition_by("method", as_dict=True)

    def with_extent(method: str) -> str:
        if not diff.has_several_scenarios:
            return phrases.short(method)
        scenarios = by_method[method,]["scenario"]
        n_scenarios = scenarios.drop_nulls().n_unique()
        as_a_whole = by_method[method,].filter(scenarios.is_null())["reason"]
        extent = ["overall"] * ("overall" in as_a_whole)
        extent += ["in its share of failed runs"] * ("failed" in as_a_whole)
        extent += [f"on {phrases.count(n_scenarios, nouns.scenario)}"] * bool(n_scenarios)
        n_better = better_elsewhere(diff, method)
        but = f", with better results on {n_better:,}" if n_better else ""
        return f"{phrases.short(method)} ({phrases.joined(extent)}{but})"

    if len(diff.moves) > 1 and (methods := methods_that_got_worse(diff)):
        named = methods if len(methods) < 6 else methods[:4]
        others = [f"{len(methods) - len(named):,} more"] * (named != methods)
        yield f"Worse than before: {phrases.joined([*map(with_extent, named), *others])}."
