"""Writing files loses nothing, and reading an edited audit gives no traceback."""

import json
import os
from pathlib import Path

import pytest

import ranklens as rl

from helpers import TWO, bench


def test_no_output_replaces_an_input(cli):
    table = "method,scenario,rmse\nA,s1,1\nA,s2,9\nB,s1,5\nB,s2,6\n"
    Path("ranking.csv").write_text(table)
    Path("weights.csv").write_text("s1,1\ns2,1\n")
    Path("link.csv").symlink_to("ranking.csv")
    before = set(Path().iterdir())
    for target in (
        ["--out", "./ranking.csv"],
        ["--out", "link.csv"],
        ["--out", "weights.csv"],
        ["--tables", "."],
    ):
        run = cli(
            "rank", "ranking.csv", "--scenario-weights", "weights.csv", "--out", "r.md", *target
        )
        assert (run.code, "is an input" in run.err) == (2, True)
    assert (Path("ranking.csv").read_text(), set(Path().iterdir())) == (table, before)


def test_a_failed_write_leaves_the_old_file(audit, tmp_path, monkeypatch):
    path = tmp_path / "report.md"
    path.write_text("old")

    def fill_the_disk(self, content):
        self.write_text("half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.raises(rl.InputError, match="No space left"):
        audit.save(path)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_no_file_is_replaced_unless_all_can_be(audit, tmp_path, monkeypatch):
    def fail_on_json(self, content, write=Path.write_bytes):
        if content.startswith(b"{"):
            raise OSError(28, "No space left on device")
        write(self, content)

    monkeypatch.setattr(Path, "write_bytes", fail_on_json)
    with pytest.raises(rl.InputError, match=r"b\.json"):
        audit.save(tmp_path / "a.md", tmp_path / "b.json")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("target", "reason"),
    [
        (["--out", "loop.md"], "symbolic links"),
        (["--out", "x" * 300 + ".md"], "too long"),
        (["--out", f"new/{'x' * 300}.md"], "too long"),
        (["--tables", f"new/{'x' * 300}/tables"], "too long"),
        (["--figures", "loop.md"], "symbolic links"),
        (["--out", "kept.md"], "read-only"),
        (["--out", "kept.md/report.md"], "Not a directory"),
        (["--tables", "kept.md"], "is a file"),
    ],
)
def test_a_place_that_cannot_be_written_is_refused_before_the_work(cli, target, reason):
    Path("loop.md").symlink_to("loop.md")
    Path("kept.md").write_text("old")
    Path("kept.md").chmod(0o444)
    run = cli("rank", "absent.csv", "--out", "fine.md", *target)
    assert (run.code, reason in run.err) == (2, True), run.err
    assert sorted(os.listdir()) == ["kept.md", "loop.md"]  # noqa: PTH208


def test_a_folder_that_takes_no_files_is_refused_before_the_work(cli, monkeypatch):
    def refuse(**_):
        raise PermissionError(13, "Permission denied")

    # Permissions would not stop a test that runs as root.
    monkeypatch.setattr("tempfile.TemporaryFile", refuse)
    assert "Permission denied" in cli("rank", "absent.csv", "--figures", "new").err


def test_a_pipe_gets_the_bytes_and_stays_a_pipe(tmp_path):
    pipe = tmp_path / "ranking.csv"
    os.mkfifo(pipe)
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    rl.rank(bench([[1], [2]])).save(pipe)
    assert os.read(reader, 100) == b"method,score,rank\nA,1.0,1.0\nB,2.0,2.0\n"
    os.close(reader)
    assert pipe.is_fifo()


def test_a_second_export_removes_only_what_the_first_wrote(tmp_path):
    first = rl.audit(bench([[1, 9], [5, 6]]), only="weights")
    first.save(figures=tmp_path, tables=tmp_path)
    for own in ("notes.txt", "metrics.png", "scenario_tipping.svg"):
        (tmp_path / own).write_text("mine")
    written = rl.rank(bench([[2], [1]])).save(figures=tmp_path, tables=tmp_path)
    left = {path.name for path in set(tmp_path.glob("[!.]*")) - set(written)}
    assert left == {"notes.txt", "metrics.png", "scenario_tipping.svg"}


