"""Groups, filters, revisions, reruns, units and items, as the harnesses meant them."""

import gzip
import json
import shutil
from pathlib import Path

import pytest
from pytest import approx

import ranklens as rl
from ranklens.errors import OpenQuestions

CASES = Path(__file__).parents[1] / "cases" / "harness"
STAMP = "2025-01-01T10-00-00.1"


def findings(bench):
    return {finding.code: finding.message for finding in bench.source.findings}


def scores(source, **settings):
    return dict(rl.rank(source, **settings).ranking.select("method", "score").iter_rows())


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def lm_eval(save):
    def write(model, results, name="results", **more):
        document = {"results": results, "versions": {}, "model_name": model, **more}
        save(json.dumps(document), f"out/{model}/{name}.json")

    return write


@pytest.fixture
def log(save):
    def write(model, items):
        save("\n".join(map(json.dumps, items)), f"out/{model}/samples_quiz_{STAMP}.jsonl")

    return write


@pytest.fixture
def copied(out):
    return lambda name: shutil.copytree(CASES / name, out)


def accuracies(**values):
    return {task: {"acc,none": value} for task, value in values.items()}


def sizes(**counts):
    return {"n-samples": {task: {"original": n, "effective": n} for task, n in counts.items()}}


def test_a_flag_against_a_card_is_a_question(asked):
    message, ranking = asked(CASES / "lm_eval_ter", "--metric", "ter")
    assert "its card says lower" in message
    assert list(ranking) == ["org/good", "org/bad"]


def test_a_direction_from_a_file_is_not_called_stated(cli):
    run = cli("rank", CASES / "lm_eval_ter", "--metric", "bleu", "--json")
    assert "bleu (as the files say)" in run.out


def test_files_that_disagree_on_a_direction_decide_nothing(lm_eval, out):
    for model, up in (("A", True), ("B", False)):
        flags = {"t": {"odd": up, "ter": up}}
        lm_eval(model, {"t": {"odd": 1 + up, "ter": 1 + up}}, higher_is_better=flags)
    with pytest.raises(rl.InputError, match="Is lower or higher better for 'odd'"):
        rl.read(out, metrics="odd")
    with pytest.raises(OpenQuestions, match="its card says lower"):
        rl.read(out, metrics="ter")


def test_better_is_not_ignored_where_a_file_says_otherwise(lm_eval, out):
    for model in "AB":
        lm_eval(model, {"t": {"odd": 1}}, higher_is_better={"t": {"odd": True}})
    with pytest.raises(rl.InputError, match="contradicts the file"):
        rl.read(out, better="lower")


def test_a_group_is_weighted_by_size_if_its_stored_score_was(ranked, asked):
    stored = approx({"B": 0.593880, "A": 0.518360}, abs=1e-6)
    path = CASES / "lm_eval_sizes"
    assert ranked(path, "--groups", "group") == stored
    assert asked(path)[1] == stored
    flat = rl.read(path, scenario_weights="equal")
    assert scores(flat) == approx({"A": 0.65, "B": 0.55})
    assert scores(flat, groups="group", scenario_weights="grouped") == stored


@pytest.fixture
def suite(lm_eval, out):
    """The tasks' means are A 0.475, B 0.45 and C 0.425, and the groups' 0.35, 0.5 and 0.483."""
    by_model = {"A": (0.6, 0.6, 0.6, 0.1), "B": (0.4, 0.4, 0.4, 0.6), "C": (0.1, 0.5, 0.5, 0.6)}
    for model, (a, b, c, alone) in by_model.items():
        results = accuracies(a=a, b=b, c=c, alone=alone, g=(a + b + c) / 3)
        results = {task: entry | {"f1,none": entry["acc,none"]} for task, entry in results.items()}
        lm_eval(model, results, group_subtasks={"g": ["a", "b", "c"]})
    return out


def group_winners(source, **settings):
    with pytest.raises(OpenQuestions, match="How often does a group") as caught:
        rl.rank(source, **{"metrics": "acc"} | settings)
    return [answer.gives.split()[0] for answer in caught.value.questions[0].answers]


