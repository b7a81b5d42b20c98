"""What is inferred about a table, and what is asked instead."""

import numpy as np
import polars as pl
import pytest

import ranklens as rl
from ranklens.io import read_weights
from ranklens.plan import Plan

DESIGN = "method,n,noise,cost,rmse\n" + "".join(
    f"{method},{n},{noise},{n * 2},{score + n / 1000}\n"
    for n in (50, 200)
    for noise in ("low", "high")
    for method, score in (("A", 1), ("B", 2))
)


def messages(bench, code):
    return " ".join(f.message for f in bench.source.findings if f.code == code)


@pytest.mark.parametrize(
    ("text", "stated", "methods", "scenarios", "metrics"),
    [
        ("Task,A,B\nx,1,2\n", {"better": "lower"}, "A B", "x", "value"),
        ("Model,x,y\nA,1,2\nB,3,4\n", {"metrics": "acc"}, "A B", "x y", "acc"),
        ("model,acc,f1,Rank\nA,1,2,1\nB,3,4,2\n", {}, "A B", "all", "acc f1"),
        ("model,score\nA,1\nB,3\n", {"better": "lower"}, "A B", "all", "score"),
        (",acc,f1\nA,1,2\nB,3,4\n", {}, "A B", "all", "acc f1"),
        ("A,B\nx,1,2.5\ny,3,4\n", {"wide": "methods", "metrics": "f1"}, "A B", "x y", "f1"),
        ("learner,dataset,acc\nA,x,1\nB,x,2\n", {}, "A B", "x", "acc"),
        ("model_name,task,dataset,acc\nA,7,x,1\nB,7,x,2\n", {}, "A B", "x", "acc"),
        ("dataset,metric,A,B\nx,acc,1,2\nx,f1,3,4\n", {}, "A B", "x", "acc f1"),
        (
            "tool,metric,score\nA,acc,1\nB,acc,2\nA,f1,?\nB,f1,x\n",
            {"metrics": "a*"},
            "A B",
            "all",
            "acc",
        ),
        ("model,metric,acc\nA,cosine,1\nB,cosine,2\n", {"metrics": "acc"}, "A B", "all", "acc"),
        ("dataset,A,A_std,B\nx,1,.1,2\n", {"metrics": "f1"}, "A B", "x", "f1"),
        ("task,N-BEATS,P,A_sd\nx,.5,.25,.1\n", {"metrics": "f1"}, "N-BEATS P A_sd", "x", "f1"),
        ("task,A,B\nrank=5,1,2\nx,1,2\n", {"metrics": "f1"}, "A B", "rank=5 x", "f1"),
        ("model,metric,acc,f1\nA,acc,1,2\nB,acc,2,3\n", {"metrics": "acc"}, "A B", "all", "acc"),
        (
            "name,A,B,\nx,1,2,good\ny,3,4,bad\n",
            {"wide": "methods", "metrics": "f1", "scenario": "NAME"},
            "A B",
            "x y",
            "f1",
        ),
        ("dataset,A,B,C\nx,1,2,3\n", {"metrics": "f1", "ignore_columns": "c"}, "A B", "x", "f1"),
        (
            "model,a_b_x,a_b_y,c_x\nA,1,2,3\nB,3,4,5\n",
            {"split": "{metric}_{task}", "metrics": {"a_b": 0}},
            "A B",
            "x y",
            "a_b",
        ),
        ("method,a*,^b$\nA,1,2\nB,3,4\n", {"better": "lower"}, "A B", "a* ^b$", "value"),
    ],
)
def test_inferred_layouts(read, text, stated, methods, scenarios, metrics):
    bench = read(text, **stated)
    found = [" ".join(labels) for labels in (bench.methods, bench.scenarios, bench.metrics)]
    assert found == [methods, scenarios, metrics]