def _snapshot(folder):
    return {
        path: (path.is_symlink(), path.is_file() and path.read_bytes())
        for path in folder.rglob("*")
    }


@pytest.mark.parametrize(
    ("kind", "name"),
    [("tables", "scenarios.csv"), ("tables", ".ranklens-tables"), ("figures", "captions.txt")],
)
@pytest.mark.parametrize("how", ["own", "edited", "link", "broken link"])
def test_an_export_replaces_no_file_of_the_users(tmp_path, monkeypatch, kind, name, how):
    monkeypatch.setattr("ranklens.report.charts.rendering.charts_of", lambda result: result)
    monkeypatch.setattr(
        "ranklens.report.charts.rendering.figure_files",
        lambda result: {"captions.txt": result.winners[0].encode()},
    )
    folder, elsewhere = tmp_path / "out", tmp_path / "elsewhere"
    folder.mkdir()
    if how != "own":
        rl.rank(bench([[1, 2], [5, 6]])).save(**{kind: folder})
    if "link" in how:
        (folder / name).rename(elsewhere)
        (folder / name).symlink_to(elsewhere if how == "link" else tmp_path / "nowhere")
    else:
        (folder / name).write_text("mine")
    before = _snapshot(tmp_path)
    with pytest.raises(rl.InputError, match=f"Nothing was written.*{name}"):
        rl.rank(bench([[5, 6], [1, 2]])).save(tmp_path / "report.md", **{kind: folder})
    assert _snapshot(tmp_path) == before


def test_an_export_replaces_an_unchanged_one_and_removes_no_link(tmp_path):
    rl.audit(bench([[1, 9], [5, 6]]), only="weights").save(tables=tmp_path)
    link = tmp_path / "weights_scenario_witness.csv"
    link.symlink_to(link.rename(tmp_path / "kept.csv"))
    rl.rank(bench([[2], [1]])).save(tables=tmp_path)
    assert (tmp_path / "ranking.csv").read_text().splitlines()[1].startswith("B,")
    assert link.is_symlink()


def test_a_report_may_not_take_the_name_of_a_table(tmp_path):
    with pytest.raises(rl.InputError, match="also one of the tables"):
        rl.rank(bench([[2], [1]])).save(paper_table=tmp_path / "ranking.csv", tables=tmp_path)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("command", ["report", "audit"])
def test_an_export_keeps_the_weights_that_its_plan_reads(cli, command):
    Path("t.csv").write_text(TWO.replace("loss", "rmse"))
    cli("audit", "t.csv", "--only", "weights", "--tables", "out")
    witness = Path("out/weights_scenario_witness.csv")
    audit = ["audit", "t.csv", "--scenario-weights", witness, "--only", "influence"]
    assert cli(*audit, "--out", "a.json").code == 0
    assert cli(*audit if command == "audit" else ["report", "a.json"], "--tables", "out").code == 0
    assert witness.exists()


def test_a_witness_is_a_file_of_weights_that_draws_the_rival_level(cli):
    Path("t.csv").write_text(TWO.replace("loss", "rmse").replace("s1", "=1+1"))
    cli("audit", "t.csv", "--only", "weights", "--tables", "out")
    witness = Path("out/weights_scenario_witness.csv")
    assert witness.read_text().startswith("scenario,weight\n'=1+1,0.428571")
    again = cli("rank", "t.csv", "--scenario-weights", witness, "--json", "--tables", "out")
    assert again.json["winners"] == ["A", "B"]
    assert witness.exists()