def test_the_question_on_groups_names_the_winners_of_the_rows_in_use(suite):
    assert group_winners(suite) == ["B", "A"]
    # Without a, the tasks' means are A 0.433, B 0.467 and C 0.533, and C leads the groups too.
    assert rl.rank(suite, metrics="acc", where="task!=a").winners == ("C",)
    assert group_winners(suite, where="model!=B") == ["C", "A"]


def test_the_question_on_groups_follows_the_declared_pool(suite):
    # Geometric means by task: A 0.383, B 0.443, C 0.350. By group: 0.245, 0.490 and 0.419.
    assert rl.rank(suite, metrics="acc", pool="geometric_mean").winners == ("B",)
    # Mean ranks by task: A 1.5, B 2.375, C 2.125. By group: 2, 2.083 and 1.917.
    assert group_winners(suite, pool="mean_rank") == ["C", "A"]


def test_the_question_on_groups_is_about_a_stated_claim(suite):
    assert rl.rank(suite, metrics="acc", claim="B", beats="C").winners == ("A",)


def test_weights_for_metrics_do_not_answer_the_question_on_groups(suite, save):
    weights = save("acc,2\nf1,1\n", "weights.csv")
    # Scaled from 0 to 1, the means by task are 0.75, 0.4 and 0.5, and by group 0.5, 0.6 and 0.667.
    assert group_winners(suite, metrics=["acc", "f1"], metric_weights=weights) == ["C", "A"]


def test_each_level_of_groups_has_its_own_weights(lm_eval, out):
    tree = {"outer": ["inner", "c"], "inner": ["a", "b"]}
    for model in "AB":
        results = accuracies(a=0.2, b=0.6, c=1, inner=0.5, outer=0.6)
        lm_eval(model, results, group_subtasks=tree, **sizes(a=10, b=30, c=60))
    bench = rl.read(out)
    assert "stored_score_differs" not in findings(bench)
    assert scores(bench, groups="group")["A"] == approx(0.6)
    assert scores(bench, groups="subgroup")["A"] == approx((0.5 + 1) / 2)


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ({"group_subtasks": {"g": ["a", "b"]}}, "its parts give 0.4"),
        ({"groups": {"g": {}}}, "does not say what it is made of"),
    ],
)
def test_a_stored_score_that_cannot_be_reproduced_is_a_warning(lm_eval, out, more, cause):
    for model in "AB":
        lm_eval(model, accuracies(a=0.2, b=0.6, g=0.9), **more, **sizes(a=10, b=30))
    assert cause in findings(rl.read(out))["stored_score_differs"]


def test_a_task_run_apart_from_the_groups_is_its_own_group(ranked):
    ranking = ranked(CASES / "lm_eval_separate_runs", "--groups", "group")
    assert list(ranking) == ["org/good", "org/bad"]
    assert ranking["org/bad"] == approx((49 / 120 + 0.425) / 2)


def test_choosing_a_filter_keeps_the_tasks_that_have_no_choice(asked):
    message, ranking = asked(CASES / "lm_eval_filters", "--metric", "exact_match")
    assert "--filter flexible-extract" in message
    assert ranking == approx({"org/A": 1.9 / 3, "org/B": 1.175 / 3})


def test_filters_are_chosen_task_by_task_and_never_mixed(lm_eval, out):
    lm_eval("A", {"s": {"acc,x": 0.1, "acc,y": 0.2}, "t": {"acc,u": 0.3}})
    lm_eval("B", {"s": {"acc,x": 0.5, "acc,y": 0.6}, "t": {"acc,u": 0.7, "acc,v": 0.8}})
    with pytest.raises(OpenQuestions, match="Which filter counts in t"):
        rl.read(out, metrics="acc", filters="y")
    assert scores(out, filters=["y", "u"]) == approx({"A": 0.25, "B": 0.65})
    with pytest.raises(rl.InputError, match="no task has 'z'"):
        rl.read(out, filters="z")


def test_a_file_without_the_chosen_filter_is_named(lm_eval, out):
    lm_eval("A", {"s": {"acc,x": 0.1, "acc,y": 0.2}})
    lm_eval("B", {"s": {"acc,x": 0.5, "acc,y": 0.6}})
    lm_eval("C", {"s": {"acc,y": 0.9}})
    with pytest.raises(rl.InputError, match=r"C/results\.json has no score under 'x'"):
        rl.read(out, filters="x")


