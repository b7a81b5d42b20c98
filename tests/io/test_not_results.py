"""What is no result is never ranked, and what is one never vanishes."""

import subprocess
import sys

import numpy as np
import pytest

from ranklens.benchmark import UnknownDirection

ROWS = "Dataset,A,B\nx,.9,.8\ny,.8,.7\nz,.7,.3\n"
METHODS = "method,x,y\nA,.9,.8\nB,.7,.6\n"


def warned(bench):
    return " ".join(f.message for f in bench.source.findings if f.severity == "warning")


@pytest.mark.parametrize("cell", [".95*", "**.95**", "95†", r"\textbf{.95}", ".95a", "9 ms", "OOM"])
def test_a_mark_on_every_cell_hides_no_method(refusal, cell):
    message = refusal(f"Dataset,A,B,C\nx,.9,{cell},.5\ny,.8,{cell},.6\n", metrics="accuracy")
    assert f"row 2, column 'B': {cell!r} is not a number" in message


def test_a_mark_on_every_cell_hides_no_metric(refusal):
    text = "model,dataset,score,runtime\nA,x,.9*,1\nB,x,.8*,2\n"
    assert "row 2, column 'score': '.9*'" in refusal(text)


def test_a_text_column_among_methods_is_reported(read):
    bench = read("dataset,A,made,B,remark\nx,1,2024-01-05,2,timeout\ny,3,,4,\n", metrics="f1")
    assert bench.methods == ("A", "B")
    assert "'made' and 'remark'" in bench.source.findings[0].message


def test_words_for_a_failed_run(read, refusal):
    text = "dataset,A,B,C\nx,.5,segv,Time (out)\nsegv,.25, SEGV,1\n"
    bench = read(text, metrics="f1", failed_text=["segv", "time (out)"])
    assert bench.scenarios == ("x", "segv")
    expected = [[0.5, 0.25], [np.nan, np.nan], [np.nan, 1]]
    np.testing.assert_array_equal(bench.values[:, :, 0, 0], expected)
    assert read("task,A,B\nx,1,oom\ny,2,\n", metrics="f1", failed_text="OOM").methods == ("A", "B")
    assert "--failed-text OOM" in refusal("method,acc\nA,1\nB,OOM\n")


def test_a_file_on_standard_input_is_known_as_an_input(save):
    path = save(ROWS)
    code = (
        "import os, sys, ranklens\n"
        "print(os.path.samefile(*ranklens.read('-', metrics='f1').source.paths, sys.argv[1]))"
    )
    with path.open() as file:
        assert subprocess.check_output([sys.executable, "-c", code, path], stdin=file) == b"True\n"


@pytest.mark.parametrize(
    "row",
    [
        "Average accuracy,.8,.6",
        "Mean accuracy (%),80,60",
        "Avg. Acc.,.8,.6",
        "Friedman rank,1,2",
        "p-value,,.03",
        "All,.8,.6",
        "Mean regret,.8,.6",
        "Best,.9,.8",
        "Wins,3,0",
    ],
)
def test_summary_rows_are_never_ranked(answered, read, row):
    label = row.partition(",")[0]
    bench = answered(ROWS + row, metrics="auc")
    assert bench.values[:, :, 0, 0].tolist() == [[0.9, 0.8, 0.7], [0.8, 0.7, 0.3]]
    assert label in bench.source.left_out
    assert label in read(ROWS + row, better="higher", keep=label).scenarios


@pytest.mark.parametrize("row", ["all-nli,.8,.6", "mean_shift,.5,.6", "SD,.6,.5"])
def test_datasets_that_only_sound_like_summaries(answered, row):
    assert len(answered(ROWS + row, metrics="f1").scenarios) == 4


def test_a_name_that_may_be_either_is_left_to_the_user(undecided):
    assert "--keep ALL" in undecided(ROWS + "ALL,.7,.6", metrics="f1")
    assert "'Best'" in undecided("task,A,B,Best\nx,.9,.8,.9\ny,.6,.7,.6", metrics="f1")


