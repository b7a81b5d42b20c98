"""The verdict: its headline, its paragraph, and each check in words."""

from collections.abc import Sequence

import polars as pl

from ranklens.checks.judge import Judgement
from ranklens.context import Context
from ranklens.findings import Finding
from ranklens.records.base import Names
from ranklens.sections.head_to_head.result import HeadToHead
from ranklens.sections.ordering.compute.analysis import Standings
from ranklens.sections.verdict.result import CHECK_RESULTS, Verdict
from ranklens.sections.verdict.words.evidence import check_in_words
from ranklens.sections.verdict.words.headline import headline
from ranklens.sections.verdict.words.paragraph import paragraph


def verdict(
    judgement: Judgement,
    standings: Standings,
    gap: HeadToHead,
    indistinct: Names,
    findings: Sequence[Finding],
    context: Context,
) -> Verdict:
    checks = CHECK_RESULTS.of_rows(
        {
            "id": name,
            "status": check.status,
            "text": check_in_words(check, context),
            "required": judgement.is_required(name),
            "outcome": judgement.outcome(name),
        }
        for name, check in judgement.checks.items()
    )
    sentences = tuple(paragraph(judgement, findings, context))
    text = " ".join(each.text for each in sentences)
    return Verdict(
        headline=headline(judgement, standings, gap, indistinct, context),
        text=text,
        checks=checks,
        passed=judgement.passed,
        noise=tuple(checks.filter(pl.col("id").is_in(judgement.of_noise))["text"]),
        statements=(text,),
        sentences=sentences,
    )