def test_one_command_answers_the_questions_of_the_harness_and_of_the_reader(lm_eval, out, asked):
    for model, strict, percent in (("A", 0.1, 31), ("B", 0.6, 30)):
        filtered = {"f1,strict": strict, "f1,loose": 1}
        lm_eval(model, {"drop": filtered, "squad": {"f1,none": percent}})
    error, ranking = asked(out)
    assert "Which filter" in error
    assert "fractions or percents" in error
    assert ranking == approx({"B": 0.45, "A": 0.205})


def test_a_filter_is_not_mistaken_for_a_condition_on_rows(read):
    with pytest.raises(rl.InputError, match="To choose rows"):
        read("method,task,acc\nA,s,0.1\nB,s,0.2\n", filters="task=s")


@pytest.mark.parametrize(
    ("name", "option"),
    [
        ("elo_by_fold.csv", {"latest": True}),
        ("timings/hyperfine.json", {"latest": True}),
        ("inspect/good.eval", {"filters": "strict"}),
    ],
)
def test_an_option_for_another_format_is_not_ignored(name, option):
    with pytest.raises(rl.InputError, match="does not apply to results in this format"):
        rl.read(CASES.parent / name, **option)


def test_percents_in_one_task_and_fractions_in_another_are_a_question(asked):
    assert asked(CASES / "lm_eval_percents")[1] == approx({"B": 0.45, "A": 0.205})


def test_a_task_has_one_unit_for_all_models(lm_eval, out):
    for model, squad in (("A", 0.8), ("B", 30)):
        lm_eval(model, {"squad": {"f1": squad}, "drop": {"f1": 0.5}})
    bench = rl.read(out, percent="mixed")
    assert scores(bench) == approx({"A": 0.254, "B": 0.4})
    assert "'A' has f1 = 0.8" in findings(bench)["percent_or_fraction"]


def test_an_excluded_model_has_the_unit_of_its_task(lm_eval, out):
    for model, squad in (("A", 40), ("B", 30), ("chance", 0.8)):
        lm_eval(model, {"squad": {"f1": squad}, "drop": {"f1": 0.5}})
    bench = rl.read(out, percent="mixed", exclude_methods="chance", anchors={"f1": ("chance", 1)})
    assert bench.anchor_values[0].ravel() == approx([0.008, 0.5])


def test_in_a_table_a_scenario_below_one_is_a_question_only_if_it_decides(read, undecided):
    table = "method,task,f1\nA,s,31\nA,t,{}\nB,s,30\nB,t,0.6\n"
    assert "no value is above 1 in scenario 't'" in undecided(table.format(0.1))
    assert read(table.format(0.7)).values.max() == 31


def test_a_limited_run_is_named_and_has_the_error_of_its_items(copied, out):
    bench = rl.read(copied("lm_eval_limit"))
    assert "org/bad (2 of 40 items" in findings(bench)["run_limited"]
    assert "org/good" not in findings(bench)["run_limited"]
    assert bench.error_df[:, 0].ravel().tolist() == [1, 39]
    (path,) = (out / "org__bad").iterdir()
    document = json.loads(path.read_text())
    document["results"]["a1"] |= {"acc,none": 1.0, "acc_stderr,none": 0.0}
    path.write_text(json.dumps(document))
    assert rl.read(out).errors[0, 0].item() == approx((4 / 6 * 2 / 6 / 6) ** 0.5)


def test_logs_find_results_that_the_user_named():
    folder = CASES / "lm_eval_named_files"
    for source in (folder, folder / "samples_*"):
        bench = rl.read(source)
        assert sorted(bench.methods) == ["org/bad", "org/good"]
        assert "stored_score_differs" not in findings(bench)


def test_a_log_that_lacks_items_is_noticed(copied, out):
    path = min(copied("lm_eval_named_files").glob("samples_*"))
    path.write_text("\n".join(path.read_text().splitlines()[:7]))
    assert "org/good on a1" in findings(rl.read(out / "samples_*"))["stored_score_differs"]


