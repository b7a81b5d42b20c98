"""Whatever may not be a result is proved derived, or asked about."""

import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import ranklens as rl

from helpers import CASES

TASKS = pd.DataFrame(
    [[81.2, 60.4, 72.9], [78.5, 66.1, 70.3], [55.0, 48.7, 61.6], [64.8, 71.3, 50.2]],
    index=pd.Index(list("ABCD"), name="Model"),
    columns=["arc", "piqa", "wic"],
)
MEANS = {"A": 71.5, "B": 71.633333, "C": 55.1, "D": 62.1}


def board(name, values):
    return TASKS.assign(**{name: values}).to_csv()


@pytest.mark.parametrize("name", ["SD", "year", "Total-Text", "size"])
@pytest.mark.parametrize("turned", [False, True])
def test_a_dataset_with_a_doubtful_name_is_never_dropped(read, undecided, name, turned):
    table = TASKS.set_axis(["CA", "NY", name], axis=1)
    text = (table.T.rename_axis("dataset") if turned else table).to_csv()
    if turned or name == "Total-Text":
        assert read(text, metrics="acc").scenarios == ("CA", "NY", name)
    else:
        assert f"--columns CA..{name}: 3 scenarios" in undecided(text, metrics="acc")


def test_a_method_named_like_an_error_is_never_dropped(answered, undecided):
    text = "dataset,ResNet,ResNet-SE,VGG\nx,.3,{},.4\ny,.4,{},.5\n"
    bench = answered(text.format(0.28, 0.35), metrics="error_rate")
    assert rl.rank(bench).winners == ("ResNet-SE",)
    assert "3 methods" in undecided(text.format(0.02, 0.03), metrics="error_rate")


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Score", [71.5, 71.6, 55.1, 62.1]),
        ("GLUE", [71.5, 71.63, 55.1, 62.1]),
        ("Sum", [214.5, 214.9, 165.3, 186.3]),
        ("Place", [2, 1, 4, 3]),
        ("Average", [70, 70, 50, 60]),
        ("Notes", ["-"] * 4),
    ],
)
def test_a_proved_summary_is_set_aside(read, name, values):
    bench = read(board(name, values), metrics="acc")
    assert bench.scenarios == ("arc", "piqa", "wic")
    assert repr(name) in bench.source.findings[0].message


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Score", [75.0, 70.1, 52.3, 60.9]),
        ("Mean win rate", [0.78, 0.67, 0.11, 0.44]),
        ("Win", [2, 0, 0, 1]),
        ("Max Tokens", [512, 512, 32768, 4096]),
        ("Context", [512, 512, 32768, 4096]),
        ("Params (B)", [70.6, 65.2, 7.2, 46.7]),
        ("Scale", ["70B", "65B", "7B", "8x7B"]),
    ],
)
def test_a_suspect_column_is_asked_about(save, asked, name, values):
    message, scores = asked(save(board(name, values)), "--metric", "acc")
    assert repr(name) in message
    assert "--columns arc..wic" in message
    assert scores == approx(MEANS)


@pytest.mark.parametrize("columns", ["arc..wic", ["a*", "PIQA", "wic"], "wic..arc"])
def test_columns_are_names_globs_or_ranges(read, columns):
    bench = read(board("Score", [1, 5, 2, 2]), metrics="acc", columns=columns)
    assert bench.scenarios == ("arc", "piqa", "wic")


def test_two_numbers_in_a_cell_are_asked_about(save, asked, ranked):
    path = save("Model,Average,BoolQ,CB\nA,92.5,90,94/96\nB,90,91,80/98\n")
    message, scores = asked(path, "--metric", "acc")
    assert "row 2, column 'CB': '94/96'" in message
    assert scores == {"A": 92.5, "B": 90}
    assert ranked(path, "--metric", "acc", "--pairs", "second", "--columns", "BoolQ..CB") == {
        "B": 94.5,
        "A": 93,
    }
    out_of = save("Model,x,y\nA,90/100,94/100\nB,91/100,80/100\n")
    assert asked(out_of, "--metric", "acc")[1] == {"A": 92, "B": 85.5}


def test_every_question_comes_at_once(refusal):
    text = "Model,Tokens,x,y\nA,512,.9,.8/.6\nB,1024,.5,.5/.7\nC,64,40.5,30/40\nBest,1,.1,.2/.2\n"
    message = refusal(text, metrics="acc")
    assert all(part in message for part in ("--columns", "--pairs", "--percent", "'Best'"))


def test_a_column_that_cannot_be_parsed_is_not_dropped(read, refusal):
    text = board("qa", ["1h 5m", "2h 0m", "3h 1m", "4h 2m"])
    message = refusal(text, better="lower")
    assert "row 2, column 'qa': '1h 5m'" in message
    assert message.endswith("If there are no results in 'qa', add --columns arc..wic.")
    assert read(text, better="lower", columns="arc..wic").scenarios == ("arc", "piqa", "wic")


def test_labels_from_column_names_are_named(read):
    (finding,) = read(TASKS.to_csv(), metrics="acc").source.findings
    assert (finding.code, finding.severity) == ("from_column_names", "info")
    assert finding.message == "3 scenarios from the column names: arc, piqa and wic."


@pytest.mark.parametrize("turned", [False, True])
def test_ordinary_tables_ask_nothing(turned):
    rng = np.random.default_rng(0)
    for at in range(40):
        methods, tasks = rng.integers(2, 12, 2)
        level = [rng.uniform(0.05, 0.95, tasks), rng.uniform(5, 95, tasks)][at % 2]
        values = (level * rng.uniform(0.8, 1.05, (methods, tasks))).round(3 - 2 * (at % 2))
        table = pd.DataFrame(values).add_prefix("t").add_prefix("m", axis=0)
        table = table.T.rename_axis("task") if turned else table.rename_axis("model")
        np.testing.assert_array_equal(rl.read(table, metrics="acc").values[:, :, 0, 0], values)


