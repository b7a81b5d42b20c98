"""Logs that Inspect 0.3.299 wrote with its mock model, in two epochs of four samples.

good: CC CP CI CC.  poor: CI NN PP IC.  flaky: CC !! C! CC, where ! is an error.
poor.eval is compressed in frames of 300 bytes.
"""

import io
import json
import struct
import zipfile
from pathlib import Path

import numpy as np
import pytest

import ranklens as rl
from ranklens.errors import OpenQuestions

CASES = Path(__file__).parents[1] / "cases" / "inspect"
GOOD, POOR = [1, 0.75, 0.5, 1], [0.5, 0, 0.5, 0.5]


def read(*names, **settings):
    return rl.read([CASES / name for name in names], **settings)


def items(bench, model):
    return bench.values[bench.methods.index(f"mockllm/{model}"), 0, 0].tolist()


def messages(bench, code):
    return " ".join(each.message for each in bench.source.findings if each.code == code)


@pytest.fixture
def log():
    return json.loads((CASES / "good.json").read_text())


@pytest.fixture
def beside_poor(save):
    return lambda log, **settings: rl.read(
        [save(json.dumps(log), "log.json"), CASES / "poor.eval"], **settings
    )


@pytest.mark.parametrize("good", ["good.eval", "good.json"])
def test_samples_are_paired_items_whose_epochs_are_averaged(good):
    bench = read(good, "poor.eval")
    assert (items(bench, "good"), items(bench, "poor")) == (GOOD, POOR)
    assert (bench.paired, bench.metrics) == (True, ("accuracy",))
    assert bench.source.findings == ()


def test_the_public_logs_give_their_own_accuracies(data, following):
    ranking = rl.rank(following(data / "inspect")).to_dict()["ranking"]
    assert [row["score"] for row in ranking] == pytest.approx([1, 1 / 3])


@pytest.mark.parametrize("name", ["flaky.eval", "flaky_stopped.eval"])
def test_a_sample_that_errored_is_a_failed_run(name):
    bench = read(name, "poor.eval", missing="drop")
    assert items(bench, "flaky") == pytest.approx([1, np.nan, np.nan, 1], nan_ok=True)
    assert bench.failed_runs.sum() == 2


def test_several_scores_are_several_metrics():
    names = ("good_two_scorers.eval", "poor_two_scorers.eval")
    with pytest.raises(rl.InputError, match=r"'accuracy', 'parts\.right' and 'parts\.length'"):
        read(*names)
    assert items(read(*names, metrics={"parts.right": "higher"}), "good") == [1, 0.5, 0.5, 1]
    assert items(read(*names, metrics="graded"), "good") == GOOD


def test_another_reducer_of_epochs_is_reported():
    bench = read("good.eval", "poor_max.eval")
    assert "0.375, not 0.625" in messages(bench, "stored_score_differs")


@pytest.mark.parametrize(("grade", "value"), [("yes", 1), ("False", 0), ("0.25", 0.25), (True, 1)])
def test_other_grades_have_inspects_values(log, beside_poor, grade, value):
    for sample in log["samples"]:
        sample["scores"]["graded"]["value"] = grade
    assert items(beside_poor(log), "good") == [value] * 4


def test_an_unknown_grade_is_not_a_zero(log, beside_poor):
    log["samples"][0]["scores"]["graded"]["value"] = "excellent"
    with pytest.raises(rl.InputError, match=r"sample 1.*'excellent'"):
        beside_poor(log)


def test_samples_with_one_id_and_different_inputs_are_not_paired(log, beside_poor):
    for sample in log["samples"]:
        sample["id"] = 5 - sample["id"]
    with pytest.raises(OpenQuestions, match="cannot be paired") as caught:
        beside_poor(log)
    assert not beside_poor(log, **caught.value.suggested).paired


def test_a_limited_run_is_named(log, beside_poor):
    log["eval"]["dataset"]["samples"] = 40
    assert "mockllm/good saw 4 of 40" in messages(beside_poor(log), "run_limited")


def test_a_folder_gives_the_retry_and_not_the_log_that_stopped(log, save, tmp_path):
    save(json.dumps(log), "retry.json")
    save(json.dumps(log | {"status": "error", "samples": log["samples"][:1]}), "stopped.json")
    save((CASES / "poor.eval").read_bytes(), "poor.eval")
    save(json.dumps({"retry.json": log}), "logs.json")
    assert items(rl.read(tmp_path), "good") == GOOD


def test_two_runs_of_one_model_are_not_merged():
    with pytest.raises(rl.InputError, match="both hold 'mockllm/good' on 'sums'"):
        read("good.eval", "good.json", "poor.eval")


def test_of_reruns_the_latest_counts_when_asked_for(log, save):
    log["eval"] |= {"created": "2001-01-01T00:00:00+00:00", "task_id": "earlier"}
    log["samples"] = log["samples"][:1]
    paths = [CASES / "good.json", save(json.dumps(log), "old.json"), CASES / "poor.eval"]
    with pytest.raises(OpenQuestions) as caught:
        rl.read(paths)
    assert caught.value.suggested == {"latest": True}
    assert items(rl.read(paths, latest=True), "good") == GOOD


def test_a_task_with_other_arguments_is_another_scenario(log, save, tmp_path):
    for model in "ab":
        for shots in (0, 5):
            log["eval"] |= {"model": model, "task_args": {"shots": shots, "split": "test"}}
            save(json.dumps(log), f"{model}{shots}.json")
    assert rl.read(tmp_path).scenarios == ("sums (shots=0)", "sums (shots=5)")


def test_a_log_without_samples_is_refused():
    with pytest.raises(rl.InputError, match="holds no scored samples"):
        read("good_no_samples.eval", "poor.eval")


def deflated(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, document in members.items():
            archive.writestr(name, json.dumps(document))
    return packed.getvalue()


def test_an_older_archive_is_deflated(log, save):
    content = deflated({"summaries.json": log.pop("samples"), "header.json": log})
    assert items(rl.read([save(content, "old.eval"), CASES / "poor.eval"]), "good") == GOOD


def with_declared_size(content, size):
    # The directory's entry has the size 22 bytes before the name.
    at = content.rindex(b"summaries.json") - 22
    return content[:at] + struct.pack("<I", size) + content[at + 4 :]


def with_a_flipped_byte(content):
    at = content.index(b"summaries.json") + 100
    return content[:at] + bytes([content[at] ^ 255]) + content[at + 1 :]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda content: b"", "is damaged"),
        (lambda content: content[:-100], "is damaged"),
        (with_a_flipped_byte, "is damaged"),
        (lambda content: with_declared_size(content, 10), "is damaged"),
        (lambda content: with_declared_size(content, 2**31), "over 1 GiB"),
        (lambda content: deflated({"notes.json": {}}), "is no Inspect log"),
        (lambda content: deflated({"header.json": {}, "summaries.json": []}), "not laid out"),
    ],
)
def test_a_bad_archive_is_a_one_line_error(cli, damage, cause):
    Path("bad.eval").write_bytes(damage((CASES / "poor.eval").read_bytes()))
    run = cli("rank", "bad.eval", CASES / "good.eval")
    assert (run.code, run.err.count("\n"), cause in run.err) == (2, 1, True), run.err
