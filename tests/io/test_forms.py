"""Files as people save them give the numbers of the clean file, or an error that says why not."""

import gzip
import hashlib
import io
import json
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
import xarray as xr
import xlsxwriter

import ranklens as rl

CLEAN = "method,dataset,acc\nA,x,0.5\nB,x,0.25\nA,y,0.75\nB,y,1\n"
TABLE = [[0.5, 0.75], [0.25, 1]]
FRAME = pd.read_csv(io.StringIO(CLEAN))
WIDE = FRAME.pivot(index="dataset", columns="method", values="acc")
R_ROWS = '"1","A","x",0.5\n"2","B","x",0.25\n"3","A","y",0.75\n"4","B","y",1\n'


def assert_clean(bench):
    assert (bench.methods, bench.scenarios) == (("A", "B"), ("x", "y"))
    assert bench.values[:, :, 0, 0].tolist() == TABLE


SAVED = {
    "pandas index": FRAME.to_csv(),
    "pandas index read back": FRAME.rename_axis("Unnamed: 0").to_csv(),
    "R write.csv": '"","method","dataset","acc"\n' + R_ROWS,
    "R write.table": ('"method","dataset","acc"\n' + R_ROWS).replace(",", " "),
    "R write.csv2": ('"method","dataset","acc"\n' + R_ROWS).replace(",", ";").replace(".", ","),
    "separator after the rows only": CLEAN.replace("\n", ",\n").replace("acc,", "acc"),
    "separator after the header only": CLEAN.replace("acc", "acc,"),
    "spaces after separators": CLEAN.replace(",", ", "),
    "Excel's sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "export details": "Exported,2024-01-05\nBy,me\n\n" + CLEAN,
    "padded export details": "Exported,2024,\nRows,4,\n,,\n" + CLEAN,
    "comments": "# seed 1, 2, 3 and 4, averaged\n" + CLEAN + "# the end, at last\n",
    "commented header": "# " + CLEAN,
    "footnote": CLEAN + "\nSource: our own runs\n",
    "padded footnote": CLEAN + "Source: our own runs,,\n",
    "total": CLEAN + "Total,,2.5\n",
    "files joined": CLEAN.replace("A,y", "method,dataset,acc\nA,y"),
    "line of spaces": CLEAN.replace("A,y", "  \nA,y"),
    "Markdown": "|method|dataset|acc|\n|---|:--|--:|\n|A|x|0.5|\n|B|x|.25|\n|A|y|0.75|\n|B|y|1.|",
    "cell of two lines": 'method,dataset,acc,note\nA,x,0.5,"a\nb"\nB,x,.25,\nA,y,.75,\nB,y,1,',
    "JSON columns": FRAME.to_json(),
    "JSON index": FRAME.to_json(orient="index"),
    "JSON split": FRAME.to_json(orient="split"),
    "JSON table": FRAME.to_json(orient="table", index=False),
    "JSON lists": json.dumps(FRAME.to_dict("list")),
    "JSON rows": json.dumps([list(FRAME), *FRAME.to_numpy().tolist()]),
    "JSON wrapped": json.dumps({"by": "me", "results": FRAME.to_dict("records")}),
}


@pytest.mark.parametrize("form", SAVED)
def test_saved_forms(read, form):
    assert_clean(read(SAVED[form], "results.txt"))
    assert_clean(read(SAVED[form].replace("\n", "\r\n"), "results.txt"))


def test_spaces_before_quotes_are_refused(refusal):
    assert "row 2 has a space between ',' and a quotation mark" in refusal(
        CLEAN.replace("A,x", 'A, "x"')
    )


def two_scores(first, second, separator=";"):
    return f'method{separator}acc\nA{separator}"{first}"\nB{separator}"{second}"\n'


