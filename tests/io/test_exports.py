"""Tables as pandas and experiment scripts write them."""

import json

import pandas as pd
import pytest

import ranklens as rl

# Each cell has two runs, one below and one above its mean.
MEANS = [[2, 4], [6, 12]]
RUNS = pd.DataFrame(
    {
        "method": list("AAAABBBB"),
        "dataset": list("xxyyxxyy"),
        "seed": [0, 1] * 4,
        "accuracy": [1, 3, 3, 5, 5, 7, 11, 13],
    }
)


@pytest.fixture(params=["csv", "xlsx", "frame"])
def exported(request, tmp_path):
    def export(frame):
        path = tmp_path / f"results.{request.param}"
        if request.param == "frame":
            return frame
        frame.to_csv(path) if request.param == "csv" else frame.to_excel(path)
        return path

    return export


def assert_means(bench):
    assert (bench.methods, bench.scenarios) == (("A", "B"), ("x", "y"))
    assert bench.values[:, :, 0].mean(-1).tolist() == MEANS


@pytest.mark.parametrize("margins", [False, True])
@pytest.mark.parametrize("values", ["accuracy", ["accuracy"]])
@pytest.mark.parametrize(("index", "columns"), [("dataset", "method"), ("method", "dataset")])
def test_pivot_tables(exported, index, columns, values, margins):
    table = RUNS.pivot_table(index=index, columns=columns, values=values, margins=margins)
    assert_means(rl.read(exported(table), metrics="accuracy"))


def test_margins_of_uneven_cells(exported):
    table = RUNS[1:].pivot_table(index="dataset", columns="method", values="accuracy", margins=True)
    bench = rl.read(exported(table), metrics="accuracy")
    assert bench.values[:, :, 0, 0].tolist() == [[3, 4], [6, 12]]


def test_two_keys_in_the_header(exported):
    table = RUNS.pivot_table(index="method", columns=["dataset", "seed"], values="accuracy")
    assert_means(rl.read(exported(table), metrics="accuracy"))


def test_an_index_with_an_unusual_name(exported):
    table = RUNS.pivot_table(index="dataset", columns="method", values=["accuracy"])
    source = exported(table.rename_axis("problem"))
    with pytest.raises(rl.InputError, match=r"scenario=\[?'problem'"):
        rl.read(source)
    assert_means(rl.read(source, scenario="problem"))


def test_aggregates(exported):
    groups = RUNS.groupby(["method", "dataset"])
    assert_means(rl.read(exported(groups[["accuracy"]].mean())))
    table = groups.agg({"accuracy": ["mean", "std", "count"]})
    assert_means(rl.read(exported(table), better="higher"))


@pytest.mark.parametrize("stated", [{"better": "higher"}, {"metrics": "accuracy"}])
def test_statistics_of_each_method(exported, stated):
    scores = RUNS.groupby("method").accuracy
    for table in (scores.agg(["mean", "std", "count"]), scores.describe()):
        assert rl.read(exported(table), **stated).values.ravel().tolist() == [3, 9]


def test_merged_cells_away_from_the_corner(tmp_path):
    path = tmp_path / "results.xlsx"
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"Read me": []}).to_excel(book, sheet_name="Notes")
        RUNS.set_index(["method", "dataset", "seed"]).to_excel(book, startrow=2, startcol=3)
        book.sheets["Sheet1"].write(12, 3, "Two seeds each")
    assert_means(rl.read(path))


NESTED = [
    {"model": model, "results": [{"dataset": "x", "acc": x}, {"dataset": "y", "acc": y}]}
    for model, (x, y) in zip("AB", MEANS, strict=True)
]
WIDE = pd.DataFrame({"A": [2, 4], "B": [6, 12]}, index=pd.Index(["x", "y"], name="dataset"))


@pytest.mark.parametrize(
    "text",
    [
        WIDE.to_json(orient="table"),
        json.dumps(NESTED),
        ",acc,acc\nmethod,A,B\n,,\ndataset,,\nx,2,6\ny,4,12\n",
        "\n".join(map(json.dumps, NESTED)),
        "|dataset|A|B|\n|:-|:-:|-:|\n|x|2|6|\n|y|4|12|\n",
    ],
)
def test_other_shapes(read, text):
    assert_means(read(text, "results.txt", metrics="acc"))


def test_an_edited_header_is_not_read_transposed(refusal):
    text = "acc,acc,\nB,A,method\n,,dataset\n6,2,x\n12,4,y\n"
    assert "row 3 holds 'dataset' and no scores" in refusal(text, metrics="acc")


def test_a_history_beside_a_score_is_no_list_of_results(read):
    history = [{"iteration": 1, "loss": 2}, {"iteration": 2, "loss": 1}]
    records = [{"model": model, "acc": 0.5, "history": history} for model in "AB"]
    assert read(json.dumps(records)).values.ravel().tolist() == [0.5, 0.5]


def test_lists_of_runs(read, refusal):
    lists = RUNS.groupby(["method", "dataset"]).accuracy.agg(list).reset_index()
    text = lists.to_json(orient="records")
    assert "record 1, column 'accuracy': '[1, 3]'" in refusal(text)
    assert "--replicate-rows" in refusal(text)
    assert_means(read(text, replicate_rows=True))


def test_a_pivot_table_without_an_index_name_must_be_told_its_direction(read, refusal):
    text = ",acc,acc\nmethod,A,B\nx,.9,.8\ny,.7,.6\nz,.5,.4\n"
    assert "--scenario method --wide methods" in refusal(text, metrics="acc")
    assert read(text, metrics="acc", scenario="method", wide="methods").methods == ("A", "B")
    assert read(text, metrics="acc", method="method", wide="scenarios").scenarios == ("A", "B")
