"""A ranking or an audit as a few lines of Markdown, for a pull request."""

from functools import partial

from ranklens.report import documents, summaries, views
from ranklens.report.blocks import EVERYWHERE, Block, Chapter, Sentences, TableBlock
from ranklens.report.checks import check_rows, gate_in_words
from ranklens.results import AuditRecord, RankingRecord, Verdict
from ranklens.text.parts import display_names


def as_brief(result: RankingRecord) -> str:
    ranking = partial(summaries.ranking_view, result, n_sets=1)
    blocks: list[Block] = [TableBlock("ranking", "The ranking", ranking, EVERYWHERE)]
    headline, gate, passed = " ".join(result.said("ranking")), "", True
    if isinstance(result, AuditRecord) and (verdict := result.verdict):
        # An audit that was stored without a headline still has its paragraph.
        headline, passed = verdict.headline or verdict.text, verdict.passed
        gate = gate_in_words(result, verdict)
        blocks.insert(0, Sentences(_checks(verdict)))
    document = documents.Document(
        title=result.title or "Ranking audit",
        size=views.size_text(result),
        headline=headline,
        gate=gate,
        passed=passed,
        chapters={Chapter("answer", "Answer", "Who wins?"): blocks},
        findings=result.findings,
        names=display_names(),
    )
    return documents.as_brief(document)


def _checks(verdict: Verdict) -> list[str]:
    """Each that does not hold with its reason, and the others by name."""
    checks = [check for check in check_rows(verdict) if check.state != "not_applicable"]
    lines = [f"{x.title} ({x.state}): {x.text}" for x in checks if x.state != "holds"]
    holding = "; ".join(check.title.lower() for check in checks if check.state == "holds")
    return [*lines, f"These checks hold: {holding}."] if holding else lines