@pytest.mark.parametrize(
    ("text", "stated", "expected"),
    [
        ("method,model,acc\nA,a,1\nB,b,2\n", {}, ["'method' and 'model'", "--method method"]),
        ("method,dataset,acc\nA,1,1\nB,1,2\n", {}, ["--scenario dataset", "--replicate dataset"]),
        ("method,task,acc,f1\nA,x,1,1\nB,x,2,2\n", {}, ["'acc' and 'f1'", "--metric acc"]),
        ("method,acc,epochs\nA,1,1\nB,2,2\n", {"better": "lower"}, ["--metric acc"]),
        ("method,acc,f1\nA,1,1\nB,2,2\n", {"metrics": "accc"}, ["'accc'", "acc, f1"]),
        (
            "name,p1,p2\nx,1,2\ny,3,4\n",
            {},
            ["'name', 'p1' and 'p2'", "--wide methods, with --scenario COLUMN", "--method COLUMN"],
        ),
        ("method,acc\nA,1\nB,2\n", {"scenario": "tsk"}, ["--scenario", "method, acc"]),
        ("method,a_b_x\nA,1\nB,2\n", {"split": "{metric}_{task}"}, ["two ways", "--metric a"]),
        ("task,A,B\nx,1,2\n", {"metrics": ["acc", "f1"]}, ["one name", "--split"]),
        ("method,task,acc\nA,x,1\nB,,2\n", {}, ["row 3, column 'task' is blank"]),
        ("a,b,x,y\np / q,r,1,2\np,q / r,3,4\n", {"scenario": ["a", "b"]}, ["'p / q / r'"]),
        (
            "method,task,rep,acc\nA,x,1,1\nB,x,1,2\nA,x,1,3\n",
            {},
            ["row 2", "row 4", "--replicate-rows"],
        ),
        ("method,freq,acc\nA,day,1\nB,day,2\nA,week,3\n", {}, ["--method method --scenario freq"]),
        (
            "method,task,trial,acc\nA,x,1,1\nA,x,2,2\nB,x,1,1\n",
            {"metrics": "acc"},
            ["--replicate trial"],
        ),
        ("method,task,mean,time\nA,x,1,1\nB,x,2,2\n", {}, ["'mean' and 'time'"]),
        ("noise,A,B\n0.1,1,2\n0.5,3,4\n", {"wide": "methods"}, ["--scenario noise"]),
        ("method,fold,acc\nA,1,1\nA,2,3\nA,,2\n", {}, ["row 4, column 'fold'", "'fold!='"]),
        ("method,level,error\nA,50,.5\nA,99,.25\nB,50,.1\n", {}, ["--scenario level"]),
    ],
)
def test_unclear_tables_say_what_would_work(refusal, text, stated, expected):
    message = refusal(text, **stated)
    assert [words for words in expected if words not in message] == [], message


def test_the_description_says_what_was_inferred(read):
    _, keys, metrics = read(DESIGN, scenario=["n", "noise"], metrics="rmse").source.description
    assert keys == "Methods in 'method' (inferred); scenarios in 'n' × 'noise'."
    assert metrics == "The metric is 'rmse'."


def test_replicates_take_slots_within_each_scenario(read):
    bench = read("method,task,seed,acc\nA,x,10,1\nA,x,9,2\nB,x,10.0,3\nA,y,77,4\nB,y,77,\n")
    nan = np.nan
    np.testing.assert_array_equal(
        bench.values[:, :, 0], [[[2, 1], [4, nan]], [[nan, 3], [nan] * 2]]
    )
    assert bench.recorded[:, :, 0].tolist() == [[[1, 1], [1, 0]], [[0, 1], [1, 0]]]
    assert bench.replicates == ()
    assert bench.paired


@pytest.mark.parametrize("stated", [{}, {"replicate_rows": True}])
def test_runs_that_share_no_label_are_unpaired(read, stated):
    bench = read("method,seed,acc\nA,5,1\nB,6,2\nA,7,3\nB,8,4\n", **stated)
    assert bench.values[:, 0, 0].tolist() == [[1, 3], [2, 4]]
    assert not bench.paired


def test_files_that_each_hold_some_of_the_columns(save):
    by_metric = [save("method,acc\nA,1\nB,2\n", "a.csv"), save("method,f1\nB,3\nA,4\n", "b.csv")]
    assert rl.read(by_metric).values[:, 0, :, 0].tolist() == [[1, 4], [2, 3]]
    by_method = [save("task,A,B\nx,1,2\n", "c.csv"), save("task,C\nx,3\n", "d.csv")]
    assert rl.read(by_method, better="lower").values.ravel().tolist() == [1, 2, 3]


@pytest.mark.parametrize("other", ["lasso.", "ｌａｓｓｏ", "las so"])
def test_labels_that_may_be_mistyped_are_warned_of(read, other):
    assert other in messages(read(f"method,acc\nlasso,1\n{other},2\n"), "similar_labels")


def test_labels_that_look_alike(read):
    bench = read("method,task,acc\nLasso,x,1\nB,x,2\nlasso,y,3\nB ,y,4\n", keep="Lasso")
    assert bench.methods == ("Lasso", "B", "lasso")
    assert "'Lasso' and 'lasso'" in messages(bench, "similar_labels")


