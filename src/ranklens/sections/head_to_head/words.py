"""The gap between the subject and its deciding rival, in words."""

from collections.abc import Iterator

import polars as pl

from ranklens.context import Context
from ranklens.core.stages.pooling import POOLS
from ranklens.findings import Finding, info
from ranklens.records.base import DETAIL, Statement
from ranklens.records.caveats import if_cut_down
from ranklens.sections.head_to_head.result import HeadToHead, PartsTried
from ranklens.text import phrases
from ranklens.wording.gaps import factor_between, size_of_gap
from ranklens.wording.limits import FULL, cut_downs
from ranklens.wording.recipes import score_name


def of_head_to_head(found: HeadToHead, context: Context) -> HeadToHead:
    noun = "group" if found.parts_by == "group" else context.nouns.scenario
    key = 0 if found.sole_rival else DETAIL
    # Against a sole rival, the headline has given the gap.
    sentences = [Statement("gap", _gap(found, context))]
    sentences += [Statement("ratio", text, key) for text in _ratio(found, context)]
    sentences += [Statement("items", text, key) for text in _items(found, context)]
    of_parts = key if found.parts["p_holm"].count() else DETAIL
    sentences += [Statement("parts", text, of_parts) for text in _parts(found, noun, context)]
    score, _ = score_name(context, found.parts_pool)
    return found.saying(sentences, _findings(found, noun), part_noun=noun, part_score=score)


def _gap(found: HeadToHead, context: Context) -> str:
    subject, rival = phrases.short(found.subject), phrases.short(found.rival)
    score, _ = score_name(context)
    gap = f"{subject} is level with {rival} in {score}"
    if found.gap:
        verb = "leads" if found.gap > 0 else "trails"
        size = size_of_gap(found, context)
        if found.in_seconds and not (found.ratio and POOLS[context.recipe.pool].in_logs):
            size += " seconds"
        gap = f"{subject} {verb} {rival} by {size} in {score}"
    if found.p_value is None:
        return f"{gap}. The noise in that gap could not be measured, so it has no interval."
    level, p = phrases.percent(found.level), phrases.p_value(found.p_value)
    if not found.gap:
        return f"{gap} ({p})."
    picked = ""
    if found.level > context.plan.checks.level + 1e-9:
        picked = f", at that level since {subject} was picked for its score"
    noises = " and for ".join(_noise(over, context) for over in found.noise)
    interval = f"is a {level} interval" if len(found.noise) == 1 else f"spans the {level} intervals"
    return f"{gap}. That {interval} for {noises}{picked}. For this pair alone, {p}."


def _noise(over: str, context: Context) -> str:
    if over == "replicates" and context.n_replicates == 1:
        return "the noise between test items" if context.plan.data.items else "the reported errors"
    return f"the noise between {context.unit_of(over)}s"


def _ratio(found: HeadToHead, context: Context) -> Iterator[str]:
    """For times. The gap of a geometric mean is given as a ratio already."""
    if found.ratio and found.gap and not POOLS[context.recipe.pool].in_logs:
        faster, slower = (found.subject, found.rival)[:: 1 if found.gap > 0 else -1]
        score, _ = score_name(context)
        yield (
            f"By {score}, {phrases.short(slower)} took {factor_between(found)} times as long "
            f"as {phrases.short(faster)}."
        )


def _items(found: HeadToHead, context: Context) -> Iterator[str]:
    if found.shared_items is None:
        return
    nouns = context.nouns
    noun = nouns.scenario if context.n_replicates == 1 else nouns.replicate
    shared = phrases.count(found.shared_items, "item" if noun == "replicate" else noun)
    subject, rival = phrases.short(found.subject), phrases.short(found.rival)
    yield (
        f"Of the {shared} that both have, {subject} fixes {found.only_subject:,} that {rival} "
        f"gets wrong, and breaks {found.only_rival:,} that {rival} gets right."
    )


def _parts(found: HeadToHead, noun: str, context: Context) -> Iterator[str]:
    parts, subject = found.parts.drop_nulls("gap"), phrases.short(found.subject)
    are_items = found.shared_items and context.n_replicates == 1 and found.parts_by == "scenario"
    if len(parts) < 2 or are_items:
        return
    ahead, behind = parts.filter(pl.col("gap") > 0), parts.filter(pl.col("gap") < 0)
    by = ""
    if found.parts_pool != context.recipe.pool and found.parts_by == "group":
        by = f"By {score_name(context, found.parts_pool)[0]}, "
    yield (
        f"{by}{subject} is ahead of {phrases.short(found.rival)} in {len(ahead):,} of "
        f"{phrases.count(len(parts), noun)}, and behind in {len(behind):,}."
    )
    if n_lacking := int(parts["lacks_runs"].sum()):
        yield (
            f"One of the two lacks runs in {phrases.count(n_lacking, noun)}, where the gap may "
            "count filled or unmatched ones."
        )
    if parts["p_holm"].is_null().all():
        return
    is_clear = pl.col("p_holm") <= 1 - context.plan.checks.level
    clauses: list[str] = []
    for name, side in (("lead", ahead), ("deficit", behind)):
        if labels := side.filter(is_clear).sort(-pl.col("gap").abs())["label"].to_list():
            counted = f"{phrases.count(len(labels), noun)} (most of all {phrases.short(labels[0])})"
            where = phrases.named(noun, labels) if len(labels) <= 3 else counted
            whose = "its" if clauses else f"{subject}'s"
            clauses.append(f"{whose} {name} exceeds the noise in {where}")
    clear = ", and ".join(clauses) or "no single gap that was tested exceeds the noise"
    yield f"Corrected for the number of {noun}s, {clear}."


def _findings(found: HeadToHead, noun: str) -> Iterator[Finding]:
    yield from cut_downs(found.caveats)
    for parts in (each for each in found.caveats if isinstance(each, PartsTried)):
        yield from cut_downs(if_cut_down("parts", parts.tried, parts.wanted, noun))
        if parts.cut_down:
            yield info(
                "cut_down",
                f"Head to head, the tests of {phrases.count(parts.cut_down, noun)} use fewer "
                f"resamples or sets of shared results. {FULL} uses all.",
            )
        if 0 < (n_tested := found.parts["p_value"].count()) < parts.tried:
            yield info(
                "parts_untested",
                f"Head to head, there are too few results for a test in "
                f"{phrases.count(parts.tried - n_tested, noun)}. The correction counts those too.",
            )
