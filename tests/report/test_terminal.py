"""Results as text in a terminal, and in a notebook."""

import pytest

import ranklens as rl

from helpers import AWKWARD_LABELS, NAN, bench


def test_the_terminal_shows_markup_and_control_codes_as_text(audit, tmp_path):
    assert all(label in str(audit) for label in AWKWARD_LABELS)
    result = rl.audit(bench([[1, 2], [2, 3]], methods=["\x1b[2Jwiped", "two\nlines"]))
    assert "\x1b" not in str(result)
    assert r"\x1b[2Jwiped has the lowest" in " ".join(str(result).split())
    result.save(tmp_path / "r.html", tmp_path / "r.md", tmp_path / "r.tex")
    assert not any("\x1b" in path.read_text() for path in tmp_path.iterdir())


def test_blocks_with_nothing_to_say_leave_no_blank_lines():
    shown = str(rl.audit(bench([[1, 2, 3], [2, 3, 5]]), only="head_to_head"))
    assert "\n\n\n" not in shown


def test_results_display_in_notebooks(audit):
    assert audit._repr_html_().startswith("<iframe")
    for result in (audit.weights, audit.choices, audit.uncertainty.scenarios):
        html = result._repr_html_()
        assert "<table>" in html
        assert "</script>" not in html
        assert "<b>" not in html
        assert result.statements[0] in " ".join(str(result).split())
    assert "<td" in rl.rank(bench([[1], [2]]))._repr_html_()


@pytest.mark.slow
def test_the_demo_fits_one_screen_and_asks_nothing(cli):
    run = cli("demo")
    assert run.code == 0
    assert len(run.out.splitlines()) <= 40
    assert max(map(len, run.out.splitlines())) <= 80


def test_the_table_marks_incomplete_methods_and_shows_a_distant_subject():
    values = [[rank + 1.0, rank + 2.0] for rank in range(12)]
    values[2][0] = NAN
    rows = str(rl.audit(bench(values), missing="skip", claim="K")).splitlines()
    assert any(" C " in row and "1 of 2" in row for row in rows)
    assert any(row.split()[:2] == ["11", "K"] for row in rows)