@pytest.mark.parametrize("label", ["Average", "TOTAL:", "Avg. rank", "Average (12)", "W/T/L"])
def test_a_summary_scenario_is_set_aside(read, label):
    bench = read(f"dataset,A,B\nx,1,2\n{label},3/0/1,4\n", better="lower")
    assert bench.scenarios == ("x",)
    assert "keep=" in messages(bench, "summary_set_aside")
    assert label in bench.source.left_out
    kept = read(f"dataset,A,B\nx,1,2\n{label},3,4\n", better="lower", keep=label)
    assert kept.scenarios == ("x", label)


def test_a_factor_may_have_a_level_called_mean(read):
    text = "fill,n,A,B\nmean,50,1,2\nzero,50,3,4\nOverall,50,2,3\n"
    assert read(text, scenario=["fill", "n"], better="lower").scenarios == (
        "mean / 50",
        "zero / 50",
    )


def test_a_mean_among_the_replicates_is_set_aside(read):
    bench = read("method,1,2,Mean,SD\nA,1,3,2,1\nB,2,4,3,1\n", wide="replicates", metrics="f1")
    assert bench.values[:, 0, 0].tolist() == [[1, 3], [2, 4]]


@pytest.mark.parametrize(
    ("name", "scores", "is_method"),
    [
        ("mean", (0.32, 0.63), False),
        ("Total", (0.95, 1.9), False),
        ("mean", (0.32, 0.66), True),
        ("knn", (0.32, 0.63), True),
    ],
)
def test_a_method_is_a_summary_only_if_its_values_are(read, name, scores, is_method):
    text = f"task,A,B,C,{name}\nx,.11,.32,.52,{scores[0]}\ny,.5,.6,.8,{scores[1]}\n"
    assert (name in read(text, better="lower").methods) == is_method
    assert name in read(text, better="lower", keep=name).methods


@pytest.mark.parametrize(
    ("where", "scenarios"),
    [
        ("n<100", ["50 / low", "50 / high"]),
        (["N = 2e2", "noise!=LOW"], ["200 / high"]),
        (["noise=low,high", "cost>=400"], ["200 / low", "200 / high"]),
        ("scenario=50 / low", ["50 / low"]),
    ],
)
def test_where(read, where, scenarios):
    bench = read(DESIGN, scenario=["n", "noise"], metrics="rmse", where=where)
    assert list(bench.scenarios) == scenarios
    assert {"50 / high", "200 / low"} <= {*bench.scenarios, *bench.source.left_out}


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ("n<10", "No row"),
        ("nois=low", "Did you mean 'noise'"),
        ("noise=low,hihg", "Did you mean 'high'"),
        ("noise<3", "row 2, column 'noise': 'low' is not a number"),
        ("n<many", "'many' is not a number"),
        ("n", "not a comparison"),
    ],
)
def test_bad_conditions(refusal, where, expected):
    assert expected in refusal(DESIGN, scenario=["n", "noise"], metrics="rmse", where=where)


def test_where_on_keys_in_column_names(read):
    text = "method,acc_50,acc_200,f1_50\nA,1,2,3\nB,4,5,6\n"
    bench = read(text, split="{metric}_{n}", scenario="n", where=["n<100", "metric=acc"])
    assert bench.values.ravel().tolist() == [1, 4]
    assert bench.traits == {"n": ("50",)}
    assert {"200", "f1"} <= bench.source.left_out


def test_traits_from_columns(read):
    text = (
        "method;task;size;kind;day;acc\nA;x;1.200,5;p;1;0,5\nB;x;;p;2;1\nA;y;7;;1;1\nB;y;NA;;1;1\n"
    )
    assert read(text, metrics="acc").traits == {"size": ("1200.5", "7"), "kind": ("p", None)}


def test_traits_from_a_side_table(read, refusal, save):
    text = "task;A;B\nx;0,5;2\ny;3;4\nz;5;6\n"
    side = save('name,rows,share\nY,"1,200",0.125\nx,30,1.125\nw,1,1\n', "side.csv")
    bench = read(text, better="lower", traits=side)
    assert bench.traits == {"rows": ("30", "1200", None), "share": ("1.125", "0.125", None)}
    assert "'z'" in messages(bench, "traits_missing")
    assert len(bench.source.inputs) == 2
    assert read(text, better="lower", traits=side, where="rows>100").scenarios == ("y",)
    assert "traits_on" in refusal(text, traits=save("name,rows\nq,1\n", "side.csv"))
    assert "both describe 'x'" in refusal(text, traits=save("task,n\nx,1\nx,2\n", "side.csv"))


