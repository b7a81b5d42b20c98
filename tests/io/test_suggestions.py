"""A suggested command gives the right result, and where none is likely there is none."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import ranklens as rl

TIMINGS = """command,mean,stddev,median,user,system,min,max
fast,0.014,0.009,0.011,0.008,0.004,0.010,0.040
slow,0.018,0.001,0.018,0.007,0.003,0.017,0.020
"""
COUNTRIES = """method,health,schooling,{}
A,82.1,12.9,{}
B,75.3,13.4,{}
C,68.8,9.1,{}
D,71.6,7.7,{}
E,79.0,11.2,{}
"""


def crossed(column, levels, others="method,task"):
    rows = [
        f"{m},{t},{level},.{at + 1}" for m in "AB" for t in "xy" for at, level in enumerate(levels)
    ]
    return "\n".join([f"{others},{column},acc", *rows])


def test_tabarena_by_the_second_command(data, asked):
    _, scores = asked(data / "tabarena/results_per_split.csv")
    published = pd.read_csv(data / "tabarena/tabarena_leaderboard.csv", index_col="method")["rank"]
    # The board breaks a few ties by differences of rounding.
    assert scores == approx(published.to_dict(), abs=0.07)
    assert list(scores.values())[:2] == approx([9.588235, 9.705882])
    assert list(scores)[-1] == "KNN (default)"


def test_geobench_by_the_second_command(data, following, asked):
    path = data / "geobench/results_and_parameters.csv"
    bench = following(path)
    assert (len(bench.methods), len(bench.scenarios)) == (18, 19)
    assert [metric.name for metric in bench.specs if metric.better == "lower"] == ["RMSE"]
    assert bench.recorded.sum() == 326 * 5
    assert not bench.paired
    assert np.isfinite(bench.values[bench.recorded]).all()
    assert set(asked(path)[1]) == set(pd.read_csv(path)["backbone"])


def test_one_command_answers_questions_that_follow_each_other(save, asked):
    text = "learner,problem,acc,f1\nA,x,.9,.1\nA,y,.7,.1\nB,x,.6,.2\nB,y,.4,.2\n"
    assert asked(save(text))[1] == approx({"A": 0.8, "B": 0.5})


def test_no_command_is_shown_without_a_likely_answer(save, cli):
    run = cli("rank", save(crossed("lr", [0.1, 0.01])), "--metric", "acc")
    assert run.code == 2
    assert "--method method --method lr" in run.err
    assert "ranklens rank" not in run.err


@pytest.mark.parametrize(
    ("column", "levels"),
    [
        ("lr", [0.1, 0.01]),
        ("split", ["train", "test"]),
        ("shots", [0, 5]),
        ("host", ["a", "b"]),
        ("created_at", ["Monday", "Friday"]),
    ],
)
def test_settings_are_not_averaged(undecided, column, levels):
    assert repr(column) in undecided(crossed(column, levels), metrics="acc")
    rows = [f"{m},{level},.{at + 1}" for m in "AB" for at, level in enumerate(levels)]
    assert repr(column) in undecided("\n".join([f"method,{column},acc", *rows]), metrics="acc")


def test_a_training_score_is_no_variant_of_a_method(undecided):
    text = "method,task,split,acc\nA,x,train,.9\nA,x,test,.5\nB,x,test,.85\nC,x,test,.8\n"
    assert "'split'" in undecided(text, metrics="acc")


@pytest.mark.parametrize(
    "words",
    [("status", "timeout", "ok"), ("outcome", "TIME_LIMIT", "SAT"), ("timed_out", "true", "false")],
)
def test_a_run_that_timed_out_is_not_made_faster(undecided, words):
    text = "method,task,runtime,{0}\nA,x,100,{1}\nB,x,50,{2}\nA,y,1,{2}\nB,y,30,{2}\n"
    assert "--penalty" in undecided(text.format(*words))


def test_a_learning_rate_is_no_method(undecided, answered):
    text = "dataset,{},lr,test_auc\nx,p,.001,.9\nx,q,.003,.8\ny,p,.002,.7\ny,q,.001,.6\n"
    assert "'lr'" in undecided(text.format("net"), better="higher")
    assert answered(text.format("backbone"), metrics="test_auc").methods == ("p", "q")


def test_a_machine_is_no_method(undecided):
    rows = [(host, name) for host in ("laptop", "server") for name in ("sort", "heap", "scan")]
    records = [{"node": host, "name": name, "runtime": 1.5} for host, name in rows]
    assert "'node', 'name' and 'runtime'" in undecided(json.dumps(records))


def test_the_statistics_of_a_timing_are_not_averaged(read):
    for stated in ({}, {"method": "command"}):
        with pytest.raises(rl.OpenQuestions, match="stddev") as caught:
            read(TIMINGS, better="lower", **stated)
        assert "columns" not in caught.value.suggested
    for key in ("method", "task"):
        with pytest.raises(rl.InputError, match="'stddev' has a doubtful name"):
            read(f"{key},min,max,stddev\nA,.010,.040,.009\nB,.017,.020,.001\n", better="lower")


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("income", [64660, 41230, 9870, 12050, 38900]),
        ("layers", [32, 40, 80, 24, 48]),
        ("Median age", [41.2, 38.5, 24.9, 29.3, 44.0]),
        ("Number of patents", [12, 7, 0, 1, 9]),
    ],
)
def test_a_column_that_may_be_an_indicator_is_neither_dropped_nor_kept(undecided, name, values):
    message = undecided(COUNTRIES.format(name, *values), better="higher")
    assert "3 scenarios" in message
    assert f"2 scenarios, without {name!r}" in message


def test_a_pair_may_be_a_mean_and_its_spread(undecided):
    assert "--pairs first" in undecided("Model,x,y\nA,90/1,94/2\nB,81/15,80/19\n", metrics="acc")


def test_the_last_step_is_not_suggested_if_a_method_stops_early(undecided):
    text = "method,step,acc\nA,90,.1\nA,100,.5\nB,80,.7\nB,90,.8\nC,90,.1\nC,100,.2\n"
    assert "learning curve" in undecided(text, metrics="acc")


def test_a_time_is_not_suggested_beside_a_score(undecided, answered):
    text = "method,task,fit_time,{}\nA,x,1.5,.9\nB,x,2.5,.8\n"
    assert "--metric fit_time" in undecided(text.format("quality"))
    assert answered(text.format("acc")).metrics == ("acc",)


def test_an_error_bar_is_not_suggested_as_the_values(undecided):
    text = "method,task,metric,mean,metric_error\nA,x,acc,.9,.01\nB,x,acc,.8,.02\n"
    assert "which column holds" in undecided(text)


def test_a_kind_of_task_is_not_suggested_as_a_failure(undecided):
    text = "method,task,kind,acc\nA,x,crash,.9\nB,x,crash,.8\nA,y,leak,.5\nB,y,leak,.6\n"
    assert "kind=crash" in undecided(text)


@pytest.mark.parametrize(("name", "better"), [("test_error", "lower"), ("Val Accuracy", "higher")])
def test_a_name_may_suggest_its_direction(answered, name, better):
    assert answered(f"method,task,{name}\nA,x,.1\nB,x,.2\n").specs[0].better == better


@pytest.mark.parametrize(
    ("name", "value"), [("neg_rmse", 1), ("test_rmse", -1), ("time_to_accuracy", 1), ("1-auc", 1)]
)
def test_a_name_that_may_mislead_suggests_no_direction(answered, name, value):
    with pytest.raises(rl.InputError, match="Is lower or higher better"):
        answered(f"method,task,{name}\nA,x,{value}\nB,x,{2 * value}\n")


@pytest.mark.parametrize("rival", ["MAP", "kmeans"])
@pytest.mark.parametrize("stated", [{}, {"metrics": "rmse"}])
def test_methods_named_like_metrics_are_not_suggested_as_metrics(undecided, read, rival, stated):
    content = f"dataset,family,EM,{rival}\na,x,0.8,0.7\nb,x,0.6,0.65\nc,y,0.9,0.5\n"
    message = undecided(content, **stated)
    assert "--wide methods: they are methods" in message
    assert "--metric " not in message
    assert read(content, wide="methods", metrics="rmse").methods == ("EM", rival)


def test_queries_that_one_system_lacks_are_still_its_scenarios(asked):
    path = Path(__file__).parents[1] / "cases/absent_queries.csv"
    for stated in ((), ("--method", "system")):
        _, scores = asked(path, *stated, "--missing", "penalty", "--penalty", "ndcg=0")
        assert scores == approx({"bm25": 0.605, "dense": 5.48 / 12})


def test_a_known_metric_is_not_suggested_beside_an_unknown_score(undecided, answered):
    text = "method,task,{},MASE\nA,x,1.5,.9\nB,x,2.5,.8\n"
    assert "--metric MASE" in undecided(text.format("SQL"))
    assert answered(text.format("inference_time_s")).metrics == ("MASE",)


def test_the_scores_of_a_cross_validation_are_offered_before_its_times(tmp_path):
    rows = [f"{m},{d},0.{m}1,-0.{m}2,0.{m}3" for m in (1, 2) for d in "xy"]
    path = tmp_path / "cv.csv"
    path.write_text("\n".join(["model,dataset,fit_time,test_rmse,test_accuracy", *rows]))
    with pytest.raises(rl.InputError) as asked:
        rl.rank(path)
    offered = [line.split()[-1] for line in str(asked.value).splitlines() if "a ranking by" in line]
    # The negated error is not offered, since its name points the wrong way.
    assert offered == ["'test_accuracy'", "'fit_time'"]
