"""Names: labels that differ are shown differently, and a quoted setting can be typed back."""

import json
import re
from html import unescape
from itertools import product

import pytest

from laws.outputs import (
    FENCE,
    FEWER_SEEDS,
    SETTING,
    outputs_of,
    paper_cells,
    sentences_in,
    table_with,
)

MARKS = re.compile("[\ufdd0-\ufdef]")
RIGHT_TO_LEFT = re.compile("[\u0590-\u06ff]")
# The place at which a recipe cannot run is quoted, as it is in an error.
QUOTED = "(method|scenario) '[^']*'"


@pytest.fixture(params=product(FEWER_SEEDS, ["table", "votes"]), ids="{0[1]}-{0[0]}".format)
def outputs(request):
    return outputs_of(*request.param)


def test_every_label_in_a_sentence_is_one_of_its_parts(outputs):
    for text, parts in sentences_in(outputs.stored):
        words = "\n".join(parts[::2] or [text]).casefold()
        words = re.sub(QUOTED, "", words)
        assert not [label for label in outputs.labels if label in words], text


def test_each_label_has_one_name_in_all_sentences_and_no_other_has_that(outputs):
    names = set()
    for text, parts in sentences_in(outputs.stored):
        pattern = "".join(
            f"({re.escape(part)}|“[^”]*”)" if at % 2 else re.escape(part)
            for at, part in enumerate(parts)
        )
        if parts:
            names.update(zip(parts[1::2], re.fullmatch(pattern, text).groups(), strict=True))
    assert outputs.methods[0] in dict(names)
    assert len(names) == len({label for label, _ in names}) == len({name for _, name in names})


def test_tables_show_each_label_in_full_and_as_text(outputs):
    assert [row["Method"] for row in table_with(outputs.markdown, "Rank")] == outputs.methods
    if outputs.audit.kind == "table":
        shown = [row["Scenario"] for row in table_with(outputs.markdown, "Scenario")]
        assert shown == list(map(outputs.tidied, outputs.stored["scenario_weights"]))
    assert {method for *_, method in paper_cells(outputs)} == set(outputs.methods)
    for name, text in outputs.texts().items():
        assert all(method in text for method in outputs.methods), name


def test_no_mark_and_no_endless_number_reaches_a_reader(outputs):
    assert not MARKS.search(json.dumps(outputs.stored, ensure_ascii=False))
    drawn = {name: json.dumps(x.spec, ensure_ascii=False) for name, x in outputs.charts.items()}
    for name, text in (outputs.texts() | drawn | {"paper": outputs.paper_table}).items():
        assert not MARKS.search(text), name
        # A chart's coordinates may well be thirds.
        labels = " ".join(re.findall('"([^"]*)"', text)) if name in drawn else text
        assert outputs.tidied(labels) == labels, name


def test_right_to_left_labels_are_fenced_in_whole(outputs):
    for html in (outputs.markdown, outputs.paper_table, outputs.page):
        text = re.sub("</?bdi>", FENCE, unescape(html))
        for label in filter(RIGHT_TO_LEFT.search, outputs.labels):
            text = text.replace(f"{FENCE}{label}{FENCE}", "")
        text = re.sub(QUOTED, "", text)
        assert not re.findall(f".{{,60}}{RIGHT_TO_LEFT.pattern}.{{,60}}", text)


def test_no_pronoun_in_the_verdict_follows_the_name_of_a_rival(outputs):
    rivals = set(outputs.methods) - {outputs.audit.claim.method}
    for text, parts in sentences_in(outputs.stored["verdict"]):
        last = None
        for label, words in zip(parts[1::2], parts[2::2], strict=True):
            last = label if label in outputs.methods else last
            pronoun = re.search(
                r"\bit(s (lead|failed)| (ranks|has|trails|is level|cannot))", words, re.I
            )
            assert not (last in rivals and pronoun), text


def test_the_paragraph_for_a_paper_mentions_no_setting(outputs):
    assert SETTING not in outputs.audit.verdict.text