ESTIMATES = "method,rep,b,se,theta,runtime\nA,1,1.5,0.25,1,7\nB,1,0.75,0.5,1,8\nB,2,,,1,9\n"


def test_measures_are_derived_beside_ordinary_columns(read):
    study = {"estimate": "b", "se": "se", "truth": "theta"}
    bench = read(ESTIMATES, simulation=study, metrics=["mse", "coverage", "runtime"])
    assert bench.metrics == ("runtime", "mse", "coverage")
    # A misses by 0.5, just over 1.96 standard errors of 0.25.
    assert bench.values[:, 0, :, 0].tolist() == [[7, 0.25, 0], [8, 0.0625, 1]]
    np.testing.assert_array_equal(bench.values[1, 0, :, 1], [9, np.nan, np.nan])


@pytest.mark.parametrize(
    ("text", "study", "metrics", "expected"),
    [
        (ESTIMATES, {"truth": 1}, None, "needs a measure"),
        (ESTIMATES, {"truth": 1}, "coverage", "needs se, variance"),
        (ESTIMATES, {"truth": "true"}, "bias", "simulation.truth"),
        (ESTIMATES.replace("1,8", ",8"), {"truth": "theta"}, "bias", "row 3, column 'theta'"),
        (ESTIMATES.replace("0.25", "-1"), {"truth": 1, "se": "se"}, "bias", "row 2, column 'se'"),
    ],
)
def test_bad_simulations(refusal, text, study, metrics, expected):
    assert expected in refusal(text, simulation={"estimate": "b", **study}, metrics=metrics)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x,2\n007,0.5\n", {"x": 2, "007": 0.5}),
        ("task;weight\r\nx;2\r\nNA;0,5\r\n", {"x": 2, "NA": 0.5}),
        (",0\nx,2\ny,1\n", {"x": 2, "y": 1}),
        (",task,weight\n0,x,2\n1,y,1\n", {"x": 2, "y": 1}),
        ("n,noise,weight\n50,low,25%\n50,high,75%\n", {"50 / low": 25, "50 / high": 75}),
        ('{"x": 2, "y": 1}', {"x": 2, "y": 1}),
    ],
)
def test_weights(save, text, expected):
    assert read_weights(save(text), Plan())[0] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x,1\ny,-1\n", "row 2: '-1'"),
        ("x,1\ny,\n", "row 2: ''"),
        ("x,NA\ny,1\n", "row 1: 'NA'"),
        ("x,1\nx,2\n", "both weight 'x'"),
        ("x,0\ny,0\n", "every weight is zero"),
        ("x,50%\ny,0.5\n", "percent"),
        ("task,weight\n", "no weights"),
    ],
)
def test_bad_weights(save, text, expected):
    with pytest.raises(rl.InputError, match=expected):
        read_weights(save(text), Plan())


def test_a_position_is_one_label_wherever_labels_recur(read):
    rows = [
        f"{m},{task},{seed},{seed}" for m in "AB" for task, seed in ("x1", "x2", "y2", "y3", "z9")
    ]
    bench = read("\n".join(["model,task,seed,rmse", *rows]))
    nan = np.nan
    assert bench.replicates == (("1",), ("2",), ("3",), ("9",))
    expected = [[1, 2, nan, nan], [nan, 2, 3, nan], [nan, nan, nan, 9]]
    np.testing.assert_array_equal(bench.values[0, :, 0], expected)
    assert bench.n_replicates == 2
    assert bench.source.keys == {
        "method": ("model",),
        "scenario": ("task",),
        "replicate": ("seed",),
    }


def test_labels_of_one_scenario_have_a_part_for_each_column(read):
    text = "method,repeat,fold,rmse\nA,1,2,1\nA,1,1,2\nB,1,2,3\nB,1,1,4\n"
    assert read(text, replicate=["repeat", "fold"]).replicates == (("1", "1"), ("1", "2"))


def test_a_few_recurring_labels_among_very_many_are_packed():
    seeds = np.arange(2000) % 1999
    runs = {"task": np.arange(2000) // 2, "seed": seeds, "rmse": 1}
    bench = rl.read(
        pl.concat([pl.DataFrame(runs | {"method": name}) for name in "AB"]), scenario="task"
    )
    assert (bench.values.shape, bench.replicates) == ((2, 1000, 1, 2), ())
    assert messages(bench, "replicates_not_aligned")
