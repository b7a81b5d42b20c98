"""Workbooks and Parquet files give what their cells show, or are refused."""

from pathlib import Path

import openpyxl
import pytest
import xlsxwriter

import ranklens as rl

CASES = Path(__file__).parents[1] / "cases"


@pytest.mark.parametrize("name", ["formula_cached_as_zero", "formula_not_cached"])
def test_formulas_that_were_never_calculated(name):
    with pytest.raises(rl.InputError, match="cell C2: its formula was never calculated"):
        rl.read(CASES / f"{name}.xlsx")


def test_calculated_formulas_are_read(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "r.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["method", "A", "B"])
        sheet.write(0, 1, "rmse")
        sheet.write_formula(1, 1, "=1-1", None, 0)
        sheet.write_formula(2, 1, "=SQRT(81)", None, 9)
    assert rl.read(tmp_path / "r.xlsx").values.ravel().tolist() == [0, 9]


def test_a_hidden_sheet_is_read_only_when_named():
    path = CASES / "hidden_sheet.xlsx"
    with pytest.raises(rl.InputError, match="sheet 'results', cell C2"):
        rl.read(path)
    assert rl.read(path, sheet="old").values.ravel().tolist() == [1, 2]


def test_an_error_cell_is_refused_with_its_place():
    with pytest.raises(rl.InputError, match="row 2, column 'rmse': '#REF!' is not a number"):
        rl.read(CASES / "error_cell.xlsx")


def test_a_percent_format_gives_the_number_that_is_shown():
    bench = rl.read(CASES / "percent_format.xlsx", metrics={"coverage": 95})
    assert bench.values.ravel().tolist() == [95, 99]
    assert rl.rank(bench).winners == ("A",)


def test_a_quoted_percent_sign_multiplies_nothing(tmp_path):
    book = openpyxl.Workbook()
    for row in (["method", "acc"], ["A", 57.1], ["B", 60]):
        book.active.append(row)
    book.active["B2"].number_format = '0.0"%"'
    book.save(tmp_path / "r.xlsx")
    assert rl.read(tmp_path / "r.xlsx").values.ravel().tolist() == [57.1, 60]


def test_durations_keep_their_nanoseconds():
    bench = rl.read(CASES / "nanoseconds.parquet")
    assert bench.values.ravel() * 1e9 == pytest.approx([900, 1900, 200, 1100])
    assert rl.rank(bench).winners == ("B",)