def test_truth_values_in_nested_json(save, ranked):
    solved = {"A": [True, True, False], "B": [False, True, False]}
    nested = {m: {f"q{k}": {"resolved": x} for k, x in enumerate(v)} for m, v in solved.items()}
    flags = ["--split", "{method}.{scenario}.{metric}", "--better", "higher"]
    assert ranked(save(json.dumps(nested), "r.json"), *flags) == approx({"A": 2 / 3, "B": 1 / 3})


@pytest.mark.parametrize("stated", [{}, {"replicate_rows": True}])
def test_a_learning_curve_is_no_list_of_runs(refusal, stated):
    records = [{"method": m, "steps": [10, 20, 30], "returns": [1, 5, 9]} for m in "AB"]
    message = refusal(json.dumps(records), metrics={"returns": "higher"}, **stated)
    assert "learning curve" in message
    assert "--replicate-rows" not in message


def test_a_learning_curve_in_rows(save, asked):
    path = save("method,step,acc\nA,90,.1\nA,100,.9\nB,90,.7\nB,100,.8\n")
    assert asked(path, "--metric", "acc")[1] == {"A": 0.9, "B": 0.8}


@pytest.mark.parametrize("variants", [("fp16", "int4", "fp16"), (1, 2, 1)])
def test_one_name_in_two_rows_of_a_board(save, asked, variants):
    text = "Model,Variant,x,y\nA,{},.9,.7\nA,{},.5,.4\nB,{},.6,.6\n".format(*variants)
    message, scores = asked(save(text), "--metric", "acc")
    assert "--method Model --method Variant" in message
    assert "--replicate" not in message
    assert list(scores.values()) == approx([0.8, 0.6, 0.45])


@pytest.mark.parametrize("name", ["^a$", "x^2", "@SUM(A1)", "*"])
def test_names_are_read_as_typed(read, name):
    wide = read(f"task,{name},B\n{name},1,2\ny,3,5\n", better="lower")
    assert (wide.methods, wide.scenarios) == ((name, "B"), (name, "y"))
    first = read(f"{name},rmse\nA,1\nB,2\n", method=name)
    assert first.methods == ("A", "B")
    long = f"method,{name},rmse\nA,x,1\nB,x,2\nA,y,3\nB,y,4\n"
    assert read(long, scenario=name).scenarios == ("x", "y")
    assert read(long, replicate=name).replicates == (("x",), ("y",))
    metric = read(f"method,task,{name}\nA,x,1\nB,x,2 ± 1\n", better="lower")
    assert metric.metrics == (name,)
    assert read(f"method,task,{name},f1\nA,x,u,1\nB,x,u,1\n").traits == {name: ("u",)}


@pytest.mark.parametrize("columns", ["score,time,cost", "score,epochs,lr", "time,cost,price"])
def test_unlike_measures_are_not_averaged(read, columns):
    with pytest.raises(rl.InputError, match="metrics") as caught:
        read(f"model,{columns}\nA,.9,10,3.5\nB,.8,20,1.5\n", better="higher")
    assert not hasattr(caught.value, "suggested")


@pytest.mark.parametrize(
    "text",
    [
        "task,A,B\nx,.91,.81\ny,.71,.51\nMean,.81,.66\nStd,.14,.21\nRank,1,2\n",
        "task,A,B,Mean,Std\nx,.91,.81,.86,.07\ny,.71,.51,.61,.14\nMean,.81,.66,.735,.1\n",
        "task,A,B,Diff,p-value\nx,.91,.81,.10,.03\ny,.71,.51,.20,.2\n",
        "task,A,B,Improvement (%)\nx,.91,.81,12.3%\ny,.71,.51,39.2%\n",
    ],
)
def test_the_margins_of_a_table_in_a_paper(answered, text):
    assert answered(text, metrics="acc").values.ravel().tolist() == [0.91, 0.71, 0.81, 0.51]


def test_a_study_may_estimate_a_mean(answered):
    text = "task,A,B\nmean,.9,.8\nmedian,.7,.6\nslope,.5,.4\n"
    assert answered(text, metrics="rmse").scenarios == ("mean", "median", "slope")


def test_errors_among_split_columns(read):
    text = "task,acc_Net,acc_Net_SE,acc_B,acc_B_stderr\nx,.8,.9,.7,.01\n"
    bench = read(text, split="{metric}_{method}", metrics="acc")
    assert bench.methods == ("Net", "Net_SE", "B")
    assert bench.errors[2].item() == 0.01


def test_repeats_of_a_cross_validation_are_not_suggested_as_scenarios(following):
    bench = following(CASES / "repeated_cv.csv", metrics="accuracy")
    assert (bench.scenarios, bench.n_replicates) == (("all",), 100)


def test_the_better_anchor_among_columns_of_methods_asks(read, undecided):
    table = "task,base,sota,new,other\nt1,10,90,80,50\nt2,20,80,75,60\n"
    settings = {"metrics": "accuracy", "anchors": ("base", "sota")}
    assert "'sota' also a method" in undecided(table, **settings)
    assert read(table, exclude_methods="sota", **settings).methods == ("new", "other")
    assert read(table, keep="sota", **settings).methods == ("sota", "new", "other")
    assert read(table, metrics="accuracy", anchors=("base", 100)).methods == (
        "sota",
        "new",
        "other",
    )
