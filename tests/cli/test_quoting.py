"""A suggested command can be pasted into a shell."""

import subprocess
from pathlib import Path

import pytest

from ranklens.text.shell import quoted

FOR_BOTH = ["a b", "rows<160", "Acc (%)=higher", "it's", "k*", "a&b|c^", r"data\r.csv", "", "~"]


def test_a_posix_shell_reads_every_word_back():
    words = [*FOR_BOTH, "US$HOME", "`id`", 'a"b', "x!=y", "%PATH%", "end\\", r"\\host"]
    line = " ".join(quoted(word, for_cmd=False) for word in words)
    printed = subprocess.check_output(["sh", "-c", f"printf '%s\\n' {line}"], text=True)
    assert printed.splitlines() == words


@pytest.mark.parametrize("word", FOR_BOTH)
def test_double_quotes_serve_both_shells(word):
    assert quoted(word, for_cmd=False) == quoted(word, for_cmd=True) == f'"{word}"'


@pytest.mark.parametrize(
    ("word", "typed"),
    [
        ("x!=$y", '"x!=$y"'),
        ('5" & up', '"5"" & up"'),
        ("a%b%", '"a"^%"b"^%""'),
        ("my data\\", '"my data\\\\"'),
    ],
)
def test_a_word_that_no_spelling_suits_follows_cmd_there(word, typed):
    assert quoted(word, for_cmd=True) == typed


def test_suggested_commands_have_no_single_quotes(example_files, cli):
    Path("two.csv").rename("my results.csv")
    run = cli("init", "my results.csv", "--better", "lower", "--out", "my plan.toml")
    assert run.out.endswith('ranklens audit "my plan.toml"\n')
