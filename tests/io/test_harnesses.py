"""The output of evaluation harnesses, and leaderboards as they were copied."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import ranklens as rl

CASES = Path(__file__).parents[1] / "cases"
# These tests are about reading, so they state the choices that a ranking may ask for.
AS_IS = ("--scale", "none", "--missing", "worst")


@pytest.mark.parametrize(("folder", "group"), [("lm_eval_groups", "suite"), ("lighteval", "quiz")])
def test_stored_averages_are_no_scenarios(ranked, folder, group):
    assert ranked(CASES / folder, "--metric", "acc", *AS_IS) == approx({"B": 2 / 3, "A": 1.9 / 3})
    bench = rl.read(sorted((CASES / folder).iterdir()))
    assert bench.traits["group"] == (group, group, "solo")
    assert bench.errors[:, :2].ravel().tolist() == [0.02] * 4


def lm_eval(model, results, **more):
    return json.dumps({"results": results, "versions": {}, "model_name": model, **more})


def test_directions_filters_and_nested_groups(save, tmp_path):
    for model, loss in (("A", 2), ("B", 1)):
        results = {name: {"odd,none": loss, "em,strict": 0.5, "em,loose": 1} for name in "abcgh"}
        more = {"group_subtasks": {"h": ["a"], "g": ["h", "b"], "c": []}}
        more["higher_is_better"] = {"a": {"odd": False, "em": True}}
        save(lm_eval(model, results, **more), f"out/{model}/results_1.json")
    bench = rl.read(tmp_path / "out", metrics="odd")
    assert bench.specs[0].better == "lower"
    assert bench.traits == {"group": ("g", "g", "c"), "subgroup": ("h", "g", "c")}
    assert rl.read(tmp_path / "out", metrics="em,strict").values.max() == 0.5
    assert rl.read(tmp_path / "out", metrics={"odd": "higher"}).specs[0].better == "higher"


def test_checkpoints_reruns_and_shots(save, following, tmp_path):
    for name, step, shots in (("a", 1, 0), ("b", 2, 5)):
        more = {"config": {"model_args": f"pretrained=m,revision=s{step}"}, "n-shot": {"t": shots}}
        save(lm_eval(None, {"t": {"acc": 0.5}}, **more), f"out/{name}.json")
    bench = rl.read(tmp_path / "out")
    assert bench.methods == ("m@s1", "m@s2")
    assert "shots_differ" in {finding.code for finding in bench.source.findings}
    assert rl.read(tmp_path / "out/{method}.json").methods == ("a", "b")
    shutil.copy(tmp_path / "out/b.json", tmp_path / "out/c.json")
    assert following(tmp_path / "out").methods == ("m@s1 / a", "m@s2 / b", "m@s2 / c")


def test_a_damaged_file_does_not_drop_its_model(save, tmp_path):
    for model in "ABC":
        save(
            lm_eval(model, {"t": {"acc": 0.5}})[: -5 if model == "C" else None], f"out/{model}.json"
        )
    with pytest.raises(rl.InputError, match=r"C\.json"):
        rl.read(tmp_path / "out")


def test_pythia(data, asked):
    _, scores = asked(data / "pythia", *AS_IS)
    leaders = {"EleutherAI/pythia-v1.1-6.9b": 0.317568, "EleutherAI/pythia-v1.1-12b": 0.308819}
    assert dict(list(scores.items())[:2]) == approx(leaders, abs=1e-6)
    bench = rl.read(data / "pythia", metrics="acc")
    errors = bench.errors[bench.methods.index("EleutherAI/pythia-v1.1-6.9b")]
    assert np.sqrt((errors**2).sum()) / 65 == approx(0.004144, abs=1e-6)


def test_lm_eval_results_and_items(data, tmp_path):
    with pytest.raises(rl.InputError, match="only one method, 'RylanSchaeffer/mem_Qwen3"):
        rl.read(data / "lm_eval")
    for path in (data / "lm_eval").glob("*.json*"):
        (tmp_path / path.name).write_text(path.read_text().replace("RylanSchaeffer/", "rival/"))
    bench = rl.read([data / "lm_eval", tmp_path])
    assert bench.scenarios == ("math_perturbed_full", "math_rephrased_full")
    assert bench.values[0].ravel().tolist() == [0, 0.0004]
    # Both reported errors are below Agresti and Coull's, for 0 and 2 right of 5,000.
    assert bench.errors[0].ravel() ** 2 == approx(np.array([2 * 5002, 4 * 5000]) / 5004**3)
    (log,) = (data / "lm_eval").glob("samples_*")
    items = rl.read([log, tmp_path / log.name])
    logged = [json.loads(line)["exact_match"] for line in log.read_text().splitlines()]
    assert (items.methods, items.paired) == (bench.methods, True)
    assert sorted(items.values[0].ravel()) == sorted(logged)


def test_items_are_paired_by_their_ids(save, tmp_path):
    for model, order in (("org__A", (0, 1, 2)), ("org__B", (2, 0, 1))):
        lines = [json.dumps({"doc_id": k, "acc": k == 2, "doc": {}}) for k in order]
        save("\n".join(lines), f"out/{model}/samples_quiz_2025-01-01T10-00-00.1.jsonl")
    bench = rl.read(tmp_path / "out")
    assert (bench.methods, bench.scenarios) == (("org/A", "org/B"), ("quiz",))
    assert bench.values[:, 0, 0].tolist() == [[0, 0, 1]] * 2


def test_mteb(data):
    bench = rl.read(data / "mteb")
    assert (bench.metrics, len(bench.scenarios)) == (("main_score",), 8)
    table = pd.DataFrame(bench.values[:, :, 0, 0].T, columns=bench.methods)
    means = table.groupby(list(bench.traits["task"])).mean().mean().to_dict()
    expected = {"sentence-transformers/all-MiniLM-L6-v2": 0.448263}
    assert means == approx(expected | {"mteb/baseline-random-encoder": 0.102779}, abs=1e-6)


def test_the_mteb_board(data, asked):
    path = data / "boards/mteb.tsv"
    message, scores = asked(path, *AS_IS)
    assert "'Max Tokens'" in message
    table = pd.read_csv(path, sep="\t", index_col="Model")
    assert scores == approx(table.iloc[:, -7:].mean(axis=1).to_dict())
    assert next(iter(scores)) == "SFR-Embedding-Mistral"


def test_the_superglue_board(data, asked):
    path = data / "boards/superglue.tsv"
    message, scores = asked(path, *AS_IS)
    assert "--columns BoolQ..WSC --pairs mean" in message
    assert next(iter(scores.items())) == ("Vega v2", approx(91.28125))
    published = pd.read_csv(path, sep="\t")
    assert scores == approx(
        dict(zip(published.Model.str.strip(), published.Score, strict=True)), abs=0.06
    )


def atari(data):
    runs = {path.stem: json.loads(path.read_text()) for path in (data / "atari").glob("*.json")}
    return {method: pd.DataFrame(games) for method, games in runs.items()}


def test_atari(data, cli, ranked):
    flags = "--method file --wide scenarios --replicate-rows"
    assert f"{flags}: each file is a method" in cli("rank", data / "atari").err
    scores = ranked(data / "atari", *flags.split(), "--better", "higher", *AS_IS)
    assert scores == approx({name: runs.mean().mean() for name, runs in atari(data).items()})


def test_arrays_of_runs_by_tasks(data):
    frames = atari(data)
    games = list(frames["IRIS"])
    low, high = (frames[name][games].to_numpy() for name in ("RANDOM", "HUMAN"))
    arrays = {m: (frames[m][games].to_numpy() - low) / (high - low) for m in ("IRIS", "SPR")}
    bench = rl.read(arrays, better="higher")
    assert not bench.paired
    assert bench.recorded.sum(-1)[:, 0, 0].tolist() == [5, 100]
    assert np.nanmean(bench.values, axis=(1, 2, 3)) == approx([1.045907, 0.615796], abs=1e-6)
    assert set(rl.read(frames, better="higher").scenarios) == set(games)


@pytest.mark.parametrize("other", [np.ones(3), np.ones((2, 4)), [["x"] * 3], [[1], [1, 2]]])
def test_arrays_that_do_not_fit(other):
    with pytest.raises(rl.InputError, match="'B'"):
        rl.read({"A": np.ones((2, 3)), "B": other}, better="higher")


def test_alpaca(data, ranked):
    (path,) = (data / "alpaca").glob("*.csv")
    table = pd.read_csv(path, index_col=0)
    assert ranked(path, "--metric", "win_rate", *AS_IS) == approx(table.win_rate.to_dict())
    errors = rl.read(path, metrics="win_rate").errors
    assert errors.ravel() == approx(table.standard_error.to_numpy())


def test_tipton(data, asked, following):
    path = data / "tipton/Tipton_Pusto.csv.gz"
    _, scores = asked(path, "--method", "test", "--metric", "rej_rate=0.05", *AS_IS)
    assert next(iter(scores.items())) == ("EDT", approx(0.014562, abs=1e-6))
    bench = following(path, method="test", metrics={"rej_rate": 0.05})
    assert bench.errors.shape == (5, 3060, 1, 1)


def test_a_column_that_tells_variants_apart_joins_the_method(data, following):
    bench = following(data / "timm", metrics="top1")
    assert bench.values.shape == (1557, 6, 1, 1)