@pytest.mark.parametrize(
    ("cells", "separator", "decimal", "expected"),
    [
        (("1,234", "0.5"), ",", None, [1234, 0.5]),
        (("1,234", "0,5"), ",", None, [1.234, 0.5]),
        (("1.234", "0,5"), ";", None, [1234, 0.5]),
        (("1.234", "0.125"), ";", None, [1.234, 0.125]),
        (("1.234", "987"), ",", None, [1.234, 987]),
        (("85.574", "84.001"), "\t", None, [85.574, 84.001]),
        (("1,234", "1,234,567"), ";", None, [1234, 1234567]),
        (("1,234", "987"), ";", ",", [1.234, 987]),
        (("1,234", "987"), ";", ".", [1234, 987]),
        (("1.234", "987"), ",", ",", [1234, 987]),
        (("1'234.5", "1 000"), ",", None, [1234.5, 1000]),
        (("1,5e-3", "−2"), ";", None, [0.0015, -2]),
        (("93.1 %", "0"), ",", None, [93.1, 0]),
        (("0.91 +/- 0.02", "0.8 [0.7, 0.9]"), ",", None, [0.91, 0.8]),
        (("0.91 (2%)", "0.8 (± 3%)"), ",", None, [0.91, 0.8]),
        (("93.1 ± 0.2%", "91.5% ± 0.3%"), ",", None, [93.1, 91.5]),
        (("0,5", "-inf"), ";", None, [0.5, np.nan]),
        (("0.5", " −∞"), ",", None, [0.5, np.nan]),
        (("0.5", "nan ± nan"), ",", None, [0.5, np.nan]),
        (("TRUE", "false"), ",", None, [1, 0]),
        (("0.5", "#DIV/0!"), ",", None, [0.5, np.nan]),
    ],
)
def test_numbers(read, cells, separator, decimal, expected):
    bench = read(two_scores(*cells, separator), decimal=decimal, metrics={"acc": "higher"})
    np.testing.assert_array_equal(bench.values.ravel(), expected)


@pytest.mark.parametrize(
    ("cell", "separator"), [("1,234", ","), ("1,234", ";"), ("1.234", ";"), ("1.234", "\t")]
)
def test_an_unsettled_mark_names_the_cell_and_the_flag(refusal, cell, separator):
    message = refusal(two_scores("987", cell, separator))
    assert f"row 3, column 'acc': '{cell}'" in message
    assert "--decimal ," in message


def test_another_column_settles_the_mark(read):
    bench = read("method;runtime;share\nA;1.234;0,5\nB;987;0,25\n", metrics="runtime")
    assert bench.values.ravel().tolist() == [1234, 987]


def test_each_file_settles_its_own_mark(save):
    paths = [
        save("dataset;rmse\nx;1,234\ny;0,5\n", "A.csv"),
        save('Dataset,RMSE\nx,"1,234"\ny,0.5\n', "B.csv"),
    ]
    bench = rl.read(paths[0].parent / "{method}.csv")
    assert bench.values[:, :, 0, 0].tolist() == [[1.234, 0.5], [1234, 0.5]]


def test_a_file_has_one_mark(refusal):
    assert "row 3" in refusal(two_scores("0.5", "0,25"))
    assert "row 2" in refusal(two_scores("0.5", "0,25"), decimal=",")


@pytest.mark.parametrize(
    "cell", ["OOM", "about 5", "0.9x", "1.2.3", "1,23,4", "10²", "<0.01", "5 6"]
)
def test_other_text_among_scores(refusal, cell):
    message = refusal("Results\n\n" + two_scores("0.5", cell))
    assert f"results.csv, row 5, column 'acc': '{cell}' is not a number" in message


def test_a_typing_error_does_not_hide_a_method(refusal):
    assert "row 2, column 'B': 'O.5'" in refusal("dataset,A,B\nx,1,O.5\ny,2,3\n", better="lower")


def test_percentages_beside_fractions(refusal):
    message = refusal(two_scores("93%", "0.93"))
    assert "row 2, column 'acc': '93%'" in message
    assert "row 3, column 'acc': '0.93'" in message


def test_percentages_against_a_target_written_as_a_fraction(read, refusal):
    text = two_scores("93%", "96%")
    assert "write 95" in refusal(text, metrics={"acc": 0.95})
    assert rl.rank(read(text, metrics={"acc": 95})).winners == ("B",)