@pytest.mark.parametrize(
    ("text", "methods"),
    [
        ("task,A,B,Best\nx,.9,.8,.9\ny,.6,.7,.7", "A B"),
        ("task,A,B,Best-first,Rank\nx,.9,.8,.9,.5\ny,.6,.7,.7,.1", "A B Best-first Rank"),
        ("task,mean_A,sd_A,mean_B,sd_B\nx,.9,.1,.8,.2", "mean_A mean_B"),
        ("task,A,sd_A,B,sd_B\nx,.9,.1,.8,.2", "A B"),
        ("task,A,A_rank,A_ci,B,B_rank,B_ci_low\nx,.9,1,.1,.8,2,.7", "A B"),
        ("task,SVM,SVM-rank,Net,SE-Net\nx,.9,.8,.7,.6", "SVM SVM-rank Net SE-Net"),
        ("task,mean,median,max\nx,.9,.8,.7", "mean median max"),
        ("X,task,A,B\n1,x,.9,.8\n2,y,.7,.6\n3,z,.5,.6\n4,w,.4,.2", "A B"),
        ("task,X,Y\nx,1,3\ny,2,4", "X Y"),
    ],
)
def test_columns_that_are_methods(answered, text, methods):
    assert " ".join(answered(text, metrics="f1").methods) == methods


@pytest.mark.parametrize(
    "text",
    [
        METHODS + ",,\nFive seeds,,\n",
        METHODS + "Note: 5 seeds each,,\n",
        "method,x,y\nBaselines,,\nA,.9,.8\nOurs,,\nB,.7,.6\n",
    ],
)
def test_padded_notes(read, text):
    bench = read(text, metrics="f1")
    assert bench.methods == ("A", "B")
    assert "keep=" in warned(bench)


def test_a_row_of_blanks_may_be_a_method_that_failed(read):
    text = METHODS + "C,,\nD,1,1\n"
    assert "row 4, column 'method': 'C'" in warned(read(text, metrics="f1"))
    assert read(text, metrics="f1", keep="C").methods == ("A", "B", "C", "D")
    assert read(text, metrics="f1", where="method!=C").methods == ("A", "B", "D")
    runs = read("method,f1\nA,1\nA,\nB,1\n", replicate_rows=True)
    assert runs.failed_runs.tolist() == [[1], [0]]


def test_a_table_of_nothing_but_scores(read, refusal):
    text = "A,B,C\n.9,.8,.7\n.6,.7,.5\n"
    assert "use --wide methods" in refusal(text)
    assert "--scenario A" not in refusal(text)
    bench = read(text, wide="methods", metrics="f1")
    assert bench.scenarios == ("row 2", "row 3")
    assert bench.values[:, :, 0, 0].tolist() == [[0.9, 0.6], [0.8, 0.7], [0.7, 0.5]]
    rising = "A,B\n.1,.5\n.2,.4\n.6,.3\n"
    assert "--keep A" in refusal(rising, wide="methods", metrics="f1")
    assert read(rising, wide="methods", metrics="f1", keep="A").methods == ("A", "B")


def test_a_file_for_each_method_is_suggested(save, following):
    paths = [save("dataset,rmse\nx,1\n", f"res/{name}.csv") for name in "AB"]
    assert following(paths).methods == ("A", "B")


def test_metrics_with_units_are_no_scenarios(read, refusal):
    text = "Method,Acc (%),Time (s)\nA,90,1\nB,80,50\n"
    assert '--metric "Acc (%)=higher"' in refusal(text, better="higher")
    assert read(text, metrics={"Acc (%)": "higher"}).values.ravel().tolist() == [90, 80]


def test_a_missing_direction_comes_with_the_layout(read):
    with pytest.raises(UnknownDirection, match=r"scenarios in the column names.*lower or higher"):
        read(METHODS)


@pytest.mark.parametrize(
    "text",
    [
        "method,task,acc\nA,s,0.9\nB,s,0.8\nSee the notes\n",
        "method,task,acc\nA,s,0.9\nB,s,0.8\nSee the notes,,\n",
        "method,task,acc\nA,s,0.9\nB,s,0.8\nTotal,,0.85\n",
        "model_a,model_b,winner\nA,B,model_a\nA,B,model_b\nA,B,\n",
    ],
)
def test_the_place_of_a_skipped_row_is_not_for_a_paper(read, text):
    (finding,) = (x for x in read(text).source.findings if x.code == "rows_skipped")
    assert "results.csv, row 4" in finding.message
    assert "1 row" in finding.fact
    assert "results.csv" not in finding.fact