def test_a_witness_of_metrics_is_accepted_too(cli):
    Path("t.csv").write_text("method,scenario,rmse,mae\nA,x,1,3\nB,x,3,1.5\nC,x,5,5\n")
    table = ["t.csv", "--metric", "rmse", "--metric", "mae"]
    cli("audit", *table, "--only", "weights", "--tables", "out")
    again = cli("rank", *table, "--metric-weights", "out/weights_metric_witness.csv", "--json")
    assert sorted(again.json["winners"]) == ["A", "B"]


def test_a_witness_of_groups_is_shared_out_among_their_scenarios(cli):
    rows = ["A,a,x,1", "A,b,x,1", "A,c,y,9", "B,a,x,6", "B,b,x,4", "B,c,y,6"]
    Path("t.csv").write_text("\n".join(["method,scenario,kind,rmse", *rows]))
    cli("audit", "t.csv", "--groups", "kind", "--only", "weights", "--tables", "out")
    witness = Path("out/weights_group_witness.csv")
    # A leads by 4 in x and trails by 3 in y, so they are level when x has 3/7.
    weights = [float(line.split(",")[1]) for line in witness.read_text().splitlines()[1:]]
    assert weights == pytest.approx([3 / 14, 3 / 14, 4 / 7])
    again = cli("rank", "t.csv", "--groups", "kind", "--scenario-weights", witness, "--json")
    assert sorted(again.json["winners"]) == ["A", "B"]


def test_the_json_file_is_ascii_and_equals_the_result(audit, tmp_path):
    for result in (audit, rl.rank(bench([[1e-320], [1e22]], methods=["😀\x7f\x9b", '"\\\n']))):
        (path,) = result.save(tmp_path / "a.json")
        assert json.loads(path.read_text("ascii")) == result.to_dict()


@pytest.mark.parametrize(
    "edit",
    [
        lambda audit: audit.update(winners=[]),
        lambda audit: audit.update(winners=["nobody"]),
        lambda audit: audit["ranking"].pop(),
        lambda audit: audit["ranking"][0].update(score=99),
        lambda audit: audit["scenarios"][0].update(method="nobody"),
        lambda audit: audit["scenarios"].pop(),
        lambda audit: audit["recipe"].clear(),
    ],
)
def test_an_audit_edited_out_of_agreement_is_a_one_line_error(cli, edit):
    audit = rl.audit(bench([[1, 9], [5, 6]]), only="influence").to_dict()
    edit(audit)
    Path("a.json").write_text(json.dumps(audit))
    run = cli("report", "a.json", "--out", "a.md")
    assert (run.code, run.out, run.err.count("\n")) == (2, "", 1)
    assert "run the audit again" in run.err.lower()
    with pytest.raises(rl.InputError, match="un the audit again"):
        rl.Audit.load("a.json").save("a.md")


@pytest.mark.parametrize("show", [str, repr, lambda audit: audit._repr_html_()])
def test_showing_an_edited_audit_in_python_is_an_input_error(tmp_path, show):
    stored = rl.audit(bench([[1, 9], [5, 6]]), only="influence").to_dict()
    stored["recipe"].clear()
    (tmp_path / "a.json").write_text(json.dumps(stored))
    with pytest.raises(rl.InputError, match=r"a\.json cannot be rendered"):
        show(rl.Audit.load(tmp_path / "a.json"))


def test_csv_spells_out_control_characters_and_a_witness_still_reads_back(tmp_path):
    names = ["\x1b[31mred", "=\x9b\u202e\r1"]
    data = bench([[1, 9], [5, 6]], methods=names, scenarios=names, traits={names[0]: names})
    written = rl.audit(data).save(
        tmp_path / "r.csv", tables=tmp_path / "out", paper_table=tmp_path / "p.csv"
    )
    for path in written:
        assert not set("\x1b\x9b\u202e\r") & set(path.read_bytes().decode()), path.name
    assert r"\x1b[31mred" in (tmp_path / "r.csv").read_text()
    witness = tmp_path / "out" / "weights_scenario_witness.csv"
    assert len(rl.rank(data, scenario_weights=witness).winners) == 2