def test_one_metric_may_be_in_percent(read):
    bench = read("method,metric,value\nA,acc,93%\nB,acc,90%\nA,rmse,0.5\nB,rmse,0.25\n")
    assert bench.values[:, 0, :, 0].tolist() == [[93, 0.5], [90, 0.25]]


def test_encoding(read, refusal):
    content = CLEAN.replace("B", "Nießl").encode("cp1252")
    assert "line 3 is not UTF-8" in refusal(content)
    assert "--encoding" in refusal(CLEAN.encode("utf-16-le"))
    assert "not an encoding" in refusal(content, encoding="klingon")
    assert read(content, encoding="cp1252").methods == ("A", "Nießl")


def test_standard_input(monkeypatch):
    content = gzip.compress(CLEAN.encode())
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    bench = rl.read("-")
    assert_clean(bench)
    assert bench.source.inputs == (("standard input", hashlib.sha256(content).hexdigest()),)


def test_a_literal_name_outranks_a_pattern(save):
    save("method,acc\nC,1\nD,2\n", "res1.csv")
    path = save(CLEAN, "res[1].csv")
    assert_clean(rl.read([path, path]))


def test_fields_in_folders_and_names(save, tmp_path):
    for method, dataset, score in FRAME.to_numpy():
        save(json.dumps({"test": {"acc": score}}), f"runs/{method}/deep/{dataset}.json")
    save('files = ["runs/{method}/**/{dataset}.json"]'.join(["[data]\n", "\n"]), "plan.toml")
    bench = rl.read(tmp_path / "plan.toml", metrics={"test.acc": "higher"})
    assert_clean(bench)
    assert bench.source.inputs[0][0] == "runs/A/deep/x.json"


def test_an_ambiguous_file_name(save):
    path = save("acc,f1\n1,1\n", "a_b_c.csv")
    with pytest.raises(rl.InputError, match="two ways"):
        rl.read(path.parent / "{method}_{scenario}.csv")


def test_json_labels_stay_as_typed(read):
    bench = read('{"method": 1.10, "acc": 1}\n{"method": 1.1, "acc": NaN}\n', "results.jsonl")
    assert bench.methods == ("1.10", "1.1")


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows, 2):
                sheet.write_row(number, 1, row)
    return path


def test_workbooks(tmp_path):
    small = [["method", "rmse"], [50, 1.23456789012e-13], ["007", "0.5"]]
    bench = rl.read(workbook(tmp_path / "a.xlsx", Notes=[["Read me"]], Small=small))
    assert bench.methods == ("50", "007")
    assert bench.values.ravel().tolist() == [1.23456789012e-13, 0.5]
    both = workbook(tmp_path / "b.xlsx", Small=small, Bad=[*small, ["C", "oops"]])
    with pytest.raises(rl.InputError, match="sheet='Small'"):
        rl.read(both)
    with pytest.raises(rl.InputError, match="sheet 'Bad', row 6, column 'rmse'"):
        rl.read(both, sheet="bad")


@pytest.mark.parametrize(
    "source",
    [
        FRAME.convert_dtypes(),
        FRAME.astype({"method": "category", "acc": "float32"}),
        FRAME.set_index("method", drop=False),
        FRAME.set_index(["method", "dataset"])["acc"],
        FRAME.set_axis([7, 3, 9, 1]),
        WIDE,
        pl.read_csv(CLEAN.encode()).lazy(),
        xr.DataArray(TABLE, coords={"model": ["A", "B"], "task": ["x", "y"]}),
    ],
)
def test_frames(source):
    bench = rl.read(source, metrics="acc")
    assert_clean(bench)
    assert bench.metrics == ("acc",)


def test_pandas_columns_of_two_levels():
    assert_clean(rl.read(FRAME.pivot(index="dataset", columns="method"), split="{metric}_{method}"))


def test_what_is_no_table():
    with pytest.raises(rl.InputError, match="from_array"):
        rl.read(np.ones((2, 2)))