def test_reruns_are_a_question_that_latest_answers(asked):
    message, ranking = asked(CASES / "lm_eval_reruns")
    assert message.rstrip().endswith("--latest")
    assert list(ranking) == ["org/good", "org/bad"]


def test_latest_goes_by_date_and_by_task(lm_eval, out, save):
    lm_eval("A", accuracies(s=0.1, t=0.2), "z", date=1)
    lm_eval("A", accuracies(s=0.8), "a", date=2)
    lm_eval("B", accuracies(s=0.3, t=0.3), date=1)
    plan = save('[data]\nfiles = "out"\nlatest = true\n', "plan.toml")
    assert scores(out, latest=True) == scores(plan) == approx({"A": 0.5, "B": 0.3})
    lm_eval("A", accuracies(s=0.9), "b", date=2)
    with pytest.raises(rl.InputError, match="do not say which ran last"):
        rl.read(out, latest=True)


def test_latest_is_not_suggested_for_runs_with_other_options(lm_eval, out):
    for date, limit in ((1, None), (2, 5)):
        lm_eval("A", accuracies(s=0.1), f"r{date}", date=date, config={"limit": limit})
    lm_eval("B", accuracies(s=0.3))
    with pytest.raises(OpenQuestions) as caught:
        rl.read(out)
    assert caught.value.suggested == {}
    assert {"rerun_differs", "run_limited"} <= findings(rl.read(out, latest=True)).keys()


def test_other_shots_are_no_rerun(lm_eval, out):
    for model in "AB":
        for shots in (0, 5):
            config = {"num_fewshot": shots}
            lm_eval(model, accuracies(s=shots / 10), f"r{shots}", date=shots, config=config)
    bench = rl.read(out, latest=True, scenario=["task", "shots"])
    assert bench.traits["shots"] == ("0", "5")
    assert bench.values[0].ravel().tolist() == [0, 0.5]
    assert "shots_differ" not in findings(bench)


def test_only_the_results_that_are_ranked_can_be_unlike(lm_eval, out):
    for model, shots, version in (("A", 0, 1), ("A", 5, 1), ("B", 5, 1), ("C", 5, 2)):
        more = {"config": {"num_fewshot": shots}, "versions": {"s": version}}
        lm_eval(model, accuracies(s=0.5), f"r{shots}", **more)
    unlike = {"shots_differ", "task_versions_differ"}
    assert unlike <= findings(rl.read(out, method=["model", "shots"])).keys()
    assert not unlike & findings(rl.read(out, where="shots=5", exclude_methods="C")).keys()


@pytest.mark.parametrize(("hashes", "paired"), [("cab", True), ("xyz", False)])
def test_items_whose_hashes_differ_are_not_paired_by_number(log, out, following, hashes, paired):
    for model, each in (("A", "abc"), ("B", hashes)):
        log(model, [{"doc_id": k, "doc_hash": h, "acc": h in "cx"} for k, h in enumerate(each)])
    with pytest.raises(OpenQuestions, match="doc_hash"):
        rl.read(out)
    bench = following(out)
    assert bench.paired == paired
    assert bench.values[1].ravel().tolist() == ([0, 0, 1] if paired else [1, 0, 0])


def test_the_filters_of_an_old_log_are_not_averaged(log, lm_eval, out):
    for model in "AB":
        log(model, [{"doc_id": k % 2, "acc": acc} for k, acc in enumerate((0, 1, 1, 1))])
    assert scores(out, metrics="acc", filters="filter-2")["A"] == 1
    for model in "AB":
        lm_eval(model, {"quiz": {"acc,strict": 0.5, "acc,loose": 1}}, f"results_{STAMP}")
    with pytest.raises(OpenQuestions, match="Which filter"):
        rl.read(out / "*/samples_*", metrics="acc")
    assert scores(out / "*/samples_*", metrics="acc", filters="strict")["A"] == 0.5


def test_main_is_no_revision(lm_eval, out):
    lm_eval("A", accuracies(s=0.1), "s", config={"model_args": "revision=main"})
    lm_eval("A", accuracies(t=0.1), "t")
    lm_eval(
        "B",
        accuracies(s=0.3, t=0.3),
    )
    assert rl.read(out).methods == ("A", "B")


