"""The verdict: its headline, its paragraph, and each check in words."""

from collections.abc import Sequence

import polars as pl

from ranklens.analyses.checks.analysis import Judgement
from ranklens.analyses.checks.gauntlet import NOISE_OF
from ranklens.analyses.context import Context
from ranklens.analyses.standing.analysis import Standings
from ranklens.findings import Finding
from ranklens.results import Verdict
from ranklens.results.audit import CHECK_RESULTS
from ranklens.results.base import Names
from ranklens.wording.evidence import check_in_words
from ranklens.wording.headline import headline
from ranklens.wording.paragraph import paragraph


def verdict(
    judgement: Judgement,
    standings: Standings,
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
    of_noise = checks.filter(
        pl.col("id").is_in(list(NOISE_OF)), pl.col("status") != "not_applicable"
    )
    return Verdict(
        headline=headline(judgement, standings, indistinct, context),
        text=text,
        checks=checks,
        passed=judgement.passed,
        noise=tuple(of_noise["text"]),
        statements=(text,),
        sentences=sentences,
    )
