"""One fact: terminal, Markdown, page, paper table and JSON never disagree."""

import re

import pytest

from ranklens.report.ranges import all_ranges

from laws.outputs import FEWER_SEEDS, outputs_of, paper_cells, table_with, text_of

pytestmark = pytest.mark.parametrize("seed", FEWER_SEEDS)


def is_rounded_from(shown, value):
    digits, _, exponent = shown.replace(",", "").partition("e")
    last_digit = 10.0 ** (int(exponent or 0) - len(digits.partition(".")[2]))
    return abs(float(shown.replace(",", "")) - value) <= 0.5001 * last_digit


def test_every_output_has_the_stored_verdict_and_findings(seed):
    outputs = outputs_of(seed)
    verdict = outputs.stored["verdict"]
    said = [verdict["headline"], verdict["text"], *(row["text"] for row in verdict["checks"])]
    said += [each["message"] for each in outputs.stored["findings"]]
    for name, text in outputs.texts().items():
        assert [each for each in said if outputs.tidied(each) not in text] == [], name


def test_the_terminal_and_markdown_have_every_stored_statement(seed):
    outputs = outputs_of(seed)
    sections = (part for part in outputs.stored.values() if isinstance(part, dict))
    said = [each for part in sections for each in part.get("statements", ())]
    for name in ("terminal", "markdown"):
        assert [each for each in said if outputs.tidied(each) not in outputs.texts()[name]] == [], (
            name
        )


def test_every_ranking_has_the_stored_ranks_and_scores(seed):
    outputs = outputs_of(seed)
    tables = [table_with(html, "Rank", "Method") for html in (outputs.markdown, outputs.page)]
    overall = {m: cell for (_, row, m), cell in paper_cells(outputs).items() if row == "Overall"}
    for at, stored in enumerate(outputs.stored["ranking"]):
        method = stored["method"]
        printed = re.search(rf"^ *([\d.]+) +{re.escape(method)} +(\S+)", outputs.terminal, re.M)
        for rank, score in (printed.groups(), *((x[at]["Rank"], x[at]["Score"]) for x in tables)):
            assert float(rank) == stored["rank"]
            assert is_rounded_from(score, stored["score"])
        assert all(table[at]["Method"].startswith(method) for table in tables)
        assert is_rounded_from(text_of(overall[method]), stored["score"])
        assert ("<strong>" in overall[method]) == (method in outputs.stored["winners"])


def test_a_rank_lies_within_each_of_its_ranges(seed):
    audit = outputs_of(seed).audit
    ranks = dict(audit.ranking.select("method", "rank").iter_rows())
    for name, ranges in all_ranges(audit).items():
        # A span describes the single scenarios, and the pooled rank may lie outside it.
        if not name.startswith("spans"):
            outside = [m for m, (low, high) in ranges.ends.items() if not low <= ranks[m] <= high]
            assert not outside, name
