"""Reported errors become standard errors."""

import numpy as np
import pytest

NAN = np.nan


@pytest.mark.parametrize(
    ("text", "stated", "expected"),
    [
        ("method,acc\nA,0.9 ± 0.02\nB,0.8\n", {}, [0.02, NAN]),
        ("method;acc\nA;0,9 ± 0,02\nB;0,8 +/- 0,1\n", {}, [0.02, 0.1]),
        ("method,acc\nA,90% ± 2%\nB,80 ± 1%\n", {"spread": "se"}, [2, 1]),
        ("method,acc\nA,0.9 ± 0.02\nB,0.8 (0.1)\n", {"spread": "sd", "runs": 4}, [0.01, 0.05]),
        ('method,acc\nA,.9 ± .0196\nB,".8 [.604, .996]"\n', {"spread": "ci95"}, [0.01, 0.1]),
        ("method,acc_stderr,acc\nA,.02,.9\nB,N/A,.8\n", {}, [0.02, NAN]),
        ("method,acc,standard_error,f1\nA,.9,.02,1\nB,.8,.03,1\n", {}, [0.02, 0.03]),
        ("method,acc,u\nA,.9,.02\nB,.8,.03\n", {"se": "u"}, [0.02, 0.03]),
        (
            "method,acc,acc_std,n\nA,.9,.02,4\nB,.8,.03,9\n",
            {"spread": "sd", "runs": "n"},
            [0.01, 0.01],
        ),
        ("task,A,A_se,B\nx,.9,.02,.8\ny,.7,.03,.6\n", {}, [0.02, 0.03, NAN, NAN]),
        ("task,A,A_u,B,B_u\nx,.9,.5,.8,.6\n", {"se": "{}_u"}, [0.5, 0.6]),
        ("method,metric,value,se\nA,acc,.9,.02\nA,f1,1,1\nB,acc,.8,.03\n", {}, [0.02, 0.03]),
        ("task,A,B\nx,.9 ± .1,.8 ± .2\nAverage,.9 ± .3,.8 ± .4\n", {}, [0.1, 0.2]),
    ],
)
def test_standard_errors(read, text, stated, expected):
    bench = read(text, metrics="acc", **stated)
    assert bench.errors.shape == bench.runs.shape
    np.testing.assert_allclose(bench.errors.ravel(), expected, rtol=1e-4)


@pytest.mark.parametrize(
    "text",
    [
        "method,acc\nA,.9 (1)\nB,.8 (2)\n",
        "method,acc,SE,SP\nA,.9,.8,.9\nB,.8,.7,.9\n",
        "method,acc,acc_std\nA,.9,.1\nB,.8,.1\n",
        "method,f1,standard_error,acc\nA,1,.1,.9\nB,1,.1,.8\n",
    ],
)
def test_what_may_be_something_else_is_no_error(read, text):
    assert read(text, metrics="acc").errors is None


def test_an_unexplained_spread_has_a_finding(read):
    text = "method,acc\nA,71.0 ± 5.0\nB,70.9 ± 5.0\n"
    assert [finding.code for finding in read(text).source.findings] == ["spread_assumed"]
    assert read(text, spread="se").source.findings == ()


@pytest.mark.parametrize(
    ("cells", "stated", "expected"),
    [
        (".9,-1", {"se": "u"}, "row 2, column 'u': '-1'"),
        (".9,1", {"se": "v"}, "no column is called 'v'"),
        (".9,1", {"se": "u", "spread": "sd"}, "--runs"),
        (".9,0", {"se": "u", "spread": "sd", "runs": "u"}, "is no number of runs"),
        (".9,1", {"spread": "se"}, "reports no errors"),
        (".9,1", {"se": "u", "runs": 5}, "--spread sd"),
        (".9 ± .1,1", {"runs": 5}, "--spread sd"),
    ],
)
def test_bad_errors(refusal, cells, stated, expected):
    assert expected in refusal(f"method,acc,u\nA,{cells}\nB,.8,1\n", metrics="acc", **stated)


def test_a_glob_takes_no_error_for_a_metric(read):
    bench = read("method,acc,acc_stderr,f1,f1_se\nA,.9,.01,.8,.02\nB,.5,.03,.6,.04\n", metrics="*")
    assert bench.errors.ravel().tolist() == [0.01, 0.02, 0.03, 0.04]


TIDY = """model,task,metric,value
A,x,acc,.9
A,x,acc_stderr,.01
B,y,acc_stderr,.04
A,y,acc,.8
B,x,acc,.7
B,x,acc_stderr,.03
B,y,acc,.6
"""


@pytest.mark.parametrize(
    ("text", "stated", "halved"),
    [
        (TIDY, {}, False),
        (TIDY, {"better": "higher"}, False),
        (TIDY, {"metrics": "acc"}, False),
        (TIDY, {"metrics": "acc*"}, False),
        (TIDY, {"replicate_rows": True}, False),
        (TIDY.replace("stderr", "u"), {"se": "{}_u"}, False),
        (TIDY.replace("stderr", "std"), {"spread": "sd", "runs": 4}, True),
    ],
)
def test_errors_in_rows_of_their_own(read, text, stated, halved):
    bench = read(text, **stated)
    assert bench.metrics == ("acc",)
    assert bench.values.ravel().tolist() == [0.9, 0.8, 0.7, 0.6]
    assert [finding.code for finding in bench.source.findings] == ["errors_in_rows"]
    assert bench.source.description[-1] == "The metric is 'acc', with values in 'value'."
    expected = np.array([0.01, NAN, 0.03, 0.04]) / (2 if halved else 1)
    np.testing.assert_allclose(bench.errors.ravel(), expected)


def test_a_statistic_in_rows_is_ranked_only_by_name(read, refusal):
    text = TIDY.replace("stderr", "std")
    bench = read(text, better="higher")
    assert (bench.metrics, bench.errors) == (("acc",), None)
    assert "'acc_std' describes 'acc'" in bench.source.findings[0].message
    assert read(text, metrics={"acc_std": "lower"}).metrics == ("acc_std",)
    assert "row 7, column 'value': '-.03'" in refusal(TIDY.replace(".03", "-.03"))
    assert "row 9, column 'value'" in refusal(TIDY + "A,x,acc_stderr,.5\n")
    assert "--replicate-rows" in refusal(TIDY + "A,x,acc,.5\nA,x,acc_stderr,.5\n")


def test_errors_among_the_metrics_of_split_columns(read):
    text = "model,acc/x,acc_stderr/x\nA,.9,.01\nB,.8,.02\n"
    assert read(text, split="{metric}/{task}").errors.ravel().tolist() == [0.01, 0.02]