def test_versions_of_a_task_that_differ_are_a_warning(lm_eval, out):
    for version, model in enumerate("AB"):
        lm_eval(model, accuracies(s=0.3, t=0.3), versions={"s": version, "t": 1})
    assert findings(rl.read(out))["task_versions_differ"].endswith("versions of s.")


def test_an_aggregate_beside_its_parts_counts_once(copied, out, ranked):
    once = approx({"o/B": 0.525, "o/A": 0.5})
    assert ranked(copied("mteb_aggregate")) == once
    assert len(rl.read(out).scenarios) == 13
    (out / "o__A/r/CQADupstackGisRetrieval.json").unlink()
    assert ranked(out) == once
    assert "stored score of o/A" in findings(rl.read(out))["stored_score_differs"]


def test_an_unknown_aggregate_is_found_by_its_stored_score(copied, out, ranked):
    for path in copied("mteb_aggregate").rglob("*.json"):
        path.write_text(path.read_text().replace("CQADupstack", "Forum"))
    assert ranked(out) == approx({"o/B": 0.525, "o/A": 0.5})
    path = out / "o__A/r/ForumRetrieval.json"
    (out / "o__A/r/CQADupstackRetrieval.json").rename(path)
    path.write_text(path.read_text().replace("0.4", "0.41"))
    assert len(rl.read(out).scenarios) == 14


def test_harness_results_may_be_gzipped(copied, out, ranked):
    for path in list(copied("lm_eval_reruns").rglob("*.json")):
        path.with_suffix(".json.gz").write_bytes(gzip.compress(path.read_bytes()))
        path.unlink()
    assert ranked(out, "--latest") == approx({"org/good": 0.925, "org/bad": 0.3625})


def test_mteb_revisions_stay_apart_only_where_their_tasks_overlap(copied, out, ranked):
    assert next(iter(ranked(copied("mteb_revisions")).items())) == ("o/A", approx(0.9))
    shutil.copy(out / "o__A/r1/T1.json", out / "o__A/r2")
    assert rl.read(out, missing="worst").methods[:2] == ("o/A@r1", "o/A@r2")


def test_an_mteb_experiment_is_a_method_of_its_own(copied, out):
    shutil.copytree(copied("mteb_revisions") / "o__B/r", out / "o__C/r/experiments/short")
    assert sorted(rl.read(out).methods) == ["o/A", "o/B", "o/C", "o/C (short)"]


def test_an_old_mteb_file_is_refused_by_name(save):
    old = save(json.dumps({"mteb_dataset_name": "T3", "test": {"ndcg_at_10": 0.3}}), "old/T3.json")
    with pytest.raises(rl.InputError, match=r"T3\.json was written by MTEB before 1\.11"):
        rl.read([CASES / "mteb_revisions", old.parent])


def test_lighteval_checkpoints_stay_apart():
    bench = rl.read(CASES / "lighteval_revisions", missing="worst")
    assert bench.methods == ("o/m@step1000", "o/m@step2000", "o/n")


def test_lighteval_tasks_match_across_versions():
    bench = rl.read(CASES / "lighteval_versions")
    assert bench.scenarios == ("arc:easy|0", "piqa|0")
    assert scores(bench) == approx({"o/a": 0.9, "o/b": 0.4})


@pytest.mark.parametrize(("suffix", "winner"), [("", "o/b"), ("=lower", "o/a")])
def test_a_metric_with_parameters_is_taken_as_typed(ranked, suffix, winner):
    ranking = ranked(CASES / "lighteval_pass_at_k", "--metric", f"pass@k:k=1&n=1{suffix}")
    assert next(iter(ranking)) == winner
    assert ranking == approx({"o/b": 0.3, "o/a": 0.225})


def test_a_limited_lighteval_run_is_named(copied, out):
    (path,) = (copied("lighteval_versions") / "results/o/b").iterdir()
    document = json.loads(path.read_text())
    document["config_general"]["max_samples"] = 10
    path.write_text(json.dumps(document))
    assert "o/b (at most 10 items" in findings(rl.read(out))["run_limited"]
