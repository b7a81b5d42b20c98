"""The manual's commands and examples.

A fenced block with a `title` is a file. `sh` blocks are run, and exit 0 unless they say otherwise.
An `output` block quotes the last command. `pycon` blocks are doctests. A `console` block is a
command and its output, in the folder of public results that its `data` names.
"""

import doctest
import re
import shlex
from pathlib import Path

import pytest

import ranklens
from ranklens.checks.table import CHECKS
from ranklens.core.stages.choices import CHOICES
from ranklens.plan import Data
from ranklens.sections import ORDINARY

ROOT = Path(__file__).parents[2]


PAGES = sorted([*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")])


BLOCK = re.compile(r'^```(\w+)(?: (?:title|data)="(.+?)")?\n(.*?)^```$', re.DOTALL | re.MULTILINE)


def blocks(page):
    return BLOCK.findall(page.read_text("utf-8"))


RUNNABLE = [page for page in PAGES if any(kind in ("sh", "pycon") for kind, *_ in blocks(page))]


@pytest.mark.parametrize("page", RUNNABLE, ids=lambda page: page.name)
def test_examples_run_as_shown(page, cli):
    printed, names = "", {}
    for kind, title, text in blocks(page):
        if title and kind != "console":
            Path(title).write_text(text, "utf-8")
        elif kind == "sh":
            for line in text.replace("\\\n", " ").splitlines():
                program, *arguments = shlex.split(line, comments=True)
                run = cli(*arguments)
                assert (program, run.code) == ("ranklens", int("# exits 1" in line)), run.err
                printed = run.words
        elif kind == "output":
            for part in text.split("[...]"):
                assert " ".join(part.split()) in printed
        elif kind == "pycon":
            example = doctest.DocTestParser().get_doctest(text, names, page.name, None, 0)
            report = []
            doctest.DocTestRunner(verbose=False).run(example, out=report.append, clear_globs=False)
            assert not report, "".join(report)
            names = example.globs


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", x.lower()).replace(" ", "-") for x in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_quote_as_windows_does_too(page):
    commands = re.findall(
        r"(?:^ranklens |^\$ |`ranklens |`--)[^`\n]+", page.read_text("utf-8"), re.MULTILINE
    )
    assert [command for command in commands if " '" in command] == []


def test_the_manual_lists_every_option_key_check_and_section():
    plan = (ROOT / "docs" / "plan.md").read_text("utf-8")
    for choice, options in CHOICES.items():
        listed = ", ".join(
            f"**`{name}`**" if option.alternative or option.alternative_if else f"`{name}`"
            for name, option in options.items()
        )
        assert f"| `{choice}` | {listed}" in plan
    assert all(f"`{key}`" in plan for key in Data.model_fields)
    report = (ROOT / "docs" / "report.md").read_text("utf-8")
    assert all(f"`{check}`" in report for check in CHECKS)
    python = (ROOT / "docs" / "python.md").read_text("utf-8")
    assert all(f"`{section}`" in python for section in ORDINARY)


TRANSCRIPTS = [
    pytest.param(folder, text, id=page.name)
    for page in PAGES
    for kind, folder, text in blocks(page)
    if kind == "console"
]


@pytest.mark.slow
@pytest.mark.parametrize(("folder", "transcript"), TRANSCRIPTS)
def test_transcripts_on_public_results_are_real(folder, transcript, cli, data, monkeypatch):
    command, _, printed = transcript.replace("\\\n", " ").partition("\n")
    monkeypatch.chdir(data / folder)
    run = cli(*shlex.split(command.removeprefix("$ ranklens")))
    for part in printed.split("[...]"):
        assert " ".join(part.split()) in run.words


def test_the_citation_and_the_changelog_are_of_this_release():
    assert f"\nversion: {ranklens.__version__}\n" in (ROOT / "CITATION.cff").read_text("utf-8")
    assert f"\n## {ranklens.__version__}\n" in (ROOT / "CHANGELOG.md").read_text("utf-8")
